// Incoming requests that were answered with a 5xx, or whose callers kept giving up.
import type { Entry } from '../../chain/entry.js';
import type { Events } from '../../chain/events.js';
import type { FailedRequest } from '../../chain/process.js';
import { GAVE_UP, isServed } from '../../chain/served.js';
import { countOf, isRoutine, type Result } from '../../chain/streaks.js';
import { FAILURES_IN_A_ROW, MAX_LEADS } from '../../chain/thresholds.js';
import { grouped } from '../../grouped.js';
import { cached } from '../cached.js';
import { causeOf } from '../cause.js';
import { clauseOf, originClause, sentences, withCause } from '../clauses.js';
import type { Cause, Fact, Link } from '../fact.js';
import { joinFixes } from '../fix.js';
import { isBug } from '../logged.js';
import { openCallsOf } from '../open-calls.js';
import { placeFix, rootedIn } from '../origin.js';
import { isPast } from '../over.js';
import type { Words } from '../words/index.js';
import { detailsOf, nameOf, quote } from '../words/text.js';
import { openCallFact } from './stuck.js';

/** A request is the outermost run of its lines. */
const requestOf = ({ runSeq }: Entry): number | undefined => runSeq?.[0];

/** The last error that was logged or thrown in each request. A bug says more than another error, and that more than any text. */
const errorsOfRequests = cached((events) => {
  const errors = [...events.linesOf('logged'), ...events.linesOf('run-error'), ...events.linesOf('uncaught')];
  const own = errors.filter((line) => line.n >= events.sessionN && line.runSeq);
  const rankOf = (line: Entry): number => Number(!!line.stack) + Number(isBug(line));
  own.sort((a, b) => rankOf(a) - rankOf(b) || a.n - b.n);
  return new Map(own.map((line) => [requestOf(line), line]));
});

/** The last call of the request that failed and did not recover in it. A routine failure counts only as its last call. */
function failedCallIn(events: Events, request: Entry): Entry | undefined {
  const inside = events.results.filter(({ line }) => line.run === request.run && line.n < request.n);
  return inside.findLast(({ line, isBad, role, operation }, index) => {
    if (!isBad || role === 'background' || (isRoutine(line) && index < inside.length - 1)) return false;
    return inside.findLast((later) => later.operation === operation)!.line === line;
  })?.line;
}

function causeIn(events: Events, request: Entry, error: Entry | undefined): Cause | undefined {
  const from = (line: Entry, link: Link['link']): Cause => causeOf(events, line, [{ n: line.n, link }]);
  const ofError = error && from(error, 'inside');
  if (error && isBug(error) && !events.linked(request.after)) return ofError;
  const [after, call] = [events.linked(request.after), failedCallIn(events, request)];
  // The request went on from an error that it logged before a call failed.
  const isHandled = error && call && call.n > error.n;
  if (ofError && ofError.origin !== error && !isHandled) return ofError;
  if (after && after !== error) return from(after, 'right-after');
  return call && (isHandled || !error?.stack) ? from(call, 'inside') : ofError;
}

/** What went on in the request, as the sentences after the one that says it failed. */
function insideWords(events: Events, cause: Cause, error: Entry | undefined): Words {
  const logged = error && clauseOf(events, error);
  const during =
    (clause: Words): Words =>
    (say) =>
      say.whileServed(clause(say));
  const sentence =
    (clause: Words): Words =>
    (say) =>
      say.sentence(clause(say));
  if (cause.links.at(-1)!.n !== error?.n)
    return sentences(sentence(during(originClause(events, cause))), logged && sentence(logged));
  return cause.origin === error ? sentence(during(logged!)) : withCause(events, during(logged!), cause);
}

