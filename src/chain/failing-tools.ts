import { shorten } from '../printable.js';
import { setBounded } from './call-index.js';
import type { Entry } from './entry.js';
import { firstFrameOf } from './frames.js';
import { isRoutine } from './streaks.js';

type Outcome = Pick<Entry, 'tool' | 'ok' | 'code' | 'status' | 'fault' | 'error' | 'run' | 'role' | 'place'>;

/** A tool whose latest calls all failed. The keys that it shares with a line are those of the first of the failures. */
export interface FailingTool extends Omit<Outcome, 'ok'>, Pick<Entry, 'n' | 'at'> {
  failures: number;
  lastN: number;
  lastAt: string;
  /** The last failure, if it differs from the first. */
  last?: Pick<Entry, 'code' | 'fault' | 'error'>;
  /** How often it had succeeded before. */
  successes: number;
}

const MAX_TRACKED = 1024;
const MAX_LISTED = 8;
const MAX_ERROR_CHARS = 100;

/** Remembers the tools that failed and have not succeeded since, for after their lines have left the ring. */
export class FailingTools {
  readonly #failing: Map<string, FailingTool>;
  readonly #successes = new Map<string, { count: number }>();

  constructor(saved: FailingTool[]) {
    this.#failing = new Map(saved.map((failing) => [failing.tool, { ...failing }]));
  }

  countSuccess(tool: string): void {
    const successes = this.#successes.get(tool);
    if (successes) successes.count++;
    else setBounded(this.#successes, MAX_TRACKED, tool, { count: 1 });
  }

  add(line: Outcome, n: number, at: string): void {
    if (line.ok === true) {
      this.countSuccess(line.tool);
      if (this.#failing.size > 0) this.#failing.delete(line.tool);
    } else if (line.ok === false) this.#addFailure(line, n, at);
  }

  #addFailure(line: Outcome, n: number, at: string): void {
    const { tool, code, status, fault, run, role } = line;
    const error = typeof line.error === 'string' ? shorten(line.error, MAX_ERROR_CHARS) : undefined;
    const known = this.#failing.get(tool);
    // A routine failure is no part of a streak of others, and must not stand for one.
    if (known && !isRoutine(known) && isRoutine(line)) return;
    if (known && isRoutine(known) === isRoutine(line)) {
      const last = code === known.code && error === known.error ? undefined : { code, fault, error };
      return void Object.assign(known, { failures: known.failures + 1, lastN: n, lastAt: at, last });
    }
    setBounded(this.#failing, MAX_TRACKED, tool, {
      place: firstFrameOf(line.place),
      ...{ tool, code, status, fault, error, run, role, n, at, failures: 1, lastN: n, lastAt: at },
      successes: this.#successes.get(tool)?.count ?? 0,
    });
  }

  /** Of many, those that the bot relied on most: a crawler's dead pages must not crowd out its poller. */
  list(): FailingTool[] {
    const calls = ({ failures, successes }: FailingTool): number => failures + successes;
    const listed = [...this.#failing.values()].sort((a, b) => calls(b) - calls(a) || b.n - a.n).slice(0, MAX_LISTED);
    return listed.map((failing) => ({ ...failing }));
  }
}
