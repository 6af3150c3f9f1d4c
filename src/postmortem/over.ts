// Whether something that went wrong is over. Nothing else in the product decides that.
import type { Call } from '../chain/calls.js';
import { endedWell } from '../chain/ending.js';
import type { Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import type { Block } from '../chain/process.js';
import { callKey } from '../chain/sameness.js';
import { isServed } from '../chain/served.js';
import type { Result } from '../chain/streaks.js';
import {
  CONNECTION_HELD_MS,
  FAILURES_IN_A_ROW,
  MOVED_ON_CALLS,
  MOVED_ON_DIFFERENT_CALLS,
  STALE_MS,
} from '../chain/thresholds.js';
import { elapsedMs, endOf } from '../chain/time.js';
import { grouped } from '../grouped.js';
import { cached } from './cached.js';

type Work = Pick<Entry, 'n' | 'tool' | 'kind' | 'args' | 'run'>;

/** What the bot got done, by `n`: its successful calls, and the notes of its log. In all, and in each run. */
const workOf = cached((events) => {
  // A broken bot still answers its health checks, so a request counts only by the calls that it makes.
  const done: Work[] = events.calls.filter(
    (call) => call.state === 'ok' && call.role !== 'background' && !isServed(call),
  );
  const all = done.concat(events.linesOf('note')).sort((a, b) => a.n - b.n);
  return { all, byRun: grouped(all, ({ run }) => run) };
});

function workIn(events: Events, run: string | undefined): Work[] {
  const { all, byRun } = workOf(events);
  return run === undefined ? all : (byRun.get(run) ?? []);
}

/** Whether the bot, or this run of it, began something after line `n` that succeeded. */
export function workedAfter(events: Events, n: number, run?: string): boolean {
  return (workIn(events, run).at(-1)?.n ?? 0) > n;
}

/** Whether the bot, or this run of it, has done so much since line `n` that it plainly went on. */
export function movedOnFrom(events: Events, n: number, run?: string): boolean {
  const since = workIn(events, run)
    .slice(-MOVED_ON_CALLS)
    .filter((work) => work.n > n);
  // Each note of a log counts as new, since few logs give the values that would tell them apart.
  const different = new Set(since.map((work) => (work.kind === 'guard' ? work.n : callKey(work))));
  return since.length >= MOVED_ON_CALLS || different.size >= MOVED_ON_DIFFERENT_CALLS;
}

/** Whether the line is an earlier process's, or so old by the time `now` that the bot has lived well without it. */
export function isPast({ trail, sessionN }: Events, { n, at }: Pick<Entry, 'n' | 'at'>, now?: string): boolean {
  // Without `aliveAt`, a snapshot's time may be that of the next process, which saved it.
  now ??= trail.aliveAt === undefined ? (trail.entries.at(-1)?.at ?? at) : endOf(trail);
  return n < sessionN || (elapsedMs(at, now) ?? 0) >= STALE_MS;
}

/** Whether the bot did other work after line `n`, and ended well. */
export function finishedAfter(events: Events, n: number, run?: string): boolean {
  return endedWell(events.trail) && workedAfter(events, n, run);
}

/** Whether failures whose last is on `line` are over, though their operation has not worked since. */
export function isLeftBehind(events: Events, line: Entry): boolean {
  return isPast(events, line) || finishedAfter(events, line.n);
}

/** Whether a run that failed at something went on without it, while it has worked for others since. */
export function isWorkedAround(events: Events, { line, operation, run }: Result): boolean {
  return run !== undefined && workedAfter(events, line.n, run) && (lastSuccesses(events).get(operation) ?? 0) > line.n;
}

const lastSuccesses = cached(
  ({ results }) =>
    new Map(results.flatMap(({ isBad, operation, line }) => (isBad ? [] : [[operation, line.n] as const]))),
);

/**
 * One operation's results since it last worked for good, from the first failure on. It works again with one success.
 * Once it has failed again twice after that, it must succeed as often in a row as it takes to count as failing.
 */
export function sinceItWorked({ trail }: Events, results: Result[]): Result[] {
  let [from, successes, relapses] = [0, 0, 0];
  for (const [index, { isBad, line, role }] of results.entries()) {
    if (isBad && successes > 0) relapses++;
    successes = isBad ? 0 : successes + 1;
    const heldMs = role === 'connection' && elapsedMs(line.at, results[index + 1]?.line.at ?? endOf(trail));
    if (successes >= FAILURES_IN_A_ROW || (!isBad && (index === from || (heldMs || 0) >= CONNECTION_HELD_MS)))
      [from, successes, relapses] = [index + 1, 0, 0];
  }
  return successes > 0 && relapses < 2 ? [] : results.slice(from);
}

export function isBlockOver(events: Events, block: Block): boolean {
  if (endedWell(events.trail) && !events.trail.ending!.signal) return true;
  const hasRunSince =
    events.linesOf('uncaught').some(({ n }) => n > block.n) ||
    events.calls.some(({ n, state }) => n > block.n && state === 'ok');
  return block.ended === true && (hasRunSince || isPast(events, { n: Infinity, at: block.at }));
}

/** A milder decision of the same guard lifts a freeze once the bot acts on it. */
export function isFreezeOver(events: Events, freeze: Entry): boolean {
  const { n, tool, run } = freeze;
  const lastCallN = events.calls.findLast((call) => run === undefined || call.run === run)?.n ?? 0;
  const isLifted = events
    .linesOf('decision')
    .some((line) => line.tool === tool && line.run === run && line.ok !== false && line.n > n && line.n < lastCallN);
  return isLifted || n < events.sessionN || movedOnFrom(events, n, run);
}

/** The serial number of the latest turn of each run in which a call succeeded. */
const lastWorkingTurns = cached(({ results }: Events) => {
  const turns = new Map<string | undefined, number>();
  for (const { run, isBad, line } of results) if (!isBad) turns.set(run, Math.max(turns.get(run) ?? 0, turnOf(line)));
  return turns;
});

const turnOf = ({ runSeq }: Entry): number => runSeq?.at(-1) ?? 0;

/**
 * A run's id comes again when its job is tried anew, or its conversation goes on. Its error is then over if the call
 * that caused it works again, or with no such call if any does. `lastError` is the latest that this id threw.
 */
export function isRunErrorOver(events: Events, error: Entry, lastError: Entry): boolean {
  const failed = events.linked(error.sameError ?? error.after);
  const streak = failed && events.streakAt(failed);
  const wentOn = (lastWorkingTurns(events).get(error.run) ?? 0) > turnOf(lastError);
  return isPast(events, error) || (wentOn && (!streak || streak.recoveredBy !== undefined));
}

/** For each tool and run that has a call open, the `n` of a late call that ended, if its calls come one at a time. */
const lastTakingTurns = cached(({ calls, open }: Events) => {
  const keyOf = ({ tool, run }: Call): string => `${tool}\n${run}`;
  const tools = new Set(open.map(({ tool }) => tool));
  const ended = grouped(
    calls.filter(({ tool, result }) => result && tools.has(tool)),
    keyOf,
  );
  const overlap = (group: Call[]): boolean =>
    group.some(({ n }, index) => index > 0 && n < group[index - 1]!.result!.n);
  const lateNs = new Map([...ended].map(([key, group]) => [key, overlap(group) ? 0 : (group.at(-2)?.n ?? 0)]));
  return (call: Call) => lateNs.get(keyOf(call)) ?? 0;
});

/** Whether the caller stopped waiting for an open call, and went on calling its tool one call at a time. */
export function isAbandoned(events: Events, call: Call): boolean {
  return lastTakingTurns(events)(call) > call.n;
}
