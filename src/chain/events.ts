// A trail as its readers see it: calls, thrown errors, checks, decisions and notes, with the streaks among them.
import { grouped } from '../grouped.js';
import { type Call, lastGapN, pairCalls } from './calls.js';
import { type Entry, LOG_TOOL, LOGGED_TOOL } from './entry.js';
import { isObject } from './json.js';
import { type LineType, typeOf } from './line-type.js';
import type { FailedRequest, LoggedError } from './process.js';
import { wordingOf } from './sameness.js';
import { isRequestRun } from './served.js';
import { isRoutine, type Result, type Streak, streaksOf } from './streaks.js';
import { MAX_RACERS, RACE_MS } from './thresholds.js';
import type { Trail } from './trail.js';
import { tidy, upgrade } from './upgrade.js';

export class Events {
  readonly trail: Trail;
  /** In the order they began. */
  readonly calls: Call[];
  readonly open: Call[];
  /** Those of calls, in the order they ended. A call that the bot had no more use for has none. */
  readonly results: Result[];
  /** Those of calls, in the order they began. */
  readonly streaks: Streak[];
  /** The streaks of the bot's own checks. */
  readonly mismatches: Streak[];
  /** Lines before this `n` are an earlier process's. 0 until the session has written. */
  readonly sessionN: number;
  /** The last place where lines were damaged, removed or lost; 0 if there is none. */
  readonly gapN: number;
  /** These two are the whole process's, so the trail of one run has none. */
  readonly loggedErrors: LoggedError[];
  readonly failedRequests: FailedRequest[];
  /** Also holds the failures that the ring remembers after their lines have left it. */
  readonly #lines: Map<number, Entry>;
  readonly #byType: Map<LineType, Entry[]>;
  readonly #streakByN = new Map<number, Streak>();

  constructor(stored: Trail) {
    const trail = (this.trail = upgrade(stored));
    const { entries, sinceN = 0 } = trail;
    const remembered = rememberedFailures(trail);
    this.loggedErrors = countsIn(trail, trail.loggedErrors);
    this.failedRequests = countsIn(trail, trail.failedRequests).filter(({ run }) => isRequestRun(run));
    const gone = this.loggedErrors
      .filter(({ n }) => n < (entries[0]?.n ?? Infinity))
      .map((logged) =>
        tidy({ ...logged, tool: LOGGED_TOOL, kind: 'guard', ok: false, after: null } as unknown as Entry),
      );
    const lines = [...[...remembered.map(({ line }) => line), ...gone].sort((a, b) => a.n - b.n), ...entries];
    this.sessionN = (entries.at(-1)?.n ?? 0) >= sinceN ? sinceN : 0;
    this.gapN = lastGapN(trail);
    this.#lines = new Map(lines.map((line) => [line.n, line]));
    this.#byType = grouped(lines, (line) => this.typeOf(line));
    this.calls = pairCalls(trail).filter(({ result }) => !result || this.typeOf(result) === 'call');
    this.open = this.calls.filter(({ state }) => state === 'open');
    this.results = [...remembered.filter(({ line }) => this.typeOf(line) === 'call'), ...this.#resultsOfCalls()];
    this.streaks = streaksOf(this.results, this.sessionN);
    const checks = this.linesOf('check').filter(({ ok }) => ok !== null);
    this.mismatches = streaksOf(
      checks.map((line) => resultOf(line)),
      this.sessionN,
    );
    for (const streak of this.streaks) for (const { line } of streak.failures) this.#streakByN.set(line.n, streak);
  }

  typeOf(line: Entry): LineType {
    return typeOf(line, this.trail.imported !== undefined);
  }

  /** By `n`. */
  linesOf(type: LineType): Entry[] {
    return this.#byType.get(type) ?? [];
  }

  line(n: number): Entry | undefined {
    return this.#lines.get(n);
  }

  /** The line that a link names, if it is still known and tells of a failure. */
  linked(n: number | null | undefined): Entry | undefined {
    const line = this.#lines.get(n ?? NaN);
    return line?.ok === false && ['call', 'uncaught', 'run-error', 'logged', 'check'].includes(this.typeOf(line))
      ? line
      : undefined;
  }

  /** The streak of a failed call's line. */
  streakAt({ n }: Entry): Streak | undefined {
    return this.#streakByN.get(n);
  }

  /** Whether the line is an error in an imported log that names no tool. */
  isLogged({ tool }: Entry): boolean {
    return this.trail.imported !== undefined && tool === LOG_TOOL;
  }

  #resultsOfCalls(): Result[] {
    const results = this.calls.flatMap((call, index) => {
      const { state, result: line } = call;
      if (!line || state === 'unknown' || isOwnCancellation(line) || lostRace(this.calls, index)) return [];
      const result = resultOf(line, call);
      if (this.isLogged(line)) result.operation = `${LOG_TOOL} ${wordingOf(line.note ?? line.error ?? '')}`;
      return [result];
    });
    return results.sort((a, b) => a.line.n - b.line.n);
  }
}

