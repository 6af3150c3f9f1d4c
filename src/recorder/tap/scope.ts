// What a piece of the bot's code is running inside.
import type { Fields } from '../../chain/entry.js';
import type { RunScope } from '../../fields/redactor.js';
import type { KeptRun } from '../../ring/runs/open-runs.js';
import type { Line } from '../../ring/writer/backlog.js';
import type { Freezes } from '../freezes.js';
import type { ResultsLog } from '../../rerun/results/log.js';
import type { Expected, Note, OpenCall } from './types.js';

/** A note with what was known when it was logged. */
export interface PlacedNote extends Note, Pick<Fields, 'sameError' | 'after'> {
  labels: RunScope | undefined;
  /** The same for its repeats. */
  key: string;
  isWritten?: boolean;
}

export interface Run {
  kept: KeptRun;
  results?: ResultsLog;
  /** The tool and code of its last call that failed. */
  lastFailure?: string;
  tokens: number;
  freezes?: Freezes;
  /** Its last line when a stuck call was last saved. */
  stuckAtN?: number;
  /** Set if it is the run of an incoming request, and none of the bot's own. */
  request?: {
    /** The error that was last logged in it. */
    note?: PlacedNote;
    /** A run inside it has thrown or is stuck, and has a snapshot of its own. */
    isToldOf?: boolean;
    /** Its response has closed. A timer or a connection that was made in it now serves others. */
    isOver?: boolean;
  };
}

/** A call, as the calls inside it see it. */
export interface EnclosingCall {
  /** Has its start line until it ends. */
  open?: { line: Line | undefined };
  /** Set while an inner layer may add to it. */
  shared?: Expected & { call: OpenCall; run: string | undefined };
}

export interface Scope {
  /** What its lines say of their run. Absent outside any. */
  labels?: RunScope & { runSeq: number[] };
  /** Each of these three is outermost first. */
  runs: Run[];
  calls: EnclosingCall[];
  /** The logs that keep a call made here. There are none inside a call that is kept itself. */
  logs: ResultsLog[];
}

/** A line belongs to this many nested runs at most: the outermost, and the innermost ones. */
const MAX_DEPTH = 8;

export const isOpen = ({ kept }: Run): boolean => kept.phase !== 'ended';

const isUnderWay = ({ open, shared }: EnclosingCall): boolean => Boolean(open?.line ?? shared);

export function isKeeping(scope: Scope | undefined): scope is Scope {
  return scope !== undefined && scope.logs.some((log) => log.isKeeping);
}

// What has ended is left out of a new scope. Else a job that schedules the next one would chain them all together.
export function insideRun(outer: Scope | undefined, run: Run): Required<Scope> {
  const runs = [...(outer?.runs.filter(isOpen) ?? []), run];
  if (runs.length > MAX_DEPTH) runs.splice(1, 1);
  const logs = outer?.logs.filter((log) => log.isKeeping) ?? [];
  return {
    labels: { run: run.kept.opening.id, runSeq: runs.map(({ kept }) => kept.opening.seq) },
    runs,
    calls: outer?.calls.filter(isUnderWay) ?? [],
    logs: run.results ? [...logs, run.results] : logs,
  };
}

/** A rerun skips the inside of a call that is kept, so the calls there are not kept. */
export function insideCall(outer: Scope | undefined, call: EnclosingCall, isKept: boolean): Scope {
  const { labels, runs = [], calls = [], logs = [] } = outer ?? {};
  const open = calls.length === 0 ? [call] : [...calls.filter(isUnderWay).slice(-MAX_DEPTH), call];
  return { labels, runs, calls: open, logs: isKept ? [] : logs };
}

export function labelsOf(scope: Scope | undefined): RunScope | undefined {
  if (!scope?.labels || scope.runs.at(-1)!.request?.isOver) return undefined;
  const { labels, calls } = scope;
  const parent = calls.length > 0 && calls.findLast(({ open }) => open?.line)?.open!.line!.n;
  return parent ? { run: labels.run, runSeq: labels.runSeq, parent } : labels;
}