function requestFact(events: Events, failures: Result[], isRouteWorking: boolean): Fact {
  const errors = errorsOfRequests(events);
  const { line: request } = failures.findLast(({ line }) => errors.has(requestOf(line))) ?? failures.at(-1)!;
  const error = errors.get(requestOf(request));
  const { runFacts } = events.trail;
  const count = Math.max(countOf(failures), (request.code !== GAVE_UP && runFacts?.alike) || 0);
  const failed: Words = (say) =>
    say.requestFailed(nameOf(request.tool), request.run && nameOf(request.run), detailsOf(request), count, !!runFacts);
  const own = { links: [], origin: failures[0]!.line, streak: failures, results: failures };
  const fact: Fact = {
    ...rootedIn(events, own),
    what: sentences(failed, (say) => say.noCause),
    rule: 'an incoming request that failed',
    lastStep: count > 1 ? `${count} requests failed` : undefined,
    isOver: isPast(events, request) || (!error && isRouteWorking),
  };
  const [cause, open] = [
    causeIn(events, request, error),
    openCallsOf(events).find(({ call }) => call.run === request.run),
  ];
  if (cause) {
    const rooted = rootedIn(events, { ...cause, results: [...cause.results, ...failures] });
    const fix = joinFixes(
      rooted.fix!,
      error?.stack && error !== cause.origin ? placeFix(error, cause.origin) : undefined,
    );
    const lines = [...rooted.lines, request.n, ...(error ? [error.n] : []), failures.at(-1)!.line.n];
    return { ...fact, ...rooted, fix, lines, what: sentences(failed, insideWords(events, cause, error)) };
  }
  if (!open || request.run === undefined) return fact;
  const { what, root, links, fix, openCall, calledAt, lines } = openCallFact(events, open);
  return { ...fact, root, links, fix, openCall, calledAt, lines: [...lines, request.n], what: sentences(failed, what) };
}

/** From what the recorder remembers, where the trail lacks the request or its error. Its snapshot has the rest. */
function rememberedFact(events: Events, known: FailedRequest): Fact {
  const { n, tool, code, run, count, error, hasWorked } = known;
  const logged: Words = (say) => say.sentence(say.whileServed(say.logged(` (${quote(String(error))})`, 1, undefined)));
  const [name, details] = [nameOf(tool), ` (${nameOf(code!)})`];
  return {
    ...{ run, lines: [n], root: { n, tool, code: code!, recovered: false } },
    what: sentences((say) => say.requestFailed(name, run && nameOf(run), details, count, false), !!error && logged),
    rule: 'an incoming request that failed, and whose entries have left the ring',
    fix: { text: (say) => say.fix.savedRun(nameOf(run!)), lines: [n], basis: 'the run of the request' },
    isOver: isPast(events, known) || (code === GAVE_UP ? hasWorked || count < FAILURES_IN_A_ROW : hasWorked && !error),
  };
}

/** The failures of each route with each code, and whether the route has worked since. */
function failuresOfRoutes(events: Events): { failures: Result[]; isRouteWorking: boolean }[] {
  const fromN = Math.max(events.sessionN, events.trail.entries[0]?.n ?? 0);
  const served = events.results.filter(({ line }) => line.n >= fromN && isServed(line));
  return [...grouped(served, ({ operation }) => operation).values()].flatMap((results) => {
    const workedN = results.findLast(({ isBad }) => !isBad)?.line.n ?? 0;
    const unanswered = results.slice(results.findLastIndex(({ line }) => line.code !== GAVE_UP) + 1);
    // The snapshot of one request does not hold the callers before it.
    const keptGivingUp = unanswered.length >= (events.trail.runFacts?.state === 'threw' ? 1 : FAILURES_IN_A_ROW);
    const refused = results.filter(({ isBad, line }) => isBad && line.code !== GAVE_UP);
    return [...grouped(refused, ({ line }) => line.code).values(), ...(keptGivingUp ? [unanswered] : [])].map(
      (failures) => {
        const { n, tool } = failures.at(-1)!.line;
        const hasWorked = events.failedRequests.some((known) => known.tool === tool && known.n >= n && known.hasWorked);
        return { failures, isRouteWorking: hasWorked || workedN > n };
      },
    );
  });
}

export function failedRequests(events: Events): Fact[] {
  const remembered = new Set(events.failedRequests);
  const groups = failuresOfRoutes(events).flatMap(({ failures, isRouteWorking }) => {
    const { n, tool, code } = failures.at(-1)!.line;
    const known = events.failedRequests.find((each) => each.tool === tool && each.code === code);
    const hasError = failures.some(({ line }) => errorsOfRequests(events).has(requestOf(line)));
    if (known?.error && !hasError && code !== GAVE_UP) return [];
    remembered.delete(known!);
    return { failures, isRouteWorking, n, weight: hasError ? 2 : Number(!isRouteWorking) };
  });
  const worst = groups.sort((a, b) => b.weight - a.weight || b.n - a.n).slice(0, MAX_LEADS);
  return [
    ...worst.map(({ failures, isRouteWorking }) => requestFact(events, failures, isRouteWorking)),
    ...[...remembered]
      .filter(({ n, error }) => error || n < (events.trail.entries[0]?.n ?? 0))
      .map((known) => rememberedFact(events, known)),
  ];
}
