// Where a folder keeps its incidents: in its ring, its snapshots and its slots.
import { basename, join } from 'node:path';
import { endedWell } from '../chain/ending.js';
import { hasRing, RING_FILES, slotFolders, SNAPSHOTS_FOLDER } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readRing } from '../ring/read.js';
import { readState } from '../ring/state.js';
import { isSnapshotName, type ListedSnapshot, listSnapshots, oldestFirst } from '../snapshot/list.js';
import { requireRing } from '../snapshot/load.js';
import { filesBelow } from './walk.js';

/** Throws unless the folder has a ring, slots or snapshots. */
export function requireTrails(dir: string): void {
  if (!nodeDisk.stat(join(dir, SNAPSHOTS_FOLDER)) && slotFolders(nodeDisk, dir).length === 0)
    requireRing(nodeDisk, dir);
}

/** A folder and its slots. The folder itself is left out if only they hold anything. */
export function withSlots(dir: string): string[] {
  const slots = slotFolders(nodeDisk, dir);
  const isUsed = hasRing(nodeDisk, dir) || listSnapshots(nodeDisk, dir).length > 0;
  return isUsed || slots.length === 0 ? [dir, ...slots] : slots;
}

/** The snapshots of a folder and its slots, oldest first. */
export function snapshotsWithSlots(dir: string): ListedSnapshot[] {
  const [first = [], ...others] = withSlots(dir).map((folder) => listSnapshots(nodeDisk, folder));
  // Within one folder, the order of the chain beats that of a clock which may have stepped back.
  return others.some(({ length }) => length > 0) ? first.concat(...others).sort(oldestFirst) : first;
}

/** As `withSlots`, without the slots of children and workers that recorded nothing and ended well. */
export async function withUsedSlots(dir: string): Promise<string[]> {
  const all = withSlots(dir);
  const used: string[] = [];
  for (const folder of all) {
    const isBareSlot = folder !== dir && listSnapshots(nodeDisk, folder).length === 0;
    const trail = isBareSlot && readState(nodeDisk, folder)?.lastN === 0 && (await readRing(nodeDisk, folder)).trail;
    if (!trail || trail.entries.length > 0 || !endedWell(trail)) used.push(folder);
  }
  return used.length > 0 ? used : all;
}

/** The path of every snapshot below `root`, however deep. */
export function* snapshotsBelow(root: string, onError: (path: string, error: unknown) => void): Generator<string> {
  for (const path of filesBelow(root, onError)) {
    const name = basename(path);
    if (isSnapshotName(name) && !RING_FILES.some((ring) => ring === name)) yield path;
  }
}
