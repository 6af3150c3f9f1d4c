// Gets lines into the ring, whatever the disk does. Writing never throws: a failure begins an outage,
// in which lines wait in the backlog, and each later line or the retry timer tries to end it.
import type { Fields } from '../../chain/entry.js';
import { BlackboxError, quietly } from '../../errors.js';
import { DEFAULT_CAPACITY, emptyImage, RingBuffer } from '../buffer.js';
import { type Contents, contentsOf } from '../contents.js';
import { isDiskFull } from '../disk.js';
import { openRing, type RingOptions } from '../open.js';
import type { StoredFacts } from '../process-state.js';
import { reservedBytes } from '../reserved-file.js';
import type { Ring } from '../ring.js';
import type { Identity } from '../state.js';
import { type Alert, asDiskError, causeOf } from './alerts.js';
import { Backlog, type Line } from './backlog.js';
import { clearTimeout, isoNow, monotonicMs, setTimeout } from '../../clock.js';
import type { FolderLock } from './folder-lock.js';
import type { Durability } from './durability.js';

export interface LineWriterOptions extends Omit<RingOptions, 'made' | 'buffer' | 'keptLock' | 'durable' | 'onFull'> {
  durability: Durability;
  /** Absent if the lines are kept in memory alone. */
  lock: FolderLock | undefined;
  alert: Alert;
}

/** The failure that keeps lines from the disk, if any. */
export type Refusal = BlackboxError | undefined;

export interface Writing {
  line?: Line;
  done: Written | Promise<Written>;
}

export interface Written {
  line?: Line;
  /** `null` unless the line is promised. */
  n: number | null;
  refusal?: Refusal;
}

const RETRY_MS = 250;
/** Attempts that take longer than this are spaced out, to cost the bot a twentieth of its time at most. */
const CHEAP_ATTEMPT_MS = 2;
const ATTEMPT_SPACING = 20;
/** Less than it takes to delete a folder, and enough that a burst of unsynced lines pays for few checks. */
const DELETION_CHECK_MS = 0.25;
/** Looking for a replaced file slows the next sync, so few lines pay for it. */
const REPLACEMENT_CHECK_MS = 25;
/** How long a line that is synced in the background waits for others to share its sync. */
const BACKGROUND_SYNC_MS = 20;
/** Nobody asked for a longer ring, so it takes a small part of the free space at most. */
const FREE_TIMES_LENGTHENED = 16;

export class LineWriter {
  buffer: RingBuffer;
  identity: Identity;
  /** False once the process has crashed and no snapshot could say so. The next writer then saves the ring. */
  endsCleanly = true;
  /** Hears of each line, whether or not the disk takes it. */
  onLine: ((line: Line) => void) | undefined;
  /** Hears that a line of a run has become the buffer's last. */
  onRunLine: ((line: Line) => void) | undefined;
  readonly #options: LineWriterOptions;
  readonly #backlog = new Backlog();
  /** While `exiting`, the bot's own exit listeners may still record. */
  #phase: 'open' | 'exiting' | 'closed' = 'open';
  /** Absent while the files are not open. */
  #ring: Ring | undefined;
  #lastRing: Ring | undefined;
  /** The lock has been held since `#lastRing` was opened. */
  #hasKeptLock = false;
  #outage: Refusal;
  #diskFullError: unknown;
  #retryTimer: NodeJS.Timeout | undefined;
  #nextAttemptMs = 0;
  #nextDeletionCheckMs = 0;
  #nextReplacementCheckMs = 0;
  #syncTimer: NodeJS.Timeout | undefined;
  #isAttempting = false;
  #facts: StoredFacts | undefined;
  #factsSeq = 0;

  constructor(options: LineWriterOptions) {
    this.#options = options;
    this.identity = options.identity;
    this.buffer = new RingBuffer(emptyImage(options.capacity ?? DEFAULT_CAPACITY));
  }

  get isClosed(): boolean {
    return this.#phase === 'closed';
  }

  get durability(): Durability {
    return this.#options.durability;
  }

  get hasWaitingLines(): boolean {
    return !this.#backlog.isEmpty;
  }

