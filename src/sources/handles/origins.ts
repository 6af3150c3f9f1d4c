// When and where each handle was made. A stack is dear and holds the bot's values, so few are taken, and none is kept long.
import { isOwnFile, isProgramFile, packageOf } from '../../chain/frames.js';
import { type MadeBy, madeHere, placeOf } from '../../recorder/tap/callers.js';
import { framesIn } from '../../stacks.js';
import type { Waiting } from '../waits.js';

export interface Origin extends Waiting {
  /** No library stood between the bot's code and Node. */
  isDirect?: boolean;
  madeBy?: MadeBy;
}

/** Between two probes. */
const STACKS_FOR_ANY = 64;
/** These are for handles that are unlike the others, so that a flood from one line hides no other line. */
const STACKS_FOR_UNLIKE = 32;

export class StackBudget {
  readonly #seen = new Set<unknown>();
  #taken: WeakRef<Origin>[] = [];

  /** Handles of one `likeness` probably come from one line. */
  allows(likeness: unknown): boolean {
    const { length } = this.#taken;
    if (length >= STACKS_FOR_ANY && (this.#seen.has(likeness) || length >= STACKS_FOR_ANY + STACKS_FOR_UNLIKE))
      return false;
    this.#seen.add(likeness);
    return true;
  }

  /** Gives `origin` the stack of the running code. */
  take(origin: Origin): void {
    this.#taken.push(new WeakRef(origin));
    origin.madeBy = madeHere(this.take);
  }

  /** Drops the stacks that a probe has not read. */
  renew(): void {
    for (const origin of this.#taken.map((taken) => taken.deref())) if (origin) origin.madeBy = undefined;
    this.#taken = [];
    this.#seen.clear();
  }
}

export function readPlace(origin: Origin): Origin {
  const { madeBy } = origin;
  if (!madeBy) return origin;
  origin.madeBy = undefined;
  const maker = framesIn(madeBy.stack!).find(({ file }) => isProgramFile(file))?.file;
  [origin.place, origin.isDirect] = [placeOf(madeBy), isOwnFile(maker)];
  if (origin.kind === 'timer' && !origin.place) origin.name = packageOf(maker);
  return origin;
}
