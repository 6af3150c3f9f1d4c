// Several bots may record in one folder. This tells which snapshots are one `blackbox record`'s to ship.
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { sha256 } from '../chain/hash.js';
import { quietly } from '../errors.js';
import { slotFolders } from '../ring/folder.js';
import { FILE_MODE, nodeDisk } from '../ring/node-disk.js';
import { readState, type State } from '../ring/state.js';
import type { Header } from '../snapshot/header.js';
import { readHeader } from '../snapshot/read.js';
import { unshippedPaths } from '../snapshot/shipped.js';

export class OwnSnapshots {
  readonly #dir: string;
  readonly #session: string;
  readonly #startedAt = new Date().toISOString();
  /** The file in which a run lists what it could not ship, for the next run with the same `--ship`. */
  readonly #listPath: string;
  #listed: string[] = [];
  /** For each slot that an earlier run's child had, the folder of that child's bot. */
  readonly #parents = new Map<string, string>();
  /** The folder or slots that this command's bot has taken. What earlier runs left there is taken for its own. */
  readonly #taken = new Set<string>();
  /** A recorder that the bot keeps apart, as one in memory, has another session. */
  readonly #pids = new Set<number>();
  /** No process of the command had the preload, so whatever recorded in its folder was the bot's own recorder. */
  #hadNoPreload = false;

  constructor(dir: string, session: string, shipCommand: string) {
    this.#dir = dir;
    this.#session = session;
    this.#listPath = join(dir, `unshipped-${sha256(shipCommand).slice(0, 8)}`);
    quietly(() => (this.#listed = fs.readFileSync(this.#listPath, 'utf8').split('\n')));
    quietly(() => {
      for (const [slot, state] of this.#states()) if (state?.childOf) this.#parents.set(slot, join(dir, state.childOf));
    });
  }

  /** Call before anything else writes to the folder for this session. */
  commandEnded(pid: number): void {
    this.#pids.add(pid);
    quietly(() => this.unshipped());
    this.#hadNoPreload = this.#taken.size === 0;
  }

  /** By folder. */
  unshipped(): Map<string, string[]> {
    const states = this.#states();
    for (const [dir, state] of states) {
      if (state?.session !== this.#session || state.childOf) continue;
      this.#taken.add(dir);
      this.#pids.add(state.pid);
    }
    return new Map(
      states.map(([dir]) => [dir, unshippedPaths(nodeDisk, dir).filter((path) => this.#isOwn(path, dir))]),
    );
  }

  /** The next run may take another slot. */
  leaveToNextRun(paths: string[]): void {
    const list = paths.map((path) => relative(this.#dir, path)).join('\n');
    quietly(() => (list ? fs.writeFileSync(this.#listPath, list, { mode: FILE_MODE }) : fs.rmSync(this.#listPath)));
  }

  #states(): [dir: string, state: State | undefined][] {
    return [this.#dir, ...slotFolders(nodeDisk, this.#dir)].map((dir) => [dir, readState(nodeDisk, dir)]);
  }

  #isOwn(path: string, dir: string): boolean {
    let header: Header | undefined;
    quietly(() => (header = readHeader(nodeDisk, path)));
    if (header?.session === this.#session || this.#listed.includes(relative(this.#dir, path))) return true;
    const isHeir = this.#taken.has(this.#parents.get(dir) ?? dir);
    // A dead writer's ring is saved only later, so it is the writer's last sign of life that dates it.
    if (!header || this.#hadNoPreload || (header.process?.aliveAt ?? header.at) < this.#startedAt) return isHeir;
    return this.#pids.has(header.pid);
  }
}
