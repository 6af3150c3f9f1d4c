// A streak is one operation's failures, from the first until it next succeeds.
import type { Entry, Role } from './entry.js';
import { isRequestRun } from './served.js';

/** How one call or one check turned out. */
export interface Result {
  line: Entry;
  isBad: boolean;
  /** Its tool. For a logged error, what its message names. */
  operation: string;
  /** The `n` of its call's first line. */
  startN: number;
  run?: string;
  agent?: string;
  role?: Role;
  /** How many results it stands for. More than one, where the lines of the others have left the ring. */
  times: number;
}

export interface Streak {
  /** By `n`; never empty. */
  failures: Result[];
  /** The line of the success that ended it. */
  recoveredBy?: Entry;
}

export const isExitStatus = ({ code }: Pick<Entry, 'code'>): boolean => /^EXIT_\d+$/.test(String(code));

/** A server that offers no event stream says so with this status, as MCP has it do. The client goes on without one. */
const isDeclinedStream = ({ role, status }: Pick<Entry, 'role' | 'status'>): boolean =>
  role === 'wait' && status === 405;

/** Bots ask whether things exist, and commands say no with their status. */
export const isRoutine = (line: Pick<Entry, 'code' | 'fault' | 'role' | 'status'>): boolean =>
  line.fault === 'not-found' || isExitStatus(line) || isDeclinedStream(line);

export const firstOf = ({ failures }: Streak): Result => failures[0]!;
export const lastOf = ({ failures }: Streak): Result => failures.at(-1)!;
export const countOf = (results: Result[]): number => results.reduce((sum, { times }) => sum + times, 0);

/** The streaks of one operation in one run that may still go on. */
interface Ongoing {
  byCaller: Map<string | undefined, Streak>;
  unrecovered: Set<Streak>;
}

/**
 * In the order they began. Each run and each subagent has its own, and so has the process that began at `sessionN`.
 * An incoming request is soon over, so its streak recovers when the operation works for another.
 */
export function streaksOf(results: Result[], sessionN: number): Streak[] {
  const streaks: Streak[] = [];
  const byOperation = new Map<string, Ongoing>();
  for (const result of results) {
    const { line, agent, run } = result;
    const request = isRequestRun(run) ? run : undefined;
    const [key, caller] = [`${result.operation}\n${request ? undefined : run}`, request ?? agent];
    if (result.isBad && !byOperation.has(key)) byOperation.set(key, { byCaller: new Map(), unrecovered: new Set() });
    const ongoing = byOperation.get(key);
    if (!ongoing) continue;
    if (result.isBad) {
      let own = ongoing.byCaller.get(caller);
      if (own && (lastOf(own).line.n >= sessionN || line.n < sessionN)) own.failures.push(result);
      else streaks.push((own = { failures: [result] }));
      delete own.recoveredBy;
      ongoing.byCaller.set(caller, own);
      ongoing.unrecovered.add(own);
      continue;
    }
    for (const streak of ongoing.unrecovered) streak.recoveredBy = line;
    ongoing.unrecovered.clear();
    // Another caller's success, or that of a call already under way, holds only until this caller fails again.
    for (const each of [caller, agent]) {
      const own = ongoing.byCaller.get(each);
      if (own && request && each === request) own.recoveredBy = line;
      if (own && result.startN > lastOf(own).line.n) ongoing.byCaller.delete(each);
    }
  }
  return streaks;
}
