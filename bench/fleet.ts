// Time and peak memory of `blackbox summary` as a fleet grows, beside the DuckDB query of docs/production.md.
// Usage, after a build: npx tsx bench/fleet.ts [snapshots = 10000] [lines in each = 250]
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { openRecorder } from '../src/index.js';

const [SNAPSHOTS = 10_000, LINES = 250] = process.argv.slice(2).map(Number);
const SNAPSHOTS_A_BOT = 100;
const FAULTS = [
  { tool: 'move', code: 'RATE_LIMITED', retry_after_ms: 2000 },
  { tool: 'move', code: 'ILLEGAL_MOVE' },
  { tool: 'get_state', code: 'ECONNRESET' },
];
const pathOf = (relative: string): string => fileURLToPath(new URL(relative, import.meta.url));
const PRINT_PEAK = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;
const QUERY = /```sql\n([^`]*)```/.exec(readFileSync(pathOf('../docs/production.md'), 'utf8'))![1]!;
const DUCKDB = `
  const { DuckDBConnection } = require(${JSON.stringify(pathOf('node_modules/@duckdb/node-api'))});
  DuckDBConnection.create()
    .then((connection) => connection.runAndReadAll(process.argv[1]))
    .then((rows) => console.log(JSON.stringify({ groups: rows.getRowObjectsJson() })));`;

async function recordIncident(dir: string, fault: (typeof FAULTS)[number]): Promise<string> {
  const recorder = await openRecorder({ dir, durability: 'memory', capacity: 2 * LINES });
  for (let turn = 0; turn < LINES - 4; turn++)
    recorder.record({ tool: turn % 2 ? 'move' : 'get_state', args: { match_id: 'm12', turn }, ms: 40, ok: true });
  for (let attempt = 0; attempt < 3; attempt++) recorder.record({ ...fault, ms: 40 });
  const { path } = recorder.guard('pacing', 'RED');
  await recorder.close();
  return path!;
}

/** Runs one program over the fleet, prints its row, and gives its groups. */
function measure(name: string, snapshots: number, cwd: string, args: string[]): string[] {
  const startMs = performance.now();
  const run = spawnSync(process.execPath, ['--import', PRINT_PEAK, ...args], { cwd, encoding: 'utf8' });
  assert.equal(run.status, 0, run.stderr);
  const seconds = ((performance.now() - startMs) / 1000).toFixed(1);
  console.log(`${name}\t${snapshots} snapshots\t${seconds} s\t${Math.round(Number(run.stderr) / 1024)} MiB`);
  const { groups } = JSON.parse(run.stdout) as { groups: Record<string, unknown>[] };
  return groups.map(({ tool, code, count, bots }) => [tool, code, count, bots].join()).sort();
}

const root = mkdtempSync(join(tmpdir(), 'blackbox-fleet-'));
try {
  const samples = await Promise.all(FAULTS.map((fault, index) => recordIncident(join(root, `${index}`), fault)));
  let made = 0;
  for (const size of [SNAPSHOTS / 10, SNAPSHOTS / 2, SNAPSHOTS].map(Math.ceil)) {
    for (; made < size; made++) {
      const folder = join(root, 'fleet', `bot-${Math.floor(made / SNAPSHOTS_A_BOT)}`, 'snapshots');
      mkdirSync(folder, { recursive: true });
      copyFileSync(samples[made % samples.length]!, join(folder, `${made}.jsonl`));
    }
    const ours = measure('summary', size, root, [pathOf('../dist/bin.cjs'), 'summary', 'fleet', '--json']);
    assert.deepEqual(measure('DuckDB', size, root, ['-e', DUCKDB, QUERY]), ours);
  }
} finally {
  rmSync(root, { recursive: true });
}
