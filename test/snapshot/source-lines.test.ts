import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomBytes } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import { join } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { sourceText } from '../../src/postmortem/parts.js';
import { packageVersions, sourceReader } from '../../src/snapshot/source-lines.js';
import { tempFolder } from '../support/bots.js';
import { makeProject, NODE, RECORD } from '../support/project.js';
import { trailOf } from '../support/trails.js';

const inADay = () => new Date(Date.now() + 86_400_000).toISOString();

/** A trail of this machine whose process began after its files were written. */
function laterTrail(events = [], facts = {}) {
  const trail = trailOf(events);
  const entries = trail.entries.map((entry) => ({ ...entry, at: inADay() }));
  return { ...trail, entries, at: inADay(), host: os.hostname(), ...facts };
}

function fileOf(context, text, name = 'bot.js') {
  const path = join(tempFolder(context), name);
  fs.mkdirSync(join(path, '..'), { recursive: true });
  fs.writeFileSync(path, text);
  return path;
}

/** What is shown around the line that holds `HERE`. */
function shown(context, code, events) {
  const line = code.slice(0, code.indexOf('HERE')).split(/\r\n|\r|\n/).length;
  return sourceText(sourceReader(laterTrail(events))(`${fileOf(context, code)}:${line}:1`)).join('\n');
}

describe('source that holds a secret', () => {
  const word = ['sword', 'fish'].join('');
  const pem = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });

  test.for([
    ['an argument', `login('bob', "${word}"); HERE`],
    ['the line after its name', `const password =\n  '${word}';\nHERE`],
    ['a template that began far above', `const x = \`${'\n'.repeat(30)}${word}\n\${a} ${word}\`; HERE`],
    ['a template in a template', `x = \`a\${f({ b: \`${word}\` })}${word}\`; HERE`],
    ['a template that ends far below', `HERE(\`\n${word}${'\n'.repeat(30)}\`)`],
    ['a continued string', `x = 'a\\\n${word}'; HERE`],
    ['a URL', `connect('postgres://bot:${word}@db/shop'); HERE`],
    ['comments', `/*${'\n'.repeat(30)}${word} */ HERE // it's ${word}`],
    ['a regular expression', `if (a) /${word}/.test(b); HERE`],
    ['a returned one', `return/${word}/.test(b); HERE`],
    ['a string after one with a quote', `a.replace(/['\`]/g, '${word}', /'/); HERE`],
    ['a string after a division', `a = (b) / 2 + c[0]/2 + '/${word}/'; HERE`],
    ['a PEM key', `const x = \`${pem}\`; HERE`, pem.split('\n')[1].slice(-20)],
    ['a PIN', `unlock(${482_913}); HERE`, '4829'],
    ["a key's bytes", `Uint8Array.from([${'174, 47,\n'.repeat(20)} 1]); HERE`, '174'],
    ['a name', `x = { ghp_${randomBytes(18).toString('hex')}: 1 }; HERE`, 'ghp_'],
  ])('in %s does not show it', ([, code, secret = word], context) => {
    const text = shown(context, code);
    expect(text).toMatch(/^> .*HERE/m);
    expect(text).not.toContain(secret);
  });

  test.for([
    ['a string with no end', `HERE('${word});`],
    ['a template with no end', `a\`; HERE(\`${word}\`);`],
    ['JSX', `HERE(<b>${word}</b>, <i>a</i>);`],
  ])('is not shown at all with %s', ([, code], context) => {
    expect(shown(context, code)).toBe('');
  });

  test('keeps its shape, its modules, its round numbers, and what the trail shows anyway', (context) => {
    const code = `import a from './a.js';\nconst token = await a.pay('order', 'ord', 30_000, 0.25, ', ');\nconst password = 'order';\nHERE`;
    expect(shown(context, code, [{ tool: 'order', ok: true }])).toBe(
      [
        "  1 | import a from './a.js';",
        "  2 | const token = await a.pay('order', '•••', 30_000, 0.25, ', ');",
        "  3 | const password = '•••';",
        '> 4 | HERE',
      ].join('\n'),
    );
  });
});

