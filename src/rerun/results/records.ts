// What a run with results keeps for a rerun. Each record is one JSON object; docs/format.md describes them.
import type { Delta } from './delta.js';

/** The run's second clock counts the firings of a timer of this period. */
export const TICK_MS = 10;

/** When something happened in its run. */
export type Moment = [
  /** Counts the run's events from 0. */
  order: number,
  ms: number,
  /** Unlike `ms`, ticks stop while the event loop is blocked, and so tell which of the bot's timers had fired. */
  ticks: number,
  /** If a call settled within microtasks of its start or of another's end: that event's `order`, and how many. */
  after?: number,
  microtasks?: number,
];

/** A value that JSON holds exactly, or else as devalue's `stringify` wrote it. */
export type Flattened = { json: unknown } | number | unknown[];

export type KeptOutcome = { value: Flattened } | { error: Flattened };

/** A chunk is text if it is UTF-8 by itself. */
export type KeptChunk = [Moment, string | { base64: string }];

/** `unread`: the bot cancelled the body, or had not reached its end. */
export type BodyEnd = { end: 'done' | 'unread' } | { error: Flattened };

export type ResultRecord =
  | { input: Flattened }
  /** A call's start. Other records name the call by `at[0]`. */
  | { call: string; at: Moment; args: Delta }
  | ({ settle: number; at: Moment } & KeptOutcome)
  | ({ body: number; at: Moment; chunks: KeptChunk[] } & BodyEnd)
  | ({ capture: string; at: Moment } & KeptOutcome)
  /** The run threw. */
  | { threw: Moment }
  /** A stretch of the text of a record that is too long for one row. */
  | { part: string; isLast?: true };
