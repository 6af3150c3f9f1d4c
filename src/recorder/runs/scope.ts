// What a piece of the bot's code is running inside.
import type { RunScope } from '../../fields/redactor.js';
import type { KeptRun } from '../../ring/runs/open-runs.js';
import type { Line } from '../../ring/writer/backlog.js';
import type { Freezes } from '../freezes.js';
import type { ResultsLog } from '../results/log.js';

export interface Run {
  kept: KeptRun;
  results?: ResultsLog;
  /** The tool and code of its last call that failed. */
  lastFailure?: string;
  tokens: number;
  freezes?: Freezes;
  /** Its last line when a stuck call was last saved. */
  stuckAtN?: number;
}

/** A call, as the calls inside it see it. */
export interface EnclosingCall {
  /** Its start line. Absent once it has ended. */
  line: Line | undefined;
}

export interface Scope {
  /** What its lines say of their run. */
  labels: RunScope & { runSeq: number[] };
  /** Each of these three is outermost first. */
  runs: Run[];
  calls: EnclosingCall[];
  /** The logs that keep a call made here. There are none inside a call that is kept itself. */
  logs: ResultsLog[];
}

/** A line belongs to this many nested runs at most: the outermost, and the innermost ones. */
const MAX_DEPTH = 8;

export const isOpen = ({ kept }: Run): boolean => kept.phase !== 'ended';

export function isKeeping(scope: Scope | undefined): scope is Scope {
  return scope !== undefined && scope.logs.some((log) => log.isKeeping);
}

// What has ended is left out of a new scope. Else a job that schedules the next one would chain them all together.
export function insideRun(outer: Scope | undefined, run: Run): Scope {
  const runs = [...(outer?.runs.filter(isOpen) ?? []), run];
  if (runs.length > MAX_DEPTH) runs.splice(1, 1);
  const logs = outer?.logs.filter((log) => log.isKeeping) ?? [];
  return {
    labels: { run: run.kept.opening.id, runSeq: runs.map(({ kept }) => kept.opening.seq) },
    runs,
    calls: outer?.calls.filter(({ line }) => line) ?? [],
    logs: run.results ? [...logs, run.results] : logs,
  };
}

export function insideCall(outer: Scope, call: EnclosingCall, isKept: boolean): Scope {
  const calls = outer.calls.length === 0 ? [call] : [...outer.calls.filter(({ line }) => line).slice(-MAX_DEPTH), call];
  return { labels: outer.labels, runs: outer.runs, calls, logs: isKept ? [] : outer.logs };
}

export function labelsOf({ labels, calls }: Scope): RunScope {
  const parent = calls.length > 0 && calls.findLast(({ line }) => line)?.line?.n;
  return parent ? { run: labels.run, runSeq: labels.runSeq, parent } : labels;
}
