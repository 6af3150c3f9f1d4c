import { isBadEnding } from '../chain/ending.js';
import { slotFolders } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readState } from '../ring/state.js';
import { listSnapshots } from '../snapshot/list.js';

/**
 * The snapshot of a session's last bad end that no ring shows, as when a later step of a script took the folder.
 * `ringPids` are the processes whose rings are still there.
 */
export function pickSavedEnd(dir: string, session: string, ringPids: number[]): string | undefined {
  const folders = [dir, ...slotFolders(nodeDisk, dir).filter((slot) => !readState(nodeDisk, slot)?.childOf)];
  const saved = folders.flatMap((folder) => listSnapshots(nodeDisk, folder));
  return saved.findLast(({ header }) => {
    const ending = header?.session === session && header.run === undefined && header.process?.ending;
    return ending && isBadEnding(ending) && !ringPids.includes(header.pid);
  })?.path;
}