  /** Adds a line and puts it on the disk. With `insist`, even a disk that has been slow to fail is tried at once. */
  write(fields: Fields, start?: Line['start'], insist = false, durability = this.#options.durability): Written {
    if (this.isClosed) return { n: null };
    const line = this.append(fields, start);
    const refusal = this.commit(insist || this.#phase === 'exiting', durability);
    // The folder is not kept after the end: this line came from an exit listener, or its `onError` has closed.
    if (this.#phase !== 'open') this.#leaveFolder();
    return { line, n: refusal ? null : line.n, refusal };
  }

  /** As `write`, but a sync that the line must wait for is made off the event loop. */
  writeSoon(fields: Fields, start?: Line['start'], insist = false, durability = this.#options.durability): Writing {
    if (durability !== 'disk' || this.#phase !== 'open' || !this.#isHealthy()) {
      const written = this.write(fields, start, insist, durability);
      return { line: written.line, done: written };
    }
    const line = this.append(fields, start);
    if (this.#phase !== 'open') this.#leaveFolder();
    const written = (): Written => {
      const refusal = line.n !== null && line.n <= this.#lastRing!.syncedN ? undefined : this.#outage;
      return { line, n: refusal ? null : line.n, refusal };
    };
    if (this.#isHealthy()) {
      if (this.#wasInPlaceLately()) return { line, done: this.#syncOffLoop(written) };
      this.#restoreFiles();
    }
    return { line, done: written() };
  }

  /** Adds a line. It is promised only once a `commit` has returned no refusal. */
  append(fields: Fields, start?: Line['start']): Line {
    const line: Line = { fields, at: isoNow(), start, n: null };
    if (!this.#options.lock) this.#number(line, this.buffer);
    else if (this.#isHealthy()) this.#place(line);
    else this.#hold(line);
    this.onLine?.(line);
    // Told only now that the line is whole, since the user's `onError` may record.
    const diskFullError = this.#diskFullError;
    this.#diskFullError = undefined;
    if (diskFullError) this.#options.alert(diskFullError);
    return line;
  }

  /** Writes every line before it returns, and syncs as `durability` says. */
  commit(insist = false, durability = this.#options.durability): Refusal {
    if (!this.#options.lock) return undefined;
    if (!this.#isHealthy()) return this.#endOutage(insist);
    if (!this.#wasInPlaceLately()) return this.#restoreFiles();
    try {
      if (durability === 'background') this.#writeAndSyncLater(this.#ring!);
      else this.#ring!.flush();
      return undefined;
    } catch (failure) {
      return this.fail(failure);
    }
  }

  /** Raises the capacity at once. A lower one is ignored. */
  grow(capacity: number): void {
    if (capacity <= this.buffer.capacity) return;
    try {
      if (this.#isHealthy()) return this.#ring!.grow(capacity);
    } catch (failure) {
      return void this.fail(failure);
    }
    this.#options.capacity = capacity;
    this.buffer.capacity = capacity;
  }

  /** Lets this writer's files hold more lines, if the disk has plenty of room. */
  lengthen(fileLines: number): void {
    const { disk, dir } = this.#options;
    try {
      if (this.#phase !== 'open' || !this.#isHealthy() || !this.#isInPlace(true)) return;
      if (disk.freeBytes(dir) >= FREE_TIMES_LENGTHENED * reservedBytes(2 * fileLines)) this.#ring!.lengthen(fileLines);
    } catch (failure) {
      if (!isDiskFull(failure)) this.fail(failure);
    }
  }

  /** Restores files that were replaced while no line came. A folder that was deleted stays so until the next line. */
  checkFiles(): void {
    if (this.#isHealthy() && !this.#isInPlace(true) && this.#options.lock!.isHeld()) this.#restoreFiles();
  }

  /** Keeps the facts of the process in the folder's state. They are not promised, so a failure is not told. */
  storeFacts(facts: StoredFacts): void {
    this.#facts = facts;
    if (this.#ring && this.#options.lock!.isHeld()) quietly(() => this.#ring!.storeFacts(this.#factsSeq++, facts));
  }

  /** The buffer now, with the lines that wait for the disk numbered as they would be. */
  contents(maxBytes?: number): Contents {
    if (this.#backlog.isEmpty) return contentsOf(this.buffer.image(), this.identity, maxBytes);
    const preview = new RingBuffer(this.buffer.image());
    const numbers = new Map<Line['start'], number>();
    for (const line of this.#backlog.lines()) {
      numbers.set(line, preview.append(line.fields, line.at, line.start?.n ?? numbers.get(line.start)));
    }
    return contentsOf(preview.image(), this.identity, maxBytes);
  }

  /** Opens the ring's files without waiting, or throws why it cannot. */
  openFiles(): void {
    const { lock, durability, ...options } = this.#options;
    if (!lock) return;
    const keptLock = this.#hasKeptLock && lock.isHeld();
    this.#hasKeptLock = keptLock;
    lock.takeNow();
    const unsynced = this.buffer.lastN - (this.#lastRing?.syncedN ?? 0);
    const onFull = (failure: unknown): void => void (this.#diskFullError = failure);
    const ring = openRing({
      ...options,
      durable: durability !== 'process',
      keptLock,
      identity: this.identity,
      buffer: this.#lastRing?.buffer,
      made: lock.made,
      onFull,
    });
    this.#ring = this.#lastRing = ring;
    this.#hasKeptLock = true;
    this.identity = ring.identity;
    if (this.#facts) this.storeFacts(this.#facts);
    if (ring.buffer === this.buffer) return;
    // The folder's chain is the one to continue, also if another writer has added to it meanwhile.
    if (unsynced > 0) this.#backlog.countLost(unsynced, 'ENOENT', isoNow());
    this.buffer = ring.buffer;
  }

  /** Begins an outage, or goes on with one. */
  fail(failure: unknown): BlackboxError {
    // Set first, as the user's `onError` may record.
    const outage = (this.#outage = asDiskError(this.#options.dir, failure));
    if (this.#phase === 'open') this.#retryTimer ??= setTimeout(() => void this.#retry(), RETRY_MS).unref();
    this.#options.alert(outage);
    return outage;
  }

  close(phase: 'exiting' | 'closed' = 'closed'): void {
    if (this.isClosed) return;
    this.#phase = phase;
    clearTimeout(this.#retryTimer);
    clearTimeout(this.#syncTimer);
    this.#leaveFolder();
  }

  #leaveFolder(): void {
    try {
      if (this.#outage) this.#endOutage(true);
      this.checkFiles();
      const ring = this.#isHealthy() && this.#isInPlace(false) ? this.#ring : undefined;
      ring?.flush();
      if (this.endsCleanly) ring?.mark(false);
    } catch (failure) {
      this.fail(failure);
    }
    this.#closeFiles();
    this.#options.lock?.release();
  }

  #closeFiles(): void {
    this.#ring?.closeFiles();
    this.#ring = undefined;
  }

  #isHealthy(): boolean {
    return !this.#outage && this.#ring !== undefined && this.#backlog.isEmpty;
  }

  #number(line: Line, target: Ring | RingBuffer): void {
    line.n = target.append(line.fields, line.at, line.start?.n ?? undefined);
    if (line.fields.runSeq) this.onRunLine?.(line);
  }

  #place(line: Line): void {
    try {
      this.#number(line, this.#ring!);
    } catch (failure) {
      this.#hold(line);
      this.fail(failure);
    }
  }

  #hold(line: Line): void {
    this.#backlog.hold(line, this.buffer.capacity, this.#outage ? causeOf(this.#outage) : 'BLACKBOX_DISK');
  }

  #writeAndSyncLater(ring: Ring): void {
    ring.write();
    this.#syncTimer ??= setTimeout(() => {
      this.#syncTimer = undefined;
      if (this.#isHealthy()) void this.#syncOffLoop(() => {});
    }, BACKGROUND_SYNC_MS).unref();
  }

  /** Calls `after` once the sync has ended, well or not. */
  #syncOffLoop<Value>(after: () => Value): Promise<Value> {
    const ring = this.#ring!;
    return ring.flushSoon().then(after, (failure) => {
      // A ring that was closed meanwhile has had its lines written again, or its failure told.
      if (ring === this.#ring) this.fail(failure);
      return after();
    });
  }

  /** If the files or the lock are not in place, lines would go nowhere, or over another writer's. */
  #isInPlace(isThorough: boolean): boolean {
    try {
      return this.#options.lock!.isHeld() && this.#ring!.isInPlace(isThorough);
    } catch {
      return false;
    }
  }

  #wasInPlaceLately(): boolean {
    const now = monotonicMs();
    if (now < this.#nextDeletionCheckMs) return true;
    this.#nextDeletionCheckMs = now + DELETION_CHECK_MS;
    const isThorough = now >= this.#nextReplacementCheckMs;
    if (isThorough) this.#nextReplacementCheckMs = now + REPLACEMENT_CHECK_MS;
    return this.#isInPlace(isThorough);
  }

  /** Tells the user, and writes the files again from the buffer. */
  #restoreFiles(): Refusal {
    this.#closeFiles();
    const cause = Object.assign(new Error('ENOENT: a file of the ring is not in place'), { code: 'ENOENT' });
    const message = `${this.#options.dir} or one of its files was deleted, replaced or cut short while it was being written.`;
    this.fail(new BlackboxError('BLACKBOX_DISK', message, { cause }));
    return this.#outage && this.#endOutage(true);
  }

  #endOutage(insist: boolean): Refusal {
    const startMs = monotonicMs();
    if (this.#isAttempting || (!insist && startMs < this.#nextAttemptMs)) return this.#outage;
    this.#isAttempting = true;
    try {
      if (this.#ring && !this.#isInPlace(true)) this.#closeFiles();
      if (!this.#ring) this.openFiles();
      const ring = this.#ring!;
      // The ring's own lines first: until the disk takes those, the others stay in the backlog, which is bounded.
      ring.flush();
      this.#backlog.drain((line) => this.#number(line, ring));
      ring.flush();
      this.#outage = undefined;
    } catch (failure) {
      const tookMs = monotonicMs() - startMs;
      this.#nextAttemptMs = tookMs > CHEAP_ATTEMPT_MS ? startMs + ATTEMPT_SPACING * tookMs : 0;
      this.fail(failure);
    }
    this.#isAttempting = false;
    return this.#outage;
  }

  async #retry(): Promise<void> {
    this.#hasKeptLock &&= this.#options.lock!.isHeld();
    await this.#options.lock!.takeLater();
    this.#retryTimer = undefined;
    if (this.#phase === 'open' && this.#outage && this.#endOutage(false)) this.fail(this.#outage);
    // The recorder may have been closed meanwhile, also by one of the user's callbacks.
    if (this.#phase !== 'open') this.#leaveFolder();
  }
}
