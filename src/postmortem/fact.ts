// The shape of a fact. Each kind is found by one function in `facts`.
import type { Call } from '../chain/calls.js';
import type { Entry, Fault } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import { ownFrame } from '../chain/frames.js';
import type { Result } from '../chain/streaks.js';
import type { Words } from './words/index.js';

export const PROCESS_TOOL = 'process';

/** Where the cause begins, or else the fact itself. */
export interface Root {
  n: number;
  tool: string;
  /** A failure's own code, `ERROR` if it has none, or the name of a fact, such as `LOOP` or `IN_FLIGHT`. */
  code: string | number;
  recovered: boolean;
  /** The latency of a `slow` call. */
  ms?: number;
  /** What kind of failure it is, where that is known. */
  fault?: Fault;
  /** `file:line:column` of its first frame in the bot's own code. */
  site?: string;
}

/** Line `n`, and what ties it to the next line of the cause, or to the fact. */
export interface Link {
  n: number;
  link: 'same-error' | 'inside' | 'right-after' | 'streak' | 'before-freeze';
}

/** Where the links lead that were followed back from a fact. */
export interface Cause {
  /** From the origin to the fact. Empty if the fact is its own origin. */
  links: Link[];
  /** A failure, a thrown error, a failed check or a slow call. */
  origin: Entry;
  /** The `n` of the line that the links were followed back from. */
  end?: number;
  /** The origin's streak, from the origin on. Empty for a thrown error. */
  streak: Result[];
  /** The results of every streak on the way. */
  results: Result[];
}

export interface Fix {
  text: Words;
  /** What a person is told of it, if not all: `null` where it only points at what stands above it. */
  advice?: Words | null;
  lines: number[];
  /** Where it comes from, in a phrase, for `--explain`. */
  basis: string;
}

export interface Fact {
  /** What happened and why, in whole sentences. */
  what: Words;
  /** How a guard then stopped the bot. */
  stopped?: Words;
  /** The lines that it rests on. */
  lines: number[];
  /** The rule that found it, in a phrase, for `--explain`. */
  rule: string;
  /** Absent where no line is at fault, as for a freeze with no cause. */
  root?: Root;
  run?: string;
  links?: Link[];
  /** Where the root is a line that went wrong. */
  cause?: Cause;
  /** The bot's frames that made the root's call. The verdict adds them to `what`. */
  calledAt?: string;
  /** How often the root came again. */
  repeats?: number;
  fix?: Fix;
  /** The open call that it blames. */
  openCall?: Call;
  /** Its last step in the report's `then` line. */
  lastStep?: string;
  /** `what` says how the process ended. */
  tellsEnding?: boolean;
  isOver?: boolean;
  /** The trail cannot tell whether anything is wrong with it. */
  isInDoubt?: boolean;
}

/** What gives a report its root: a fact, or else the latest streak with the success that ended it. */
export type Rooted = Omit<Fact, 'what'> & { recoveredBy?: Entry };

/** The facts of one kind, the one that matters most first. */
export type FactFinder = (events: Events) => Fact[];

export function siteIn(stack: string | undefined): Pick<Root, 'site'> {
  const site = ownFrame(stack)?.site;
  return site === undefined ? {} : { site };
}

/** The root of a fact about the process itself. It stands on the last line, which is not at fault. */
export function processRoot({ trail }: Events, code: string, stack?: string): Pick<Fact, 'root' | 'lines'> {
  const n = trail.entries.at(-1)?.n ?? 0;
  return { root: { n, tool: PROCESS_TOOL, code, recovered: false, ...siteIn(stack) }, lines: n > 0 ? [n] : [] };
}
