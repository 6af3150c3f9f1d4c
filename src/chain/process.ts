// What is known of the process that wrote a trail. None of it is a line: it is kept in the folder's
// state and in a snapshot's header.
import type { Entry } from './entry.js';

/** How the writer ended. */
export interface Ending {
  how: 'closed' | 'exit' | 'drained' | 'uncaught' | 'signal' | 'out-of-memory' | 'reboot' | 'killed';
  /** The exit status. */
  code?: number;
  /** Who called `process.exit`. */
  stack?: string;
  /** As on a thrown error's line: the failed call whose end began the turn in which the process exited, or `null`. */
  after?: number | null;
  /** The signal that ended the process, or that arrived shortly before its end. */
  signal?: string;
  /** `how` is inferred, as from the last vitals. */
  likely?: true;
}

/** One sample of the process's health. */
export interface Vitals {
  at: string;
  /** V8's old generation, which is what runs out. */
  heapBytes: number;
  heapLimitBytes: number;
  residentBytes: number;
  /** The part of that which is not V8's heap: Buffers, native memory and code. */
  outsideBytes?: number;
  /** The container's memory limit, if it has one. */
  residentLimitBytes?: number;
  /** The longest that the event loop was late since the sample before. */
  delayMs: number;
}

/** How what is alive in the heap has grown while its allocations were sampled. */
export interface HeapGrowth {
  /** When it was last seen to have grown, and how long it had been sampled by then. */
  at: string;
  ms: number;
  fromBytes: number;
  toBytes: number;
  /** How many times it was seen to have grown. */
  count: number;
  /** The function that allocated more of it than any other. A dependency's frame comes first, if it allocated there. */
  place?: string;
  /** V8 seems to have inlined it into the place's second frame, and its samples cannot tell the two apart. */
  mayBeCaller?: true;
  /** That function's part of the growth, from 0 to 1. */
  share?: number;
}

/** A block of the event loop that the watchdog saw. */
export interface Block {
  /** When the event loop last ran before it. */
  at: string;
  /** How long it had lasted when it was last seen. */
  ms: number;
  /** The last line before it, or 0. */
  n: number;
  stack?: string;
  /** The event loop ran again afterwards. */
  ended?: true;
}

/** A tool of `watchdog.expect` that has passed its limit, and has not been heard from since. */
export interface Silence {
  tool: string;
  expectedMs: number;
  /** Its last line, or 0 if it had none. */
  n: number;
  /** The time of that line, or of the recorder's opening. */
  at: string;
}

/** What the watchdog knows of an open call, beyond its start line. */
export interface WatchedCall {
  n: number;
  /** The limit that it passed, if it is stuck. */
  stuckMs?: number;
  /** When its last chunk came, if it is a stream. */
  heardAt?: string;
  /** What its source says that it is waiting for. */
  note?: string;
  /** As on the line of a failed call. */
  place?: string;
}

export const WAIT_KINDS = ['await', 'pool', 'timer', 'socket', 'server', 'child', 'stdin'] as const;

/** Something that the bot was waiting for, or that kept it alive. Those of one kind, name and place are one. */
export interface Wait {
  kind: (typeof WAIT_KINDS)[number];
  /** How old the oldest of them is. */
  ms: number;
  count: number;
  /** An address, a program or a pool. */
  name?: string;
  /** The bot's frames where it was made. */
  place?: string;
  /** A timer's delay. */
  delayMs?: number;
  isInterval?: true;
  /** The longest that an `await` at this place took, of those that have ended. */
  longestMs?: number;
  /** This `await` is for one of the bot's functions that is waiting itself. */
  isOuter?: true;
  /** What an outer one waits for. In a bundle, only a source map tells whether that is the bot's. */
  inner?: { place?: string };
}

/** One kind of logged error. It has the keys of its latest line, and stays known after that has left the ring. */
export interface LoggedError extends Pick<
  Entry,
  'n' | 'at' | 'code' | 'error' | 'note' | 'stack' | 'sameError' | 'fault'
> {
  /** How often it was logged. Most repeats have no line. */
  count: number;
  lastAt: string;
}

/** The last request of a route that failed, with the message that was logged in it. It stays known after its line has left the ring. */
export interface FailedRequest extends Pick<Entry, 'n' | 'at' | 'tool' | 'code' | 'run' | 'error'> {
  /** Of callers that gave up, how many did so in a row. */
  count: number;
  /** Its route has been answered well since. */
  hasWorked?: true;
}

export interface ProcessFacts {
  /** Absent while the writer runs, and where nothing tells. */
  ending?: Ending;
  /** When the process began. */
  startedAt?: string;
  /** When it ended, or else the last time that it was known to be alive. */
  aliveAt?: string;
  /** Oldest first. Older samples are thinned out, so a few cover the whole session. */
  vitals?: Vitals[];
  /** Absent once the heap has settled. */
  heapGrowth?: HeapGrowth;
  /** The latest block. */
  block?: Block;
  silences?: Silence[];
  watchedCalls?: WatchedCall[];
  loggedErrors?: LoggedError[];
  failedRequests?: FailedRequest[];
  /** Those of the runtime and of this package, by their names. */
  versions?: Record<string, string>;
  /** The names of the sources that were on. */
  watched?: string[];
  /** As of `aliveAt`. Of a bot that stopped on request, as of its last second or so at work. */
  waits?: Wait[];
  /** The files that were built after the process began and that it loaded as they are, each with the time of that build. */
  builtFiles?: Record<string, number>;
}
