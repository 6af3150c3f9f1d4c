// The bot needs the disk more than its recorder does, so the recorder never takes the last of it.
import type { Disk } from './disk.js';

const LEFT_BYTES = 1024 * 1024;
/** A small write, such as the snapshot of a crash on a nearly full disk, need only leave this many times its size. */
const LEFT_TIMES = 8;

/** Throws as a full disk would, unless `bytes` more in `dir` leave room for the bot. */
export function requireRoom(disk: Disk, dir: string, bytes: number): void {
  if (bytes <= 0 || disk.freeBytes(dir) - bytes >= Math.min(LEFT_BYTES, LEFT_TIMES * bytes)) return;
  const message = 'ENOSPC: the disk is nearly full, and the rest of it is left to the bot';
  throw Object.assign(new Error(message), { code: 'ENOSPC' });
}
