import { pairCalls } from './calls.js';
import type { Entry } from './entry.js';
import type { Trail } from './trail.js';

/** The ids of the runs that have a line or an open call in `trail`. */
export function runIdsOf({ entries, openCalls = [] }: Pick<Trail, 'entries' | 'openCalls'>): Set<string> {
  return new Set([...openCalls, ...entries].flatMap(({ run }) => (typeof run === 'string' ? [run] : [])));
}

/** The lines of every run with this id, and those of the runs inside them. */
export function linesOfRun({ entries, sinceN = 0 }: Pick<Trail, 'entries' | 'sinceN'>, id: string): Entry[] {
  // Serial numbers begin again with each session.
  const serialsOf = ({ n, runSeq }: Entry): string[] =>
    Array.isArray(runSeq) ? runSeq.map((seq) => `${n >= sinceN} ${seq}`) : [];
  const own = new Set(entries.flatMap((line) => (line.run === id ? serialsOf(line).slice(-1) : [])));
  return entries.filter(
    (line) =>
      line.run === id ||
      serialsOf(line)
        .slice(0, -1)
        .some((seq) => own.has(seq)),
  );
}

/** What `trail` holds of one run. Its chain and head are still those of the whole. */
export function trailOfRun(trail: Trail, id: string): Trail {
  if (trail.run === id) return trail;
  const entries = linesOfRun(trail, id);
  const held = new Set(entries.map(({ n }) => n));
  const { session, at, head, chain, sinceN, imported, pid, host, startedAt, versions, builtFiles } = trail;
  const own = {
    run: id,
    entries,
    openCalls: trail.openCalls?.filter(({ n, run }) => run === id || held.has(n)),
    failingTools: undefined,
    silences: undefined,
    guard: entries.some(({ kind, tool }) => kind === 'guard' && tool === trail.guard) ? trail.guard : undefined,
  };
  const wasUnderWay =
    entries.at(-1) === trail.entries.at(-1) || pairCalls({ ...own, sinceN }).some(({ state }) => state === 'open');
  // What became of the process afterwards is no part of the story of a run that was over.
  return wasUnderWay
    ? { ...trail, ...own }
    : { session, reason: 'run', at, head, chain, sinceN, imported, pid, host, startedAt, versions, builtFiles, ...own };
}
