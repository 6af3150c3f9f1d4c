// What a bot was waiting for, and how likely each wait is to be stuck.
import { grouped } from '../grouped.js';
import { isObject } from './json.js';
import { type ProcessFacts, type Wait, WAIT_KINDS } from './process.js';
import { LATE_FACTOR } from './thresholds.js';

/** An `await` that has often ended at once is not late for taking a moment. */
const LEAST_LATE_MS = 1000;

/** The likeliest first. */
export const RANKS = { stuck: 0, late: 1, neverEnded: 2, open: 3, keepsAlive: 4, usual: 5, outer: 6 };

/** With `isFinal`, the process has run out of work, so none of its awaits will ever end. */
export function rankOf({ kind, ms, longestMs, isOuter }: Wait, isFinal = false): number {
  if (kind !== 'await') return kind === 'pool' ? RANKS.open : RANKS.keepsAlive;
  if (isOuter) return RANKS.outer;
  if (longestMs === undefined) return RANKS.neverEnded;
  return isFinal || ms >= Math.max(LEAST_LATE_MS, LATE_FACTOR * longestMs) ? RANKS.late : RANKS.usual;
}

/** Of awaits that wait for each other, the inner one began later. */
export function byLikelihood(a: Wait, b: Wait, isFinal = false): number {
  return rankOf(a, isFinal) - rankOf(b, isFinal) || (a.isOuter ? a.ms - b.ms : b.ms - a.ms);
}

/** The first `count` of them, except that many of one kind must not hide that there is another. */
export function firstWaits<Item extends { kind: string }>(waits: Item[], count: number): Item[] {
  const firstOfKinds = new Set(Array.from(grouped(waits, ({ kind }) => kind).values(), ([first]) => first));
  let room = count - firstOfKinds.size;
  return waits.filter((wait) => firstOfKinds.has(wait) || room-- > 0);
}

/** Another writer may have put anything there. */
export function waitsIn({ waits }: ProcessFacts): Wait[] {
  const isWait = (wait: Wait): boolean =>
    isObject(wait) && WAIT_KINDS.includes(wait.kind) && Number.isFinite(wait.ms) && Number.isSafeInteger(wait.count);
  return Array.isArray(waits) ? waits.filter(isWait) : [];
}
