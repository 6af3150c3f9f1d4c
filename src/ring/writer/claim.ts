import { join } from 'node:path';
import { BlackboxError, quietly, systemCode } from '../../errors.js';
import { type Disk } from '../disk.js';
import { prepareFolder } from '../folder.js';
import { type Lock, takeLock, takeLockNow } from '../lock.js';
import { readState } from '../state.js';
import { monotonicMs, setTimeout } from '../../clock.js';

/** The result of trying for a folder: its lock, or the disk error that prevented taking it. */
export interface Claim {
  dir: string;
  lock?: Lock;
  /** The topmost folder that had to be made. */
  made?: string;
  failure?: unknown;
}

const MAX_SLOTS = 9999;
const MAX_POLL_MS = 25;

export function lockedError(disk: Disk, dir: string): BlackboxError {
  let holder = 'another recorder';
  quietly(() => {
    const state = readState(disk, dir);
    if (state?.open) holder = `process ${state.pid} (since ${new Date(state.startedAt).toTimeString().slice(0, 8)})`;
  });
  return new BlackboxError(
    'BLACKBOX_LOCKED',
    `${dir} is being written by ${holder}. Give each bot its own dir, or pass waitMs or slots. ` +
      'For Next.js and test runners, see the recipes in black-box-recorder/docs/production.md.',
  );
}

/** `undefined` if the folder has a live writer. */
export async function tryClaim(disk: Disk, dir: string): Promise<Claim | undefined> {
  try {
    const made = prepareFolder(disk, dir);
    const lock = await takeLock(disk, dir);
    return lock && { dir, lock, made };
  } catch (failure) {
    return { dir, failure };
  }
}

const slotOf = (dir: string, slot: number): string => (slot === 0 ? dir : join(dir, String(slot)));

/** Takes the lowest free slot of `dir` from `firstSlot` on, without letting the event loop run. Slot 0 is `dir`. */
export function claimFolderNow(disk: Disk, dir: string, firstSlot: number): Claim {
  for (let slot = firstSlot; slot <= MAX_SLOTS; slot++) {
    const folder = slotOf(dir, slot);
    let made: string | undefined;
    try {
      made = prepareFolder(disk, dir);
      const madeSlot = slot === 0 ? undefined : prepareFolder(disk, folder);
      made ??= madeSlot;
      const lock = takeLockNow(disk, folder);
      if (lock) return { dir: folder, lock, made };
    } catch (failure) {
      // A spare slot may be removed at this very moment.
      const isRemoved = slot > 0 && systemCode(failure) === 'ENOENT' && disk.stat(dir)?.type === 'folder';
      if (!isRemoved) return { dir: folder, failure };
    }
  }
  throw lockedError(disk, dir);
}

/** Takes `dir` or one of its slots, or throws BLACKBOX_LOCKED. */
export async function claimFolder(disk: Disk, dir: string, waitMs: number, slots: boolean): Promise<Claim> {
  const deadline = monotonicMs() + waitMs;
  for (;;) {
    for (let slot = 0; slot <= (slots ? MAX_SLOTS : 0); slot++) {
      const claim = await tryClaim(disk, slotOf(dir, slot));
      if (claim) return claim;
    }
    const leftMs = deadline - monotonicMs();
    if (leftMs <= 0) throw lockedError(disk, dir);
    // At random, so that waiters do not all wake together.
    await new Promise((resolve) => setTimeout(resolve, Math.min(leftMs, Math.random() * MAX_POLL_MS)));
  }
}
