// Calls that do not end, and expected tools that do not come.
import type { Call } from '../../chain/calls.js';
import { UNSETTLED_AWAIT, wasAskedToStop } from '../../chain/ending.js';
import type { Entry } from '../../chain/entry.js';
import type { Events } from '../../chain/events.js';
import { isServed } from '../../chain/served.js';
import { isRoutine, lastOf } from '../../chain/streaks.js';
import { JUST_STARTED_MS, LONG_RUNNING_MS, MAX_LEADS, OVERDUE_MS } from '../../chain/thresholds.js';
import { ageMs } from '../../chain/time.js';
import { stallOf, wasRunning } from '../../chain/trail.js';
import { cached } from '../cached.js';
import { causeOf } from '../cause.js';
import { explanationOf, originClause, sentences, toolInRun } from '../clauses.js';
import { type Fact, type Fix, type Link, siteIn } from '../fact.js';
import { callAtDeath, onlyCallOf, type OpenCallState, openCallsOf } from '../open-calls.js';
import { rootedIn } from '../origin.js';
import { finishedAfter, isAbandoned, isPast, workedAfter } from '../over.js';
import type { Words } from '../words/index.js';
import { duration, nameOf } from '../words/text.js';

/** Why an open call counts as stuck, if it does. */
function ruleAgainst(events: Events, state: OpenCallState): string | undefined {
  const { trail } = events;
  const { call, waitedMs, usualMs, isAwaited, isAlone } = state;
  const stall = stallOf(trail);
  if (stall === `stuck ${call.tool}` && state.passedLimit) return "the call that passed the watchdog's limit";
  if (call.role === 'background' || isAbandoned(events, call) || finishedAfter(events, call.n, call.run))
    return undefined;
  if (state.passedLimit) return "a call that passed the watchdog's limit, and never ended";
  if (state.isOverdue && isAwaited) return 'a call far past what its tool usually takes';
  const isDrained = trail.ending?.how === 'drained' && !wasAskedToStop(trail);
  if (isDrained && (trail.ending!.code === UNSETTLED_AWAIT || !workedAfter(events, call.n, call.run)))
    return 'a call that nothing was left to settle';
  const isLong = usualMs === undefined && waitedMs >= (wasRunning(trail) ? LONG_RUNNING_MS : JUST_STARTED_MS);
  const isIdle = stall === 'idle' && !workedAfter(events, call.n);
  return (isAlone && isLong) || isIdle ? 'a call that had long been all that the bot was doing' : undefined;
}

/** Calls pile up behind one that hangs, as they do at a lock, so the first to be stuck comes first. */
export const stuckCalls = cached((events): Fact[] => {
  const { trail } = events;
  // Claude Code's calls wait for a person's permission, for as long as that takes.
  if (trail.writer === 'attended') return [];
  const stuck = openCallsOf(events).flatMap((state) => {
    const rule = ruleAgainst(events, state);
    return rule ? [{ state, rule }] : [];
  });
  const named = stuck.findLast(({ state }) => stallOf(trail) === `stuck ${state.call.tool}`)?.state.call;
  const first = stuck.find(({ state }) => state.call.n >= events.gapN && (!named || state.call.run === named.run));
  return (first ? [first] : stuck.slice(0, 1)).map(({ state, rule }) => stuckFact(events, state, rule));
});

function stuckFact(events: Events, state: OpenCallState, rule: string): Fact {
  const links: Link[] = [];
  let outer = state;
  for (; outer.inside; outer = outer.inside) links.push({ n: outer.call.n, link: 'inside' });
  const isInDoubt = !state.passedLimit && !state.isOverdue && wasRunning(events.trail);
  const fact = openCallFact(events, state, { rule, links, ...(isInDoubt && { isInDoubt }) });
  const isInRequest = outer !== state && isServed(outer.call);
  return isInRequest ? { ...fact, what: sentences(fact.what, (say) => say.unanswered(nameOf(outer.call.tool))) } : fact;
}

