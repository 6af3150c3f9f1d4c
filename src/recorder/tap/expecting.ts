// The calls whose inner layer has yet to come. A client's queue may hold thousands, so no step here grows with their number.
import type { EnclosingCall } from './scope.js';
import type { Fits } from './types.js';

/** In a list of its group. A `Set` would step over all that has left its front, each time that it is read. */
interface Entry {
  call: EnclosingCall;
  group: string;
  older: Entry | undefined;
  newer: Entry | undefined;
}

// A source may open calls that it never ends.
const MAX_CALLS = 16_384;
/** Of those that fit, the oldest so many are compared. */
const MAX_COMPARED = 64;
const BEST_RANK = 3;

export class Expecting {
  /** Oldest first. */
  readonly #entries = new Map<EnclosingCall, Entry>();
  readonly #groups = new Map<string, { oldest: Entry; newest: Entry }>();

  add(call: EnclosingCall, group: string): void {
    this.delete(call);
    if (this.#entries.size >= MAX_CALLS)
      for (const old of [...this.#entries.keys()].slice(0, MAX_CALLS / 4)) this.delete(old);
    const list = this.#groups.get(group);
    const entry: Entry = { call, group, older: list?.newest, newer: undefined };
    this.#entries.set(call, entry);
    if (list) list.newest = list.newest.newer = entry;
    else this.#groups.set(group, { oldest: entry, newest: entry });
  }

  delete(call: EnclosingCall): void {
    const entry = this.#entries.get(call);
    if (!entry) return;
    this.#entries.delete(call);
    const { group, older, newer } = entry;
    if (!older && !newer) return void this.#groups.delete(group);
    if (older) older.newer = newer;
    else this.#groups.get(group)!.oldest = newer!;
    if (newer) newer.older = older;
    else this.#groups.get(group)!.newest = older!;
  }

  /** The oldest that fits, and rather one of `run`. */
  find(groups: string[], fits: Fits, run: string | undefined): EnclosingCall | undefined {
    let best: { call: EnclosingCall; rank: number } | undefined;
    for (const group of groups) {
      let room = MAX_COMPARED;
      for (let entry = this.#groups.get(group)?.oldest; entry && room > 0; entry = entry.newer) {
        const { call } = entry;
        const shared = call.shared!;
        if (!fits(shared, shared.run === undefined || shared.run === run ? 'beside' : 'other-run')) continue;
        // A call whose line has ended is only there in case of a retry.
        const rank = 2 * Number(shared.run === run) + Number(call.open?.line !== undefined);
        if (rank === BEST_RANK) return call;
        if (!best || rank > best.rank) best = { call, rank };
        room--;
      }
    }
    return best?.call;
  }
}
