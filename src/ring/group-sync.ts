import type { Ring } from './ring.js';

interface Batch {
  done: Promise<void>;
  resolve(): void;
  reject(error: unknown): void;
}

// Taken now, so that a bot's tests can fake their timers without stopping its calls.
const { nextTick } = process;

function newBatch(): Batch {
  const batch = {} as Batch;
  batch.done = new Promise((resolve, reject) => Object.assign(batch, { resolve, reject }));
  return batch;
}

/** Flushes a ring, either at once or off the event loop, where concurrent callers share one write and one sync. */
export class GroupSync {
  readonly #ring: Ring;
  /** Those who wait for the sync after the one under way. */
  #next: Batch | undefined;
  #running = false;
  #stopped = false;
  /** Counts the flushes on this thread. One makes the steps that wait in the background stale. */
  #takeovers = 0;

  constructor(ring: Ring) {
    this.#ring = ring;
  }

  flushNow(): void {
    this.#takeovers++;
    this.#ring.flush();
  }

  /** Resolves once every line appended so far is synced. */
  flushSoon(): Promise<void> {
    this.#next ??= newBatch();
    if (!this.#running) {
      this.#running = true;
      nextTick(() => void this.#run());
    }
    return this.#next.done;
  }

  /** Before the files are closed: whatever still waits, fails. */
  stop(): void {
    this.#stopped = true;
    this.#takeovers++;
  }

  async #run(): Promise<void> {
    const batch = this.#next!;
    this.#next = undefined;
    const { lastN } = this.#ring.window;
    try {
      while (this.#ring.syncedN < lastN) await this.#runSteps();
      batch.resolve();
    } catch (error) {
      this.#ring.rewind();
      batch.reject(error);
    }
    // A tick runs after the promises just settled, so the lines that they append join the next batch.
    if (this.#next) nextTick(() => void this.#run());
    else this.#running = false;
  }

  async #runSteps(): Promise<void> {
    if (this.#stopped) throw new Error('the ring was closed before its lines were synced');
    const takeovers = this.#takeovers;
    for (const file of this.#ring.steps()) {
      await file.syncInBackground();
      if (takeovers !== this.#takeovers) return;
    }
  }
}
