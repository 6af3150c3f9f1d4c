import { expect, test } from 'vitest';
import { analysisOf, digest, fail, freeze, guard, ok, times, work } from './events.js';

test.each([
  ['a freeze after the root', [fail('move'), freeze(), ok('heartbeat')], 'pacing'],
  ['the later of two freezes', [fail('move'), freeze(), freeze('isolator', 'quarantine')], 'isolator'],
  ['a freeze with no fault', [work(3), freeze('anomaly', 'I3')], 'anomaly'],
  ['a freeze after a recovery', [fail('move'), ok('move'), freeze()], 'pacing'],
  ['a freeze that was lifted but not acted on', [fail('move'), freeze(), guard('pacing', 'GREEN')], 'pacing'],
  ['a mere level', [fail('move'), guard('pacing', 'AMBER')], null],
  ['a failed digest', [digest('board', 'a', 'b')], null],
  ['a freeze that the bot has hardly gone on from', [freeze(), work(2), fail('move')], 'pacing'],
  ['a freeze before the recovery', [fail('move'), freeze(), ok('move')], null],
  ['a freeze that was lifted', [fail('move'), freeze(), guard('pacing', 'GREEN'), fail('move')], null],
  ['a freeze far behind', [freeze(), work(10)], null],
  ["the recorder's own line", [fail('move'), freeze('blackbox', 'lost 1 line')], null],
])('caughtBy after %s', (_, events, caughtBy) => {
  expect(analysisOf(events).caughtBy).toBe(caughtBy);
});

test("an earlier process's freeze did not stop this one", () => {
  expect(analysisOf([fail('move'), freeze(), fail('move')], { sinceN: 3 }).caughtBy).toBeNull();
});

test('the guard that the snapshot names caught the freeze', () => {
  const events = [times(2, fail('move')), freeze(), freeze('anchor', 'abort')];
  expect(analysisOf(events, { guard: 'pacing' })).toMatchObject({ caughtBy: 'pacing', evidence: { caughtBy: [3] } });
});
