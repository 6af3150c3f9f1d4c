// The wall time of one hook, beside that of a Node that does nothing. Run `npm run build` first.
// Usage: npx tsx bench/hook.ts [calls]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { load } from '../src/snapshot/load.js';

const CALLS = Number(process.argv[2] ?? 60);
const BIN = fileURLToPath(new URL('../dist/bin.cjs', import.meta.url));
const root = mkdtempSync(join(tmpdir(), 'blackbox-bench-'));
const { NODE_EXTRA_CA_CERTS, NODE_OPTIONS, ...inherited } = process.env;
const env = { ...inherited, BLACKBOX_DIR: root };

const callOf = (id: string) => ({ tool_use_id: id, tool_name: 'Bash', tool_input: { command: `npm test -- ${id}` } });
const median = (times: number[]) => times.toSorted((a, b) => a - b)[times.length >> 1]!;

function timed(args: string[], payload: object): number {
  const input = JSON.stringify(payload);
  const startMs = performance.now();
  spawnSync(process.execPath, args, { env, input });
  return performance.now() - startMs;
}

async function measure(session_id: string, earlierCalls: number) {
  const hook = (hook_event_name: string, fields: object) =>
    timed([BIN, 'hook'], { session_id, hook_event_name, ...fields });
  hook('PostToolBatch', { tool_calls: Array.from({ length: earlierCalls }, (_, index) => callOf(`early-${index}`)) });
  const times: Record<string, number[]> = { 'node -e 0': [], PreToolUse: [], PostToolUse: [], PostToolBatch: [] };
  // In turns, so that a busy moment slows all alike.
  for (let index = 0; index < CALLS; index++) {
    const call = callOf(`call-${index}`);
    times['node -e 0']!.push(timed(['-e', '0'], {}));
    times.PreToolUse!.push(hook('PreToolUse', call));
    times.PostToolUse!.push(hook('PostToolUse', { ...call, tool_response: 'ok\n'.repeat(500) }));
    times.PostToolBatch!.push(hook('PostToolBatch', { tool_calls: [call] }));
  }
  const lastN = (await load(join(root, session_id))).entries.at(-1)?.n;
  if (lastN !== earlierCalls + 2 * CALLS) throw new Error(`The hooks wrote ${lastN} lines.`);
  return Object.entries(times).map(([what, each]) => ({
    ring: session_id,
    what,
    'median ms': Number(median(each).toFixed(1)),
    ratio: Number((median(each) / median(times['node -e 0']!)).toFixed(2)),
  }));
}

try {
  console.table([...(await measure('new', 0)), ...(await measure('full', 1900))]);
} finally {
  rmSync(root, { recursive: true, force: true });
}
