// Tells whose a call is. One in a rerun's async context is that rerun's. But a module's queue or a shared socket makes
// the bot's calls outside that context, so any other call is in doubt too, unless it is known to be a test's.
import { createHook, executionAsyncResource } from 'node:async_hooks';
import { types } from 'node:util';
import { monotonicMs, setTimeout } from '../../clock.js';
import { callSitesTaker } from '../../stacks.js';
import { currentRerun } from '../slot.js';
import type { Attempt } from './attempt.js';

export interface Gate {
  /** The error with which the rerun refuses, if it does. `isCertain`: the call was made in its context. */
  refusalOf(attempt: Attempt, isCertain: boolean): Error | undefined;
}

/** The files of the test runners that call and await a test's function. */
const TEST_RUNNER = /^node:internal\/test_runner\/test|[\\/](?:@vitest[\\/]runner|jest-circus|mocha)[\\/]/;
const MAX_FRAMES = 200;
/** A rerun is over once nothing has been refused for this long, so that a queue brings out what the bot left in it. */
const QUIET_MS = 50;
const MAX_QUIET_WAIT_MS = 2000;
/** A slower timer is in doubt for one more turn, if that comes within this time. */
const LEFTOVER_MS = 60_000;

/** How many reruns had started when some code was found to be a test's. It is outside those. */
interface Mark {
  /** It follows from the very turn in which `rerun` was called. */
  caller: number;
  /** It follows from code that a test runner awaited. */
  runner: number;
}

/** Each by its number, from 1. */
const running = new Map<Gate, number>();
let started = 0;
/** The last rerun whose function has ended. It is replaced by a copy at each later refusal. */
let lastEnded: { gate: Gate; number: number; atMs: number } | undefined;

const marks = new WeakMap<object, Mark>();
/** For the rest of the turn in which `rerun` was called. */
let callerMark = 0;

/** What `lastEnded` was when each timer was set, or last fired. */
const timerEnds = new WeakMap<object, unknown>();
/** Other work that was begun in doubt, and has yet to call back. */
const leftovers = new WeakSet<object>();
let isLeftoverTurn = false;

let takeCallSites: ReturnType<typeof callSitesTaker> | undefined;

function isAwaitedByTestRunner(): boolean {
  takeCallSites ??= callSitesTaker(MAX_FRAMES);
  return takeCallSites(isAwaitedByTestRunner).some((site) => TEST_RUNNER.test(site.getFileName() ?? ''));
}

/** With `isFresh`, the runner must await this very code: a queue starts one caller's job when another's has ended. */
function currentMark(isFresh = false): Mark {
  const inherited = marks.get(executionAsyncResource());
  const caller = Math.max(callerMark, inherited?.caller ?? 0);
  const runner = isFresh ? 0 : (inherited?.runner ?? 0);
  return { caller, runner: Math.max(caller, runner) < started && isAwaitedByTestRunner() ? started : runner };
}

const hook = createHook({
  init(_id, type, _trigger, resource) {
    if (type === 'Timeout') timerEnds.set(resource, lastEnded);
    else if (running.size > 0 || isLeftoverTurn) leftovers.add(resource);
    if (!currentRerun()) marks.set(resource, currentMark());
  },
  before() {
    callerMark = 0;
    const resource = executionAsyncResource();
    // A turn goes on through the promises that it settles, as that of a `sleep`.
    if (types.isPromise(resource)) return;
    const isTimer = '_onTimeout' in resource;
    isLeftoverTurn = isTimer ? timerEnds.get(resource) !== lastEnded : leftovers.delete(resource);
    if (isTimer) timerEnds.set(resource, lastEnded);
    if (running.size > 0 || monotonicMs() - (lastEnded?.atMs ?? 0) < LEFTOVER_MS) return;
    [lastEnded, isLeftoverTurn] = [undefined, false];
    hook.disable();
  },
});

/** Call in the turn in which `rerun` was called. Returns what to await once the rerun's function has ended. */
export function watchCallsFor(gate: Gate): () => Promise<void> {
  const number = ++started;
  running.set(gate, number);
  if (!currentRerun()) callerMark = number;
  hook.enable();
  return async () => {
    const atMs = monotonicMs();
    lastEnded = { gate, number, atMs };
    for (let seen; seen !== lastEnded && lastEnded?.gate === gate && monotonicMs() - atMs < MAX_QUIET_WAIT_MS;) {
      seen = lastEnded;
      await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
    }
    running.delete(gate);
  };
}

/** Whether `refusalOf` could refuse anything now. */
export const isWatching = (): boolean => running.size > 0 || lastEnded !== undefined || currentRerun() !== undefined;

/**
 * The error with which to refuse a call that is being made now, if any rerun that it may belong to does.
 * `isDirect`: the caller's own code is on the stack, and not only a client's.
 */
export function refusalOf(attempt: Attempt, isDirect = false): Error | undefined {
  const own = currentRerun() as Gate | undefined;
  if (own) return own.refusalOf(attempt, true);
  const suspects = new Map(running);
  if (isLeftoverTurn && lastEnded) suspects.set(lastEnded.gate, lastEnded.number);
  if (suspects.size === 0) return undefined;
  const { caller, runner } = currentMark(isDirect && running.size > 0);
  const doubted = [...suspects].filter(([, number]) => Math.max(caller, runner) < number);
  const refusal = doubted.map(([gate]) => gate.refusalOf(attempt, false)).find(Boolean);
  // The queue may hold more, so the next turn of each timer is in doubt as well.
  if (refusal && lastEnded) lastEnded = { ...lastEnded };
  return refusal;
}
