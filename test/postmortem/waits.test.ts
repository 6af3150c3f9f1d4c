import { expect, test } from 'vitest';
import { narrate } from '../../src/postmortem/narrate.js';
import { partsText } from '../../src/postmortem/parts.js';
import { trailOf } from '../support/trails.js';
import { analysisOf, DIED, exited, finished, killed, live, ok, start, stopped, work } from './events.js';

const wait = (kind, line, more) => ({ kind, ms: 60_000, count: 1, place: `at /bot/main.js:${line}:1`, ...more });
const textsOf = ({ waiting }) => waiting.map(({ text }) => text);

test('the likeliest to be stuck come first, and none is held against the bot', () => {
  const waits = [
    wait('await', 1, { isOuter: true }),
    wait('await', 2, { longestMs: 50_000 }),
    wait('timer', 3, { delayMs: 500, isInterval: true }),
    wait('await', 4),
    wait('await', 5, { longestMs: 20, count: 2 }),
  ];
  const analysis = analysisOf([work(3), start('poll', { role: 'wait' })], { ...live(1000), waits });
  expect([analysis.verdict.ok, analysis.leads]).toEqual([true, []]);
  expect(textsOf(analysis)).toEqual([
    '2 awaits at /bot/main.js:5:1, the oldest for 60 s, where earlier ones took at most 20 ms',
    'an await at /bot/main.js:4:1, for 60 s',
    'a timer every 500 ms, set at /bot/main.js:3:1, for 60 s',
    expect.stringMatching(/^a call \(poll\), for/),
    'an await at /bot/main.js:2:1, for 60 s',
    'an await at /bot/main.js:1:1, for 60 s',
  ]);
});

test('an await that a timer will end comes after one that nothing may end', () => {
  const timer = wait('timer', 9, { delayMs: 3_600_000, place: 'at sleep (/bot/main.js:9:1)\nat /bot/main.js:1:1' });
  const waits = [wait('await', 1), wait('await', 2, { ms: 5000 }), timer];
  expect(textsOf(analysisOf([ok('look')], { ...live(), waits }))[0]).toContain('main.js:2:1');
});

test("an await for a bundled library's is the bot's innermost", () => {
  const outer = (line, file) => wait('await', line, { isOuter: true, inner: { place: `at ${file}:2:1` } });
  const waits = [wait('timer', 3), outer(1, '/bot/main.js'), outer(2, '/bot/node_modules/queue/index.js')];
  expect(textsOf(analysisOf([ok('look')], { ...live(), waits }))[0]).toContain('main.js:2:1');
});

test('once the work has run out, an await that used to end is late at any age', () => {
  const waits = [wait('await', 1), wait('await', 2, { ms: 3, longestMs: 20 })];
  const analysis = analysisOf([ok('look')], { ...finished(), waits });
  expect([analysis.leads[0].text, textsOf(analysis)[0]]).toEqual(Array(2).fill(expect.stringContaining('main.js:2:1')));
});

test('many of one kind hide no other kind', () => {
  const waits = [...Array.from({ length: 12 }, (_, line) => wait('await', line)), wait('stdin', 20)];
  const { waiting } = analysisOf([ok('look')], { ...live(), waits });
  expect([waiting.length, waiting.at(-1).kind]).toEqual([10, 'stdin']);
});

test.for([
  ['was stopped', stopped(), 1],
  ['was killed', killed(), 1],
  ['ran out of work', finished(), 1],
  ['threw', DIED, 0],
  ['exited', exited(1), 0],
  ['is blocked', { ...live(), block: { at: '', ms: 9000, n: 1 } }, 0],
])('the waits of a bot that %s', ([, facts, count]) => {
  expect(analysisOf([ok('look')], { ...facts, waits: [wait('await', 1)] }).waiting).toHaveLength(count);
});

test.for([
  [
    'an await that has never ended',
    [wait('await', 1)],
    /^if the bot is stuck, look first at an await at \/bot\/main.js:1:1/,
  ],
  ['one that has just begun', [wait('await', 1, { ms: 20 })], /^nothing to fix$/],
  ['a sleep', [wait('await', 1), wait('timer', 1)], /^nothing to fix$/],
  ['a server', [wait('server', 1)], /^nothing to fix$/],
])('the fix of a bot that waits for %s', ([, waits, fix]) => {
  expect(analysisOf([ok('look')], { ...live(), waits }).fix).toMatch(fix);
});

test.for(['en', 'ko'])('stored waits of any shape stay text in %s', (lang) => {
  const odd = [null, 7, { kind: 'await' }, wait('constructor', 1), wait('await', 1, { place: 5 })];
  const waits = [...odd, wait('socket', 2, { name: 'a\nb\u001b[2J', delayMs: {} }), wait('child', 3, { name: {} })];
  const lines = partsText(narrate(trailOf([ok('look')], { ...live(), waits }), lang).parts);
  expect(lines).toHaveLength(4);
  expect(lines.join('')).not.toMatch(/\p{Cc}/u);
});
