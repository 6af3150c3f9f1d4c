// The body of a request that ends at its headers or its opening. It gets a call of its own only if it fails or keeps the bot waiting.
import type { Outcome } from '../../outcome/outcome.js';
import type { OpenCall } from '../../recorder/tap/types.js';
import { type BodyListener, CANCELLED, isCancellation, type ReadCalls } from './body.js';
import type { Opening } from './opening.js';
import { startTiming, stopTiming } from './timing.js';

const LONG_WAIT_MS = 1000;

export class PlainBody implements BodyListener {
  readonly #calls: ReadCalls;
  readonly #opening: Opening | undefined;
  /** The call of the present wait, if that has become long. */
  #call: OpenCall | undefined;
  #waitedMs = 0;
  #longWaitMs = LONG_WAIT_MS;
  #isOver = false;

  constructor(calls: ReadCalls, opening?: Opening) {
    this.#calls = calls;
    this.#opening = opening;
  }

  waiting(): void {
    if (this.#opening) this.#opening.isAwaited = true;
    if (!this.#isOver) startTiming(this);
  }

  chunk(bytes: Uint8Array): void {
    this.#opening?.read(bytes);
    // A feed that is always slow must not fill the ring, so its next wait is long only if it is longer.
    if (this.#call) this.#longWaitMs = 2 * this.#waitedMs;
    this.#endWait({ ok: true });
  }

  paused(): void {
    this.#endWait(CANCELLED);
  }

  ended(): void {
    this.#opening?.arrived(null);
    this.#end({ ok: true });
  }

  cancelled(): void {
    this.#opening?.stopWaiting();
    this.#end(CANCELLED);
  }

  failed(error: unknown): void {
    this.#opening?.stopWaiting();
    if (this.#isOver || isCancellation(error, this.#waitedMs, this.#calls.signal)) return this.cancelled();
    this.#isOver = true;
    this.#call ??= this.#calls.start();
    this.#endWait({ ok: false, error });
  }

  tick(awakeMs: number): void {
    this.#waitedMs += awakeMs;
    if (this.#waitedMs > this.#longWaitMs) this.#call ??= this.#calls.start();
  }

  #end(outcome: Outcome): void {
    this.#endWait(outcome);
    if (!this.#isOver) this.#calls.wake();
    this.#isOver = true;
  }

  #endWait(outcome: Outcome): void {
    stopTiming(this);
    this.#call?.end(outcome);
    this.#call = undefined;
    this.#waitedMs = 0;
  }
}
