// What a ring remembers of its session after the lines have left it. Its size is bounded.
import { CallIndex } from './call-index.js';
import { type Entry, type Fields, isIncident, isIntent, type Json, type OpenCall } from './entry.js';
import { type FailingTool, FailingTools } from './failing-tools.js';
import { canonicalJson } from './json.js';

export interface Totals {
  calls: number;
  incidents: number;
}

/** A tally as plain data. */
export interface Tallied {
  totals: Totals;
  openCalls: OpenCall[];
  /** Absent if there is none. */
  failingTools?: FailingTool[];
}

type Line = Omit<Fields, 'meta' | 'result' | 'model'>;
type Place = Pick<Entry, 'n' | 'at' | 'of'>;
/** Nearly every call ends before anyone asks for it, so its arguments stay text until then. */
type Begun = Omit<OpenCall, 'args'> & { args: string };

// A bot may begin calls that it never ends.
const MAX_TRACKED = 16_384;
const MAX_TRACKED_WITH_ARGS = 1024;
const MAX_LISTED = 32;
const MAX_ARGS_CHARS = 512;

export class Tally {
  readonly #totals: Totals;
  readonly #index: CallIndex<Begun>;
  readonly #failingTools: FailingTools;

  constructor({ totals, openCalls, failingTools = [] }: Tallied) {
    this.#totals = { ...totals };
    const begun = openCalls.map((call) => ({ ...call, args: canonicalJson(call.args ?? {}) }));
    this.#index = new CallIndex<Begun>(begun, MAX_TRACKED);
    this.#failingTools = new FailingTools(failingTools);
  }

  /** A call counts once, at its first line. */
  add(line: Line, { n, at, of }: Place): void {
    if (isIncident(line)) this.#totals.incidents++;
    if (line.kind === 'guard') return;
    if (line.phase === 'start' || (of === undefined && isIntent(line))) {
      this.#totals.calls++;
      this.#begin(line, n, at);
    } else {
      if (!this.#index.end(line, of) && of === undefined) this.#totals.calls++;
      this.#failingTools.add(line, n, at);
    }
  }

  /** Takes a line that the saved tally covers already, for what is not saved: waiting intents, and successes. */
  recall(line: Line, { n, at, of }: Place): void {
    if (line.kind === 'guard' || line.phase === 'start') return;
    if (line.ok === true) this.#failingTools.countSuccess(line.tool);
    if (of !== undefined) return;
    if (isIntent(line)) this.#begin(line, n, at);
    else this.#index.end(line, of);
  }

  checkpoint(): Tallied {
    const failingTools = this.#failingTools.list();
    const openCalls = listed([...this.#index.started.values()]).map(openCallOf);
    return { totals: { ...this.#totals }, openCalls, ...(failingTools.length > 0 && { failingTools }) };
  }

  #begin(line: Line, n: number, at: string): void {
    const { tool, kind, id, agent, run, parent, role } = line;
    const keepsArgs = line.args.length <= MAX_ARGS_CHARS && this.#index.started.size < MAX_TRACKED_WITH_ARGS;
    this.#index.begin(line, { n, at, tool, kind, args: keepsArgs ? line.args : '{}', id, agent, run, parent, role });
  }
}

/**
 * The oldest calls, whose start lines are the first to leave the ring. Each tool's oldest comes first, so that
 * the abandoned calls of one tool do not crowd out another that hangs.
 */
function listed(calls: Begun[]): Begun[] {
  if (calls.length <= MAX_LISTED) return calls;
  const tools = new Set<string>();
  const oldestOfTool = calls.filter(({ tool }) => !tools.has(tool) && tools.add(tool));
  const chosen = new Set([...oldestOfTool.slice(0, MAX_LISTED), ...calls.slice(0, MAX_LISTED)]);
  return [...chosen].slice(0, MAX_LISTED).sort((a, b) => a.n - b.n);
}

function openCallOf(call: Begun): OpenCall {
  const given = Object.entries({ ...call, args: JSON.parse(call.args) as Json });
  return Object.fromEntries(given.filter(([, value]) => value !== undefined)) as OpenCall;
}

/** `saved`, which covers the lines through `savedN`, carried on over the rest of `entries`. */
export function tallyAfter(saved: Tallied, savedN: number, entries: Entry[]): Tallied {
  const tally = new Tally(saved);
  const endedStarts = new Set(entries.map(({ of }) => of));
  for (const entry of entries) {
    const isOpen = entry.phase === 'start' && entry.n > savedN && !endedStarts.has(entry.n);
    const line = { ...entry, args: canonicalJson(isOpen ? (entry.args ?? {}) : {}) };
    if (entry.n > savedN) tally.add(line, entry);
    else tally.recall(line, entry);
  }
  return tally.checkpoint();
}
