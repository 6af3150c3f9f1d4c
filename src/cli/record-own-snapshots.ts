// Several bots may record in one folder. This tells which snapshots are one `blackbox record`'s to ship.
import { join } from 'node:path';
import { quietly } from '../errors.js';
import { slotFolders } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readState } from '../ring/state.js';
import type { Header } from '../snapshot/header.js';
import { readHeader } from '../snapshot/read.js';
import { unshippedPaths } from '../snapshot/shipped.js';

export class OwnSnapshots {
  readonly #dir: string;
  readonly #session: string;
  readonly #startedAt = new Date().toISOString();
  /** The folder or slots that this command's bot has taken. What earlier runs left there is taken for its own. */
  readonly #taken = new Set<string>();
  /** A recorder that the bot keeps apart, as one in memory, has another session. */
  readonly #pids = new Set<number>();

  constructor(dir: string, session: string) {
    this.#dir = dir;
    this.#session = session;
  }

  addProcess(pid: number): void {
    this.#pids.add(pid);
  }

  /** By folder. */
  unshipped(): Map<string, string[]> {
    const folders = [this.#dir, ...slotFolders(nodeDisk, this.#dir)].map((dir) => ({
      dir,
      state: readState(nodeDisk, dir),
    }));
    for (const { dir, state } of folders) {
      if (state?.session !== this.#session || state.childOf) continue;
      this.#taken.add(dir);
      this.addProcess(state.pid);
    }
    return new Map(
      folders.map(({ dir, state }) => {
        const isHeir = this.#taken.has(state?.childOf ? join(this.#dir, state.childOf) : dir);
        return [dir, unshippedPaths(nodeDisk, dir).filter((path) => this.#isOwn(path, isHeir))];
      }),
    );
  }

  #isOwn(path: string, isHeir: boolean): boolean {
    let header: Header | undefined;
    quietly(() => (header = readHeader(nodeDisk, path)));
    if (!header) return isHeir;
    // A dead writer's ring is saved only later, so it is the writer's last sign of life that dates it.
    const isLeftOver = (header.process?.aliveAt ?? header.at) < this.#startedAt;
    return header.session === this.#session || (isLeftOver ? isHeir : this.#pids.has(header.pid));
  }
}
