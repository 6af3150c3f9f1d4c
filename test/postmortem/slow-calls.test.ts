import { expect, test } from 'vitest';
import { analysisOf, ok, rootOf, times } from './events.js';

const took = (...latencies) => latencies.flat().map((ms) => ok('look', { ms }));
const ran = (command, ms) => ok('Bash', { args: { command }, ms });
const quickCommands = times(6, (index) => ran(`cat ${index}`, 20));

test("a spike is judged against its tool's earlier latencies", () => {
  const { root, repeats, fix } = analysisOf([took(40, 38, 45, 41, 39, 6000, 7000)]);
  expect(root).toEqual({ n: 6, tool: 'look', code: 'slow', recovered: false, ms: 6000 });
  expect(repeats).toBe(1);
  expect(fix).toContain('look took 6000 ms against its usual 40 ms');
});

test.each([
  ['too few samples', took(40, 40, 40, 40, 9000)],
  ['a latency under the floor', took(times(9, 1), 499)],
  ['a tool that is always slow', took(times(9, 8000), 20_000)],
  ['a tool of many speeds', took(10, 900, 30, 2500, 80, 400, 15, 1200, 30_000)],
  ["another tool's samples", [...took(times(9, 40)), ok('think', { ms: 9000 })]],
  ['a new command in a shell of many speeds', [...quickCommands, ran('git status', 400), ran('npm test', 60_000)]],
])('there is no spike with %s', (_, events) => {
  expect(rootOf(events)).toBeNull();
});

test('one earlier outlier does not hide a spike', () => {
  expect(rootOf(took(30_000, times(5, 40), 5000))).toMatchObject({ n: 7, code: 'slow' });
});

test('a long slowdown does not become the normal speed', () => {
  expect(rootOf(took(times(5, 40), times(100, 5000)))).toMatchObject({ n: 6, recovered: false });
  expect(rootOf(took(times(5, 40), times(100, 5000), 40, 5000))).toMatchObject({ n: 107, recovered: false });
});

test('a shell command is judged against its own earlier runs', () => {
  const events = [times(5, ran('npm test', 9000)), quickCommands, times(5, ran('ls', 10))];
  expect(rootOf([...events, ran('npm test', 12_000)])).toBeNull();
  expect(rootOf([...events, ran('ls', 4000)])).toMatchObject({ n: 17, code: 'slow' });
});
