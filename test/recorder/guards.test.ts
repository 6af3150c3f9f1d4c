import { expect, test, vi } from 'vitest';
import { load } from '../../src/index.js';
import { faultyDisk, openFresh, snapshotPaths } from '../support/recorders.js';

const clock = vi.hoisted(() => ({ aheadMs: 0 }));
vi.mock('../../src/clock.js', async (original) => {
  const real = await original();
  return { ...real, monotonicMs: () => real.monotonicMs() + clock.aheadMs };
});

test.for([
  ['anomaly', 'I1'],
  ['anomaly', 'i8'],
  ['Pacing', 'red'],
  ['pacing', 'FROZEN'],
  ['isolator', 'QUARANTINE'],
  ['anchor', 'abort'],
  ['mine', 'Frozen'],
  ['mine', 'stop', { freeze: true }],
])('%s %s is a freeze, with a snapshot that names the guard', async ([name, decision, options]) => {
  const onSnapshot = vi.fn();
  const { recorder } = await openFresh({ onSnapshot });
  const { n, frozen, path } = recorder.guard(name, decision, options);
  expect([n, frozen]).toEqual([1, true]);
  const entries = [{ kind: 'guard', tool: name, note: decision, ok: false, code: null }];
  expect(await load(path)).toMatchObject({ reason: `${name} ${decision}`, guard: name, entries });
  expect(onSnapshot.mock.calls).toEqual([[{ path, reason: `${name} ${decision}` }]]);
});

test.for([
  ['anomaly', 'I9'],
  ['pacing', 'AMBER'],
  ['isolator', 3],
  ['claim', 'lost'],
  ['mine', 'RED'],
  ['pacing', 'RED', { freeze: false }],
])('%s %s is only recorded', async ([name, decision, options]) => {
  const { recorder } = await openFresh();
  expect(recorder.guard(name, decision, options)).toEqual({ n: 1, frozen: false, path: null });
  expect(recorder.trail().entries).toMatchObject([{ note: String(decision), ok: null }]);
});

test('a decision repeated within a minute is the same freeze', async () => {
  const { recorder } = await openFresh();
  function saves(decision, afterMs = 0) {
    clock.aheadMs += afterMs;
    return recorder.guard('pacing', decision).path !== null;
  }
  expect([saves('RED'), saves('red', 50_000), saves('RED', 50_000), saves('RED', 61_000)]).toEqual([
    true,
    false,
    false,
    true,
  ]);
  expect([saves('GREEN'), saves('RED')]).toEqual([false, true]);
});

test('a freeze whose snapshot failed gets one when it repeats', async () => {
  const { disk, fail, heal } = faultyDisk();
  const { recorder } = await openFresh({ disk });
  fail('ENOSPC', 'linkSync');
  expect(recorder.guard('pacing', 'RED')).toEqual({ n: 1, frozen: true, path: null });
  heal();
  expect(recorder.guard('pacing', 'RED').path).toBeTypeOf('string');
});

test('checkDigest records both digests, and takes no snapshot', async () => {
  const { recorder, dir } = await openFresh();
  expect([recorder.checkDigest('board', 'ab12', 'ab12'), recorder.checkDigest('board', 'ab12', 'cd34')]).toEqual([
    true,
    false,
  ]);
  expect(recorder.trail().entries).toMatchObject([
    { kind: 'guard', tool: 'board', ok: true, code: null },
    { ok: false, code: 'DIGEST_MISMATCH', args: { expected: 'ab12', actual: 'cd34' } },
  ]);
  expect(snapshotPaths(dir)).toEqual([]);
});

test("a callback that throws or rejects is not the bot's problem", async () => {
  for (const onSnapshot of [() => Promise.reject(new Error('late')), () => null.missing]) {
    expect((await openFresh({ onSnapshot })).recorder.guard('pacing', 'RED').path).toBeTypeOf('string');
  }
});
