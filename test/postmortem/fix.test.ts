import { expect, test } from 'vitest';
import { analysisOf, digest, fail, freeze, ok, start, work } from './events.js';

const fixOf = (...events) => analysisOf(events).fix;

test.each([
  ['RATE_LIMITED', 'less often'],
  ['ILLEGAL_MOVE', 'legal move'],
  ['HTTP_429', 'less often'],
  [401, 'credentials'],
  ['503', 'down or overloaded'],
  ['HTTP_418', 'refused the request'],
  ['HTTP_599', "server's log"],
  ['ECONNREFUSED', 'nothing listens'],
  ['EXIT_127', 'PATH'],
  [-32602, 'refused as invalid'],
  ['REQUEST_TIMEOUT', 'timed out'],
])('%s has its own advice, which names the tool', (code, advice) => {
  expect(fixOf(fail('act$&', code))).toContain(advice);
  expect(fixOf(fail('act$&', code))).toContain('act$&');
});

test.each(['E_ODD', 'constructor', '__proto__'])('the unknown code %s says where to look', (code) => {
  expect(fixOf(fail('move', code, { error: 'no\n  such piece' }))).toBe(
    'start from n 1, where move said "no such piece"',
  );
});

test('the wait before a retry runs to its start, not to its end', () => {
  const first = fail('move', 429, { retry_after_ms: 2000, at: 0 });
  const wanted = 'wait retry_after_ms (2000) before retrying move; it retried after 40 ms';
  expect(fixOf(first, start('move', { at: 40 }), fail('move', 429, { of: 2, at: 5000 }))).toBe(wanted);
  expect(fixOf(first, fail('move', 429, { at: 5000, ms: 4960 }))).toBe(wanted);
});

test('a bot that did wait is not told to', () => {
  const limited = (at) => fail('move', 'RATE_LIMITED', { retry_after_ms: 2000, at });
  expect(fixOf(limited(0), limited(2500))).toMatch(/^call move less often.* \(2000\) was not enough$/);
  expect(fixOf(limited(0))).toBe('wait retry_after_ms (2000) before retrying move');
});

test('a rate limit met while retrying an expired key does not take over the fix', () => {
  const limited = fail('move', 'RATE_LIMITED', { retry_after_ms: 2000 });
  expect(fixOf(fail('move', 'KEY_EXPIRED'), limited, limited)).toMatch(/^renew the key/);
});

test('a failed digest shows both digests', () => {
  expect(fixOf(digest('board', 'a1', 'b2'))).toContain('digest board did not match (expected a1, got b2)');
});

test('a freeze with no fault near it points at the guard', () => {
  expect(fixOf(fail('chat'), ok('chat'), work(10), freeze('anomaly', 'I3'))).toBe(
    'no fault was outstanding; look at why anomaly decided I3 at n 13',
  );
  expect(fixOf(fail('move', 429), ok('move'), freeze())).toContain('call move less often');
});

test("a user's own fixes come first, and stay one line", () => {
  const fixes = { NO_MANA: 'rest before\n{tool}', 429: 'ask for more quota', IN_FLIGHT: 'restart the game' };
  const ownFix = (event) => analysisOf([event], {}, { fixes }).fix;
  expect(ownFix(fail('cast', 'NO_MANA'))).toBe('rest before\\ncast');
  expect(ownFix(fail('cast', 429, { retry_after_ms: 5 }))).toBe('ask for more quota');
  expect(ownFix(start('cast'))).toBe('restart the game');
});
