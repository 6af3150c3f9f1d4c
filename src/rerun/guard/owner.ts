// Tells whose a call is. One in a rerun's async context is that rerun's. But a module's queue or a shared socket makes
// the bot's calls outside that context, so any other call is in doubt too, unless it is known to be a test's.
import { createHook, executionAsyncResource } from 'node:async_hooks';
import { types } from 'node:util';
import { monotonicMs } from '../../recorder/clock.js';
import { currentRerun } from '../../recorder/results/rerun-slot.js';
import type { Attempt } from './attempt.js';

export interface Gate {
  /** The error with which the rerun refuses, if it does. `isCertain`: the call was made in its context. */
  refusalOf(attempt: Attempt, isCertain: boolean): Error | undefined;
}

/** The files of the test runners that call and await a test's function. */
const TEST_RUNNER = /^node:internal\/test_runner\/test|[\\/](?:@vitest[\\/]runner|jest-circus|mocha)[\\/]/;
const MAX_FRAMES = 200;
/** How long after a rerun a timer may still bring out what the bot has queued. */
const LEFTOVER_MS = 60_000;

/** Each by its number, from 1. */
const running = new Map<Gate, number>();
let started = 0;
let lastEnded: { gate: Gate; number: number; atMs: number } | undefined;

/** For an async resource of a test's: how many reruns had started when that was found. It is outside those. */
const testResources = new WeakMap<object, number>();
/** As above, for the rest of the turn in which `rerun` was called. */
let callerMark = 0;

/** The latest end that each timer has been set or has fired since. */
const timerEnds = new WeakMap<object, unknown>();
/** What began in a timer's first turn after the end of a rerun. */
const leftovers = new WeakSet<object>();
let isLeftoverTurn = false;

function isAwaitedByTestRunner(): boolean {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: unknown) => sites, stackTraceLimit: MAX_FRAMES });
  try {
    const sites = new Error().stack as unknown as NodeJS.CallSite[];
    return Array.isArray(sites) && sites.some((site) => TEST_RUNNER.test(site.getFileName() ?? ''));
  } finally {
    Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  }
}

function currentMark(): number {
  const mark = Math.max(callerMark, testResources.get(executionAsyncResource()) ?? 0);
  return mark < started && isAwaitedByTestRunner() ? started : mark;
}

const mayBeLeftover = (): boolean => isLeftoverTurn || leftovers.has(executionAsyncResource());

const hook = createHook({
  init(_id, type, _trigger, resource) {
    if (type === 'Timeout') timerEnds.set(resource, lastEnded);
    if (currentRerun()) return;
    testResources.set(resource, currentMark());
    if (type !== 'Timeout' && mayBeLeftover()) leftovers.add(resource);
  },
  before() {
    callerMark = 0;
    const resource = executionAsyncResource();
    // A turn goes on through the promises that it settles, as that of a `sleep`.
    if (types.isPromise(resource)) return;
    const isTimer = '_onTimeout' in resource;
    isLeftoverTurn = isTimer && timerEnds.get(resource) !== lastEnded;
    if (isTimer) timerEnds.set(resource, lastEnded);
    if (running.size > 0 || monotonicMs() - lastEnded!.atMs < LEFTOVER_MS) return;
    [lastEnded, isLeftoverTurn] = [undefined, false];
    hook.disable();
  },
});

/** Call in the turn in which `rerun` was called. Returns what to call when it has ended. */
export function watchCallsFor(gate: Gate): () => void {
  const number = ++started;
  running.set(gate, number);
  if (!currentRerun()) callerMark = number;
  hook.enable();
  return () => {
    running.delete(gate);
    lastEnded = { gate, number, atMs: monotonicMs() };
  };
}

/** Whether `refusalOf` could refuse anything now. */
export const isWatching = (): boolean => running.size > 0 || lastEnded !== undefined || currentRerun() !== undefined;

/** The error with which to refuse a call that is being made now, if any rerun that it may belong to does. */
export function refusalOf(attempt: Attempt): Error | undefined {
  const own = currentRerun() as Gate | undefined;
  if (own) return own.refusalOf(attempt, true);
  const left = mayBeLeftover() ? lastEnded : undefined;
  if (running.size === 0 && !left) return undefined;
  const mark = currentMark();
  const refusals = [...running].map(([gate, number]) => (mark < number ? gate.refusalOf(attempt, false) : undefined));
  const late = left && mark < left.number ? left.gate.refusalOf(attempt, false) : undefined;
  // The queue may hold more, so the next turn of each timer is in doubt as well.
  if (late) lastEnded = { ...left! };
  return refusals.find(Boolean) ?? late;
}
