// The short reads that have no start line yet. Most end before they need one.
import { setTimeout } from '../../clock.js';

interface BriefCall {
  writeStart(): unknown;
}

/** A read that is still open after one or two of these gets its start line. */
const CHECK_MS = 100;
/** Orders the calls that begin between the same two lines. */
const STEP = 2 ** -16;

export class BriefCalls {
  /** Those that began before the last check, and those that began since. */
  #older = new Set<BriefCall>();
  #newer = new Set<BriefCall>();
  #isArmed = false;
  #place = 0;

  /** Returns the call's place among the lines: after `lastN`, and after every brief call before it. */
  add(call: BriefCall, lastN: number): number {
    this.#newer.add(call);
    this.#arm();
    return (this.#place = Math.min(Math.max(this.#place, lastN) + STEP, lastN + 1 - STEP));
  }

  delete(call: BriefCall): void {
    if (!this.#newer.delete(call)) this.#older.delete(call);
  }

  /** Call before the trail is saved or ends, so that it shows what was under way. */
  writeStarts(): void {
    this.#age();
    this.#age();
  }

  #age(): void {
    const due = this.#older;
    [this.#older, this.#newer] = [this.#newer, new Set()];
    for (const call of due) call.writeStart();
  }

  #arm(): void {
    if (this.#isArmed) return;
    this.#isArmed = true;
    setTimeout(() => {
      this.#isArmed = false;
      this.#age();
      if (this.#older.size > 0) this.#arm();
    }, CHECK_MS).unref();
  }
}
