// Brings the two files up to the window. Each `yield` is a sync, so that one sequence of steps
// serves `record`, which syncs at once, and `call`, which syncs off the event loop.
import type { Fields } from '../chain/entry.js';
import { type DiskFile, isDiskFull } from './disk.js';
import { reservedBytes, type ReservedFile } from './reserved-file.js';
import type { Checkpoint, Layout, Run, State, StateWriter } from './state.js';
import { MAX_STUB_BYTES, stubOf } from './stub.js';
import type { Segment, Window } from './window.js';

export type Steps = Generator<DiskFile, void, void>;

export interface RingParts {
  window: Window;
  files: [ReservedFile, ReservedFile];
  state: StateWriter;
  run: Run;
  /** Whether syncs are made. */
  durable: boolean;
  /** Hears that a line was shrunk to a stub. */
  onFull(error: unknown): void;
}

/** A segment on its way to its file. */
interface Transfer {
  segment: Segment;
  lastN: number;
  writtenBytes: number;
  syncedBytes: number;
  /** The state to store before the file is emptied; absent once it has been. */
  opening?: Layout & Checkpoint;
}

export class Ring {
  readonly window: Window;
  readonly run: Run;
  readonly durable: boolean;
  /** Every line through this one is written, and synced if the ring is durable. */
  syncedN: number;
  readonly #parts: RingParts;
  /** Oldest first; the last one is the current segment's. */
  readonly #transfers: Transfer[];

  /** The files must hold the window already. */
  constructor(parts: RingParts) {
    const { window } = parts;
    const { length } = window.current;
    this.#parts = parts;
    this.window = window;
    this.run = parts.run;
    this.durable = parts.durable;
    this.syncedN = window.lastN;
    this.#transfers = [{ segment: window.current, lastN: window.lastN, writtenBytes: length, syncedBytes: length }];
  }

  /** Adds a line to the window, and returns its `n`. It is not on the disk until the steps have run. */
  append(fields: Fields, at: string, of: number | undefined): number {
    const { window } = this;
    if (window.linesLeft <= 0) this.#switchFiles();
    const place = window.nextPlace(at, of, this.durable ? window.lastN - this.syncedN : 0);
    let end = window.draft(fields, place);
    if (!this.#makeRoom(end)) end = window.draft((fields = stubOf(fields)), place);
    window.accept(fields, place, end);
    this.#transfers.at(-1)!.lastN = place.n;
    return place.n;
  }

  /** The steps to the next line's sync. All progress is kept in fields, so they may be dropped and begun again. */
  *steps(): Steps {
    // The full file must be durable before its twin is emptied, or a power cut leaves fewer than N/2 lines.
    while (this.#transfers.length > 1 && this.#transfers[0]!.lastN <= this.syncedN) this.#transfers.shift();
    const transfer = this.#transfers[0]!;
    if (transfer.opening) yield* this.#empty(transfer, transfer.opening);

    const { segment, lastN } = transfer;
    const { length } = segment;
    const target = this.#parts.files[segment.file];
    target.write(segment.bytes, transfer.writtenBytes, length);
    transfer.writtenBytes = length;
    yield target.file;
    transfer.syncedBytes = length;
    this.syncedN = lastN;
  }

  /** Runs the steps on this thread until every line is on the disk. */
  flush(): void {
    try {
      while (this.syncedN < this.window.lastN) this.#runNow(this.steps());
    } catch (error) {
      this.rewind();
      throw error;
    }
  }

  /** After a failure. A retried sync can report success with the data gone, so the lines are written again. */
  rewind(): void {
    for (const transfer of this.#transfers) transfer.writtenBytes = transfer.syncedBytes;
    for (const file of this.#parts.files) file.distrust();
  }

  isDeleted(): boolean {
    const { file } = this.#parts.files[this.window.current.file];
    return !file.isNameInUse() && file.isDeleted();
  }

  /** Stores whether the ring is open, with its last `n` and its head. Every line must be flushed. */
  mark(open: boolean): void {
    this.#runNow(this.#storeState({ ...this.run, ...this.#position(), open, emptying: false }));
  }

  closeFiles(): void {
    for (const { file } of [...this.#parts.files, this.#parts.state]) file.close();
  }

  #runNow(steps: Steps): void {
    for (const file of steps) if (this.durable) file.sync();
  }

  #position(): Layout & Checkpoint {
    return { ...this.window.layout(), ...this.window.checkpoint() };
  }

  #switchFiles(): void {
    const { window } = this;
    window.switchFiles();
    const opening = this.#position();
    this.#transfers.push({ segment: window.current, lastN: window.lastN, writtenBytes: 0, syncedBytes: 0, opening });
  }

  /** Whether the file holds a line that ends at `end`, and still a stub of each line after it. */
  #makeRoom(end: number): boolean {
    const { current, linesLeft } = this.window;
    const file = this.#parts.files[current.file];
    const needed = end + (linesLeft - 1) * MAX_STUB_BYTES;
    if (needed <= file.size) return true;
    try {
      file.reserve(Math.max(1.25 * needed, reservedBytes(current.maxLines)));
    } catch (error) {
      if (!isDiskFull(error)) throw error;
      if (needed <= file.size || end - current.length <= MAX_STUB_BYTES) return true;
      this.#parts.onFull(error);
      return false;
    }
    return true;
  }

  *#storeState(state: State): Steps {
    this.#parts.state.write(state);
    yield this.#parts.state.file;
    this.#parts.state.turn();
  }

  *#empty(transfer: Transfer, opening: Layout & Checkpoint): Steps {
    const state = { ...this.run, ...opening, open: true };
    const target = this.#parts.files[opening.file];
    // With the floor raised first, a crash in mid-blank leaves only lines that no longer count.
    yield* this.#storeState({ ...state, emptying: true });
    const { segment } = transfer;
    if (this.#transfers.length === 1) target.shrinkTowards(segment.length + reservedBytes(segment.maxLines));
    target.blankFrom(0);
    // New lines among the remains of old ones could not be told from damage.
    yield target.file;
    target.blankedFrom(0);
    // Needs no sync: the file's first whole line tells as much.
    this.#parts.state.write({ ...state, emptying: false });
    transfer.opening = undefined;
  }
}
