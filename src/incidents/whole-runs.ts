// A run's snapshot and the file of open runs keep the entries that have left the ring.
import { withOriginalSites } from '../chain/mapped-sites.js';
import { runIdsOf } from '../chain/run.js';
import type { Trail } from '../chain/trail.js';
import { quietly } from '../errors.js';
import { diagnose } from '../postmortem/diagnose.js';
import { nodeDisk } from '../ring/node-disk.js';
import { listSnapshots } from '../snapshot/list.js';
import { readSnapshot } from '../snapshot/read.js';
import { openRunTrails } from '../snapshot/runs.js';
import { hasHoles, type HeldTrail, lacksStart } from '../chain/held.js';
import { isSameWriter } from './pick.js';

const MAX_RUNS = 20;

/** `trail`, with the earlier entries of the run at fault and of the latest others that the folder `dir` has kept. */
export async function withWholeRuns(dir: string, trail: Trail): Promise<HeldTrail> {
  const ids = runIdsOf(trail);
  if (trail.run !== undefined || ids.size === 0 || !lacksStart(trail)) return trail;
  const atFault = diagnose(trail).fact?.run;
  const serials = new Set(trail.entries.flatMap(({ runSeq }) => runSeq ?? []));
  const open = new Set(trail.openCalls?.map(({ run }) => run));
  // An id may come again, and a serial number does not.
  const isHeld = ({ run, runFacts }: Pick<Trail, 'run' | 'runFacts'>): boolean =>
    !!runFacts && (serials.has(runFacts.seq) || (runFacts.state !== 'threw' && open.has(run)));
  const kept = [
    ...listSnapshots(nodeDisk, dir).flatMap(({ path, header }) =>
      header ? { about: header, read: () => readSnapshot(nodeDisk, path).trail } : [],
    ),
    ...(await openRunTrails(nodeDisk, dir).catch(() => [])).map((run) => ({ about: run, read: () => run })),
  ]
    .filter(({ about }) => isSameWriter(trail, about) && isHeld(about))
    .sort((a, b) => Number(a.about.run === atFault) - Number(b.about.run === atFault));
  const read: Trail[] = [];
  for (const each of kept.slice(-MAX_RUNS)) quietly(() => read.push(withOriginalSites(each.read())));
  const firstN = trail.entries[0]!.n;
  // A run that was saved as stuck may have gone on, with entries that neither trail holds.
  const runs = read
    .filter(({ entries, runFacts }) => runFacts!.state === 'open' || (entries.at(-1)?.n ?? 0) >= firstN)
    // They are shown under the state of this trail's chain, so they must be intact.
    .filter(({ chain }) => chain.breaks.every(({ cause, inResults }) => cause === 'torn' || inResults));
  const earlier = new Map(runs.flatMap(({ entries }) => entries.map((line) => [line.n, line])));
  return {
    ...trail,
    earlier: [...earlier.values()].filter(({ n }) => n < firstN).sort((a, b) => a.n - b.n),
    wholeRuns: runs.filter((run) => !hasHoles(run)).map(({ run }) => run!),
  };
}
