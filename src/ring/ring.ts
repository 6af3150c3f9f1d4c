// Copies the lines of the buffer into the two files. The steps are a generator that yields each file to be synced,
// so that the same order of writes and syncs serves both ways of syncing: at once, and off the event loop.
import type { Fields } from '../chain/entry.js';
import { isDiskFull, type Steps } from './disk.js';
import { GroupSync } from './group-sync.js';
import { type StoredFacts, writeFacts } from './process-state.js';
import { reservedBytes, type ReservedFile } from './reserved-file.js';
import type { RunsFile } from './runs/file.js';
import type { Checkpoint, Layout, Identity, State, StateWriter } from './state.js';
import { MAX_STUB_BYTES, stubOf } from './stub.js';
import type { Segment, RingBuffer } from './buffer.js';

export interface RingParts {
  buffer: RingBuffer;
  files: [ReservedFile, ReservedFile];
  state: StateWriter;
  identity: Identity;
  runsFile?: RunsFile;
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
  readonly buffer: RingBuffer;
  readonly identity: Identity;
  readonly durable: boolean;
  /** Every line through this one is written, and synced if the ring is durable. */
  syncedN: number;
  readonly #parts: RingParts;
  readonly #groupSync = new GroupSync(this);
  /** Oldest first; the last one is the current segment's. */
  readonly #transfers: Transfer[];

  /** The files must hold the buffer already. */
  constructor(parts: RingParts) {
    const { buffer } = parts;
    const { length } = buffer.current;
    this.#parts = parts;
    this.buffer = buffer;
    this.identity = parts.identity;
    this.durable = parts.durable;
    this.syncedN = buffer.lastN;
    this.#transfers = [{ segment: buffer.current, lastN: buffer.lastN, writtenBytes: length, syncedBytes: length }];
  }

