import { expect, test } from 'vitest';
import { analyze } from '../../src/postmortem/analyze.js';
import { explainReport } from '../../src/postmortem/explain.js';
import { trailOf } from '../support/trails.js';
import { fail, freeze, start } from './events.js';

function explain(events, overrides, options) {
  const trail = trailOf(events, overrides);
  return explainReport(analyze(trail, options), trail);
}

test('each conclusion comes with its rule and its lines', () => {
  const limited = fail('move', 'RATE_LIMITED', { retry_after_ms: 2000 });
  expect(explain([limited, limited, freeze()])).toBe(
    `root: n 1 tool move code RATE_LIMITED
  rule: the start of the nearest streak that had not recovered at the freeze
  n 1  2026-12-25T16:57:00.000Z  move  RATE_LIMITED, retry_after_ms 2000
  n 2  2026-12-25T16:57:00.100Z  move  RATE_LIMITED, retry_after_ms 2000

cause: n 1 before-freeze
  rule: the recorded links from the root to what happened

then: retry x1 (1 sooner than retry_after_ms) -> RATE_LIMITED -> pacing RED
  rule: what followed the root, in order; its fault came again 1 time
  n 2  2026-12-25T16:57:00.100Z  move  RATE_LIMITED, retry_after_ms 2000
  n 3  2026-12-25T16:57:00.200Z  pacing  RED

caught_by: pacing
  rule: the latest freeze that the bot has not come out of
  n 3  2026-12-25T16:57:00.200Z  pacing  RED

fix: wait retry_after_ms (2000) before retrying move; it retried after 100 ms
  rule: the failure's retry_after_ms, and a retry sooner than that
  n 1  2026-12-25T16:57:00.000Z  move  RATE_LIMITED, retry_after_ms 2000
  n 2  2026-12-25T16:57:00.100Z  move  RATE_LIMITED, retry_after_ms 2000`,
  );
});

test('it says why an open call was passed over', () => {
  expect(explain([fail('move'), start('poll')], { writer: 'live' })).toContain('the open call at n 2 may still end');
});

test("it says when the fix is the user's own", () => {
  expect(explain([fail('move')], {}, { fixes: { BOOM: 'duck' } })).toContain('fix: duck\n  rule: your own fix');
});
