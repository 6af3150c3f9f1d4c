import { writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { nodeDisk } from '../ring/node-disk.js';

/** Replaces a file, whole or not at all, and durably. With no `mode`, it keeps that of the old file. */
export function replaceFile(path: string, text: string | Buffer, mode?: number): void {
  let temporary = path;
  writeFileAtomic.sync(path, text, {
    mode,
    // The library takes a short write on a full disk for success. This write throws instead,
    // and claims the blocks that the library's own then goes into.
    tmpfileCreated(name) {
      temporary = name;
      writeFileSync(name, text);
    },
  });
  // The library syncs the bytes but not the name.
  nodeDisk.syncFolder(dirname(temporary));
}
