// Gets lines into the ring, whatever the disk does. It never throws: a failure begins an outage,
// in which lines wait in memory, and each later line or the retry timer tries to end it.
import type { Fields } from '../chain/entry.js';
import type { BlackboxError } from '../errors.js';
import { type Contents, contentsOf } from '../ring/contents.js';
import type { RingOptions } from '../ring/open.js';
import type { Ring } from '../ring/ring.js';
import type { Run } from '../ring/state.js';
import { DEFAULT_CAPACITY, emptyImage, Window } from '../ring/window.js';
import { type Alert, asDiskError, causeOf } from './alerts.js';
import { Backlog, type Line } from './backlog.js';
import { isoNow, monotonicMs } from './clock.js';
import type { OpenRing, Tenancy } from './tenancy.js';

export interface JournalOptions extends Pick<
  RingOptions,
  'dir' | 'run' | 'capacity' | 'durable' | 'key' | 'saveWreck'
> {
  /** Absent for a journal that lives in memory alone. */
  tenancy: Tenancy | undefined;
  alert: Alert;
}

/** What a commit returns: the failure that keeps its lines from the disk, if any. */
export type Refusal = BlackboxError | undefined;

const RETRY_MS = 250;
/** Attempts that take longer than this are spaced out, to cost the bot a twentieth of its time at most. */
const CHEAP_ATTEMPT_MS = 2;
const ATTEMPT_SPACING = 20;
/** Less than it takes to delete a folder, and enough that a burst of unsynced lines pays for few checks. */
const DELETION_CHECK_MS = 0.25;

export class Journal {
  window: Window;
  run: Run;
  /** Hears that `window` is a new one. */
  onWindow: (() => void) | undefined;
  readonly #options: JournalOptions;
  readonly #backlog = new Backlog();
  /** The ring that was open last. */
  #ring: Ring | undefined;
  #outage: Refusal;
  #shrunkBy: unknown;
  #retryTimer: NodeJS.Timeout | undefined;
  #nextAttemptMs = 0;
  #nextDeletionCheckMs = 0;
  #isAttempting = false;
  #hasLeft = false;

  constructor(options: JournalOptions) {
    this.#options = options;
    this.run = options.run;
    this.window = new Window(emptyImage(options.capacity ?? DEFAULT_CAPACITY));
  }

