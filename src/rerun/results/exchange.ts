// One call, as a run with results keeps it, or as a rerun answers it.
import type { Fields } from '../../chain/entry.js';
import type { Redactor } from '../../fields/redactor.js';
import { argsEncoder } from './values.js';

/** In a rerun. Arguments of more than this were never kept. */
const MAX_ARGS_CHARS = 2 ** 26;

/** How one kind of call is kept, and how a rerun gives it back. */
export interface Codec {
  /** What the call is matched by. By default, the `args` of its start line. */
  request?(): CallArgs;
  /** What to store of the value that the bot gets. It is redacted afterwards. */
  keep(value: unknown, body: KeptBody): unknown;
  /** What the bot gets in a rerun. `call.answer` settles with what was stored. */
  answer(call: AnsweredCall): Promise<unknown>;
}

/** For a value that is data. */
export const AS_IT_IS: Codec = { keep: (value) => value, answer: (call) => call.answer };

/** The bytes that follow a call's value, as the bot reads them. */
export interface KeptBody {
  chunk(bytes: Uint8Array): void;
  ended(): void;
  failed(error: unknown): void;
  cancelled(): void;
}

export interface KeptCall extends KeptBody {
  answer?: undefined;
  /** Call these two at the moment when the bot gets the outcome. Only the first counts. */
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export interface AnsweredCall {
  /** Settles as the recorded call did, in its turn. */
  answer: Promise<unknown>;
  /** The recorded body, chunk by chunk. Ask once `answer` has resolved. */
  body(): ReadableStream<Uint8Array>;
  /** The bot has given the call up. */
  abort(reason: unknown): void;
  /** Ends the rerun, because the adapter cannot answer this call. Returns the error. */
  refuse(why: string): Error;
}

/** A request that a rerun may really send, if it has no answer and `allow` names the host. */
export interface RealRequest {
  method: string;
  url: string;
  send(): unknown;
}

/** Asks for room for this many more bytes. A reader that is refused must let go of what it has, and reject. */
export type Hold = (bytes: number) => boolean;

/**
 * A call's arguments. Some take a while to read, as the body of a Request does.
 * `headers` are neither kept nor matched, but the answer may quote a secret of theirs.
 */
export type CallArgs = ({ args: unknown } | { readLater(hold: Hold): Promise<unknown> }) & {
  headers?: unknown;
  real?: RealRequest;
};

/** A rerun that is under way. It may come from another copy of this package than the recorder, so only add to this. */
export interface Answerer {
  /** `encodeArgs` gives the redacted form of `args`, which only `onMiss` gets to see. */
  answer(tool: string, args: unknown, encodeArgs: () => string | Promise<string>, real?: RealRequest): AnsweredCall;
  capture(name: string): unknown;
}

export type Exchange = KeptCall | AnsweredCall;

/** A start line that is never written. The redactor remembers the call's secrets by it. */
export function unwrittenStart(redactor: Redactor, tool: string, { headers }: CallArgs): Fields {
  return redactor.event({ tool, phase: 'start', args: headers });
}

export function answeredBy(rerun: Answerer, redactor: Redactor, tool: string, read: CallArgs): AnsweredCall {
  const start = unwrittenStart(redactor, tool, read);
  let room = MAX_ARGS_CHARS;
  const given = 'args' in read ? read : { later: read.readLater((bytes) => (room -= bytes) >= 0) };
  const encode = argsEncoder(redactor, given, start);
  return rerun.answer(start.tool, 'args' in given ? given.args : given.later, () => encode(MAX_ARGS_CHARS), read.real);
}
