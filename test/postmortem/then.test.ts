import { expect, test } from 'vitest';
import { analysisOf, fail, freeze, guard, ok, start, times } from './events.js';

const thenOf = (...events) => analysisOf(events).then;
const limited = (more) => fail('move', 'RATE_LIMITED', more);

test('retries, codes and guard decisions stand in order', () => {
  expect(thenOf(times(3, limited()), guard('pacing', 'AMBER'), fail('move', 'KEY_EXPIRED'), freeze())).toBe(
    'retry x3 -> RATE_LIMITED x2 -> pacing AMBER -> KEY_EXPIRED -> pacing RED',
  );
});

test('a retry counts once, whether it is written as one line, an intent or a start', () => {
  const events = [limited(), { tool: 'move' }, limited(), start('move'), limited({ of: 4 }), limited()];
  expect(analysisOf(events)).toMatchObject({ then: 'retry x3 -> RATE_LIMITED x3', repeats: 3 });
});

test('calls that were already under way are no retries', () => {
  const events = [times(3, start('move')), times(3, (index) => limited({ of: index + 1, retry_after_ms: 2000 }))];
  expect(analysisOf(events)).toMatchObject({ then: 'RATE_LIMITED x2', repeats: 2 });
});

test('heartbeats and subagents change nothing', () => {
  const noise = [ok('heartbeat'), ok('move', { agent: 'b', duplicate: true }), ok('Read', { agent: 'c' })];
  const events = [times(5, [limited(), ...noise]).flat(), limited(), freeze()];
  expect(analysisOf(events)).toMatchObject({
    root: { n: 1 },
    repeats: 5,
    then: 'retry x5 -> RATE_LIMITED x5 -> pacing RED',
  });
});

test('only the retries that came sooner than retry_after_ms are called so', () => {
  const at = (ms) => limited({ at: ms, retry_after_ms: 2000 });
  expect(thenOf(at(0), at(1999), at(2500))).toBe('retry x2 (1 sooner than retry_after_ms) -> RATE_LIMITED x2');
});

test('duplicates and lost lines show', () => {
  const loss = { tool: 'blackbox', kind: 'guard', note: 'lost 12 lines', args: { lost: 12, cause: 'EIO' } };
  expect(thenOf(fail('move', 'ETIMEDOUT'), loss, times(2, ok('chat', { duplicate: true })), freeze())).toBe(
    'recorder lost 12 lines -> duplicate x2 -> pacing RED',
  );
});

test('a long story stays short, and keeps the retries and the freeze', () => {
  const counts = times(500, (index) => guard('isolator', `count ${index}`));
  const { then, evidence } = analysisOf([times(500, limited()), freeze(), counts]);
  expect(then).toMatch(/^retry x499 -> RATE_LIMITED x499 -> pacing RED -> .* isolator count 499 \(and 495 more\)$/);
  expect(then.length).toBeLessThan(200);
  expect(evidence.then).toHaveLength(40);
});
