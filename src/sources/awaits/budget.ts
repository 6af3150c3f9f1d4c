// How much time the promise hooks may take.
import { monotonicMs } from '../../clock.js';

const CPU_SHARE = 0.02;
export const PAUSE_MS = 5000;
/** The share is saved up for five seconds. */
const FULL_MS = CPU_SHARE * 5000;
/** A bot that is still as busy would use up any budget within a moment, and learn little for it. */
const AFTER_PAUSE_MS = FULL_MS / 10;
/** Loading ES modules makes thousands of promises, just before the first awaits of the bot. It is allowed this once. */
const LOADING_MS = 500;
/** V8's calls of the hooks, and the collection of what they made, take about as long again as a clock in them shows. */
const UNSEEN_FACTOR = 2;
const PROMISE_MS = 0.001;
/** A hook that took longer was interrupted, or had V8 compile a function again for its positions. */
const MAX_HOOK_MS = 0.1;

export class Budget {
  #leftMs = FULL_MS;
  #loadingMs = LOADING_MS;
  #filledAtMs = monotonicMs();

  /** Every promise costs a little, also one whose stack is not taken. */
  admitsPromise(): boolean {
    const nowMs = monotonicMs();
    this.#leftMs = Math.min(FULL_MS, this.#leftMs + CPU_SHARE * (nowMs - this.#filledAtMs)) - PROMISE_MS;
    this.#filledAtMs = nowMs;
    return this.#leftMs > 0;
  }

  resume(): void {
    this.#leftMs = AFTER_PAUSE_MS;
    this.#filledAtMs = monotonicMs();
  }

  spend(hookMs: number, isLoading: boolean): void {
    const ms = UNSEEN_FACTOR * Math.min(MAX_HOOK_MS, hookMs);
    if (isLoading && this.#loadingMs > 0) this.#loadingMs -= ms;
    else this.#leftMs -= ms;
  }
}
