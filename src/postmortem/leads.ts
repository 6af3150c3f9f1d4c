// What is wrong or odd but is tied to nothing. A lead is never blamed.
import type { Call } from '../chain/calls.js';
import { endedWell, wasAskedToStop } from '../chain/ending.js';
import type { Events } from '../chain/events.js';
import { isChild } from '../chain/line-type.js';
import { isServed } from '../chain/served.js';
import { firstOf, isRoutine, lastOf, type Streak } from '../chain/streaks.js';
import {
  JUST_STARTED_MS,
  LATE_FACTOR,
  LONG_RUNNING_MS,
  MAX_LEADS,
  RECENT_CALLS,
  STEADY_CALLS,
  STEADY_INTERVAL_MS,
  STEADY_SPREAD,
} from '../chain/thresholds.js';
import { ageMs } from '../chain/time.js';
import { waitsIn } from '../chain/waits.js';
import { grouped } from '../grouped.js';
import { clauseOf, exitCaller, explanationOf, sentences, streakClause, toolInRun } from './clauses.js';
import { type Fact, PROCESS_TOOL } from './fact.js';
import { growingMemory } from './facts/memory.js';
import { isBug, type LoggedKind, loggedKindsOf } from './logged.js';
import { type OpenCallState, openCallsOf } from './open-calls.js';
import { isPast, workedAfter } from './over.js';
import { slowCallsOf } from './slow-calls.js';
import { ownAwaits } from './waits.js';
import type { Words } from './words/index.js';
import { duration, nameOf, ownFrameText } from './words/text.js';

export interface Lead {
  text: Words;
  lines: number[];
}

/** The likeliest first. `facts` are all that were found, and `told` is the one that the verdict gives. */
export function leadsOf(events: Events, facts: Fact[], told: Fact | undefined): Lead[] {
  const toldLines = new Set<number>();
  /** Whether a fact says something new, which from then on counts as said. */
  function isNew({ root, cause, openCall }: Fact): boolean {
    if (cause && toldLines.has(root!.n)) return false;
    if (root && isServed(root)) toldLines.add(root.n);
    for (const n of [
      cause?.origin.n,
      openCall?.n,
      ...(cause?.links.map((link) => link.n) ?? []),
      ...(cause?.results.map(({ line }) => line.n) ?? []),
    ])
      if (n !== undefined) toldLines.add(n);
    return true;
  }
  if (told) isNew(told);
  const others = facts.filter((fact) => fact !== told && !fact.tellsEnding);
  const standing = others.filter((fact) => !fact.isOver && !toldLines.has(fact.openCall?.n ?? NaN) && isNew(fact));
  const over = others.filter(
    (fact) => fact.isOver && (fact.cause?.streak.length || !toldLines.has(fact.root?.n ?? NaN)),
  );
  const untold = (streaks: Streak[]): Streak[] =>
    streaks.filter(({ failures }) => !failures.some(({ line }) => toldLines.has(line.n)));
  const [failures, slow] = [untold(events.streaks), untold(slowCallsOf(events).streaks)];
  const isPressing = (streak: Streak): boolean => {
    const { line, role } = lastOf(streak);
    return !streak.recoveredBy && role !== 'background' && !isRoutine(line) && !isPast(events, line);
  };
  const [[failing, failed], [stillSlow, onceSlow]] = [byOperation(failures, isPressing), byOperation(slow, isPressing)];
  const open = openCallsOf(events).filter(({ call }) => !toldLines.has(call.n));
  // A fact about the process stands on the last line, and does not tell what that line says.
  const telling = [told, ...standing].filter((fact) => fact?.root?.tool !== PROCESS_TOOL);
  const logged = loggedLeads(events, new Set(telling.flatMap((fact) => fact?.lines ?? [])));
  return [
    ...standing.map(({ what, stopped, lines }) => ({ text: sentences(what, stopped), lines })),
    ...endInMidWork(events, open, told),
    ...failing.map((streaks) => streakLead(events, streaks)),
    ...openLeads(events, open, told !== undefined && !told.isInDoubt),
    ...growingMemory(events),
    ...logged.errors,
    ...stoppedCalls(events, told),
    ...[...stillSlow, ...failed].map((streaks) => streakLead(events, streaks)),
    ...over.map(({ what, stopped, lines }): Lead => ({ text: sentences(what, stopped, (say) => say.isOver), lines })),
    ...logged.texts,
    ...onceSlow.map((streaks) => streakLead(events, streaks)),
  ].slice(0, MAX_LEADS);
}

/** Each operation's streaks, the latest operation first: those with a streak that is pressing, and the others. */
function byOperation(streaks: Streak[], isPressing: (streak: Streak) => boolean): [Streak[][], Streak[][]] {
  const endN = (streak: Streak): number => lastOf(streak).line.n;
  const byEnd = streaks.toSorted((a, b) => endN(b) - endN(a));
  const operations = grouped(grouped(byEnd, (streak) => firstOf(streak).operation).values(), (of) =>
    of.some(isPressing),
  );
  return [operations.get(true)?.slice(0, MAX_LEADS) ?? [], operations.get(false)?.slice(0, MAX_LEADS) ?? []];
}

