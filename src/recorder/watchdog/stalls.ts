import type { StallLimits } from './limits.js';
import { startTicker, tickMsFor } from './ticker.js';

interface WatchedCall {
  tool: string;
  limitMs: number;
  /** `undefined` until its first tick, a part of which passed before it began. */
  openMs: number | undefined;
}

// A bot may begin calls that it never ends.
const MAX_WATCHED_CALLS = 4096;

/** Notices the stalls that leave the event loop running: a call that does not end, and silence. */
export class Stalls {
  readonly #limits: StallLimits;
  readonly #onStall: (reason: string) => void;
  readonly #calls = new Set<WatchedCall>();
  /** The stuck calls that are still open, and have their snapshot. */
  readonly #stuck = new Set<WatchedCall>();
  #ticker: NodeJS.Timeout | undefined;
  #tickMs = Infinity;
  #silentMs: number | undefined;
  /** No line has been written since the last snapshot of a stall, so this is the same one. */
  #isSaved = false;

  constructor(limits: StallLimits, onStall: (reason: string) => void) {
    this.#limits = limits;
    this.#onStall = onStall;
    this.#tickOftenEnoughFor(limits.idleMs);
  }

  noteLine(): void {
    this.#silentMs = undefined;
    this.#isSaved = false;
  }

  /** The worker has saved a blocked event loop. The calls that it held up get their time anew. */
  noteSnapshot(): void {
    for (const call of this.#calls) call.openMs = undefined;
    this.#silentMs = undefined;
  }

  /** Returns the function to call at the call's end, if it is watched at all. */
  watchCall(tool: string, limitMs = this.#limits.stuckCallMs): (() => void) | undefined {
    if (!(limitMs > 0 && limitMs < Infinity) || this.#calls.size + this.#stuck.size >= MAX_WATCHED_CALLS)
      return undefined;
    const call: WatchedCall = { tool, limitMs, openMs: undefined };
    this.#calls.add(call);
    this.#tickOftenEnoughFor(limitMs);
    return () => void (this.#calls.delete(call) || this.#stuck.delete(call));
  }

  stop(): void {
    clearInterval(this.#ticker);
    this.#tickMs = 0;
  }

  #tickOftenEnoughFor(limitMs: number): void {
    if (limitMs === Infinity || tickMsFor(limitMs) >= this.#tickMs) return;
    clearInterval(this.#ticker);
    this.#tickMs = tickMsFor(limitMs);
    this.#ticker = startTicker(this.#tickMs, (awakeMs) => this.#tick(awakeMs)).unref();
  }

  #tick(awakeMs: number): void {
    for (const call of this.#calls) {
      call.openMs = call.openMs === undefined ? 0 : call.openMs + awakeMs;
      if (call.openMs < call.limitMs) continue;
      // Calls that pile up behind a stuck one of the same tool are the same stall.
      const isNews = ![...this.#stuck].some(({ tool }) => tool === call.tool);
      this.#calls.delete(call);
      this.#stuck.add(call);
      if (isNews) this.#report(`stuck ${call.tool}`);
    }
    this.#silentMs = this.#silentMs === undefined ? 0 : this.#silentMs + awakeMs;
    if (this.#silentMs >= this.#limits.idleMs) this.#report('idle');
  }

  #report(reason: string): void {
    if (this.#isSaved) return;
    this.#isSaved = true;
    this.#onStall(reason);
  }
}
