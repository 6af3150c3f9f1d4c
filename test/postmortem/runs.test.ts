import { expect, test } from 'vitest';
import {
  analysisOf,
  crash,
  exited,
  fail,
  finished,
  freeze,
  gist,
  guard,
  inRun,
  threw,
  live,
  ok,
  start,
  times,
  work,
} from './events.js';

const [a, b] = [inRun('a', 1), inRun('b', 2)];

test("another run's success is no recovery, and its calls are no retries", () => {
  const events = [times(3, [fail('pay', 'LOCKED', a), ok('pay', b)]).flat(), threw(a, { sameError: 5 }), work(30, b)];
  expect(analysisOf(events, live())).toMatchObject({
    run: 'a',
    root: { n: 1, tool: 'pay', recovered: false },
    repeats: 2,
    then: 'retry x2 -> LOCKED x2 -> run threw',
  });
});

test.each([
  ['a failure that its run got past', [fail('pay', 'LOCKED', a), ok('pay', a)], 'true'],
  ['a failure that its run handled long ago', [fail('pay', 'LOCKED', a), work(30, b)], 'true'],
  [
    'a job that threw and then succeeded',
    [fail('pay', 'LOCKED', a), threw(a, { sameError: 1 }), ok('pay', inRun('a', 2))],
    'true',
  ],
  [
    'one whose next turn did not try the call again',
    [fail('pay', 'LOCKED', a), threw(a, { sameError: 1 }), ok('look', inRun('a', 2))],
    'false pay LOCKED',
  ],
  [
    'a bug, though the next turn went well',
    [threw(a, { stack: 'TypeError: x is not a function\n    at play (/bot/play.js:7:3)' }), ok('look', inRun('a', 2))],
    'false run ERROR',
  ],
  ['a failure that the run dealt with before it threw', [fail('pay', 'LOCKED', a), threw(a)], 'false run ERROR'],
  ['the last call, in a run that did not throw', [fail('pay', 'LOCKED', a)], 'true'],
  [
    'failures that their run worked around, of a call that works for others',
    [times(3, fail('geo', 'BOOM', a)), ok('guess', a), ok('geo', b)],
    'true',
  ],
  ['an error of its own', [ok('pay', a), threw(a)], 'false run ERROR'],
  [
    'an inner run that threw through its outer one',
    [fail('pay', 'LOCKED', inRun('in', 1, 2)), threw(inRun('in', 1, 2), { sameError: 1 }), threw(a, { sameError: 2 })],
    'false pay LOCKED',
  ],
  [
    "one failure after another run's many",
    [times(3, fail('pay', 'LOCKED', a)), fail('look', 'BOOM', b)],
    'false pay LOCKED',
  ],
])('%s', (_, events, expected) => {
  expect(gist(analysisOf(events, live()))).toBe(expected);
});

test('a run that fell back on another tool, in a process that ended well, is no trouble', () => {
  expect(gist(analysisOf([fail('primary', 'HTTP_503', a), ok('backup', a)], finished()))).toBe('true');
});

test('an uncaught error is traced to the run that threw it', () => {
  const events = [fail('pay', 'LOCKED', a), threw(a, { sameError: 1 }), work(5, b), crash({ sameError: 2 })];
  expect(analysisOf(events, exited(1))).toMatchObject({ run: 'a', root: { n: 1 } });
});

test('an operation that fails once in each of many runs is failing, and runs that threw alike are counted', () => {
  const run = (index) => [fail('db', 'ECONNREFUSED', inRun(`r${index}`)), ok('apologise', inRun(`r${index}`))];
  const { run: id, root, verdict } = analysisOf([times(30, run).flat(), fail('look', 'BOOM', b)], live());
  expect([id, root.n]).toEqual(['r0', 1]);
  expect(verdict.text).toContain('db failed 30 times');
  expect(analysisOf([run(0)[0], threw(inRun('r0'), { args: { alike: 900 } })]).verdict.text).toContain(
    'This failure came 900 times',
  );
});

test.each([
  [['a', 'b', 'c'], '3 runs failed in this way.', 'run threw -> 3 runs failed'],
  [['a', 'a', 'a'], 'This failure came 3 times.', 'run threw x3'],
])("one job's attempts are not several runs: %j", (ids, said, then) => {
  const analysis = analysisOf(ids.map((id, index) => threw(inRun(id, index + 1), { args: { alike: index + 1 } })));
  expect(analysis.verdict.text).toContain(said);
  expect(analysis.then).toBe(then);
});

test("a guard's freeze belongs to its run, whatever the others do", () => {
  const events = [
    fail('pay', 'LOCKED', a),
    freeze('pacing', 'RED', a),
    { ...guard('pacing', 'GREEN'), ...b },
    work(30, b),
  ];
  expect(analysisOf(events)).toMatchObject({ run: 'a', caughtBy: 'pacing', root: { recovered: false } });
  expect(analysisOf([times(2, fail('pay', 'LOCKED', a)), freeze('pacing', 'RED', b)])).toMatchObject({
    run: 'b',
    root: null,
  });
});

test('of nested open calls the innermost hangs, unless it has only just begun', () => {
  const stuck = { reason: 'stuck job', guard: 'watchdog' };
  const events = (at) => [start('job', a), start('render', { ...a, parent: 1, at }), ok('look', { ...b, at: 10_000 })];
  expect(analysisOf(events(100), stuck)).toMatchObject({ run: 'a', root: { tool: 'render', code: 'IN_FLIGHT' } });
  expect(analysisOf(events(9900), stuck).root.tool).toBe('job');
});

test('a failed trace of an imported file stands, however many good ones follow', () => {
  const imported = { imported: { format: 'otlp', files: [] } };
  expect(gist(analysisOf([fail('turn', 'BOOM', { run: 't1' }), work(30, { run: 't2' })], imported))).toBe(
    'false turn BOOM',
  );
});
