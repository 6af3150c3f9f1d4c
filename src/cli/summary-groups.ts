import type { Fault } from '../chain/entry.js';
import { type Bug, bugOf, firstAlike } from '../postmortem/bug.js';
import { diagnose } from '../postmortem/diagnose.js';
import { incidentTimeOf } from '../chain/time.js';
import { sumTokens, type Tokens, tokensOf } from '../replay/tokens.js';
import { crashLoopIn } from '../snapshot/crash-loop.js';
import type { Crashes } from '../snapshot/header.js';
import type { Snapshot } from '../snapshot/read.js';

/** The snapshots of a fleet that show one bug. `tool` and `code` are those of its root, or `null` if it has none. */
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
  /** The message and the place of the latest. */
  error?: string;
  site?: string;
  /** The longest. `first` is the snapshot of its first crash, if that is among those read. */
  crashLoop?: Crashes & { first?: string };
  /** The kind of failure of the latest, if it is known. */
  fault?: Fault;
  /** How many different runs it hit, and that of the latest snapshot. */
  runs?: number;
  exampleRun?: string;
  /** How many of the snapshots show each ending. */
  endings?: Record<string, number>;
  tokens?: Tokens;
}

/** Groups trails by their bug, and keeps nothing of each but its bot's name, its run's id and the path of a first crash. */
export class Summary {
  /** By their kind. */
  readonly #bugs = new Map<string, Bug[]>();
  readonly #groups = new Map<Bug, { group: Group; bots: Set<string>; runs: Set<string> }>();
  /** By their time. */
  readonly #firstCrashes = new Map<string, string>();

  add({ trail, header }: Snapshot, path: string, bot: string): void {
    const { events, rooted, run } = diagnose(trail);
    const { tool = null, code = null, recovered = false, fault } = rooted?.root ?? {};
    const { bug, error, site } = bugOf(events, rooted);
    const { ending } = trail;
    const at = incidentTimeOf(trail);
    if (!this.#bugs.has(bug.kind)) this.#bugs.set(bug.kind, []);
    const first = firstAlike(this.#bugs.get(bug.kind)!, bug);
    if (!this.#groups.has(first)) {
      const group = { tool, code, count: 0, recovered: 0, bots: 0, first: at, last: at, example: path };
      this.#groups.set(first, { group, bots: new Set(), runs: new Set() });
    }
    const { group, bots, runs } = this.#groups.get(first)!;
    group.count++;
    if (recovered) group.recovered++;
    group.bots = bots.add(bot).size;
    if (at < group.first) group.first = at;
    const isLatest = at > group.last || (at === group.last && path >= group.example);
    if (isLatest)
      Object.assign(group, { last: at, example: path, error, site: site ?? group.site, fault, exampleRun: run });
    if (run !== undefined) group.runs = runs.add(run).size;
    if (ending) group.endings = { ...group.endings, [ending.how]: (group.endings?.[ending.how] ?? 0) + 1 };
    const loop = crashLoopIn(header);
    if (loop && loop.count > (group.crashLoop?.count ?? 0)) group.crashLoop = loop;
    if (header?.crashes?.count === 1) this.#firstCrashes.set(header.crashes.since, path);
    group.tokens = sumTokens([group.tokens, ...trail.entries.map(tokensOf)]) ?? undefined;
  }

  /** The largest first. */
  groups(): Group[] {
    const byKind = [...this.#bugs].sort(([a], [b]) => (a < b ? -1 : 1));
    const groups = byKind.flatMap(([, bugs]) => bugs.map((bug) => this.#groups.get(bug)!.group));
    for (const { crashLoop } of groups) if (crashLoop) crashLoop.first = this.#firstCrashes.get(crashLoop.since);
    return groups.sort((a, b) => b.count - a.count);
  }
}
