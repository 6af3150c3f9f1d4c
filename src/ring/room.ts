// The bot needs the disk more than its recorder does, so the recorder never takes the last of it.
import type { Disk } from './disk.js';

export const BLOCK_BYTES = 4096;
const LEFT_BYTES = 1024 * 1024;
/** A small write, such as the snapshot of a crash on a nearly full disk, need only leave this many times its size. */
const LEFT_TIMES = 8;

/** Throws as a full disk would, unless `bytes` more in `dir` leave room for the bot. */
export function requireRoom(disk: Disk, dir: string, bytes: number): void {
  const taken = Math.max(bytes, BLOCK_BYTES);
  if (disk.freeBytes(dir) - taken >= Math.min(LEFT_BYTES, LEFT_TIMES * taken)) return;
  const message = 'ENOSPC: the disk is nearly full, and the rest of it is left to the bot';
  throw Object.assign(new Error(message), { code: 'ENOSPC' });
}
