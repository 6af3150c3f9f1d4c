import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { analyze } from '../../src/postmortem/analyze.js';
import { incidentMarkdown } from '../../src/replay/markdown.js';
import { viewSource } from '../../src/replay/source.js';
import { trailOf } from '../support/trails.js';
import { callsTrail, HOSTILE, KINDS, ok } from './sample-trails.js';

const markdownOf = (trail, options) => incidentMarkdown(viewSource(trail, options));

/** The kinds of node that a parser finds, and the text outside code, in which GitHub looks for mentions. */
function parsed(markdown) {
  const [types, texts] = [new Set(), []];
  marked.walkTokens(marked.lexer(markdown, { gfm: true }), (token) => {
    types.add(token.type);
    if (token.type === 'text' && !token.tokens) texts.push(token.raw);
  });
  return { types, prose: texts.join('\n') };
}

test('an incident has its verdict, fix, the calls that matter and the head', () => {
  const trail = KINDS.freeze();
  const markdown = markdownOf(trail, { fixes: { RATE_LIMITED: 'buy more {tool}' } });
  expect(markdown.split('\n')[0].replaceAll('`', '')).toBe(`**Verdict:** ${analyze(trail).verdict.text}`);
  expect(markdown).toMatch(/\*\*What to change:\*\* buy more move/i);
  expect(markdown).toMatch(
    /#12 .* send_message .*\n#14 .* move .*RATE_LIMITED.*root cause\n +Too many moves; slow down\n[^]*pacing +RED/,
  );
  expect(markdown).toContain(`chain ok · head \`${trail.head}\``);
});

test.each(['en', 'ko'])('each kind of incident stays short, in %s', (lang) => {
  const storm = callsTrail([
    ['look', {}, ok(1)],
    ...Array.from({ length: 500 }, (_, n) => ['move', {}, { code: 'X', error: `no ${n}` }]),
  ]);
  for (const trail of [storm, ...Object.values(KINDS).map((make) => make())]) {
    expect(markdownOf(trail, { lang }).split('\n').length).toBeLessThanOrEqual(60);
  }
});

test('a calm trail gets no fix, and a damaged one says where', () => {
  expect(markdownOf(KINDS.calm())).toMatch(/^\*\*Verdict:\*\* Nothing went wrong(?![^]*to change)/);
  expect(markdownOf(KINDS.broken())).toMatch(/Entry 4: altered.*Entries 17–18: missing[^]*chain broken at 4/);
});

test('recorded text never breaks out, or becomes a link, an image, HTML, emphasis or a mention', () => {
  const pieces = [
    ...[
      '`',
      '``',
      '```',
      '\n```\n',
      '~~~',
      '\\',
      '\\`',
      ' ',
      '\n',
      '\r',
      '\n\n# ',
      '(',
      ')',
      '"',
      '.',
      ':',
      '|',
      '\u00a0',
    ],
    ...['[a](http://e.test)', '![a](//e.test/i.png)', '[a]: e', '<img src=x>', '<!--', '&lt;', '<http://e.test>'],
    ...[
      'https://e.test',
      'www.e.test',
      'a@e.test',
      '@octocat',
      '@org/team',
      '#12',
      'GH-12',
      'org/repo#1',
      'a5c3785ed8',
    ],
    ...['*a*', '_a_', '~~a~~', '$a$', ':smile:', '[^1]', 'word', HOSTILE],
  ];
  const text = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 4 }).map((parts) => parts.join(''));
  const staysText = (tool, said, name, lang) => {
    const failed = { tool, args: { command: said }, code: name, error: said, run: name };
    const trail = trailOf([failed, failed, { tool: name, kind: 'guard', note: said, ok: false }], {
      session: said,
      run: name,
      stack: said,
    });
    const markdown = markdownOf(trail, { lang, fixes: { [name]: `do ${said}` } });
    const { types, prose } = parsed(markdown);
    const ours = ['paragraph', 'strong', 'text', 'codespan', 'code', 'list', 'list_item', 'space'];
    expect([...types].filter((type) => !ours.includes(type))).toEqual([]);
    expect(prose).not.toMatch(/[@#<>[\]*_~$&|`\\/]|www\.\w|GH-\d|:\w+:|a5c3785/);
    expect(
      marked
        .lexer(markdown)
        .filter(({ type }) => type !== 'space')
        .at(-1).raw,
    ).toMatch(/^BLACKBOX · /);
    expect(markdown.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
  };
  fc.assert(fc.property(text, text, text, fc.constantFrom('en', 'ko'), staysText), { seed: 20, numRuns: 300 });
});

test('a Korean particle stays outside the code span before it', () => {
  const markdown = markdownOf(KINDS.blocked(), { lang: 'ko' });
  expect(markdown).toContain('`/app/src/feed.js:88:14`)');
});

test('the versions are those that were recorded, as text, and never those of the reader', () => {
  const markdownWith = (versions) => markdownOf({ ...KINDS.calm(), versions });
  expect(markdownWith({ bun: '1.1.0', odd: {}, '`@a': '\n# b' })).toContain(
    '**Versions:** `bun 1.1.0`, `` `@a \\n# b ``\n',
  );
  for (const versions of [undefined, 'node', null]) expect(markdownWith(versions)).not.toContain('Versions');
});
