import { expect, test } from 'vitest';
import { narrate } from '../../src/postmortem/narrate.js';
import { partsText } from '../../src/postmortem/parts.js';
import { trailOf } from '../support/trails.js';
import { analysisOf, crash, DIED, exited, fail, freeze, live, ok, times } from './events.js';

const readSource = (site) =>
  [-1, 0].map((by) => ({ line: Number(site.split(':')[1]) + by, text: 'x()', isMarked: !by }));
const told = (events, facts, options, lang = 'en') => narrate(trailOf(events.flat(), facts), lang, options);
const limited = times(2, fail('move', 'HTTP_429', { retry_after_ms: 30_000, place: 'at play (/bot/play.js:4:1)' }));
const waits = [{ kind: 'server', ms: 9000, count: 1 }];

test('the place, the cause, the leads, the waits and the fix come in that order', () => {
  const events = [fail('chat'), ok('chat'), limited, freeze()];
  expect(partsText(told(events, { ...live(), waits }, { readSource }).parts).join('\n')).toBe(`
In the code:
  /bot/play.js:4:1, where move was called (entry 3)
    3 | x()
  > 4 | x()

Cause:
  The call move failed. (entry 3)
  The bot tried again once, and 1 of those tries came sooner than it was told to wait. (entry 4)
  The bot was frozen by pacing. (entry 5)

Leads:
  chat failed (BOOM), and was back to normal at entry 2. (entry 1)

Waiting for:
  a server, for 9000 ms

What to change:
  wait 30 s before retrying move; it retried after 100 ms.`);
  const korean = partsText(told(events, { ...live(), waits }, { readSource }, 'ko').parts).join('\n');
  expect(korean).toMatch(/코드 위치:[^]*원인:[^]*3번 항목[^]*단서:[^]*대기 중:[^]*고칠 점:/);
  expect(korean).not.toContain('번 줄');
});

test('nothing that the verdict has said is said again', () => {
  const { verdict, parts } = told([crash()], DIED);
  expect(verdict.text).toContain('/bot/play.js:7:3');
  expect(parts).toEqual([]);
});

test("an error's place comes before that of the call that it followed, and shared source is shown once", () => {
  const call = fail('look', 'BOOM', { place: 'at play (/bot/play.js:6:1)' });
  const [{ points }] = told([call, crash({ after: 1 })], DIED, { readSource }).parts;
  expect(points.map(({ n, source }) => [n, source.map(({ line }) => line)])).toEqual([
    [2, [6, 7]],
    [1, [6]],
  ]);
});

test.for([
  ['process.exit was called', [ok('look')], exited(3)],
  ['the event loop was blocked', [], { ...live(), block: { at: '', ms: 9000, n: 0, stack: 'at /bot/main.js:3:1' } }],
  ['the bot was waiting', [], { ...live(), waits: [{ ...waits[0], kind: 'await', place: 'at /bot/main.js:3:1' }] }],
])('a place may be where %s', ([where, events, facts]) => {
  expect(told(events, facts, { readSource }).parts[0].points[0].text).toBe(`/bot/main.js:3:1, where ${where}`);
});

test("a stack has its error, then the bot's own frames", () => {
  expect(told([crash()], DIED).stacks[0].lines).toEqual([
    'TypeError: x is not a function',
    'at play (/bot/play.js:7:3)',
    'at parse (node:internal/x:1:1)',
  ]);
});

test('the fix quotes a message once, and blames no server for a timeout', () => {
  const passedOn = crash({ after: 1, error: 'sync failed: locked' });
  expect(analysisOf([fail('pay', 'X', { error: 'locked' }), passedOn], DIED).fix).toBe(
    'start from n 1, where pay said "locked"; look at play (/bot/play.js:7:3), which threw it',
  );
  expect(analysisOf([fail('spawn git', 'ETIMEDOUT')]).fix).toMatch(/^spawn git timed out; (?!.*server)/);
});
