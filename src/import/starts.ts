import { canonicalJson } from '../chain/json.js';
import type { RawEvent } from '../fields/event.js';
import type { ImportedEvent } from './snapshot.js';
import type { LogFields } from './fields.js';

/** What a result with no `of` must share with its start: the id, or else the tool, subagent and any arguments. */
function keyOf({ tool, agent, id }: RawEvent, args: unknown): string {
  try {
    return canonicalJson(id === undefined ? { tool, agent, args } : { id, agent });
  } catch {
    // It nests deeper than the stack.
    return '';
  }
}

function keysOf(start: ImportedEvent): string[] {
  return [keyOf(start, start.args), keyOf(start, undefined)];
}

/** The start lines of a log that no result has answered yet. */
export class Starts {
  readonly #byN = new Map<number, ImportedEvent>();
  readonly #byKey = new Map<string, Set<ImportedEvent>>();

  add(start: ImportedEvent, ownN: number | undefined): void {
    if (ownN !== undefined) this.#byN.set(ownN, start);
    for (const key of keysOf(start)) this.#byKey.set(key, (this.#byKey.get(key) ?? new Set()).add(start));
  }

  /** The start that this line answers: the one it names in `of`, else the oldest that fits. */
  take(line: LogFields): ImportedEvent | undefined {
    if (this.#byKey.size === 0 || line.phase === 'start' || line.kind === 'guard') return undefined;
    const start = line.of === undefined ? this.#oldestFitting(line) : this.#byN.get(line.of);
    if (!start) return undefined;
    for (const key of keysOf(start)) {
      const starts = this.#byKey.get(key);
      if (starts?.delete(start) && starts.size === 0) this.#byKey.delete(key);
    }
    return start;
  }

  #oldestFitting(line: LogFields): ImportedEvent | undefined {
    const hasOutcome = [line.ok, line.code, line.error, line.phase].some((value) => value !== undefined);
    return hasOutcome ? this.#byKey.get(keyOf(line, line.args))?.values().next().value : undefined;
  }
}