/** A result belongs to the run and the subagent that began its call. */
export function resultOf(line: Entry, { n, run, agent, role }: Call | Entry = line): Result {
  return { line, isBad: !line.ok, operation: line.tool, startN: n, run, agent, role, times: 1 };
}

/** The bot itself stopped reading a stream, or ended its own child. */
function isOwnCancellation({ code, fault }: Entry): boolean {
  return code === 'CANCELLED' && fault === 'cancelled';
}

/** Whether the bot cancelled the call because one that it had begun with it had just succeeded. */
function lostRace(calls: Call[], index: number): boolean {
  const { n, result: lost } = calls[index]!;
  if (lost!.fault !== 'cancelled') return false;
  return calls.slice(Math.max(0, index - MAX_RACERS), index + MAX_RACERS).some(({ start, result: won }, _, racers) => {
    const beganWithIt = start && !racers.some(({ result }) => result && result.n > n && result.n < start.n);
    const hasJustWon = won?.ok && won.n > n && won.n < lost!.n && Date.parse(lost!.at) - Date.parse(won.at) <= RACE_MS;
    return beganWithIt && hasJustWon;
  });
}

/** A list among the facts of the process. Another writer may have put anything there. */
function countsIn<Counted extends LoggedError | FailedRequest>({ run }: Trail, list: Counted[] | undefined): Counted[] {
  const isWhole = (each: Counted): boolean =>
    isObject(each) && [each.n, each.count].every(Number.isSafeInteger) && typeof each.at === 'string';
  return run === undefined && Array.isArray(list) ? list.filter(isWhole) : [];
}

/** The first and the last failure of each failing tool, where their lines have left the ring. */
function rememberedFailures({ failingTools = [], entries, run }: Trail): Result[] {
  // The trail of one run holds none of these lines.
  const firstN = run === undefined ? (entries[0]?.n ?? Infinity) : Infinity;
  const results = failingTools.flatMap(({ failures, lastN, lastAt, last: latest, successes: _, ...first }) => {
    const line = tidy({ ...first, kind: 'read', ok: false, after: null } as Entry);
    if (!(line.n < firstN) || isOwnCancellation(line)) return [];
    // Only the first one's run is known.
    if (failures > 1) delete line.run;
    const isAlike = (each: Entry): boolean =>
      each.tool === line.tool && each.ok === false && isRoutine(each) === isRoutine(line);
    const gone = failures - entries.filter(isAlike).length;
    const isLastGone = lastN < firstN && gone > 1;
    if (!isLastGone) return [{ ...resultOf(line), times: Math.max(1, gone) }];
    const outcome = latest && { fault: undefined, status: undefined, error: undefined, ...latest };
    return [{ ...resultOf(line), times: gone - 1 }, resultOf(tidy({ ...line, ...outcome, n: lastN, at: lastAt }))];
  });
  return results.sort((a, b) => a.line.n - b.line.n);
}
