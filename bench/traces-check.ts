// npx tsx bench/traces-check.ts <traces folder>
// Sends every traced call through a ring of 100, then freezes a bot behind them and checks its report.
import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { analyze, formatReport, load, openRecorder } from '../dist/index.js';
import { benchEvents } from './speed/events.js';

const dir = mkdtempSync(join(tmpdir(), 'blackbox-'));
const recorder = await openRecorder({ dir, capacity: 100, strict: true });
const events = benchEvents(process.argv[2]);
for (const event of events) {
  const { n } = recorder.record(event);
  const { entries, chain } = await load(dir);
  assert.ok(chain.ok && entries.length >= Math.min(n, 50) && entries.length <= 100, `at n ${n}`);
}

const [first] = [1, 2, 3].map(() => recorder.record({ tool: 'move', code: 'RATE_LIMITED', retry_after_ms: 2000 }).n);
const { path } = recorder.guard('pacing', 'RED');
const saved = readFileSync(path);
for (const event of events.slice(0, 1000)) recorder.record(event);
assert.deepEqual(readFileSync(path), saved);

const analysis = analyze(await load(path));
assert.deepEqual([analysis.root.n, analysis.repeats, analysis.caughtBy], [first, 2, 'pacing']);
console.log(`${events.length} calls; the ring held 50 to 100 lines at each step\n${formatReport(analysis)}`);
await recorder.close();
rmSync(dir, { recursive: true });
