// An incident: what happened, its cause, and the leads.
import { endedWell, isBadEnding, wasAskedToStop } from '../chain/ending.js';
import type { Entry } from '../chain/entry.js';
import { Events } from '../chain/events.js';
import { firstOf, lastOf } from '../chain/streaks.js';
import { ageMs } from '../chain/time.js';
import { isRunning, type Trail } from '../chain/trail.js';
import { causeOf } from './cause.js';
import { sentences } from './clauses.js';
import { type Fact, type Fix, PROCESS_TOOL } from './fact.js';
import { lastFailure } from './facts/failing.js';
import { freezesOf } from './facts/guards.js';
import { FACT_FINDERS } from './facts/index.js';
import { endingClause } from './facts/process.js';
import { openCallFix } from './facts/stuck.js';
import { type Fixes, ownFix } from './fix.js';
import { type Lead, leadsOf } from './leads.js';
import { type OpenCallState, openCallsOf } from './open-calls.js';
import { rootedIn } from './origin.js';
import { movedOnFrom } from './over.js';
import { slowCallsOf } from './slow-calls.js';
import { JUST_STARTED_MS, LATE_FACTOR, LONG_RUNNING_MS } from '../chain/thresholds.js';
import type { Words } from './words/index.js';
import { duration, nameOf } from './words/text.js';

export interface Diagnosis {
  events: Events;
  /** `false` if a fact stands, `true` if none does, and `null` if the trail cannot tell. */
  ok: boolean | null;
  /** The first fact that stands. */
  fact?: Fact;
  /** The fact, or what is said in its place. */
  what: Words;
  /** How the bot was stopped, and how its process ended. */
  ended?: Words;
  /** What gives the report its root: the fact, or else the latest streak. */
  rooted?: Omit<Fact, 'what'> & { recoveredBy?: Entry };
  /** The line of the guard that stopped the bot. */
  freeze?: Entry;
  leads: Lead[];
  fix?: Fix;
}

/** Whether the process was seen to fail before its first line. The lines are then all an earlier process's. */
function failedAtStart({ ending, entries, sinceN = 0 }: Trail): boolean {
  return !!ending && isBadEnding(ending) && ending.how !== 'killed' && (entries.at(-1)?.n ?? 0) < sinceN;
}

export function diagnose(stored: Trail, fixes: Fixes = {}): Diagnosis {
  const events = new Events(failedAtStart(stored) ? { ...stored, entries: [], openCalls: [] } : stored);
  const { ending } = events.trail;
  const facts = FACT_FINDERS.flatMap((find) => find(events));
  const standing = facts.filter(({ isOver }) => !isOver);
  const fact = standing.find(({ isInDoubt }) => !isInDoubt) ?? standing[0];
  const leads = leadsOf(events, facts, fact);
  const rooted: Diagnosis['rooted'] = fact?.root ? fact : latestStreak(events, fact);
  const doubt = fact ? undefined : doubtAbout(events);
  const isCutOff = lacksEnd(events.trail) && fact?.root?.tool !== PROCESS_TOOL;
  const ends = [
    fact?.stopped,
    isCutOff ? cutOff : ending && !fact?.tellsEnding && ((say) => say.sentence(endingClause(ending)(say))),
  ] satisfies (Words | undefined | false)[];
  const freeze = freezesOf(events).find(({ isOver, freeze }) => !isOver && events.line(freeze.n));
  // A guard may freeze over failures that have only just ended. No link says so, but their advice is the best there is.
  const isJustOver = fact === freeze && rooted?.recoveredBy && !movedOnFrom(events, rooted.recoveredBy.n);
  const pastFix = fixForPast(rooted, fixes);
  return {
    ...{ events, fact, leads, rooted },
    ok: isCutOff || doubt || fact?.isInDoubt ? null : !fact,
    what: fact?.what ?? doubt?.what ?? calmWords(events, leads),
    ended: ends.some(Boolean) ? sentences(...ends) : undefined,
    freeze: freeze?.freeze,
    fix: fact && !isJustOver ? (ownFix(fixes, fact.root) ?? fact.fix) : (doubt?.fix ?? pastFix),
  };
}

const cutOff: Words = (say) => say.cutOff;

/** Whether the last lines were removed or changed. A line that a crash tore is no loss: its call had not ended. */
function lacksEnd({ chain, entries }: Trail): boolean {
  const lastN = entries.at(-1)?.n ?? 0;
  return chain.breaks.some(({ n, cause }) => n > lastN && cause !== 'torn');
}

/** The root where no fact has one. It has recovered unless it holds the bot's last call. */
function latestStreak(events: Events, fact: Fact | undefined): Diagnosis['rooted'] {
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
    rule: 'no fact has a root, so this is the first line of the latest streak',
  };
}

/** An imported log seldom says that something worked again, so only much more of it shows that the bot went on. */
function lastLoggedError(events: Events): Entry | undefined {
  const last = events.trail.imported && !endedWell(events.trail) && events.results.at(-1);
  return last && last.isBad && !movedOnFrom(events, last.line.n) && events.linesOf('note').length > 0
    ? last.line
    : undefined;
}

function fixForPast(rooted: Diagnosis['rooted'], fixes: Fixes): Fix | undefined {
  const fix = rooted && (ownFix(fixes, rooted.root) ?? rooted.fix);
  if (!fix || !rooted.root!.recovered) return fix;
  const [tool, n] = [nameOf(rooted.root!.tool), rooted.recoveredBy?.n];
  return {
    ...fix,
    text: (say) => say.fix.ifItComesBack(tool, n, fix.text(say)),
    lines: [...fix.lines, ...(n ? [n] : [])],
  };
}

/** Why a trail in which no fact stands may yet hide one. */
function doubtAbout(events: Events): Pick<Fact, 'what' | 'fix'> | undefined {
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
  if (trail.entries.length === 0 && !endedWell(trail))
    return { what: (say) => say.nothingRecorded, fix: lookAt((say) => say.fix.nothingRecorded) };
  const late = !trail.ending && trail.writer !== 'attended' && openCallsOf(events).find(mayBeStuck);
  if (late) return { what: (say) => say.mayBeStuck, fix: openCallFix(events, late) };
  return lastLoggedError(events) && { what: (say) => say.mayHaveRecovered };
}

function mayBeStuck({ waitedMs, usualMs, isAwaited, isAlone }: OpenCallState): boolean {
  const limitMs = usualMs === undefined ? (isAlone ? 0 : LONG_RUNNING_MS) : LATE_FACTOR * usualMs;
  return isAwaited && waitedMs >= Math.max(limitMs, JUST_STARTED_MS);
}

/** A good verdict says no more than was watched, and how fresh that is. */
function calmWords({ trail }: Events, leads: Lead[]): Words {
  const last = trail.entries.at(-1);
  const wasInterrupted = trail.runFacts?.state === 'open' && wasAskedToStop(trail);
  return sentences(
    (say) => say.calm(watchedIn(trail).map(nameOf), leads.length),
    wasInterrupted && ((say) => say.interrupted(nameOf(trail.run!))),
    last && ((say) => say.lastActive(duration(ageMs(trail, last.at)), isRunning(trail))),
  );
}

/** Another writer may have put anything there. */
export function watchedIn({ watched }: Trail): string[] {
  return Array.isArray(watched) ? watched.filter((name) => typeof name === 'string') : [];
}
