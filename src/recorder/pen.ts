import type { Fields } from '../chain/entry.js';
import type { Line } from './backlog.js';
import type { Box } from './box.js';
import type { Refusal } from './journal.js';
import type { Stalls } from './watchdog/stalls.js';

export interface Written {
  line?: Line;
  /** `null` unless the line is promised. */
  n: number | null;
  refusal?: Refusal;
}

/** Writes a recorder's lines from its opening to its end. */
export class Pen {
  readonly #box: Box;
  readonly #stalls: Stalls;
  #phase: 'open' | 'exiting' | 'closed' = 'open';
  /** False once the process has crashed and no snapshot could say so. */
  endsCleanly = true;

  constructor(box: Box, stalls: Stalls) {
    this.#box = box;
    this.#stalls = stalls;
  }

  get isClosed(): boolean {
    return this.#phase === 'closed';
  }

  write(fields: Fields, start?: Line['start'], insist = false): Written {
    if (this.#phase === 'closed') return { n: null };
    const { journal } = this.#box;
    const line = this.#append(fields, start);
    const refusal = journal.commit(insist || this.#phase === 'exiting');
    this.#leaveIfEnded();
    return { line, n: refusal ? null : line.n, refusal };
  }

  /** As `write`, with the sync off the event loop. */
  async writeSoon(fields: Fields, start?: Line['start'], insist = false): Promise<Written> {
    if (this.#phase !== 'open') return this.write(fields, start, insist);
    const line = this.#append(fields, start);
    const committed = this.#box.journal.commitSoon(insist);
    this.#leaveIfEnded();
    const refusal = await committed;
    return { line, n: refusal ? null : line.n, refusal };
  }

  end(phase: 'exiting' | 'closed'): void {
    if (this.#phase === 'closed') return;
    this.#phase = phase;
    this.#box.journal.close(this.endsCleanly);
  }

  /** A line after the end takes the folder again: one from the bot's own exit listener, or one whose `onError` closed. */
  #leaveIfEnded(): void {
    if (this.#phase !== 'open') this.#box.journal.close(this.endsCleanly);
  }

  #append(fields: Fields, start: Line['start']): Line {
    this.#stalls.noteLine();
    return this.#box.journal.append(fields, start);
  }
}
