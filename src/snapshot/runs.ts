import type { Trail } from '../chain/trail.js';
import type { Disk } from '../ring/disk.js';
import { hasRing } from '../ring/folder.js';
import { readRing } from '../ring/read.js';
import { openRunsOf, readRunsFile } from '../ring/runs/read.js';
import { RUNS_FILE } from '../ring/runs/rows.js';
import { join } from 'node:path';
import { contentsOfRun, verifyRun } from './run-snapshot.js';
import { mappedSitesOf } from './source-maps/table.js';

/** The runs that are open in a folder, or were when its writer ended: each whole, and the longest silent first. */
export async function openRunTrails(disk: Disk, dir: string): Promise<Trail[]> {
  if (!hasRing(disk, dir) || !disk.stat(join(dir, RUNS_FILE))) return [];
  const { trail: ring, state } = await readRing(disk, dir);
  const bytes = readRunsFile(disk, dir);
  const { entries: ringEntries, head: _head, chain: ringChain, openCalls: _calls, ...ofWriter } = ring;
  return (bytes ? openRunsOf(bytes, { state, entries: ringEntries, chain: ringChain }) : []).map((record) => {
    const contents = contentsOfRun(record);
    const { entries, head, chain } = verifyRun({ ...contents, ...contents.header }, contents.body);
    return {
      ...ofWriter,
      failingTools: undefined,
      entries,
      head,
      chain,
      openCalls: [],
      run: record.id,
      runFacts: record.facts,
      ...mappedSitesOf(disk, dir, contents),
    };
  });
}
