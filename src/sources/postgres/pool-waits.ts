// The callers that wait for a connection of a pool. A busy pool always has some, so most waits never become calls.
import type { Wait } from '../../chain/process.js';
import { RECENT_CALLS } from '../../chain/thresholds.js';
import { msSince, setTimeout } from '../../clock.js';
import { quietly } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import { placeOf } from '../../recorder/tap/callers.js';
import type { Caller, OpenCall, Tap } from '../../recorder/tap/types.js';
import { groupWaits, type Waiting } from '../waits.js';

export interface Waiter {
  caller: Caller;
  sinceMs: number;
  explain: () => string | undefined;
  /** Whether no connection of the pool is running a statement. */
  isPoolIdle?: () => boolean;
  wait?: OpenCall;
  /** It is `null` once it is known to have none. */
  place?: string | null;
}

/** Waits become calls once the pool has served nobody for this long. */
const STALLED_MS = 250;
/** A pool whose connections are all taken, and do nothing for this long, has most likely lost them. */
const LEAKED_MS = 10_000;
const MAX_OPEN_WAITS = 32;
/** Of each pool's oldest waiters. Reading a stack is dear, so the others are only counted. */
const MAX_PLACED_WAITERS = 64;

/** Those that have waiters. */
const busyPools = new Set<PoolWaits>();

export function placeOfWaiter(waiter: Waiter): string | undefined {
  if (waiter.place === undefined) waiter.place = placeOf(waiter.caller) ?? null;
  return waiter.place ?? undefined;
}

export function listPoolWaits(): Wait[] {
  return groupWaits([...busyPools].flatMap((pool) => pool.waiting()));
}

export class PoolWaits {
  readonly #tap: Tap;
  /** Oldest first. */
  readonly #waiters = new Set<Waiter>();
  /** The calls of the few waiters that have one. */
  readonly #calls = new Set<OpenCall>();
  #isArmed = false;
  #hasMoved = false;
  /** After a failure, so many successes are recorded too. Without them the pool would never seem to work again. */
  #successesDue = 0;

  constructor(tap: Tap) {
    this.#tap = tap;
  }

  add(waiter: Waiter): void {
    this.#waiters.add(waiter);
    busyPools.add(this);
    this.#arm();
  }

  waiting(): Waiting[] {
    const waiting: Waiting[] = [];
    for (const waiter of this.#waiters) {
      const each: Waiting = { kind: 'pool', name: 'postgres', sinceMs: waiter.sinceMs };
      if (waiting.length === MAX_PLACED_WAITERS)
        return [...waiting, { ...each, count: this.#waiters.size - waiting.length }];
      waiting.push({ ...each, place: placeOfWaiter(waiter) });
    }
    return waiting;
  }

  /** Also for a caller that did not have to wait. */
  serve(waiter: Waiter): void {
    this.#hasMoved = true;
    if (this.#successesDue > 0 && this.#successesDue--) this.#begin(waiter, true);
    this.#end(waiter, { ok: true });
    // The queue has moved, so those who wait in it are not stuck.
    for (const call of this.#calls) call.heard();
  }

  fail(waiter: Waiter, outcome: Outcome): void {
    if (!this.#waiters.has(waiter)) return;
    this.#successesDue = RECENT_CALLS;
    this.#begin(waiter, true);
    this.#end(waiter, outcome);
  }

  #begin(waiter: Waiter, isBrief = false): void {
    if (waiter.wait) return;
    const stuckCallMs = waiter.isPoolIdle?.() ? LEAKED_MS : undefined;
    const start = { tool: 'postgres pool wait', explain: waiter.explain, isBrief, stuckCallMs };
    this.#calls.add((waiter.wait = this.#tap.callFor(waiter.caller, start)));
  }

  #end(waiter: Waiter, outcome: Outcome): void {
    this.#waiters.delete(waiter);
    if (this.#waiters.size === 0) busyPools.delete(this);
    this.#calls.delete(waiter.wait!);
    waiter.wait?.end({ ...outcome, ms: msSince(waiter.sinceMs) });
  }

  #arm(): void {
    if (this.#isArmed || this.#waiters.size === 0) return;
    [this.#isArmed, this.#hasMoved] = [true, false];
    setTimeout(() => quietly(() => this.#check()), STALLED_MS).unref();
  }

  #check(): void {
    let room = this.#hasMoved ? 0 : MAX_OPEN_WAITS;
    this.#isArmed = false;
    this.#arm();
    for (const waiter of this.#waiters) {
      if (room-- === 0) break;
      this.#begin(waiter);
    }
  }
}
