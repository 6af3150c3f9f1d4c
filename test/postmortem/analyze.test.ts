import fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyze } from '../../src/postmortem/analyze.js';
import { explainReport } from '../../src/postmortem/explain.js';
import { narrate } from '../../src/postmortem/narrate.js';
import { formatReport } from '../../src/postmortem/report.js';
import { trailOf } from '../support/trails.js';
import { analysisOf, fail, freeze, ok, times } from './events.js';

const or = (...values) => fc.constantFrom(...values);
const odd = (...values) =>
  fc.oneof({ weight: 6, arbitrary: or(...values) }, fc.jsonValue({ maxDepth: 1 }), or(undefined));
const foreignLine = fc.record({
  at: or('2026-12-25T16:57:00.000Z', '2026-12-25T16:58:00.000Z', 'noon\n', ''),
  tool: or('move', 'Task', 'run', 'connection', 'blackbox', 'uncaughtException', '__proto__', '', 'a\n\u001bb'),
  kind: or('read', 'write', 'write', 'guard', 'other'),
  args: odd({}, { command: 'ls' }, { lost: 3 }, { toString: 1 }),
  ms: odd(null, 5, 5, 90_000),
  ok: odd(true, true, false, null),
  code: odd(null, null, 429, 'DIGEST_MISMATCH', { toString: 1 }),
  retry_after_ms: odd(null, 2000),
  duplicate: odd(null, true),
  note: odd(null, 'RED\r'),
  phase: odd(undefined, undefined, 'start'),
  of: odd(undefined, undefined, 1, 2, 9),
  agent: odd(undefined, 'a', { toString: 1 }),
  run: odd(undefined, undefined, 'r1', 'r2'),
  runSeq: odd(undefined, [1], [1, 2]),
  parent: odd(undefined, 1, 2),
  sameError: odd(undefined, 1, 2, 30),
  after: odd(undefined, null, 1, 3),
  role: odd(undefined, 'wait', 'connection', 'background'),
  fault: odd(undefined, 'quota'),
  model: odd(undefined, { outputTokens: 5 }),
  error: odd(undefined, 'no\u2028'),
  stack: odd(undefined, 'at \u001b (a.js:1:1)'),
});
const header = fc.record({
  writer: or(undefined, 'live', 'attended', 'dead'),
  guard: or(undefined, 'watchdog', 'move'),
  reason: or('crash', 'blocked', 'idle', 'stuck move'),
  ending: or(undefined, { how: 'drained', code: 0 }, { how: 'exit', code: 1 }, { how: 'killed' }),
  sinceN: or(undefined, 3, 99),
});

test("any writer's lines give a four-line report that cites only lines of the trail", () => {
  const property = fc.property(fc.array(foreignLine, { maxLength: 40, size: 'max' }), header, (lines, fields) => {
    const trail = { ...trailOf([]), ...fields, entries: lines.map((line, index) => ({ ...line, n: index + 1 })) };
    const before = JSON.stringify(trail);
    const analysis = analyze(trail);
    const report = formatReport(analysis).split('\n');
    expect(report).toHaveLength(4);
    expect(report[1]).toMatch(/^BLACKBOX v1 root: (none|n \d+ tool \S+ code (\S+|slow \d+))$/);
    expect(
      `${analysis.then}${analysis.fix}${analysis.verdict.text}${JSON.stringify(narrate(trail, 'ko'))}`,
    ).not.toMatch(/\p{Cc}|undefined|NaN/u);
    expect(explainReport(analysis, trail).replaceAll('\n', '')).not.toMatch(/\p{Cc}|not in this trail/u);
    if (analysis.root?.n) expect(analysis.evidence.root[0]).toBe(analysis.root.n);
    expect(JSON.stringify(trail)).toBe(before);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
}, 60_000);

test('arguments nested deeper than the stack are no obstacle', () => {
  const trail = trailOf(times(6, ok('look')));
  const args = JSON.parse('['.repeat(50_000) + ']'.repeat(50_000));
  expect(analyze({ ...trail, entries: trail.entries.map((line) => ({ ...line, args })) }).root).toBeNull();
});

test('a line without the keys that would be null reads like a whole one', () => {
  const trail = trailOf([...times(2, fail('move')), freeze()]);
  const sparse = trail.entries.map((line) =>
    Object.fromEntries(Object.entries(line).filter(([, value]) => value !== null)),
  );
  expect(analyze({ ...trail, entries: sparse })).toEqual(analyze(trail));
});

test('an empty trail says that nothing was recorded', () => {
  expect(analysisOf([])).toMatchObject({
    lines: 0,
    root: null,
    repeats: 0,
    fix: expect.stringMatching(/^nothing was/),
  });
});

test('a wrong argument is named', () => {
  expect(() => analyze(Promise.resolve(trailOf([])))).toThrow('trail must be what load() resolves to');
  expect(() => analysisOf([], {}, { fixes: [] })).toThrow(
    'fixes must be a plain object from codes to fix lines, got an array.',
  );
  expect(() => analysisOf([], {}, { fixes: { A: 1 } })).toThrow('fixes["A"] must be a line of text, got 1.');
});
