// One call, as a run with results keeps it, or as a rerun answers it.
import type { Fields } from '../../chain/entry.js';
import type { Redactor } from '../../fields/redactor.js';
import type { Answerer } from './rerun-slot.js';
import { argsEncoder } from './values.js';

/** In a rerun. Arguments of more than this were never kept. */
const MAX_ARGS_CHARS = 2 ** 26;

export interface KeptCall {
  answer?: undefined;
  /** Calls `fn` as the inside of this call. A rerun skips that, so the calls that it makes are not kept. */
  within<Value>(fn: () => Value): Value;
  /** Call these two at the moment when the bot gets the outcome. Only the first counts. */
  resolve(value: unknown): void;
  reject(error: unknown): void;
  /** A response's body, which follows its value. */
  chunk(bytes: Uint8Array): void;
  endBody(): void;
  failBody(error: unknown): void;
  cancelBody(): void;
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

export type ReadArgs = () => CallArgs;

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
