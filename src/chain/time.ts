import type { Trail } from './trail.js';

/** Milliseconds from one recorded time to another; `undefined` if either is no time or the clock went back. */
export function elapsedMs(from: string, to: string): number | undefined {
  const ms = Date.parse(to) - Date.parse(from);
  return ms >= 0 ? ms : undefined;
}

/** An imported snapshot bears the time of the import, which says nothing of the incident. */
export function incidentTimeOf({ imported, entries, at }: Trail): string {
  return imported ? (entries.at(-1)?.at ?? at) : at;
}

/**
 * The last time that the trail knows of. The time of a snapshot will not do if it was taken by an import,
 * or by the next process on behalf of a dead one.
 */
export function endOf(trail: Trail): string {
  const { aliveAt, entries } = trail;
  if (aliveAt === undefined) return incidentTimeOf(trail);
  const lastAt = entries.at(-1)?.at;
  return lastAt !== undefined && lastAt > aliveAt ? lastAt : aliveAt;
}

/** How long before the end of the trail `at` was; 0 if that cannot be told. */
export function ageMs(trail: Trail, at: string): number {
  return elapsedMs(at, endOf(trail)) ?? 0;
}
