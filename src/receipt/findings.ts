// What a trail has to tell a receipt.
import { callerKey } from '../chain/call-index.js';
import { argument, type Entry, isFreeze } from '../chain/entry.js';
import { Events, resultOf } from '../chain/events.js';
import { firstOf, lastOf, type Streak } from '../chain/streaks.js';
import type { Trail } from '../chain/trail.js';
import { grouped } from '../grouped.js';
import { isLeftBehind, movedOnFrom } from '../postmortem/over.js';
import { retriesOf, type Retry } from '../postmortem/retries.js';
import { MOVED_ON_CALLS } from '../chain/thresholds.js';

/** One line of the trail, as an entry cites it. */
export interface Step extends Pick<Entry, 'n' | 'at' | 'xxh'> {
  event: 'failure' | 'retry' | 'success' | 'guard' | 'digest';
  [detail: string]: unknown;
}

export interface Finding {
  type: 'recovery' | 'bridge';
  facts: Record<string, unknown>;
  /** By `n`; never empty. */
  steps: Step[];
}

function stepOf({ n, at, xxh }: Entry, event: Step['event'], details?: object): Step {
  return { n, at, xxh, event, ...details };
}

/** `recovery` and `bridge` findings, in the order they began. */
export function findingsIn(trail: Trail): Finding[] {
  // A receipt cites lines, so failures that have left the ring have no place in it.
  const events = new Events({ ...trail, failingTools: undefined });
  const crashes = events.linesOf('uncaught').map((line): Streak => ({ failures: [resultOf(line)] }));
  const streaks = [...events.streaks, ...crashes];
  const decisions = decisionsAfter(events, streaks);
  const retries = retriesIn(events);
  const recoveries = streaks.map((each) => recovery(events, each, retries.get(each) ?? [], decisions.get(each)!));
  const bridges = events.linesOf('check').filter(isDigestCheck).map(bridge);
  return [...recoveries, ...bridges].sort((a, b) => a.steps[0]!.n - b.steps[0]!.n);
}

function recovery(events: Events, streak: Streak, retries: Retry[], decisions: Entry[]): Finding {
  const { failures, recoveredBy } = streak;
  const steps = new Map<number, Step>();
  const add = (step: Step): unknown => steps.set(step.n, { ...steps.get(step.n), ...step });
  // A retry with no start line is its own failure or success too, and keeps its wait.
  for (const { call, waitedMs, ignored } of retries)
    add(stepOf((call.start ?? call.result)!, 'retry', { waited_ms: waitedMs, too_soon: ignored && true }));
  for (const { line } of failures) {
    const { args, code, error, retry_after_ms } = line;
    add(stepOf(line, 'failure', { args, code: code ?? 'ERROR', error, retry_after_ms: retry_after_ms ?? undefined }));
  }
  for (const line of decisions)
    add(stepOf(line, 'guard', { guard: line.tool, decision: line.note, freeze: isFreeze(line) }));
  if (recoveredBy) add(stepOf(recoveredBy, 'success', { duplicate: recoveredBy.duplicate ?? undefined }));
  const [first, last] = [firstOf(streak), lastOf(streak).line];
  const isRetrying = (retries.at(-1)?.call.n ?? 0) > last.n;
  const wentOn = !isRetrying && (isLeftBehind(events, last) || movedOnFrom(events, last.n));
  const outcome = recoveredBy ? 'recovered' : wentOn ? 'left-behind' : 'unrecovered';
  const facts = { tool: first.line.tool, agent: first.agent, code: first.line.code ?? 'ERROR', outcome };
  return { type: 'recovery', facts, steps: [...steps.values()].sort((a, b) => a.n - b.n) };
}

/** Lists each guard decision with the streak of the latest failure before it that had not recovered, if that is recent. */
function decisionsAfter(events: Events, streaks: Streak[]): Map<Streak, Entry[]> {
  const decisions = new Map(streaks.map((streak) => [streak, [] as Entry[]]));
  const byFailure = new Map(streaks.flatMap((streak) => streak.failures.map(({ line }) => [line, streak])));
  const failures: { streak: Streak; calls: number }[] = [];
  let calls = 0;
  for (const line of events.trail.entries) {
    const type = events.typeOf(line);
    if (type === 'call' && line.ok !== null) calls++;
    if (byFailure.has(line)) failures.push({ streak: byFailure.get(line)!, calls });
    if (type !== 'decision') continue;
    for (let last; (last = failures.at(-1)); failures.pop())
      if ((last.streak.recoveredBy?.n ?? Infinity) > line.n && calls - last.calls < MOVED_ON_CALLS) break;
    decisions.get(failures.at(-1)?.streak as Streak)?.push(line);
  }
  return decisions;
}

/** `retriesOf` reads every call it is given, so each streak gets only its caller's, up to that caller's next. */
function retriesIn(events: Events): Map<Streak, Retry[]> {
  const byCaller = grouped(events.calls, callerKey);
  const retries = new Map<Streak, Retry[]>();
  for (const streak of events.streaks.toReversed()) {
    const { line, agent, run } = firstOf(streak);
    const earlier = byCaller.get(callerKey({ tool: line.tool, agent, run })) ?? [];
    const calls = earlier.splice(earlier.findLastIndex(({ n }) => n <= line.n) + 1);
    retries.set(streak, retriesOf(calls, streak.failures, streak.recoveredBy));
  }
  return retries;
}

function digestsOf(line: Entry): { before: unknown; after: unknown } {
  return {
    before: argument(line, 'expected') ?? argument(line, 'before') ?? null,
    after: argument(line, 'actual') ?? argument(line, 'after') ?? null,
  };
}

function isDigestCheck(line: Entry): boolean {
  if (line.ok === null) return false;
  return line.code === 'DIGEST_MISMATCH' || Object.values(digestsOf(line)).some((digest) => digest !== null);
}

function bridge(line: Entry): Finding {
  const facts = { name: line.tool, ...digestsOf(line), ok: line.ok, code: line.code ?? undefined };
  return { type: 'bridge', facts, steps: [stepOf(line, 'digest')] };
}
