import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import type { Result } from '../chain/streaks.js';
import { CLOCK_SLACK_MS } from '../chain/thresholds.js';
import { elapsedMs } from '../chain/time.js';

/** A call of a failing tool, begun after a failure by the caller that met it. */
export interface Retry {
  call: Call;
  /** Since the latest failure before it. */
  waitedMs?: number;
  /** The failure whose `retry_after_ms` had not passed, and how much of it had. */
  ignored?: { line: Entry; waitedMs: number };
}

/** The retries among `calls` of a streak's failures, up to its recovery. */
export function retriesOf(calls: Call[], streak: Result[], recoveredBy: Entry | undefined): Retry[] {
  const { line, agent, run } = streak[0]!;
  const failures = streak.filter((result) => !result.line.ok && result.run === run).map((result) => result.line);
  const untilN = recoveredBy ? Math.max(recoveredBy.n, failures.at(-1)?.n ?? 0) : Infinity;
  const retries: Retry[] = [];
  let passed = 0;
  let asked: Entry | undefined;
  for (const call of calls) {
    if (call.tool !== line.tool || call.agent !== agent || call.run !== run || call.n > untilN) continue;
    for (; passed < failures.length && failures[passed]!.n < call.n; passed++) {
      if (failures[passed]!.retry_after_ms !== null) asked = failures[passed];
    }
    const after = failures[passed - 1];
    if (after) retries.push({ call, waitedMs: waitBefore(call, after), ignored: ignoredBy(call, asked) });
  }
  return retries;
}

function ignoredBy(call: Call, line: Entry | undefined): Retry['ignored'] {
  if (!line) return undefined;
  const waitedMs = waitBefore(call, line);
  return waitedMs !== undefined && waitedMs + CLOCK_SLACK_MS < line.retry_after_ms! ? { line, waitedMs } : undefined;
}

function waitBefore(call: Call, failure: Entry): number | undefined {
  const gapMs = elapsedMs(failure.at, call.at);
  // A call with no start line was recorded when it ended, so the gap holds its latency too.
  const latencyMs = call.start ? 0 : (call.result?.ms ?? 0);
  return gapMs !== undefined && gapMs >= latencyMs ? Math.round(gapMs - latencyMs) : gapMs;
}

/** The retries of a streak of failed calls. A logged error is no call, so nothing retries it. */
export function retriesIn(events: Events, streak: Result[]): Retry[] {
  const last = streak.at(-1)?.line;
  const whole = last && !events.isLogged(last) && events.streakAt(last);
  return whole ? retriesOf(events.calls, streak, whole.recoveredBy) : [];
}
