// Follows recorded links back from a fact. Nothing here looks at how near two lines are, in calls or in time.
import type { Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import { callKey } from '../chain/sameness.js';
import { firstOf, isRoutine, type Result } from '../chain/streaks.js';
import { MAX_LINKS } from '../chain/thresholds.js';
import type { Cause, Link } from './fact.js';
import { isPast } from './over.js';
import { slowCallsOf } from './slow-calls.js';

/** The streak of a failed call. A routine failure is about one request, so it belongs only with others of that request. */
export function streakAround(events: Events, line: Entry): Result[] {
  const failures = events.streakAt(line)?.failures ?? [];
  const key = isRoutine(line) && callKey(line);
  return failures.filter((failure) => (key ? callKey(failure.line) === key : !isRoutine(failure.line)));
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
    if (!link) return { links, origin, streak, results, end: end.n };
    [origin, links] = [events.line(link.n)!, [link, ...links]];
    streak = streakAround(events, origin);
    results = streak.concat(results);
  }
}

/**
 * The nearest streak that had not recovered when a guard froze the bot, and those that it goes back over.
 * One routine failure is no such streak, unless the freeze came right after it.
 */
export function causeOfFreeze(events: Events, freeze: Entry): (Cause & { isRecovered: boolean }) | undefined {
  const slow = new Set(slowCallsOf(events).streaks);
  const mismatches = new Set(events.mismatches);
  const stood = [...events.streaks, ...mismatches, ...slow].flatMap((streak) => {
    const [{ line, run, role }, before] = [firstOf(streak), streak.failures.filter(({ line }) => line.n < freeze.n)];
    const last = before.at(-1)?.line;
    if (!last || (streak.recoveredBy?.n ?? Infinity) < freeze.n || role === 'background') return [];
    const isItsRun = freeze.run === undefined || run === undefined || run === freeze.run;
    const isCurrent = mismatches.has(streak) ? line.n >= events.sessionN : !isPast(events, last, freeze.at);
    const wasHandled = before.length === 1 && isRoutine(last) && freeze.after !== last.n;
    return isItsRun && isCurrent && !wasHandled ? [{ streak, endN: last.n, isOwn: Number(run === freeze.run) }] : [];
  });
  const [{ streak: nearest } = {}, ...earlier] = stood.sort((a, b) => b.isOwn - a.isOwn || b.endN - a.endN);
  if (!nearest) return undefined;

  const passed = [nearest];
  for (const { streak, endN } of earlier) {
    if (passed.length >= MAX_LINKS) break;
    const [first, next] = [firstOf(streak), firstOf(passed[0]!)];
    const leadsUp = slow.has(streak) ? first.operation === next.operation : endN > next.line.n;
    if (first.line.n < next.line.n && first.run === next.run && (leadsUp || mismatches.has(streak)))
      passed.unshift(streak);
  }
  const links = passed.map((streak): Link => ({ n: firstOf(streak).line.n, link: 'before-freeze' }));
  const { failures, recoveredBy } = passed[0]!;
  const cause = causeOf(events, failures[0]!.line, links, failures);
  const results = cause.results.concat(passed.slice(1).flatMap((streak) => streak.failures));
  return { ...cause, results, isRecovered: recoveredBy !== undefined && nearest.recoveredBy !== undefined };
}
