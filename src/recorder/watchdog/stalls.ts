import type { Fields } from '../../chain/entry.js';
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
  /** Says what it is waiting for, in redacted words. */
  explain?: () => string | undefined;
  /** Where the bot made it, redacted. */
  place?: () => string | undefined;
  /** Whether `place` has been called. That turns the call's stack into text, and frees the bot's values that it held. */
  isPlaceRead?: boolean;
}

// A bot may begin calls that it never ends.
const MAX_WATCHED_CALLS = 16_384;
const MAX_LISTED_CALLS = 32;
const MAX_EXPLAINED_CALLS = 6;
const EXPLAIN_AFTER_MS = 1000;
/** At each listing, which comes about once a second. They take a few milliseconds. */
const MAX_READ_PLACES = 32;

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
  /** The calls that can tell their place, or what they wait for. */
  readonly #telling = new Set<Watch>();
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

  newWatch({ role }: Fields, ownLimitMs?: number): Watch {
    // A wait may take any time, and nothing depends on background work.
    const isExempt = role === 'wait' || role === 'background';
    return { line: undefined, limitMs: ownLimitMs ?? (isExempt ? Infinity : this.#limits.stuckCallMs) };
  }

  /** Follows a call from its start line on. */
  watch(watch: Watch, line: Line | undefined): void {
    if (!(watch.line = line)) return;
    if (watch.heardAtMs !== undefined) addBounded(this.#streams, watch);
    if (watch.explain ?? watch.place) addBounded(this.#telling, watch);
    if (watch.limitMs > 0 && watch.limitMs < Infinity && this.#timed.size < MAX_WATCHED_CALLS) {
      this.#timed.add(watch);
      this.#tickOftenEnoughFor(watch.limitMs);
    }
  }

  /** A stream is judged by the time since its last chunk. With `endUnread`, nobody waits for it, so it is not judged. */
  noteChunk(watch: Watch, endUnread?: () => void): void {
    if (watch.line && watch.heardAtMs === undefined) addBounded(this.#streams, watch);
    if (this.#stuck.delete(watch)) this.#timed.add(watch);
    if (watch.line) watch.openMs = this.#silentMs = undefined;
    watch.heardAtMs = Date.now();
    watch.endUnread = endUnread;
  }

  endCall(watch: Watch): void {
    if (!watch.line) return;
    this.#stuckTools.delete(watch.line.fields.tool);
    watch.line = undefined;
    if (!this.#timed.delete(watch)) this.#stuck.delete(watch);
    this.#streams.delete(watch);
    this.#telling.delete(watch);
    // Timers and sockets hold a watch for long, and these two hold the bot's values.
    watch.explain = watch.endUnread = undefined;
  }

  /** Call before an end or a freeze, where a stream that the bot has stopped reading would look like a hang. */
  endUnreadStreams(): void {
    for (const { endUnread } of this.#streams) if (endUnread) quietly(endUnread);
  }

  /** The stuck calls, the streams, and the calls that tell their place or what they wait for. Of many, the oldest of each. */
  watchedCalls(): WatchedCall[] {
    this.#readOldPlaces();
    const asked = this.#toAsk();
    const notes = explanationsOf(asked);
    const placed = new Set([...[...this.#stuck].slice(0, 1), ...asked.slice(0, MAX_EXPLAINED_CALLS), ...notes.keys()]);
    const listed = [this.#stuck, this.#streams].flatMap((set) => [...set].slice(0, MAX_LISTED_CALLS));
    return [...new Set([...listed, ...placed])].flatMap((watch) => {
      const { line, limitMs, heardAtMs, endUnread } = watch;
      if (!line?.n) return [];
      const heard = heardAtMs !== undefined && { heardAt: new Date(endUnread ? Date.now() : heardAtMs).toISOString() };
      const note = notes.has(watch) && { note: notes.get(watch) };
      const place = placed.has(watch) && watch.place?.();
      return {
        n: line.n,
        ...(this.#stuck.has(watch) && { stuckMs: limitMs }),
        ...heard,
        ...note,
        ...(place && { place }),
      };
    });
  }

  stop(): void {
    clearInterval(this.#ticker);
    this.#tickMs = 0;
  }

  #readOldPlaces(): void {
    const unread = [...this.#telling].filter(({ isPlaceRead }) => !isPlaceRead).slice(0, MAX_READ_PLACES);
    for (const watch of unread.filter(isOld)) {
      watch.isPlaceRead = true;
      watch.place?.();
    }
  }

  /** Each tool's oldest call is asked first, since others pile up behind it. */
  #toAsk(): Watch[] {
    const tools = new Set<string>();
    const all = [...this.#telling];
    const oldestOfTool = all.filter(({ line }) => tools.size < tools.add(line!.fields.tool).size);
    return [...new Set([...oldestOfTool, ...all.slice(0, MAX_LISTED_CALLS)])].slice(0, MAX_LISTED_CALLS);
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

const isOld = ({ line }: Watch): boolean => Date.now() - Date.parse(line!.at) >= EXPLAIN_AFTER_MS;

function explanationsOf(watches: Watch[]): Map<Watch, string> {
  const notes = new Map<Watch, string>();
  for (const watch of watches.filter(isOld)) {
    quietly(() => {
      const note = notes.size < MAX_EXPLAINED_CALLS && watch.explain?.();
      if (note) notes.set(watch, note);
    });
  }
  return notes;
}

/** In a full set, the oldest items make way. Many do at once, since a set steps over all that has left its front. */
function addBounded<Item>(set: Set<Item>, item: Item): void {
  if (set.size >= MAX_WATCHED_CALLS) for (const old of [...set].slice(0, MAX_WATCHED_CALLS / 4)) set.delete(old);
  set.add(item);
}