  /** Adds a line to the buffer, and returns its `n`. It is not on the disk until the steps have run. */
  append(fields: Fields, at: string, of: number | undefined): number {
    const { buffer } = this;
    if (buffer.linesLeft <= 0) this.#switchFiles();
    const place = buffer.nextPlace(at, of, this.durable ? buffer.lastN - this.syncedN : 0);
    let end = buffer.draft(fields, place);
    if (!this.#makeRoom(end)) end = buffer.draft((fields = stubOf(fields)), place);
    buffer.accept(fields, place, end);
    this.#transfers.at(-1)!.lastN = place.n;
    return place.n;
  }

  /** Writes and syncs the oldest lines that wait. All progress is kept in fields, so the steps can be begun again. */
  *steps(): Steps {
    // The full file must be durable before the other is emptied, or a power cut leaves fewer than N/2 lines.
    while (this.#transfers.length > 1 && this.#transfers[0]!.lastN <= this.syncedN) this.#transfers.shift();
    const transfer = this.#transfers[0]!;
    if (transfer.opening) yield* this.#empty(transfer, transfer.opening);

    const target = this.#write(transfer);
    const { writtenBytes, lastN } = transfer;
    yield target.file;
    transfer.syncedBytes = writtenBytes;
    this.syncedN = lastN;
  }

  /** Runs the steps on this thread until every line is on the disk. */
  flush(): void {
    this.#groupSync.restart();
    try {
      while (this.syncedN < this.buffer.lastN) this.#runNow(this.steps());
    } catch (error) {
      this.rewind();
      throw error;
    }
  }

  /** Writes every line, and leaves the sync for later. A switch of files cannot wait, since its syncs come between its writes. */
  write(): void {
    const transfer = this.#transfers.at(-1)!;
    if (transfer.opening) return this.flush();
    try {
      this.#write(transfer);
    } catch (error) {
      this.rewind();
      throw error;
    }
  }

  /** Resolves once every line appended so far is synced. The syncs are off the event loop, and shared. */
  flushSoon(): Promise<void> {
    return this.#groupSync.join();
  }

  /** Call after a failure. A retried sync can report success with the data gone, so the lines are written again. */
  rewind(): void {
    for (const transfer of this.#transfers) transfer.writtenBytes = transfer.syncedBytes;
    for (const file of this.#parts.files) file.assumeWritesLost();
    this.#parts.runsFile?.assumeWritesLost();
  }

  /** Whether no file was deleted, moved, replaced or cut short. Unless `isThorough`, it sees only a missing current file. */
  isInPlace(isThorough: boolean): boolean {
    const { files, state } = this.#parts;
    if (!isThorough && files[this.buffer.current.file].file.isNameInUse()) return true;
    return state.isInPlace() && files.every(({ file, size }) => file.isInPlace(size));
  }

  /** Stores whether the ring is open, with its last `n` and its head. Every line must be flushed. */
  mark(open: boolean): void {
    this.#runNow(this.#storeState({ ...this.identity, ...this.#position(), open, emptying: false }));
  }

  /** Raises the capacity, or throws if the disk has no room for that. */
  grow(capacity: number): void {
    this.#enlargeFiles(capacity / 2, () => this.buffer.grow(capacity));
  }

  /** The same for this writer alone, with the capacity left as it is. */
  lengthen(fileLines: number): void {
    this.#enlargeFiles(fileLines, () => this.buffer.lengthen(fileLines));
  }

  storeFacts(seq: number, facts: StoredFacts): void {
    writeFacts(this.#parts.state.file, this.identity, seq, facts);
  }

  closeFiles(): void {
    this.#groupSync.stop();
    this.#parts.runsFile?.detach();
    for (const { file } of [...this.#parts.files, this.#parts.state]) file.close();
  }

  #enlargeFiles(fileLines: number, enlargeBuffer: () => void): void {
    this.flush();
    for (const file of this.#parts.files) file.reserve(reservedBytes(fileLines));
    enlargeBuffer();
    // A line past the stored end of its file would read as a state that is behind.
    this.mark(true);
  }

  #write(transfer: Transfer): ReservedFile {
    const { file, bytes, length } = transfer.segment;
    const target = this.#parts.files[file];
    target.write(bytes, transfer.writtenBytes, length);
    transfer.writtenBytes = length;
    return target;
  }

  #runNow(steps: Steps): void {
    for (const file of steps) if (this.durable) file.sync();
  }

  #position(): Layout & Checkpoint {
    return { ...this.buffer.layout(), ...this.buffer.checkpoint() };
  }

  #switchFiles(): void {
    const { buffer } = this;
    buffer.switchFiles();
    const opening = this.#position();
    this.#transfers.push({ segment: buffer.current, lastN: buffer.lastN, writtenBytes: 0, syncedBytes: 0, opening });
  }

  /** Grows the file to hold a line that ends at `end`, and a stub of each later line. False if the disk is full. */
  #makeRoom(end: number): boolean {
    const { current, linesLeft } = this.buffer;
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
    this.#parts.state.switchSlots();
  }

  *#empty(transfer: Transfer, opening: Layout & Checkpoint): Steps {
    if (this.#parts.runsFile) yield* this.#parts.runsFile.keepLinesBelow(opening.floor);
    const state = { ...this.identity, ...opening, open: true };
    const target = this.#parts.files[opening.file];
    // The state raises the floor first, so a crash while the file is blanked damages only lines that no longer count.
    yield* this.#storeState({ ...state, emptying: true });
    const { segment } = transfer;
    if (this.#transfers.length === 1) target.shrinkTowards(segment.length + reservedBytes(segment.maxLines));
    target.blankFrom(0);
    // Sync the blanks before any new line: new lines among the remains of old ones would read as damage.
    yield target.file;
    target.blankedFrom(0);
    // This needs no sync, since the file's first new line also shows that the emptying is over.
    this.#parts.state.write({ ...state, emptying: false });
    transfer.opening = undefined;
  }
}
