// Follows recorded links back from a fact. Nothing here looks at how near two lines are, in calls or in time.
import type { Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import { firstOf, lastOf, type Result, type Streak } from '../chain/streaks.js';
import type { Cause, Link } from './fact.js';
import { isPast } from './over.js';
import { slowCallsOf } from './slow-calls.js';
import { MAX_LINKS } from './thresholds.js';

export const isExitStatus = ({ code }: Entry): boolean => /^EXIT_\d+$/.test(String(code));

/** Bots ask whether things exist, and commands say no with their status. */
export const isRoutine = (line: Entry): boolean => line.fault === 'not-found' || isExitStatus(line);

/** The streak of a failed call. Routine failures are no part of one that is not. */
function streakAround(events: Events, line: Entry): Result[] {
  const failures = events.streakAt(line)?.failures ?? [];
  return isRoutine(line) ? failures : failures.filter((failure) => !isRoutine(failure.line));
}

function linkBefore(events: Events, line: Entry): Link | undefined {
  const [same, after] = [events.linked(line.sameError), events.linked(line.after)];
  // A tool that throws one error object again and again is not its own cause.
  if (same && (same.tool !== line.tool || events.typeOf(same) !== 'call')) return { n: same.n, link: 'same-error' };
  return after && { n: after.n, link: 'right-after' };
}

/** The cause of the error or the failure on `end`. `links` lead from there to the fact. */
export function causeOf(events: Events, end: Entry, links: Link[] = [], given = streakAround(events, end)): Cause {
  let [origin, streak, results] = [end, given, given];
  for (;;) {
    const first = streak[0]?.line;
    if (first && first.n < origin.n) [origin, links] = [first, [{ n: first.n, link: 'streak' }, ...links]];
    const link = links.length < MAX_LINKS && linkBefore(events, origin);
    if (!link) return { links, origin, streak, results };
    [origin, links] = [events.line(link.n)!, [link, ...links]];
    streak = streakAround(events, origin);
    results = streak.concat(results);
  }
}

/** The nearest streak that had not recovered when a guard froze the bot, and those that it goes back over. */
export function causeOfFreeze(events: Events, freeze: Entry): (Cause & { isRecovered: boolean }) | undefined {
  const slow = new Set(slowCallsOf(events).streaks);
  const mismatches = new Set(events.mismatches);
  const endN = ({ failures }: Streak): number => failures.findLast(({ line }) => line.n < freeze.n)!.line.n;
  const stoodThen = (streak: Streak): boolean => {
    const { line, run, role } = firstOf(streak);
    const isItsRun = freeze.run === undefined || run === undefined || run === freeze.run;
    const isPending = line.n < freeze.n && (streak.recoveredBy?.n ?? Infinity) > freeze.n;
    const isCurrent = mismatches.has(streak) ? line.n >= events.sessionN : !isPast(events, lastOf(streak).line);
    return isItsRun && isPending && isCurrent && role !== 'background';
  };
  const [nearest, ...earlier] = [...events.streaks, ...mismatches, ...slow]
    .filter(stoodThen)
    .sort((a, b) => Number(firstOf(b).run === freeze.run) - Number(firstOf(a).run === freeze.run) || endN(b) - endN(a));
  if (!nearest) return undefined;

  const passed = [nearest];
  for (const streak of earlier) {
    const [first, next] = [firstOf(streak), firstOf(passed[0]!)];
    const leadsUp = slow.has(streak) ? first.operation === next.operation : endN(streak) > next.line.n;
    if (first.line.n < next.line.n && first.run === next.run && (leadsUp || mismatches.has(streak)))
      passed.unshift(streak);
  }
  const links = passed.map((streak): Link => ({ n: firstOf(streak).line.n, link: 'before-freeze' }));
  const { failures, recoveredBy } = passed[0]!;
  const cause = causeOf(events, failures[0]!.line, links, failures);
  const results = cause.results.concat(passed.slice(1).flatMap((streak) => streak.failures));
  return { ...cause, results, isRecovered: recoveredBy !== undefined && nearest.recoveredBy !== undefined };
}
