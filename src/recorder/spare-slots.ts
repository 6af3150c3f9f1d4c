// A bot's children and workers each take a slot. Those that ended well are of little use, so only a few are kept.
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { quietly } from '../errors.js';
import { isBadEnding } from '../chain/ending.js';
import { uniqueName } from '../ring/disk.js';
import { reasonOfDeath } from '../ring/ending.js';
import { slotFolders, SNAPSHOTS_FOLDER } from '../ring/folder.js';
import { inspectRing, readRingBytes } from '../ring/inspect.js';
import { highestGeneration, holderByNotes } from '../ring/lock-holder.js';
import { type Lock, takeLock, takeReleasedLock } from '../ring/lock.js';
import { nodeDisk } from '../ring/node-disk.js';
import { RUNS_FILE } from '../ring/runs/rows.js';
import { readState } from '../ring/state.js';

const KEPT_SLOTS = 4;
const REMOVED = '.removed-';

interface Spare {
  slot: string;
  /** The time of its last line, or nothing if it has none. */
  lastAt: string;
}

/** `undefined` if the slot is a bot's, or holds any sign of trouble. */
function readSpare(slot: string): Spare | undefined {
  const hasEvidence = nodeDisk.stat(join(slot, RUNS_FILE)) || nodeDisk.stat(join(slot, SNAPSHOTS_FOLDER));
  if (hasEvidence || !readState(nodeDisk, slot)?.childOf) return undefined;
  const found = inspectRing(readRingBytes(nodeDisk, slot), false);
  const { ending } = found.process;
  // A pool ends its idle children with a signal, of which they can leave no word.
  const wasIdle = found.entries.length === 0 || reasonOfDeath(found, found.process) === 'stopped';
  const endedWell = ending && (ending.how === 'killed' ? wasIdle : !isBadEnding(ending));
  return endedWell ? { slot, lastAt: found.entries.at(-1)?.at ?? '' } : undefined;
}

function surplusSlots(dir: string): string[] {
  const spares: Spare[] = [];
  quietly(() => {
    const slots = slotFolders(nodeDisk, dir);
    for (const slot of slots.length > KEPT_SLOTS ? slots : []) {
      const isInUse = holderByNotes(nodeDisk, slot, highestGeneration(nodeDisk.list(slot))).state !== 'dead';
      const spare = !isInUse && readSpare(slot);
      if (spare) spares.push(spare);
    }
  });
  spares.sort((a, b) => Number(a.lastAt < b.lastAt) - Number(a.lastAt > b.lastAt));
  return spares.slice(KEPT_SLOTS).map(({ slot }) => slot);
}

function removeSlot(slot: string, lock: Lock | undefined): void {
  if (!lock) return;
  try {
    // Another child may have come and gone since the slot was read.
    if (!readSpare(slot)) return;
    // It leaves in one step, so that no writer takes a slot that is half gone.
    const removed = join(dirname(slot), REMOVED + uniqueName());
    nodeDisk.rename(slot, removed);
    fs.rmSync(removed, { recursive: true });
  } finally {
    lock.release();
  }
}

/** Removes the slots of children that ended well, but for the latest few. It never rejects. */
export async function boundSpareSlots(dir: string): Promise<void> {
  for (const slot of surplusSlots(dir)) {
    const lock = await takeLock(nodeDisk, slot).catch(() => undefined);
    quietly(() => removeSlot(slot, lock));
  }
}

/** For a process that is exiting. It leaves the slots whose writers did not release their locks. */
export function boundSpareSlotsNow(dir: string): void {
  for (const slot of surplusSlots(dir)) quietly(() => removeSlot(slot, takeReleasedLock(nodeDisk, slot)));
}
