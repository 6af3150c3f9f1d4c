// How often LOOP accuses a real run, and how often it finds a loop that is appended to one.
// Usage: npx tsx bench/loops.ts <folder of traces>
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { recordTools } from '../src/sources/ai.js';
import { analyze, openRecorder } from '../src/index.js';
import { readRuns } from './traces.js';

const ROUNDS = 5;
const repeat = (calls, change = (call, _round) => call) =>
  Array.from({ length: ROUNDS }, (_, round) => calls.map((call) => change(call, round + 1))).flat();

/** Each makes a loop out of a run's own last calls. */
const LOOPS = {
  'one call': (calls) => repeat(calls.slice(-1)),
  'two in turn': (calls) => repeat(calls.slice(-2)),
  'three in turn': (calls) => repeat(calls.slice(-3)),
  'with a counter argument': (calls) =>
    repeat(calls.slice(-1), (call, attempt) => ({ ...call, args: { ...call.args, attempt } })),
  'with a comment in an argument': (calls) =>
    repeat(calls.slice(-1), (call, round) => {
      const key = Object.keys(call.args).find((name) => typeof call.args[name] === 'string') ?? 'comment';
      return { ...call, args: { ...call.args, [key]: `${call.args[key]} # once more${'!'.repeat(round)}` } };
    }),
};

async function isAccused(calls) {
  const dir = mkdtempSync(join(tmpdir(), 'loops-'));
  const recorder = await openRecorder({ dir, durability: 'process', captureCrashes: false });
  for (const [index, { tool, args, ok, error, result }] of calls.entries()) {
    const execute = async (_args, _options) => (ok ? result : Promise.reject(new Error(error)));
    const tools = recordTools(recorder, { [tool]: { execute } });
    await tools[tool].execute(args, { toolCallId: `call_${index}` }).catch(() => {});
  }
  const { root } = analyze(recorder.trail());
  await recorder.close();
  rmSync(dir, { recursive: true });
  return root?.code === 'LOOP';
}

async function report(title, runs) {
  let count = 0;
  for (const calls of runs) if (await isAccused(calls)) count++;
  console.log(`${title}: LOOP in ${count} of ${runs.length}`);
}

const runs = readRuns(process.argv[2]).filter(({ calls }) => calls.length > 0);
const [passed, failed] = [true, false].map((wanted) =>
  runs.filter(({ label }) => label.category.endsWith('task-passed') === wanted).map(({ calls }) => calls),
);
await report('successful runs', passed);
await report('failed runs', failed);
for (const [name, loopOf] of Object.entries(LOOPS))
  await report(
    `appended, ${name}`,
    passed.map((calls) => [...calls, ...loopOf(calls)]),
  );
