// What a report says where no fact stands, or where the fact has no root.
import { endedWell, wasAskedToStop } from '../chain/ending.js';
import type { Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import { lacksStart } from '../chain/held.js';
import { isServed } from '../chain/served.js';
import { firstOf, lastOf } from '../chain/streaks.js';
import { JUST_STARTED_MS, LATE_FACTOR, LONG_RUNNING_MS } from '../chain/thresholds.js';
import { ageMs } from '../chain/time.js';
import { isRunning, type Trail } from '../chain/trail.js';
import { causeOf } from './cause.js';
import { sentences } from './clauses.js';
import type { Fact, Fix, Rooted } from './fact.js';
import { lastFailure } from './facts/failing.js';
import { openCallFix } from './facts/stuck.js';
import { type Fixes, ownFix } from './fix.js';
import type { Lead } from './leads.js';
import { type OpenCallState, openCallsOf } from './open-calls.js';
import { rootedIn } from './origin.js';
import { movedOnFrom } from './over.js';
import { slowCallsOf } from './slow-calls.js';
import type { ShownWait } from './waits.js';
import type { Words } from './words/index.js';
import { duration, nameOf } from './words/text.js';

/** The root where no fact has one. It has recovered unless it holds the bot's last call. */
export function latestStreak(events: Events, fact: Fact | undefined): Rooted | undefined {
  const streaks = [...events.streaks, ...events.mismatches, ...slowCallsOf(events).streaks].filter(
    (streak) =>
      (fact?.run ?? firstOf(streak).run) === firstOf(streak).run &&
      firstOf(streak).line.n < (fact?.lines[0] ?? Infinity),
  );
  if (streaks.length === 0) return undefined;
  const latest = streaks.reduce((a, b) => (lastOf(b).line.n > lastOf(a).line.n ? b : a));
  const { failures, recoveredBy } = latest;
  const { line } = lastOf(latest);
  // A slow call did succeed, so it matters only if someone saved the trail for it.
  const isLastSlow = line.ok && events.trail.writer === undefined && line === events.results.at(-1)?.line;
  const holdsLastCall = isLastSlow || line === lastFailure(events)?.line || line === lastLoggedError(events);
  const rooted = rootedIn(events, causeOf(events, failures[0]!.line, [], failures));
  return {
    ...{ ...rooted, links: [], recoveredBy },
    root: { ...rooted.root!, recovered: !holdsLastCall },
    lines: [...rooted.lines, ...(recoveredBy ? [recoveredBy.n] : [])],
    rule: 'no fact has a root, so this is the first entry of the latest streak',
  };
}

/** An imported log seldom says that something worked again, so only much more of it shows that the bot went on. */
function lastLoggedError(events: Events): Entry | undefined {
  const last = events.trail.imported && !endedWell(events.trail) && events.results.at(-1);
  return last && last.isBad && !movedOnFrom(events, last.line.n) && events.linesOf('note').length > 0
    ? last.line
    : undefined;
}

export function fixForPast(rooted: Rooted | undefined, fixes: Fixes): Fix | undefined {
  const fix = rooted && (ownFix(fixes, rooted.root) ?? rooted.fix);
  if (!fix || !rooted.root!.recovered) return fix;
  const [tool, n] = [nameOf(rooted.root!.tool), rooted.recoveredBy?.n];
  return {
    ...fix,
    advice: fix.advice === null ? null : undefined,
    text: (say) => say.fix.ifItComesBack(tool, n, fix.text(say)),
    lines: [...fix.lines, ...(n ? [n] : [])],
  };
}

/** A bot may hang with no call open, and then its first wait is all that there is to go on. */
export function fixForWait([first]: ShownWait[]): Fix | undefined {
  if (!first?.mayBeStuck) return undefined;
  return {
    text: (say) => say.fix.firstWait(first.text(say)),
    advice: null,
    lines: [],
    basis: 'the first of the waits',
  };
}

/** Why a trail in which no fact stands may yet hide one. */
export function doubtAbout(events: Events, waits: ShownWait[]): Pick<Fact, 'what' | 'fix'> | undefined {
  const { trail, gapN } = events;
  const lookAt = (text: Words): Fix => ({
    text,
    lines: [],
    basis: 'there is nothing to go on, so it says where to look',
  });
  if (!trail.chain.ok || gapN > 0) {
    const n = trail.chain.brokenAt ?? gapN;
    return { what: (say) => say.gap(n), fix: lookAt((say) => say.fix.gap(n, trail.chain.ok)) };
  }
  if (trail.entries.length === 0 && !endedWell(trail)) {
    if (waits.length > 0) return { what: (say) => say.noCalls };
    return { what: (say) => say.nothingRecorded, fix: lookAt((say) => say.fix.nothingRecorded) };
  }
  const late = !trail.ending && trail.writer !== 'attended' && openCallsOf(events).find(mayBeStuck);
  if (late) return { what: (say) => say.mayBeStuck, fix: openCallFix(events, late) };
  return lastLoggedError(events) && { what: (say) => say.mayHaveRecovered };
}

function mayBeStuck({ call, waitedMs, usualMs, isAwaited, isAlone }: OpenCallState): boolean {
  const limitMs = usualMs === undefined ? (isAlone || isServed(call) ? 0 : LONG_RUNNING_MS) : LATE_FACTOR * usualMs;
  return isAwaited && waitedMs >= Math.max(limitMs, JUST_STARTED_MS);
}

/** A good verdict says no more than was watched, and how fresh that is. */
export function calmWords({ trail }: Events, leads: Lead[], waits: ShownWait[]): Words {
  const last = trail.entries.at(-1);
  const wasInterrupted = trail.runFacts?.state === 'open' && wasAskedToStop(trail);
  return sentences(
    (say) => say.calm(watchedIn(trail).map(nameOf), leads.length, waits.length > 0),
    trail.run === undefined && lacksStart(trail) && ((say) => say.earlierGone),
    wasInterrupted && ((say) => say.interrupted(nameOf(trail.run!))),
    last && ((say) => say.lastActive(duration(ageMs(trail, last.at)), isRunning(trail))),
  );
}

/** Another writer may have put anything there. */
export function watchedIn({ watched }: Trail): string[] {
  return Array.isArray(watched) ? watched.filter((name) => typeof name === 'string') : [];
}
