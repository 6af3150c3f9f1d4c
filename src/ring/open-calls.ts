import type { Place } from '../chain/encode.js';
import type { Entry, Fields, Json, OpenCall } from '../chain/entry.js';
import { canonicalJson } from '../chain/json.js';

type Line = Pick<Fields, 'tool' | 'kind' | 'args' | 'id' | 'agent' | 'phase'>;
type Position = Pick<Place, 'n' | 'at' | 'of'>;

// A bot may begin calls that it never ends.
const MAX_TRACKED = 4096;
const MAX_LISTED = 32;
const MAX_LISTED_ARGS_CHARS = 512;

function describe({ tool, kind, args, id, agent }: Line, { n, at }: Position): OpenCall {
  const call: OpenCall = {
    n,
    at,
    tool,
    kind,
    args: args.length > MAX_LISTED_ARGS_CHARS ? {} : (JSON.parse(args) as Json),
  };
  if (id !== undefined) call.id = id;
  if (agent !== undefined) call.agent = agent;
  return call;
}

/** Remembers start lines until they are answered, since a call can outlast its line in the ring. */
export class OpenCalls {
  // Nearly all are answered before anyone asks, so they are described only then.
  readonly #calls = new Map<number, () => OpenCall>();

  constructor(calls: OpenCall[]) {
    for (const call of calls) this.#calls.set(call.n, () => call);
  }

  add(line: Line, position: Position): void {
    if (position.of !== undefined) this.#calls.delete(position.of);
    if (line.phase !== 'start') return;
    if (this.#calls.size >= MAX_TRACKED) this.#calls.delete(this.#calls.keys().next().value!);
    this.#calls.set(position.n, () => describe(line, position));
  }

  /** Of many it lists the oldest, whose start lines are the first to leave the ring. */
  list(): OpenCall[] {
    const calls: OpenCall[] = [];
    for (const describeCall of this.#calls.values()) if (calls.push(describeCall()) === MAX_LISTED) break;
    return calls;
  }
}

/** `saved`, the calls that were open after line `savedN`, carried on over the `entries` after it. */
export function openCallsAfter(saved: OpenCall[], savedN: number, entries: Entry[]): OpenCall[] {
  const later = entries.filter(({ n }) => n > savedN);
  const answered = new Set(later.map(({ of }) => of));
  const calls = new OpenCalls(saved.filter(({ n }) => !answered.has(n)));
  for (const entry of later) {
    if (entry.phase === 'start' && !answered.has(entry.n))
      calls.add({ ...entry, args: canonicalJson(entry.args ?? {}) }, entry);
  }
  return calls.list();
}
