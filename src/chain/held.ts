// How much of what the bot did a trail holds. This does no I/O, so the page can ask too.
import { lostLines } from './calls.js';
import type { Entry } from './entry.js';
import { requestRunId } from './served.js';
import type { Trail } from './trail.js';

/** A trail, with what its folder knows of its runs. The post-mortem reads neither key. */
export interface HeldTrail extends Trail {
  /** The entries of its runs that came before its first, oldest first. */
  earlier?: Entry[];
  /** The runs that are known to be held from their beginning. */
  wholeRuns?: string[];
}

/** Whether the trail's beginning is gone, or with `run` whether that run's may be. */
export function lacksStart(trail: HeldTrail, run = trail.run): boolean {
  const { entries, sinceN, runFacts, wholeRuns } = trail;
  if (runFacts || (run !== undefined && wholeRuns?.includes(run))) return false;
  const firstN = entries[0]?.n ?? 1;
  // A request's run is named after its first entry.
  const runN = Number(run?.split(':')[1]);
  if (run === requestRunId(runN)) return runN < firstN;
  return trail.run !== undefined || (firstN > 1 && firstN !== sinceN);
}

/** Whether entries are gone from the trail's middle or end. A torn one was never written whole. */
export function hasHoles({ chain, entries, runFacts }: Trail): boolean {
  const isBroken = chain.breaks.some(({ n, cause, inResults }) => n > 0 && cause !== 'torn' && !inResults);
  return isBroken || !!runFacts?.dropped || !!runFacts?.incomplete || entries.some((line) => lostLines(line) > 0);
}
