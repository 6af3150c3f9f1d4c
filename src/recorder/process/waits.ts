// Asks the sources what the bot is waiting for.
import type { Wait } from '../../chain/process.js';
import { firstWaits } from '../../chain/waits.js';
import { quietly } from '../../errors.js';
import type { Redactor } from '../../fields/redactor.js';

/** Of each probe, which gives the likeliest first. */
const MAX_WAITS = 8;
const MAX_NAME_CHARS = 100;

export class Waits {
  readonly #redactor: Redactor;
  readonly #probes: (() => Wait[])[] = [];

  constructor(redactor: Redactor) {
    this.#redactor = redactor;
  }

  addProbe(read: () => Wait[]): void {
    this.#probes.push(read);
  }

  list(): Wait[] {
    const waits: Wait[] = [];
    for (const read of this.#probes) quietly(() => waits.push(...firstWaits(read(), MAX_WAITS).map(this.#redacted)));
    return waits;
  }

  readonly #redacted = ({ name, place, inner, ...wait }: Wait): Wait => ({
    ...{ ...wait, ms: Math.round(wait.ms) },
    ...(name && { name: this.#redactor.name(name, MAX_NAME_CHARS) }),
    ...(place && { place: this.#redactor.place(place) }),
    ...(inner?.place && { inner: { place: this.#redactor.place(inner.place) } }),
  });
}
