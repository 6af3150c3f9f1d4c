// The bot's own `await`s that have yet to go on, by place. Nothing here keeps a promise or a value alive.
import { setBounded } from '../../chain/call-index.js';
import { isOwnFile } from '../../chain/frames.js';
import type { Wait } from '../../chain/process.js';
import { byLikelihood } from '../../chain/waits.js';
import { monotonicMs } from '../../clock.js';
import { isRecorderFile } from '../../stacks.js';
import { outerAwaits, type Position, positionOf } from './nesting.js';

interface Place {
  text: string | undefined;
  position: Position;
  /** Oldest first. */
  pending: Set<Await>;
  longestMs?: number;
}

interface Await {
  place: Place;
  sinceMs: number;
  /** Where the bot called its function, and where it awaits that. */
  callers: Position[];
  /** Absent once the promise itself will say that it has ended. */
  promise?: WeakRef<Promise<unknown>>;
}

const MAX_PLACES = 5000;
/** Those that never end pile up. Past this, each place keeps only its oldest. */
const MAX_PENDING = 10_000;

const { then } = Promise.prototype;

const ownFiles = new Map<unknown, boolean>();

function isOwn(site: NodeJS.CallSite): boolean {
  const file = site.getFileName();
  if (!ownFiles.has(file)) setBounded(ownFiles, MAX_PLACES, file, isOwnFile(file) && !isRecorderFile(file));
  return ownFiles.get(file)!;
}

export class PendingAwaits {
  readonly #places = new Map<string, Place>();
  readonly #waiting = new Set<Place>();
  readonly #byPromise = new WeakMap<object, Await>();
  #count = 0;

  /**
   * V8 makes a hidden promise for each `await`, while that is the top of `sites`. `describe` gives the place as text,
   * through the source maps that the bot has switched on.
   */
  add(promise: Promise<unknown>, sites: NodeJS.CallSite[], nowMs: number, describe: () => string | undefined): void {
    const [site, ...below] = sites;
    if (!site || site.isAsync() || !isOwn(site)) return;
    const position = positionOf(site);
    const { key } = position;
    if (!this.#places.has(key) && this.#places.size < MAX_PLACES)
      this.#places.set(key, { text: describe(), position, pending: new Set() });
    const place = this.#places.get(key);
    // One with no text is a bundled library's.
    if (!place?.text || (this.#count >= MAX_PENDING && place.pending.size > 0)) return;
    const own = below.filter(isOwn);
    const callers = own.filter((caller, index) => index === 0 || caller.isAsync()).map(positionOf);
    const pending = { place, sinceMs: nowMs, callers, promise: new WeakRef(promise) };
    this.#byPromise.set(promise, pending);
    place.pending.add(pending);
    this.#waiting.add(place);
    this.#count++;
  }

  /** An `await` of what is no native promise makes two promises, and the second stands for it. */
  passOn(first: object, second: Promise<unknown>): boolean {
    const pending = this.#byPromise.get(first);
    if (!pending) return false;
    this.#byPromise.delete(first);
    this.#byPromise.set(second, pending);
    pending.promise = new WeakRef(second);
    return true;
  }

  end(promise: object): void {
    const pending = this.#byPromise.get(promise);
    if (pending) this.#end(pending);
  }

  /** For the time without hooks. The bot cannot reach these promises, so it cannot tell that they have a listener. */
  listenToPromises(): void {
    for (const place of this.#waiting) {
      for (const pending of place.pending) {
        const [promise, end] = [pending.promise?.deref(), this.#end.bind(this, pending)];
        pending.promise = undefined;
        if (promise) void then.call(promise, end, end);
      }
    }
  }

  list(): Wait[] {
    const nowMs = monotonicMs();
    const innerOf = outerAwaits([...this.#waiting], ({ pending }) => [...pending].flatMap(({ callers }) => callers));
    return Array.from(this.#waiting, (place): Wait => {
      const { text, pending, longestMs } = place;
      const ms = nowMs - pending.values().next().value!.sinceMs;
      const history = longestMs !== undefined && { longestMs: Math.round(longestMs) };
      const nesting = innerOf.has(place) && { isOuter: true as const, inner: { place: innerOf.get(place)!.text } };
      return { kind: 'await', ms, count: pending.size, place: text, ...history, ...nesting };
    }).sort(byLikelihood);
  }

  #end(pending: Await): void {
    const { place } = pending;
    if (!place.pending.delete(pending)) return;
    if (place.pending.size === 0) this.#waiting.delete(place);
    place.longestMs = Math.max(place.longestMs ?? 0, monotonicMs() - pending.sinceMs);
    this.#count--;
  }
}
