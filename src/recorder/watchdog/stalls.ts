import type { WatchedCall } from '../../chain/process.js';
import { quietly } from '../../errors.js';
import type { Line } from '../../ring/writer/backlog.js';
import { clearInterval } from '../../clock.js';
import type { StallLimits } from './limits.js';
import { startTicker, tickMsFor } from './ticker.js';

/** An open call, as the watchdog follows it. */
export interface Watch {
  /** Its start line. Absent once the call has ended. */
  line: Line | undefined;
  limitMs: number;
  /** `undefined` until its first tick, a part of which passed before it began. */
  openMs?: number;
  /** When its last chunk came, by the wall clock. */
  heardAtMs?: number;
  /** Set while the bot is not reading its stream. It ends the call. */
  endUnread?: () => void;
}

// A bot may begin calls that it never ends.
const MAX_WATCHED_CALLS = 16_384;
const MAX_LISTED_CALLS = 32;

/** Notices the stalls that leave the event loop running: a call that does not end, and silence. */
export class Stalls {
  /** Is offered the stuck calls first. It saves the runs that they are in, and returns the calls that are in none. */
  saveRuns = (stuck: Line[]): Line[] => stuck;
  #limits: StallLimits;
  readonly #onStall: (reason: string) => void;
  /** The calls that have a limit, and have not passed it. */
  readonly #timed = new Set<Watch>();
  readonly #stuck = new Set<Watch>();
  readonly #streams = new Set<Watch>();
  /** The tools that have a snapshot of a stuck call, and have ended no call since. */
  readonly #stuckTools = new Set<string>();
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

  setLimits(limits: StallLimits): void {
    this.#limits = limits;
    this.#tickOftenEnoughFor(limits.idleMs);
  }

  noteLine(): void {
    this.#silentMs = undefined;
    this.#isSaved = false;
  }

  /** The worker has saved a blocked event loop. The calls that it held up get their time anew. */
  noteSnapshot(): void {
    for (const watch of this.#timed) watch.openMs = undefined;
    this.#silentMs = undefined;
  }

  watchCall(line: Line | undefined, ownLimitMs?: number): Watch {
    // A wait may take any time, and nothing depends on background work.
    const isExempt = line?.fields.role === 'wait' || line?.fields.role === 'background';
    const limitMs = ownLimitMs ?? (isExempt ? Infinity : this.#limits.stuckCallMs);
    const watch: Watch = { line, limitMs };
    if (line && limitMs > 0 && limitMs < Infinity && this.#timed.size < MAX_WATCHED_CALLS) {
      this.#timed.add(watch);
      this.#tickOftenEnoughFor(limitMs);
    }
    return watch;
  }

  /** A stream is judged by the time since its last chunk. With `endUnread`, nobody waits for it, so it is not judged. */
  noteChunk(watch: Watch, endUnread?: () => void): void {
    if (!watch.line) return;
    if (watch.heardAtMs === undefined) addBounded(this.#streams, watch);
    if (this.#stuck.delete(watch)) this.#timed.add(watch);
    watch.openMs = this.#silentMs = undefined;
    watch.heardAtMs = Date.now();
    watch.endUnread = endUnread;
  }

  endCall(watch: Watch): void {
    if (!watch.line) return;
    this.#stuckTools.delete(watch.line.fields.tool);
    watch.line = undefined;
    if (!this.#timed.delete(watch)) this.#stuck.delete(watch);
    this.#streams.delete(watch);
  }

  /** Call before an end or a freeze, where a stream that the bot has stopped reading would look like a hang. */
  endUnreadStreams(): void {
    for (const { endUnread } of this.#streams) if (endUnread) quietly(endUnread);
  }

  /** The stuck calls and the streams. Of many, the oldest of each. */
  watchedCalls(): WatchedCall[] {
    const listed = new Set([this.#stuck, this.#streams].flatMap((set) => [...set].slice(0, MAX_LISTED_CALLS)));
    return [...listed].flatMap((watch) => {
      const { line, limitMs, heardAtMs, endUnread } = watch;
      if (!line?.n) return [];
      const heard = heardAtMs !== undefined && { heardAt: new Date(endUnread ? Date.now() : heardAtMs).toISOString() };
      return { n: line.n, ...(this.#stuck.has(watch) && { stuckMs: limitMs }), ...heard };
    });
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
    const passed: Line[] = [];
    for (const watch of this.#timed) {
      watch.openMs = watch.openMs === undefined || watch.endUnread ? 0 : watch.openMs + awakeMs;
      if (watch.openMs < watch.limitMs) continue;
      this.#timed.delete(watch);
      addBounded(this.#stuck, watch);
      passed.push(watch.line!);
    }
    for (const { fields } of this.saveRuns(passed)) {
      // Calls that pile up behind a stuck one of the same tool are the same stall.
      if (this.#stuckTools.has(fields.tool)) continue;
      addBounded(this.#stuckTools, fields.tool);
      this.#report(`stuck ${fields.tool}`);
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

/** In a full set, the oldest item makes way. */
function addBounded<Item>(set: Set<Item>, item: Item): void {
  if (set.size >= MAX_WATCHED_CALLS) set.delete(set.values().next().value!);
  set.add(item);
}
