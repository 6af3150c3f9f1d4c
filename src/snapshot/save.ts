import type { KeyObject } from 'node:crypto';
import { isBadEnding } from '../chain/ending.js';
import { quietly } from '../errors.js';
import type { RedactorOptions } from '../fields/redactor.js';
import type { Contents } from '../ring/contents.js';
import type { Disk } from '../ring/disk.js';
import { countCrash } from './crash-loop.js';
import { headerFor, type SnapshotCause } from './header.js';
import { likenessOfCrash } from './likeness.js';
import { claimNews } from './news.js';
import { boundSnapshots, savedLines, type SnapshotBound } from './prune.js';
import { snapshotOf } from './read.js';
import { fitToFolder } from './shorten.js';
import { mappedSitesOf } from './source-maps/table.js';
import { printIfNews } from './tell.js';
import { writeSnapshot } from './write.js';

export { DEFAULT_MAX_SNAPSHOTS } from './prune.js';

/** Where and how snapshots are kept. */
export interface SnapshotStore extends SnapshotBound {
  signingKey?: KeyObject;
  printReport?: boolean;
}

function crashKeys(disk: Disk, dir: string, contents: Contents): Pick<SnapshotCause, 'likeness' | 'crashes'> {
  const likeness = likenessOfCrash(contents);
  const { ending, aliveAt = new Date().toISOString() } = contents.process ?? {};
  return {
    likeness,
    ...(ending &&
      isBadEnding(ending) && { crashes: countCrash(disk, dir, { likeness, process: { ending } }, aliveAt) }),
  };
}

function print(disk: Disk, path: string | undefined, contents: Contents, cause: SnapshotCause): void {
  const header = headerFor(contents, cause, new Date().toISOString());
  const { trail } = snapshotOf(header, contents.body);
  printIfNews(trail, header, !path || claimNews(disk, path, header, () => trail) !== undefined);
}

/**
 * Every snapshot is saved here. It returns the path, or `null` if `maxSnapshots` others all matter more.
 * `redaction` is for the paths that source maps add.
 */
export function saveSnapshot(
  disk: Disk,
  store: SnapshotStore,
  whole: Contents,
  given: SnapshotCause,
  redaction?: RedactorOptions,
): string | null {
  let contents = whole;
  quietly(() => (contents = fitToFolder(whole, () => savedLines(disk, store))));
  const cause = {
    ...given,
    ...(given.trigger === 'crash' && crashKeys(disk, store.dir, contents)),
    ...mappedSitesOf(disk, store.dir, contents, { stack: given.stack, redaction }),
  };
  // The runs that a writer left open come in a batch. Their saver bounds the folder once, and none has a report.
  const isAutomatic = cause.trigger !== 'manual' && cause.trigger !== 'open-run';
  let path: string | undefined;
  try {
    path = writeSnapshot(disk, store.dir, contents, cause, store.signingKey);
  } finally {
    // Also if the disk refused: the report is then all the evidence there is.
    if (isAutomatic && store.printReport) quietly(() => print(disk, path, contents, cause));
  }
  let removed: string[] = [];
  // Old freezes must not keep out every later crash, whose lines are about to leave the ring.
  const spared = cause.trigger === 'stopped' ? undefined : path;
  if (isAutomatic) quietly(() => (removed = boundSnapshots(disk, store, spared)));
  return removed.includes(path) ? null : path;
}
