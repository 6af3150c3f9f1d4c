// The state file has two sealed slots. A write never touches the slot that was synced last,
// so a power cut leaves at least one of them whole.
import { join } from 'node:path';
import { contentEnd, SPACE } from '../chain/decode.js';
import { LF } from '../chain/encode.js';
import { seal, unseal } from '../chain/seal.js';
import type { Tallied } from '../chain/tally.js';
import { FORMAT_VERSION, refuseNewerFormat } from '../chain/version.js';
import type { Client } from './client.js';
import { type Disk, type DiskFile, unlessAbsent, writeWhole } from './disk.js';
import { type FileIndex, STATE_FILE } from './folder.js';

/** Who writes, and since when. */
export interface Identity {
  session: string;
  startedAt: string;
  /** The `n` of the session's first line. */
  sinceN: number;
  pid: number;
  host: string;
  /** The same for all sessions that continue one chain, so their snapshots can be ordered by `n`. */
  chainId?: string;
  /** The machine's boot id. */
  boot?: string;
  client?: Client;
  /** A worker thread that `register` records. Workers are routinely terminated, so its silent end is no death. */
  isWorker?: true;
  /** On a child process or worker of a recorded bot: the name of that bot's slot, or `.` for the folder itself. */
  childOf?: string;
  /** The child is a worker of a cluster, and so does its bot's work. */
  isInCluster?: true;
  /** An uncaught error ended the process. It saved its own snapshot, and then closed the ring. */
  crashed?: true;
  /** runs.jsonl could not be written, so lines of the open runs may have left the ring without a copy. */
  runLinesLost?: true;
}

export function isSameWriter(a: WriterName, b: WriterName): boolean {
  return a.session === b.session && a.startedAt === b.startedAt && a.pid === b.pid;
}

type WriterName = Pick<Identity, 'session' | 'startedAt' | 'pid'>;

/** Where the chain stood after line `lastN`. */
export interface Checkpoint extends Tallied {
  lastN: number;
  head: string;
}

/** Which lines are in which file. */
export interface Layout {
  capacity: number;
  /** The lowest live `n`. */
  floor: number;
  /** The file that takes new lines, its first `n`, and how many it holds when full. */
  file: FileIndex;
  fileFirstN: number;
  fileLines: number;
}

export interface State extends Identity, Checkpoint, Layout {
  open: boolean;
  /** `file` is being emptied, so what it holds below the floor is no damage. */
  emptying: boolean;
}

export interface StoredState extends State {
  /** Counts the writes; the higher slot is the newer. */
  seq: number;
  slot: number;
}

const SLOT_BYTES = 8192;
export const STATE_BYTES = 2 * SLOT_BYTES;

export function readState(disk: Disk, dir: string): StoredState | undefined {
  const path = join(dir, STATE_FILE);
  const bytes = unlessAbsent(() => disk.read(path, STATE_BYTES)) ?? Buffer.alloc(0);
  let newest: StoredState | undefined;
  for (const slot of [0, 1]) {
    const text = bytes.subarray(slot * SLOT_BYTES, (slot + 1) * SLOT_BYTES);
    const state = unseal(text.subarray(0, contentEnd(text)));
    if (!state) continue;
    refuseNewerFormat(state.blackbox, path);
    if (!newest || (state.seq as number) > newest.seq) newest = { ...(state as unknown as StoredState), slot };
  }
  return newest;
}

/** Ever smaller forms of a state: without the open calls' arguments, and then with less and less remembered. */
function* smallerForms(state: State): Generator<State> {
  yield state;
  let openCalls = state.openCalls.map((call) => ({ ...call, args: {} }));
  let { failingTools } = state;
  while (openCalls.length > 0 || failingTools) {
    yield { ...state, openCalls, failingTools };
    if (openCalls.length > (failingTools?.length ?? 0)) openCalls = openCalls.slice(0, -1);
    else failingTools = failingTools!.length > 1 ? failingTools!.slice(0, -1) : undefined;
  }
  yield { ...state, openCalls, failingTools };
}

function encodeSlot(state: State, seq: number): Buffer {
  let text = '';
  for (const form of smallerForms(state)) {
    text = seal({ ...form, blackbox: FORMAT_VERSION, seq });
    if (Buffer.byteLength(text) < SLOT_BYTES) break;
  }
  const bytes = Buffer.alloc(SLOT_BYTES, SPACE);
  bytes.write(text);
  bytes[SLOT_BYTES - 1] = LF;
  return bytes;
}

export class StateWriter {
  readonly file: DiskFile;
  #seq: number;
  #slot: number;

  /** `found` must be durable already. */
  constructor(file: DiskFile, found: StoredState | undefined) {
    this.file = file;
    this.#seq = found?.seq ?? 0;
    this.#slot = found ? 1 - found.slot : 0;
    // Both slots must own their blocks before the disk fills up.
    const size = file.size();
    if (size < STATE_BYTES) writeWhole(file, Buffer.alloc(STATE_BYTES - size, SPACE), size);
  }

  write(state: State): void {
    writeWhole(this.file, encodeSlot(state, ++this.#seq), this.#slot * SLOT_BYTES);
  }

  isInPlace(): boolean {
    return this.file.isInPlace(STATE_BYTES);
  }

  /** Call after a sync: the slot just written is now the one to keep. */
  switchSlots(): void {
    this.#slot = 1 - this.#slot;
  }
}
