import { quietly } from '../../errors.js';
import { isBadEnding } from '../../chain/ending.js';
import type { Contents } from '../../ring/contents.js';
import type { Disk } from '../../ring/disk.js';
import type { RunRecord } from '../../ring/runs/rows.js';
import type { SnapshotCause } from '../../snapshot/header.js';
import { boundSnapshots, DEFAULT_MAX_OPEN_RUNS, type SnapshotBound } from '../../snapshot/prune.js';
import { contentsOfRun } from '../../snapshot/run-snapshot.js';

/** Returns what saves the runs that an earlier writer left open. They come with the longest silent first. */
export function openRunSaver(
  disk: Disk,
  bound: SnapshotBound,
  save: (contents: Contents, cause: SnapshotCause) => void,
): (runs: RunRecord[]) => void {
  // Opening can fail half way, and is then tried again and again.
  const saved = new Set<string>();
  return (runs) => {
    // The likeliest to have hung is saved last, and so is the last to be pruned.
    for (const run of runs.slice(0, bound.maxSnapshots ?? DEFAULT_MAX_OPEN_RUNS).reverse()) {
      const key = `${run.writer.startedAt} ${run.facts.seq}`;
      const ending = run.process?.ending;
      const reason = ending && !isBadEnding(ending) ? 'interrupted' : 'crash';
      if (!saved.has(key)) save(contentsOfRun(run), { reason, trigger: 'open-run' });
      saved.add(key);
    }
    quietly(() => boundSnapshots(disk, bound));
  };
}
