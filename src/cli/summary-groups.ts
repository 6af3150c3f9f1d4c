import type { Fault } from '../chain/entry.js';
import type { Trail } from '../chain/trail.js';
import { analyze } from '../postmortem/analyze.js';
import { incidentTimeOf } from '../chain/time.js';
import { sumTokens, type Tokens, tokensOf } from '../replay/tokens.js';

/** The snapshots of a fleet that have one root. `tool` and `code` are `null` for those that have none. */
export interface Group {
  tool: string | null;
  code: string | number | null;
  count: number;
  /** How many of them show the bot recovered. */
  recovered: number;
  bots: number;
  first: string;
  last: string;
  /** The path of the latest. */
  example: string;
  /** The kind of failure of the latest, if it is known. */
  fault?: Fault;
  /** How many different runs it hit, and that of the latest snapshot. */
  runs?: number;
  exampleRun?: string;
  /** How many of the snapshots show each ending. */
  endings?: Record<string, number>;
  tokens?: Tokens;
}

/** Groups trails by their root, and keeps nothing of each but its bot's name and its run's id. */
export class Summary {
  readonly #groups = new Map<string, { group: Group; bots: Set<string>; runs: Set<string> }>();

  add(trail: Trail, path: string, bot: string): void {
    const { root, run, ending } = analyze(trail);
    const { tool = null, code = null, recovered = false, fault } = root ?? {};
    const at = incidentTimeOf(trail);
    const key = JSON.stringify([tool, String(code)]);
    if (!this.#groups.has(key)) {
      const group = { tool, code, count: 0, recovered: 0, bots: 0, first: at, last: at, example: path };
      this.#groups.set(key, { group, bots: new Set(), runs: new Set() });
    }
    const { group, bots, runs } = this.#groups.get(key)!;
    group.count++;
    if (recovered) group.recovered++;
    group.bots = bots.add(bot).size;
    if (at < group.first) group.first = at;
    const isLatest = at > group.last || (at === group.last && path >= group.example);
    if (isLatest) Object.assign(group, { last: at, example: path, fault, exampleRun: run });
    if (run !== undefined) group.runs = runs.add(run).size;
    if (ending) group.endings = { ...group.endings, [ending.how]: (group.endings?.[ending.how] ?? 0) + 1 };
    group.tokens = sumTokens([group.tokens, ...trail.entries.map(tokensOf)]) ?? undefined;
  }

  /** The largest first. */
  groups(): Group[] {
    return [...this.#groups]
      .sort(([keyA, a], [keyB, b]) => b.group.count - a.group.count || (keyA < keyB ? -1 : 1))
      .map(([, { group }]) => group);
  }
}
