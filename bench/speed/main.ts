// npm run bench -- [traces folder] [--only synced,start]
// The files go into the system's temporary folder: set TMPDIR to measure another disk.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, release, tmpdir, type } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { benchDurability } from './durability.js';
import { benchEvents, withFreshTexts } from './events.js';
import { benchCapacity, benchEndurance, benchEventLoop, benchGrowth } from './scale.js';
import { benchStart } from './start.js';
import { benchSynced, benchUnsynced } from './writes.js';

// Endurance comes before the large rings, whose memory would blur its figures.
const PARTS = {
  start: benchStart,
  synced: benchSynced,
  unsynced: benchUnsynced,
  durability: benchDurability,
  loop: benchEventLoop,
  endurance: benchEndurance,
  capacity: benchCapacity,
  growth: benchGrowth,
};

const { values, positionals } = parseArgs({ options: { only: { type: 'string' } }, allowPositionals: true });
const chosen = values.only?.split(',') ?? Object.keys(PARTS);
if (!chosen.every((name) => name in PARTS)) throw new Error(`--only takes some of ${Object.keys(PARTS)}`);
const calls = benchEvents(positionals[0]);
const events = withFreshTexts(calls);
console.log(
  `${calls.length} ${positionals[0] ? 'traced' : 'generated'} calls; Node ${process.version}; ${type()} ${release()}; ${cpus().length} × ${cpus()[0].model}`,
);

const folder = mkdtempSync(join(tmpdir(), 'blackbox-bench-'));
try {
  for (const name of chosen) await PARTS[name](folder, events);
} finally {
  rmSync(folder, { recursive: true });
}
