import type { Trail } from '../chain/trail.js';
import { analyze } from './analyze.js';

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
}

/** Groups trails by their root, and keeps nothing of each but its bot's name. */
export class Summary {
  readonly #groups = new Map<string, { group: Group; bots: Set<string> }>();

  add(trail: Trail, path: string, bot: string): void {
    const { tool = null, code = null, recovered = false } = analyze(trail).root ?? {};
    // An imported snapshot bears the time of the import.
    const at = (trail.imported && trail.entries.at(-1)?.at) || trail.at;
    const key = JSON.stringify([tool, String(code)]);
    if (!this.#groups.has(key)) {
      const group = { tool, code, count: 0, recovered: 0, bots: 0, first: at, last: at, example: path };
      this.#groups.set(key, { group, bots: new Set() });
    }
    const { group, bots } = this.#groups.get(key)!;
    group.count++;
    if (recovered) group.recovered++;
    group.bots = bots.add(bot).size;
    if (at < group.first) group.first = at;
    if (at > group.last || (at === group.last && path > group.example)) [group.last, group.example] = [at, path];
  }

  /** The largest first. */
  groups(): Group[] {
    return [...this.#groups]
      .sort(([keyA, a], [keyB, b]) => b.group.count - a.group.count || (keyA < keyB ? -1 : 1))
      .map(([, { group }]) => group);
  }
}
