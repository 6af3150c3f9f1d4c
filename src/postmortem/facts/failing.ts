// An operation is failing: several calls in a row, a large share of its recent ones, or the bot's very last call.
import { endedWell, exitedBadly, wasAskedToStop } from '../../chain/ending.js';
import type { Events } from '../../chain/events.js';
import { isChild } from '../../chain/line-type.js';
import { GAVE_UP, isRequestRun, isServed } from '../../chain/served.js';
import { countOf, firstOf, isExitStatus, isRoutine, lastOf, type Result } from '../../chain/streaks.js';
import { FAILURES_IN_A_ROW, FREQUENT_FAILURES, FREQUENT_SHARE, RECENT_CALLS } from '../../chain/thresholds.js';
import { grouped } from '../../grouped.js';
import { causeOf, streakAround } from '../cause.js';
import { streakClause, withCause } from '../clauses.js';
import type { Fact, Link } from '../fact.js';
import { rootedIn } from '../origin.js';
import { isLeftBehind, isWorkedAround, sinceItWorked, workedAfter } from '../over.js';
import type { Words } from '../words/index.js';

interface Failing {
  failures: Result[];
  rule: string;
  /** Of an operation that still works now and then. */
  recent?: Result[];
}

const isBad = (result: Result): boolean => result.isBad;
const counts = ({ isBad, line, role }: Result): boolean =>
  role !== 'background' && line.code !== GAVE_UP && !(isBad && isRoutine(line));

function inARow(failures: Result[]): Failing[] {
  return countOf(failures) >= FAILURES_IN_A_ROW ? [{ failures, rule: 'the first of several failures in a row' }] : [];
}

/** Of one operation, across all runs. */
function acrossRuns(events: Events, results: Result[]): Failing[] {
  const sinceSuccess = inARow(results.slice(results.findLastIndex((result) => !result.isBad) + 1));
  if (sinceSuccess.length > 0) return sinceSuccess;
  const [failures, recent] = [sinceItWorked(events, results).filter(isBad), results.slice(-RECENT_CALLS)];
  const failed = recent.filter(isBad).length;
  const isFrequent = failures.length > 1 && failed >= FREQUENT_FAILURES && failed >= FREQUENT_SHARE * recent.length;
  return isFrequent ? [{ failures, recent, rule: 'the first failure of an operation that keeps failing' }] : [];
}

/** The bot's very last call, if that failed. Other work that it began later and that is still open came after it. */
export function lastFailure(events: Events): Result | undefined {
  const { runFacts, imported } = events.trail;
  const last = events.results.findLast(({ role, line }) => role !== 'background' && !isServed(line));
  if (!last?.isBad || workedAfter(events, last.line.n)) return undefined;
  // A run that throws is a fact of its own, so this one has coped, unless the trail is of a run that did not end well.
  if (last.run !== undefined && (isRequestRun(last.run) || (!runFacts && !imported))) return undefined;
  const wentOn = events.calls.some(
    ({ n, tool, role, result }) =>
      n > last.line.n && !role && !result && tool !== last.line.tool && !isServed({ tool }),
  );
  return wentOn ? undefined : last;
}

function asLastCall(events: Events): Failing[] {
  const line = lastFailure(events)?.line;
  if (!line || (isRoutine(line) && !isExitStatus(line))) return [];
  const isStopping = line.role === 'wait' ? endedWell(events.trail) : wasAskedToStop(events.trail);
  if (line.fault === 'cancelled' && isStopping) return [];
  const failures = streakAround(events, line);
  // A program's status is often only its answer, as that of `git rev-parse` outside a repository is.
  const mayBeAnswer = isExitStatus(line) && isChild(line) && failures.length < FAILURES_IN_A_ROW;
  const isUnlinkedExit = exitedBadly(events.trail) && events.trail.ending!.after === null;
  if (mayBeAnswer && isUnlinkedExit) return [];
  return [{ failures, rule: "the first failure of the streak that holds the bot's last call" }];
}

/** The failures that their own request tried again with success, as one does with transactions that collide. */
function retriedWell({ streaks }: Events): Set<Result> {
  const inRequests = streaks.filter((streak) => isRequestRun(firstOf(streak).run));
  return new Set(
    inRequests.flatMap(({ failures, recoveredBy }) => (recoveredBy?.run === failures[0]!.run ? failures : [])),
  );
}

export function failingOperations(events: Events): Fact[] {
  const { trail, sessionN } = events;
  const failed = new Set(events.streaks.map((streak) => firstOf(streak).operation));
  const retried = retriedWell(events);
  const counted = events.results.filter(
    (each) => failed.has(each.operation) && each.line.n >= sessionN && counts(each) && !retried.has(each),
  );
  const byOperation = grouped(counted, ({ operation }) => operation);
  const all = [
    ...[...byOperation.values()].flatMap((results) => acrossRuns(events, results)),
    ...events.streaks
      .filter((streak) => !streak.recoveredBy && !isWorkedAround(events, lastOf(streak)))
      .flatMap(({ failures }) => inARow(failures.filter(counts))),
    ...asLastCall(events),
  ];
  // The failure that the process exited on says the most, and a call that has never worked may be one it can do without.
  const exitN = exitedBadly(trail) ? trail.ending!.after : undefined;
  const working = new Set(counted.filter((result) => !result.isBad).map(({ operation }) => operation));
  for (const { tool, successes } of trail.failingTools ?? []) if (successes > 0) working.add(tool);
  const weightOf = ({ failures }: Failing): number => {
    const { line, operation } = failures.at(-1)!;
    return line.n === exitN ? 2 : Number(working.has(operation));
  };
  const endN = ({ failures }: Failing): number => failures.at(-1)!.line.n;
  const [worst] = all
    .filter(({ failures }) => !isLeftBehind(events, failures.at(-1)!.line))
    .sort((a, b) => weightOf(b) - weightOf(a) || endN(b) - endN(a));
  // The others are leads, as every operation that failed is.
  return worst ? [factOf(events, worst, endN(worst) === exitN)] : [];
}

function factOf(events: Events, { failures, rule, recent }: Failing, isExitedOn: boolean): Fact {
  const { line } = failures.at(-1)!;
  const toExit: Link[] = isExitedOn ? [{ n: line.n, link: 'right-after' }] : [];
  const cause = causeOf(events, line, toExit, failures);
  const failed = streakClause(events, failures);
  const stands: Words = (say) => {
    if (recent) return say.intermittent(failed(say), recent.filter(isBad).length, recent.length);
    return (events.isLogged(line) ? say.noRecoveryLogged : say.unrecovered)(failed(say));
  };
  const runs = new Set(failures.map(({ run }) => run));
  return {
    ...rootedIn(events, cause),
    ...(runs.size > 1 && { lastStep: `in ${runs.size} runs` }),
    rule,
    what: cause.streak === failures ? (say) => say.sentence(stands(say)) : withCause(events, failed, cause),
  };
}