/** `streaks` are those of one operation, the latest first. */
function streakLead(events: Events, streaks: Streak[]): Lead {
  const results = streaks.flatMap(({ failures }) => failures).sort((a, b) => a.line.n - b.line.n);
  const failed = streakClause(events, results, 'last');
  const recoveredBy = streaks.every((streak) => streak.recoveredBy) ? streaks[0]!.recoveredBy : undefined;
  return {
    text: (say) => say.sentence(recoveredBy ? say.recovered(failed(say), recoveredBy.n) : failed(say)),
    lines: results.map(({ line }) => line.n),
  };
}

/** A bug is a fact, and the error of a failed call is told with that call. */
function loggedLeads(events: Events, toldLines: Set<number>): Record<'errors' | 'texts', Lead[]> {
  const isUntold = ({ lines, isPast }: LoggedKind): boolean =>
    !isPast && !isBug(lines[0]!) && !lines.some(({ n, sameError }) => toldLines.has(n) || events.linked(sameError));
  const byStack = grouped(loggedKindsOf(events).filter(isUntold), ({ lines }) => lines[0]!.stack !== undefined);
  const leadsOf = (kinds: LoggedKind[] = []): Lead[] =>
    kinds.slice(0, MAX_LEADS).map(({ lines, count }) => ({
      text: (say) => say.sentence(clauseOf(events, lines.at(-1)!, count)(say)),
      lines: lines.map(({ n }) => n),
    }));
  return { errors: leadsOf(byStack.get(true)), texts: leadsOf(byStack.get(false)) };
}

/** The process ended with 0, unasked, while there was more to do. */
function endInMidWork({ trail }: Events, open: OpenCallState[], told: Fact | undefined): Lead[] {
  const { how, code, stack } = trail.ending ?? {};
  if (code || wasAskedToStop(trail)) return [];
  const pending = how === 'drained' && !told?.openCall && ownFrameText(ownAwaits(trail)[0]?.place);
  if (pending) return [{ text: (say) => say.drainedMidAwait(pending), lines: [] }];
  if (how !== 'exit') return [];
  const [cut, server, caller] = [
    open[0]?.call,
    waitsIn(trail).find(({ kind }) => kind === 'server'),
    exitCaller(stack),
  ];
  if (cut) return [{ text: (say) => say.exitedMidCall(toolInRun(cut)(say), caller?.(say)), lines: [cut.n] }];
  return server
    ? [{ text: (say) => say.exitedListening(server.name && nameOf(server.name), caller?.(say)), lines: [] }]
    : [];
}

/** Any open call may matter beside a fact. Otherwise it must have been open for long. */
function openLeads(events: Events, open: OpenCallState[], isBesideFact: boolean): Lead[] {
  function isOdd({ call, waitedMs, isOverdue, passedLimit, isAwaited }: OpenCallState): boolean {
    const isLong = waitedMs >= JUST_STARTED_MS;
    if (call.role !== 'wait' || isAwaited)
      return isOverdue || passedLimit || isLong || (isAwaited && (isBesideFact || events.trail.writer === 'dead'));
    // A child may be meant to run for ever, or be what the bot has been waiting for all this time.
    return (isOverdue && waitedMs >= LONG_RUNNING_MS) || (isLong && isChild(call) && !workedAfter(events, call.n));
  }
  return [...grouped(open.filter(isOdd), ({ call }) => call.tool).values()].slice(0, MAX_LEADS).map((states) => {
    const { call, waitedMs } = states[0]!;
    return {
      text: sentences(
        (say) => say.open(toolInRun(call)(say), states.length, duration(waitedMs)),
        explanationOf(states[0]!),
      ),
      lines: states.map((state) => state.call.n),
    };
  });
}

/** Calls that used to come steadily, and have stopped, unless the bot had finished its work or could do none. */
function stoppedCalls({ trail, calls, sessionN }: Events, told: Fact | undefined): Lead[] {
  if ((endedWell(trail) && !wasAskedToStop(trail)) || (trail.block && !trail.block.ended)) return [];
  const own = calls.filter(({ n, tool }) => n >= sessionN && tool !== told?.root?.tool);
  return [...grouped(own, ({ tool }) => tool).values()].flatMap((all: Call[]): Lead[] => {
    const last = all.at(-1)!;
    if (all.length < STEADY_CALLS || last.state !== 'ok') return [];
    const times = all.slice(-RECENT_CALLS).map(({ at }) => Date.parse(at));
    const gaps = times
      .slice(1)
      .map((ms, index) => ms - times[index]!)
      .sort((a, b) => a - b);
    const [usualMs, longestMs, quietMs] = [gaps[gaps.length >> 1]!, gaps.at(-1)!, ageMs(trail, last.result!.at)];
    const wasSteady = usualMs >= STEADY_INTERVAL_MS && longestMs <= STEADY_SPREAD * usualMs;
    if (!wasSteady || quietMs < Math.max(LATE_FACTOR * usualMs, JUST_STARTED_MS)) return [];
    const text: Words = (say) => say.stoppedComing(nameOf(last.tool), all.length, duration(usualMs), duration(quietMs));
    return [{ text, lines: [last.n] }];
  });
}
