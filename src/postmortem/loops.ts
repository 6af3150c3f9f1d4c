import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import type { History } from './history.js';
import { FEW_CALLS } from './trouble.js';

const MIN_SAME_CALLS = 5;
const MIN_ROUNDS = 3;
const MAX_PERIOD = 4;
/** The callers and the interleaved calls that are tried come from this many last calls. */
const RECENT_CALLS = 12;

/** The same call, or the same few in turn, over and over. */
export interface Loop {
  calls: Call[];
  /** The tools of one round. */
  tools: string[];
  rounds: number;
}

/** The longest loop that one caller among `calls` was in at the end. */
export function findLoop(history: History, calls: Call[]): Loop | undefined {
  let longest: Loop | undefined;
  for (const agent of new Set(calls.slice(-RECENT_CALLS).map((call) => call.agent))) {
    const own = calls.filter((call) => call.agent === agent);
    const recent = own.slice(-RECENT_CALLS).map((call) => history.signature(call));
    // A heartbeat that cuts in at its own pace must not hide a loop, so each recent call is left out in turn.
    for (const skipped of [undefined, ...new Set(recent)]) {
      for (let period = 1; period <= MAX_PERIOD; period++) {
        const loop = loopAtEnd(history, own, period, skipped);
        if (loop && loop.calls.length > (longest?.calls.length ?? 0)) longest = loop;
      }
    }
  }
  return longest;
}

function loopAtEnd(history: History, calls: Call[], period: number, skipped: string | undefined): Loop | undefined {
  const needed = Math.max(MIN_SAME_CALLS, MIN_ROUNDS * period);
  const signatureAt = (index: number): string => history.signature(calls[index]!);
  // The places in `calls` of the cycle so far, newest first.
  let cycle: number[] = [];
  for (let index = calls.length - 1; index >= 0; index--) {
    const isSkipped = signatureAt(index) === skipped;
    if (!isSkipped && cycle.length >= period && signatureAt(index) !== signatureAt(cycle.at(-period)!)) {
      if (cycle.length >= needed) break;
      cycle = cycle.slice(cycle.length - period + 1);
    }
    if (!isSkipped) cycle.push(index);
    const callsAfter = calls.length - 1 - (cycle[0] ?? index);
    if (callsAfter > FEW_CALLS) return undefined;
  }
  if (cycle.length < needed) return undefined;
  const run = cycle.reverse().map((index) => calls[index]!);
  return { calls: run, tools: run.slice(0, period).map(({ tool }) => tool), rounds: Math.floor(run.length / period) };
}

/**
 * The failures of the very same call that came shortly before `call`, by `n`. A shell recovers with any command,
 * so in a loop of test, edit, test each failure is an episode of its own, and only this ties them together.
 */
export function earlierFailures(history: History, call: Call): Entry[] {
  const failures: Entry[] = [];
  let callsBetween = 0;
  for (const earlier of history.calls.toReversed()) {
    if (earlier.n >= call.n || earlier.agent !== call.agent) continue;
    if (history.signature(earlier) !== history.signature(call)) {
      if (++callsBetween > FEW_CALLS) break;
    } else if (earlier.state === 'failed' && earlier.result!.n < call.n) {
      failures.push(earlier.result!);
      callsBetween = 0;
    } else break;
  }
  return failures.reverse();
}