  /** Opens the ring, or throws why it cannot. The caller may then `fail`, or give up and `close`. */
  enter(): OpenRing | undefined {
    const { tenancy, capacity, durable, key, saveWreck } = this.#options;
    const unsynced = this.window.lastN - (this.#ring?.syncedN ?? 0);
    // Told later, as the line is only half made now and the user's `onError` may record.
    const onFull = (failure: unknown): void => void (this.#shrunkBy = failure);
    const open = tenancy?.enter({
      run: this.run,
      window: this.#ring?.window,
      capacity,
      durable,
      key,
      saveWreck,
      onFull,
    });
    if (!open) return undefined;
    this.#ring = open.ring;
    this.run = open.ring.run;
    if (open.ring.window !== this.window) {
      // Another writer has had the folder meanwhile, and its chain is the one to continue.
      if (unsynced > 0) this.#backlog.countLost(unsynced, 'ENOENT', isoNow());
      this.window = open.ring.window;
      this.onWindow?.();
    }
    return open;
  }

  fail(failure: unknown): BlackboxError {
    // Set first, as the user's `onError` may record.
    const outage = (this.#outage = asDiskError(this.#options.dir, failure));
    if (!this.#hasLeft) this.#retryTimer ??= setTimeout(() => void this.#retry(), RETRY_MS).unref();
    this.#options.alert(outage);
    return outage;
  }

  /** Adds a line. It is promised only once a commit has returned no refusal. */
  append(fields: Fields, start?: Line['start']): Line {
    const line: Line = { fields, at: isoNow(), start, n: null };
    if (!this.#options.tenancy) line.n = this.window.append(fields, line.at, start?.n ?? undefined);
    else if (this.#isWell()) this.#place(line);
    else this.#hold(line);
    const shrunkBy = this.#shrunkBy;
    this.#shrunkBy = undefined;
    if (shrunkBy) this.#options.alert(shrunkBy);
    return line;
  }

  /** Puts every line on the disk before it returns. With `insist`, even a slow disk is tried at once. */
  commit(insist = false): Refusal {
    const { tenancy } = this.#options;
    if (!tenancy) return undefined;
    if (!this.#isWell()) return this.#heal(insist);
    try {
      this.#checkNotEvicted();
      tenancy.current!.sync.flushNow();
      return undefined;
    } catch (failure) {
      return this.fail(failure);
    }
  }

  /** As `commit`, but syncs off the event loop, where there is something to sync. */
  commitSoon(insist = false): Refusal | Promise<Refusal> {
    const open = this.#options.tenancy?.current;
    if (!open?.ring.durable || !this.#isWell()) return this.commit(insist);
    try {
      this.#checkNotEvicted();
    } catch (failure) {
      return this.fail(failure);
    }
    return open.sync.flushSoon().then(
      () => undefined,
      (failure) => (this.#hasLeft ? this.#outage : this.fail(failure)),
    );
  }

  /** The buffer now, with the lines that wait for the disk numbered as they would be. */
  contents(): Contents {
    if (this.#backlog.isEmpty) return contentsOf(this.window.image(), this.run);
    const preview = new Window(this.window.image());
    const numbers = new Map<Line['start'], number>();
    for (const line of this.#backlog.lines()) {
      numbers.set(line, preview.append(line.fields, line.at, line.start?.n ?? numbers.get(line.start)));
    }
    return contentsOf(preview.image(), this.run);
  }

  /** Gives up the folder. Unless `isClean`, the next writer will save the ring as a dead one's. A later line enters again. */
  close(isClean = true): void {
    const { tenancy } = this.#options;
    this.#hasLeft = true;
    clearTimeout(this.#retryTimer);
    try {
      if (this.#outage) this.#heal(true);
      // A folder that was deleted after the last line stays deleted.
      const open = this.#isWell() && !tenancy!.isEvicted ? tenancy!.current : undefined;
      open?.sync.flushNow();
      if (isClean) open?.ring.mark(false);
    } catch (failure) {
      this.fail(failure);
    }
    tenancy?.leave();
  }

  #isWell(): boolean {
    return !this.#outage && this.#options.tenancy?.current !== undefined && this.#backlog.isEmpty;
  }

  #place(line: Line): void {
    try {
      line.n = this.#ring!.append(line.fields, line.at, line.start?.n ?? undefined);
    } catch (failure) {
      this.#hold(line);
      this.fail(failure);
    }
  }

  #hold(line: Line): void {
    this.#backlog.hold(line, this.window.capacity, this.#outage ? causeOf(this.#outage) : 'BLACKBOX_DISK');
  }

  #checkNotEvicted(): void {
    const now = monotonicMs();
    if (now < this.#nextDeletionCheckMs) return;
    this.#nextDeletionCheckMs = now + DELETION_CHECK_MS;
    this.#options.tenancy!.checkNotEvicted();
  }

  #heal(insist: boolean): Refusal {
    const startMs = monotonicMs();
    if (this.#isAttempting || (!insist && startMs < this.#nextAttemptMs)) return this.#outage;
    this.#isAttempting = true;
    try {
      this.#options.tenancy!.checkNotEvicted();
      const { ring, sync } = this.#options.tenancy!.current ?? this.enter()!;
      // Until the lines in the ring are safe, the held ones stay where their number is bounded.
      sync.flushNow();
      this.#backlog.drain((line) => (line.n = ring.append(line.fields, line.at, line.start?.n ?? undefined)));
      sync.flushNow();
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
    await this.#options.tenancy!.reclaim();
    this.#retryTimer = undefined;
    if (this.#hasLeft || !this.#outage) return;
    if (this.#heal(false)) this.fail(this.#outage);
    // The user's callbacks may have closed the recorder meanwhile.
    if (this.#hasLeft) this.close();
  }
}
