// What the adapters share in beginning and ending calls.
import { badOption } from '../errors.js';
import { readFailure } from '../outcome/failure.js';
import { likenessOf, requestOf } from '../outcome/likeness.js';
import { outcomeOfToolResult } from '../outcome/tool-result.js';
import { outcomeOfValue } from '../outcome/value.js';
import { tapOf } from '../recorder/tap/tap.js';
import type { Start, Tap } from '../recorder/tap/types.js';
import type { Outcome, Recorder, StartEvent } from '../recorder/types.js';

/** The members of a recorder that adapters use. */
export type CallRecorder = Pick<Recorder, 'begin' | 'record'>;

export interface ToolOptions {
  /** The tools that change something. Their `kind` is `write`, and that of the others `read`. */
  writes?: readonly string[];
  /** For tools that report failure in a value, in a way of their own. Return nothing for the usual reading. */
  classify?: (value: unknown, tool: string) => Outcome | null | undefined | void;
}

// The codes of calls that a framework refuses before the tool runs.
export const BAD_INPUT = 'BAD_REQUEST';
export const UNKNOWN_TOOL = 'UNKNOWN_TOOL';
export const DENIED = 'DENIED';

/** An adapter's tap. Wrong arguments fail here rather than in the bot's first call. A forgotten `await` is the usual cause. */
export function setUp(recorder: CallRecorder, source: string, { writes, classify }: ToolOptions = {}): Tap {
  if (typeof recorder?.begin !== 'function') throw badOption('recorder', 'what openRecorder resolves to', recorder);
  if (writes !== undefined && !Array.isArray(writes)) throw badOption('writes', 'an array of tool names', writes);
  if (classify !== undefined && typeof classify !== 'function') throw badOption('classify', 'a function', classify);
  const tap = tapOf(recorder);
  tap.watch(source);
  return tap;
}

export function toolEvent(tool: string, args: unknown, id: string | undefined, { writes }: ToolOptions): StartEvent {
  return { tool, args, id, kind: writes?.includes(tool) ? 'write' : 'read' };
}

export function toolOutcome(tool: string, value: unknown, { classify }: ToolOptions, hasFailed = false): Outcome {
  return outcomeOfValue(value, classify && (() => classify(value, tool)), () => outcomeOfToolResult(value, hasFailed));
}

/**
 * The start of a call to one of a model's tools. It ends with a digest of the call and its result, by which a loop is
 * found. `turn` tells apart a model's turns, where the adapter knows them: the same call in another turn is no repeat.
 */
export function toolStart(tap: Tap, event: StartEvent, turn = 0, resultOf = (value: unknown) => value): Start {
  // Read now, since the tool may change its arguments.
  const request = requestOf(event.args);
  function complete(outcome: Outcome, given: unknown): Outcome & { digest?: string } {
    const value = resultOf(given);
    // The value is not recorded, but the model may put a key that it reads there into its next call.
    if (value !== undefined) tap.learn(value);
    const result = outcome.ok ? value : [outcome.code, readFailure(outcome.error).messages, value];
    const likeness = outcome.ok === null ? undefined : likenessOf(request, result);
    return { ...outcome, digest: likeness && tap.digest(`${turn} ${likeness}`) };
  }
  return { ...event, complete };
}

/** A copy of `original`, of its class and with its getters, in which some members are replaced. */
export function copyWith<Original extends object>(original: Original, members: object): Original {
  return Object.create(Object.getPrototypeOf(original), {
    ...Object.getOwnPropertyDescriptors(original),
    ...Object.getOwnPropertyDescriptors(members),
  });
}