/** The fact of an open call, by default of one that the trail ended inside. A retry belongs to the streak that it follows. */
export function openCallFact(events: Events, state: OpenCallState, given: Partial<Fact> = {}): Fact {
  const { call } = state;
  const { n, tool, run } = call;
  const fact: Fact = {
    ...{ run, openCall: call, lines: [n], links: [{ n, link: 'inside' }], calledAt: state.place },
    root: { n, tool, code: 'IN_FLIGHT', recovered: false, ...siteIn(state.place) },
    rule: 'a call that never ended, and was all that the bot was doing',
    what: sentences(unreturnedWords(events, state), explanationOf(state)),
    fix: openCallFix(events, state),
    isInDoubt: n < events.gapN,
    ...given,
  };
  const retried = retriedBy(events, call);
  if (!retried) return fact;
  const cause = causeOf(events, retried, [{ n: retried.n, link: 'streak' }, ...fact.links!]);
  const [rooted, origin] = [rootedIn(events, cause), originClause(events, cause)];
  return {
    ...{ ...fact, ...rooted, lines: [...rooted.lines, n] },
    rule: 'the first of the failures that a call in flight continues',
    what: sentences((say) => say.sentence(origin(say)), fact.what),
  };
}

/** The last failure of the unrecovered streak that this call follows. */
function retriedBy(events: Events, call: Call): Entry | undefined {
  const streak = events.streaks.findLast((streak) => {
    const { line, run, agent } = lastOf(streak);
    const isOwn = line.tool === call.tool && run === call.run && agent === call.agent;
    return isOwn && line.n < call.n && !isPast(events, line) && !isRoutine(line);
  });
  return streak && !streak.recoveredBy ? lastOf(streak).line : undefined;
}

/** Of an incoming request, what came in parts was its body, and no reply. */
const isStalled = ({ call, isStream, waitedMs, note }: OpenCallState): boolean =>
  isStream && !isServed(call) && !note && waitedMs >= OVERDUE_MS;

function unreturnedWords({ gapN }: Events, state: OpenCallState): Words {
  const { call, waitedMs, usualMs } = state;
  const [tool, waited] = [toolInRun(call), duration(waitedMs)];
  if (call.n < gapN) return (say) => say.resultMayBeGone(tool(say));
  if (isStalled(state)) return (say) => say.stalled(tool(say), waited);
  if (!state.passedLimit && !state.isOverdue) return (say) => say.unreturned(tool(say), waitedMs ? waited : undefined);
  return (say) => say.hung(tool(say), waited, usualMs === undefined ? undefined : duration(usualMs));
}

function adviceFor({ trail, gapN }: Events, state: OpenCallState): Words {
  const { call, waitedMs } = state;
  const tool = nameOf(call.tool);
  if (call.n < gapN) return (say) => say.fix.resultMayBeGone(tool, gapN);
  if (trail.ending?.how === 'drained') return (say) => say.fix.neverSettles(tool);
  if (isStalled(state)) return (say) => say.fix.stalled(tool);
  return (say) => say.fix.timeout(tool, waitedMs ? duration(waitedMs) : undefined);
}

export function openCallFix(events: Events, state: OpenCallState, advice = adviceFor(events, state)): Fix {
  const { n, kind } = state.call;
  const mayHaveEffect = kind === 'write' && !events.line(n)?.model;
  const text: Words = (say) => (mayHaveEffect ? `${advice(say)}; ${say.fix.checkWrite}` : advice(say));
  return { text, lines: [n], basis: 'the call with no result' };
}

/** The bot took a snapshot, or closed its recorder, inside a call that had only just begun. */
export function cutShortCall(events: Events): Fact[] {
  const { trail } = events;
  if (wasRunning(trail) || wasAskedToStop(trail)) return [];
  const open = trail.ending ? trail.ending.how === 'closed' && callAtDeath(events) : onlyCallOf(events);
  return open ? [openCallFact(events, open, { links: [], isInDoubt: true })] : [];
}

/** The first tool to fall silent is the nearest to the cause. */
export function silences({ trail }: Events): Fact[] {
  const oldestFirst = trail.silences?.toSorted((a, b) => a.n - b.n).slice(0, MAX_LEADS) ?? [];
  return oldestFirst.map(({ tool, n, at, expectedMs }): Fact => {
    const [name, every, time] = [nameOf(tool), duration(expectedMs), duration(Math.max(expectedMs, ageMs(trail, at)))];
    const lines = n > 0 ? [n] : [];
    return {
      lines,
      root: { n, tool, code: 'SILENT', recovered: false },
      rule: 'the last entry of a tool that the watchdog expected to hear from',
      what: (say) => say.silent(name, every, time, n > 0),
      fix: { text: (say) => say.fix.silent(name, every), lines, basis: 'the limit in watchdog.expect' },
      lastStep: stallOf(trail) ? undefined : `silent for ${time}`,
    };
  });
}