test.for([
  ['CRLF and a byte order mark', '\ufeffa();\r\n\tHERE();\r\n'],
  ['CR', 'a();\r\tHERE();\r'],
])('a file with %s reads as any other', ([, code], context) => {
  expect(shown(context, code)).toBe('  1 | a();\n> 2 |   HERE();');
});

test('a line is printable and bounded', (context) => {
  expect(shown(context, `HERE(\u202e\u001b${'a, '.repeat(200)})`)).toMatch(/^> 1 \| HERE\(\\u202e\\u001b.{142}…$/);
});

test('a site that is no small source file of this machine gives nothing', (context) => {
  const [file, key] = [fileOf(context, 'a();'), fileOf(context, 'a', 'id_rsa')];
  const [link, fifo, folder] = ['link', 'fifo', 'folder'].map((name) => join(file, '..', `${name}.js`));
  fs.symlinkSync(key, link);
  fs.mkdirSync(folder);
  execFileSync('mkfifo', [fifo]);
  const large = fileOf(context, 'a();\n'.repeat(200_000));
  const wide = fileOf(context, Buffer.from('a();', 'utf16le'));
  const minified = fileOf(context, 'a();'.repeat(5000));
  const sites = [key, link, fifo, folder, large, wide, minified, '/dev/zero', `/${file}`, 'bot.js', `${file}.js`];
  const read = sourceReader(laterTrail());
  expect(read(`${file}:1:1`)).toHaveLength(1);
  expect(sites.filter((path) => read(`${path}:1:1`))).toEqual([]);
  expect([':2:1', ':0:1', ':1:50', ':1'].filter((at) => read(file + at))).toEqual([]);
  expect(sourceReader(laterTrail([], { host: 'another' }))(`${file}:1:1`)).toBeUndefined();
});

test("neither source nor a package's version is given for a file that is newer than the process", (context) => {
  const manifest = fileOf(context, '{"version":"1.2.3"}', 'node_modules/@a/b/package.json');
  const [file, frames] = [fileOf(context, 'a();'), [`at f (${join(manifest, '../lib/x.js')}:1:1)`]];
  expect(packageVersions(laterTrail(), frames)).toEqual([['@a/b', '1.2.3']]);
  const earlier = laterTrail([], { startedAt: new Date(Date.now() - 60_000).toISOString() });
  expect([sourceReader(earlier)(`${file}:1:1`), packageVersions(earlier, frames)]).toEqual(['changed', []]);
});

describe.concurrent('a TypeScript bot', () => {
  const source = `interface Order {\n  total: { amount: number };\n}\nconst priceOf = (order: Order) => order.total.amount;\npriceOf({} as Order);\n`;
  const built = ts.transpileModule(source, { fileName: 'bot.ts', compilerOptions: { sourceMap: true } });
  const files = { 'bot.ts': source, 'bot.js': built.outputText, 'bot.js.map': built.sourceMapText };
  const marked = '> 4 | const priceOf = (order: Order) => order.total.amount;';

  test('shows its own source, until that is edited', async (context) => {
    const { cwd, run, blackbox } = makeProject(context, files);
    expect((await run([...RECORD, NODE, 'bot.js'])).stderr).toContain(marked);
    expect((await blackbox('report', '--markdown')).stdout).toContain(marked);
    fs.writeFileSync(join(cwd, 'bot.ts'), `\n${source}`);
    expect((await blackbox('report', '--markdown')).stdout).toMatch(/may have changed since it ran(?![^]* \| )/);
  });

  test('shows none if its build was stale', async (context) => {
    const { cwd, run } = makeProject(context, files);
    fs.writeFileSync(join(cwd, 'bot.ts'), `\n${source}`);
    fs.utimesSync(join(cwd, 'bot.js'), 1000, 1000);
    expect((await run([...RECORD, NODE, 'bot.js'])).stderr).toMatch(/may have changed since it ran(?![^]* \| )/);
  });
});
