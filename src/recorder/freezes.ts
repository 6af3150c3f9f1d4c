import { monotonicMs } from '../clock.js';

const KNOWN_FREEZES = /^(anomaly\nI[1-8]|pacing\nRED|isolator\nquarantine|anchor\nabort|.*\nfrozen)$/is;
const SAME_FREEZE_MS = 60_000;
// A bot may name a guard after each match.
const MAX_REMEMBERED = 1024;

export function isKnownFreeze(guard: string, decision: string): boolean {
  return KNOWN_FREEZES.test(`${guard}\n${decision}`);
}

/** Remembers which freezes have their snapshot, so that a guard that keeps saying RED fills no disk. */
export class Freezes {
  readonly #saved = new Map<string, { decision: string; atMs: number }>();

  /** Whether `decision` continues a freeze that has its snapshot. */
  continues(guard: string, decision: string): boolean {
    const last = this.#saved.get(guard);
    return last?.decision === decision.toLowerCase() && monotonicMs() - last.atMs <= SAME_FREEZE_MS;
  }

  remember(guard: string, decision: string): void {
    this.forget(guard);
    if (this.#saved.size >= MAX_REMEMBERED) this.forget(this.#saved.keys().next().value!);
    this.#saved.set(guard, { decision: decision.toLowerCase(), atMs: monotonicMs() });
  }

  forget(guard: string): void {
    this.#saved.delete(guard);
  }
}
