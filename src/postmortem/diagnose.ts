// An incident: what happened, its cause, and the leads.
import { isBadEnding } from '../chain/ending.js';
import type { Entry } from '../chain/entry.js';
import { Events } from '../chain/events.js';
import type { Trail } from '../chain/trail.js';
import { calledAtSentence, sentences } from './clauses.js';
import { type Fact, type Fix, PROCESS_TOOL, type Rooted } from './fact.js';
import { freezesOf } from './facts/guards.js';
import { FACT_FINDERS } from './facts/index.js';
import { endingClause } from './facts/process.js';
import { type Fixes, joinFixes, ownFix } from './fix.js';
import { type Lead, leadsOf } from './leads.js';
import { calmWords, doubtAbout, fixForPast, fixForWait, latestStreak } from './no-fact.js';
import { movedOnFrom } from './over.js';
import { type ShownWait, waitsOf } from './waits.js';
import type { Words } from './words/index.js';

export interface Diagnosis {
  events: Events;
  /** `false` if a fact stands, `true` if none does, and `null` if the trail cannot tell. */
  ok: boolean | null;
  /** The first fact that stands. */
  fact?: Fact;
  /** All that stand and are not in doubt. */
  standing: Fact[];
  /** The fact, or what is said in its place. */
  what: Words;
  /** How the bot was stopped, and how its process ended. */
  ended?: Words;
  /** What gives the report its root: the fact, or else the latest streak. */
  rooted?: Rooted;
  /** The run that the incident is in. */
  run?: Trail['run'];
  /** The line of the guard that stopped the bot. */
  freeze?: Entry;
  leads: Lead[];
  waits: ShownWait[];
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
  const standing = facts.filter(({ isOver, isInDoubt }) => !isOver && !isInDoubt);
  const fact = standing[0] ?? facts.find(({ isOver }) => !isOver);
  const [leads, waits] = [leadsOf(events, facts, fact), waitsOf(events)];
  const rooted: Rooted | undefined = fact?.root ? fact : latestStreak(events, fact);
  const doubt = fact ? undefined : doubtAbout(events, waits);
  const isCutOff = lacksEnd(events.trail) && fact?.root?.tool !== PROCESS_TOOL;
  const ends = [
    fact?.stopped,
    isCutOff ? cutOff : ending && !fact?.tellsEnding && ((say) => say.sentence(endingClause(ending)(say))),
  ] satisfies (Words | undefined | false)[];
  const freeze = freezesOf(events).find(({ isOver, freeze }) => !isOver && events.line(freeze.n));
  // A guard may freeze over failures that have only just ended. No link says so, but their advice is the best there is.
  const isJustOver = fact === freeze && rooted?.recoveredBy && !movedOnFrom(events, rooted.recoveredBy.n);
  const [pastFix, waitFix] = [fixForPast(rooted, fixes), fact ? undefined : fixForWait(waits)];
  // Advice on a failure that is over would draw a person away from the wait.
  const calmFix = waitFix
    ? { ...joinFixes(waitFix, pastFix), ...(rooted?.root?.recovered && { advice: null }) }
    : pastFix;
  return {
    ...{ events, fact, standing, leads, waits, rooted },
    ok: isCutOff || doubt || fact?.isInDoubt ? null : !fact,
    what: fact ? sentences(fact.what, calledAtSentence(fact)) : (doubt?.what ?? calmWords(events, leads, waits)),
    ended: ends.some(Boolean) ? sentences(...ends) : undefined,
    run: stored.run ?? fact?.run ?? rooted?.run,
    freeze: freeze?.freeze,
    fix: fact && !isJustOver ? (ownFix(fixes, fact.root) ?? fact.fix) : (doubt?.fix ?? calmFix),
  };
}

const cutOff: Words = (say) => say.cutOff;

/** Whether the last lines were removed or changed. A line that a crash tore is no loss: its call had not ended. */
function lacksEnd({ chain, entries }: Trail): boolean {
  const lastN = entries.at(-1)?.n ?? 0;
  return chain.breaks.some(({ n, cause }) => n > lastN && cause !== 'torn');
}
