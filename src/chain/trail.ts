import type { Entry, OpenCall } from './entry.js';
import type { FailingTool } from './failing-tools.js';
import type { ProcessFacts } from './process.js';
import type { RunFacts } from './run-facts.js';

export interface Break {
  /** The first line that is damaged or missing here. */
  n: number;
  /** `torn`: a crash cut the write. `altered`: the bytes changed. `missing`: the line is gone. */
  cause: 'torn' | 'altered' | 'missing';
  /** How many lines in a row the break covers. */
  lines: number;
  /** The break is in the results that a run kept for a rerun, which follow its last line. */
  inResults?: true;
}

export interface Chain {
  ok: boolean;
  brokenAt: number | null;
  breaks: Break[];
}

/**
 * Who writes a folder. `live`: a process holds its lock. `attended`: none does, but the client
 * that runs its hooks is alive. `closed`: the writer ended cleanly. `dead`: it did not.
 */
export type WriterState = 'live' | 'attended' | 'closed' | 'dead';

/** Whether a trail's open calls may yet end. */
export function isRunning({ writer }: Pick<Trail, 'writer'>): boolean {
  return writer === 'live' || writer === 'attended';
}

/** The reason of the snapshot that is taken when a running bot's verdict has stayed bad. */
export const STILL_FAILING = 'still failing';

/** That snapshot is judged as its ring was. */
export function wasRunning(trail: Trail): boolean {
  return isRunning(trail) || trail.reason === STILL_FAILING;
}

/** Where an imported snapshot came from. Its chain was made by the import, and proves nothing about the source. */
export interface ImportNote {
  /** The kind of log. */
  format: string;
  /** The base names of the files. */
  files: string[];
}

export interface MappedSite {
  /** `file:line:column` in the original source. */
  site: string;
  /** The build renamed variables, so a short name in the frame is not the source's. */
  hasRenames?: true;
}

/** By the generated `file:line:column`. */
export type MappedSites = Record<string, MappedSite>;

/** A ring or a snapshot, read and verified. */
export interface Trail extends ProcessFacts {
  session: string;
  /** A snapshot's reason. For a ring: `live`, `closed`, or for a dead writer `crash` or `stopped`. */
  reason: string;
  /** When the snapshot was taken, or the time of a ring's last line. */
  at: string;
  /** Every intact line, by `n`, also those after a break. */
  entries: Entry[];
  /** SHA-256 of the last intact line. */
  head: string;
  chain: Chain;
  /** On a ring only. */
  writer?: WriterState;
  pid?: number;
  host?: string;
  /** The session's first line. Earlier lines are from earlier sessions in the same folder. */
  sinceN?: number;
  /** The guard that caught the freeze. */
  guard?: string;
  /** Where the event loop was blocked. */
  stack?: string;
  /** The calls that were open, even those whose start line has left the ring. */
  openCalls?: OpenCall[];
  /** Tools whose latest calls all failed, even if those lines have left the ring. */
  failingTools?: FailingTool[];
  /** Where the frames of its stacks and places are in the original source. The lines stay as they were written. */
  mappedSites?: MappedSites;
  imported?: ImportNote;
  /** The id of the run, if the trail holds one run alone. */
  run?: string;
  runFacts?: RunFacts;
}

/** What the watchdog saw, if it took this snapshot: `blocked`, `idle`, `tokens`, `stuck <tool>` or `silent <tool>`. */
export function stallOf({ guard, reason }: Pick<Trail, 'guard' | 'reason'>): string | undefined {
  return guard === 'watchdog' && /^(blocked$|idle$|tokens$|stuck |silent )/.test(reason) ? reason : undefined;
}
