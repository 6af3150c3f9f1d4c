import { basename, dirname, join } from 'node:path';
import { type Disk, unlessAbsent } from '../ring/disk.js';
import { SNAPSHOTS_FOLDER } from '../ring/folder.js';
import type { Header, Trigger } from './header.js';
import { type ListedSnapshot, listSnapshots, snapshotFolderNames } from './list.js';
import { readHeader } from './read.js';
import { shippedNames } from './shipped.js';
import { UNFINISHED } from './write.js';

export const DEFAULT_MAX_SNAPSHOTS = 100;
/** The runs that a writer left open have a bound of their own, so that they push out no other snapshot. */
export const DEFAULT_MAX_OPEN_RUNS = 1000;

/** The automatic snapshots, in the order in which they give way. */
const EXPENDABLE: Trigger[][] = [['stopped'], ['crash', 'run'], ['watchdog'], ['freeze']];
const ABANDONED_AFTER_MS = 60_000;

export interface SnapshotBound {
  dir: string;
  maxSnapshots?: number;
}

/** A snapshot never changes, so each header is read once. Else each save would read them all. */
const knownHeaders = new WeakMap<SnapshotBound, Map<string, Header | undefined>>();

function listKnown(disk: Disk, bound: SnapshotBound): ListedSnapshot[] {
  const known = knownHeaders.get(bound);
  const listed = listSnapshots(disk, bound.dir, (path) => {
    const header = known?.get(path) ?? readHeader(disk, path);
    return header && { ...header, steps: undefined, openCalls: undefined, process: undefined, mappedSites: undefined };
  });
  knownHeaders.set(bound, new Map(listed.map(({ path, header }) => [path, header])));
  return listed;
}

export function savedLines(disk: Disk, bound: SnapshotBound): number {
  return listKnown(disk, bound).reduce((sum, { header }) => sum + (header?.lines ?? 0), 0);
}

/** The first snapshot of a trouble holds its beginning, so those that repeat it are the ones to give way. */
function repeatsOf(listed: ListedSnapshot[], troubleOf: (header: Header) => string | undefined): ListedSnapshot[] {
  const seen = new Set<string>();
  return listed.filter(({ header }) => {
    const trouble = header && troubleOf(header);
    return trouble !== undefined && seen.size === seen.add(trouble).size;
  });
}

const causeOf = ({ reason, likeness }: Header): string => likeness?.[0] ?? reason.toLowerCase();

/** A stack that comes late is saved with the same lines again, which leaves no use for the snapshot before it. */
function replacedAmong(listed: ListedSnapshot[]): ListedSnapshot[] {
  const linesOf = ({ session, head, reason }: Header): string => [session, head, reason].join();
  const stalls = listed.filter(({ header }) => header?.trigger === 'watchdog');
  const withStack = new Set(stalls.flatMap(({ header }) => (header!.stack ? linesOf(header!) : [])));
  return stalls.filter(({ header }) => !header!.stack && withStack.has(linesOf(header!)));
}

/** Those of `listed` that one of the groups of triggers took. */
function firstToGoFirst(listed: ListedSnapshot[], groups: Trigger[][]): ListedSnapshot[] {
  const failedAlike = repeatsOf(listed, ({ likeness }) => likeness?.join());
  const replaced = new Set(replacedAmong(listed));
  const byTrigger = groups.flatMap((triggers) => {
    const peers = listed.filter((each) => triggers.includes(each.header?.trigger as Trigger) && !replaced.has(each));
    const ofSession = repeatsOf(peers, (header) => `${header.session}\n${causeOf(header)}`);
    return [...ofSession, ...repeatsOf(peers, causeOf), ...peers];
  });
  return [...new Set([...replaced, ...failedAlike, ...byTrigger])];
}

/** Keeps the order, except that those which have a copy elsewhere come first. */
function shippedFirst(disk: Disk, listed: ListedSnapshot[]): string[] {
  const paths = listed.map(({ path }) => path);
  const folders = new Set(paths.map((path) => dirname(dirname(path))));
  const shipped = new Map([...folders].map((dir) => [dir, shippedNames(disk, dir)]));
  const hasCopy = (path: string): number => Number(shipped.get(dirname(dirname(path)))!.has(basename(path)));
  return paths.sort((a, b) => hasCopy(b) - hasCopy(a));
}

/** Removes the automatic snapshots beyond `maxSnapshots`, but not `spared`, and any left unfinished. Returns their paths. */
export function boundSnapshots(disk: Disk, bound: SnapshotBound, spared?: string): string[] {
  const { dir, maxSnapshots } = bound;
  const names = snapshotFolderNames(disk, dir);
  const paths = names
    .filter((name) => Number(UNFINISHED.exec(name)?.[1]) < Date.now() - ABANDONED_AFTER_MS)
    .map((name) => join(dir, SNAPSHOTS_FOLDER, name));
  if (names.length > (maxSnapshots ?? DEFAULT_MAX_SNAPSHOTS)) {
    const listed = listKnown(disk, bound);
    const excessOf = (snapshots: ListedSnapshot[], most: number): string[] =>
      shippedFirst(disk, snapshots)
        .filter((path) => path !== spared)
        .slice(0, Math.max(0, snapshots.length - most));
    const openRuns = listed.filter(({ header }) => header?.trigger === 'open-run');
    paths.push(...excessOf(firstToGoFirst(listed, EXPENDABLE), maxSnapshots ?? DEFAULT_MAX_SNAPSHOTS));
    paths.push(...excessOf(openRuns, maxSnapshots ?? DEFAULT_MAX_OPEN_RUNS));
  }
  for (const path of paths) unlessAbsent(() => disk.remove(path));
  return paths;
}

/**
 * The paths to remove so that `keep` are left, of those from before `since`. They give way as under `maxSnapshots`,
 * and those that a person asked for come last. One that cannot be read is never chosen.
 */
export function chooseToPrune(disk: Disk, listed: ListedSnapshot[], keep: number, since: number): string[] {
  const readable = listed.filter(({ header }) => header);
  const automatic = firstToGoFirst(readable, [['open-run'], ...EXPENDABLE]);
  // As the bound spares the snapshot that was just taken.
  automatic.sort((a, b) => Number(a === readable.at(-1)) - Number(b === readable.at(-1)));
  const isOld = ({ header }: ListedSnapshot): boolean => Date.parse(header!.at) < since;
  const paths = [automatic, readable].flatMap((snapshots) => shippedFirst(disk, snapshots.filter(isOld)));
  return [...new Set(paths)].slice(0, Math.max(0, readable.length - keep));
}
