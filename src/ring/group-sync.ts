import type { Steps } from './disk.js';

/** What a sync needs of the ring. */
interface Ring {
  readonly buffer: { readonly lastN: number };
  readonly syncedN: number;
  steps(): Steps;
  rewind(): void;
}

/** Enough for the callers that one sync has released to run on to their next line. */
const TURNS_BEFORE_SYNC = 12;

/** Syncs a ring off the event loop. Lines that come while one sync is under way share the next. */
export class GroupSync {
  readonly #ring: Ring;
  /** The batch that was queued last. It never rejects. */
  #last: Promise<unknown> = Promise.resolve();
  /** The batch that has not begun, and so can still be joined. */
  #next: Promise<void> | undefined;
  #isStopped = false;
  #restarts = 0;

  constructor(ring: Ring) {
    this.#ring = ring;
  }

  join(): Promise<void> {
    if (!this.#next) {
      this.#next = this.#last.then(() => this.#syncBatch());
      this.#last = this.#next.catch(() => {});
    }
    return this.#next;
  }

  /** Call before the steps are run elsewhere: those that wait here for a sync are then out of date. */
  restart(): void {
    this.#restarts++;
  }

  /** Call before the files are closed: whatever still waits, fails. */
  stop(): void {
    this.#isStopped = true;
    this.restart();
  }

  async #syncBatch(): Promise<void> {
    // Promises rather than nextTick or a timer, which a bot's tests may have faked.
    for (let turn = 0; turn < TURNS_BEFORE_SYNC; turn++) await undefined;
    this.#next = undefined;
    const { lastN } = this.#ring.buffer;
    try {
      while (this.#ring.syncedN < lastN) await this.#runSteps();
    } catch (error) {
      this.#ring.rewind();
      throw error;
    }
  }

  async #runSteps(): Promise<void> {
    if (this.#isStopped) throw new Error('the ring was closed before its lines were synced');
    const restarts = this.#restarts;
    for (const file of this.#ring.steps()) {
      await file.syncInBackground();
      if (restarts !== this.#restarts) return;
    }
  }
}
