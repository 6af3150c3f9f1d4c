import { type Fields, RECORDER_TOOL } from '../../chain/entry.js';
import { canonicalJson } from '../../chain/json.js';
import { isoNow } from '../../clock.js';

/** A line on its way into the chain. */
export interface Line {
  fields: Fields;
  at: string;
  /** The start line that it answers. */
  start: Pick<Line, 'n'> | undefined;
  /** `null` until it has its place. */
  n: number | null;
}

const MAX_HELD_LINES = 10_000;

/** Holds the newest lines while the disk refuses them. They get their numbers later, so the chain has no gap. */
export class Backlog {
  readonly #lines: Line[] = [];
  /** Older results whose start is in the chain. Without them those calls would read as hanging for ever. */
  readonly #answers: Line[] = [];
  #loss: { lost: number; cause: string; since: string } | undefined;

  get isEmpty(): boolean {
    return this.#lines.length + this.#answers.length === 0 && !this.#loss;
  }

  hold(line: Line, capacity: number, cause: string): void {
    if (this.#lines.push(line) <= Math.min(capacity, MAX_HELD_LINES)) return;
    const oldest = this.#lines.shift()!;
    if (oldest.start?.n && this.#answers.length < MAX_HELD_LINES) this.#answers.push(oldest);
    else this.countLost(1, cause, oldest.at);
  }

  countLost(lines: number, cause: string, since: string): void {
    this.#loss ??= { lost: 0, cause, since };
    this.#loss.lost += lines;
  }

  /** The held lines, and last the statement of any loss, where the held lines cannot push it out of the ring. */
  lines(): Line[] {
    return [...this.#answers, ...this.#lines, ...(this.#loss ? [this.#lossLine()] : [])];
  }

  /** Hands over each line in turn. If `place` throws, that line and the rest are still held. */
  drain(place: (line: Line) => void): void {
    for (const lines of [this.#answers, this.#lines]) for (; lines.length > 0; lines.shift()) place(lines[0]!);
    if (this.#loss) place(this.#lossLine());
    this.#loss = undefined;
  }

  #lossLine(): Line {
    const { lost } = this.#loss!;
    const note = `lost ${lost} ${lost === 1 ? 'line' : 'lines'}`;
    const noOutcome = { ms: null, ok: null, code: null, retry_after_ms: null, duplicate: null };
    const fields: Fields = { tool: RECORDER_TOOL, kind: 'guard', args: canonicalJson(this.#loss!), note, ...noOutcome };
    return { fields, at: isoNow(), start: undefined, n: null };
  }
}
