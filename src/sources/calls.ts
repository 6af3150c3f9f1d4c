// What the adapters share in beginning and ending calls.
import { badOption, quietly } from '../errors.js';
import { readFailure } from '../outcome/failure.js';
import { likenessOf, requestOf } from '../outcome/likeness.js';
import { internalsOf, type StartedCall } from '../recorder/internals.js';
import type { Outcome, Recorded, Recorder, StartEvent } from '../recorder/types.js';
import { outcomeOfToolResult } from '../outcome/tool-result.js';
import { outcomeOfValue } from '../outcome/value.js';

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

/** Fails where the adapter is set up, rather than in the bot's first call. A forgotten `await` is the usual cause. */
export function checkSetup(recorder: CallRecorder, source: string, { writes, classify }: ToolOptions = {}): void {
  if (typeof recorder?.begin !== 'function') throw badOption('recorder', 'what openRecorder resolves to', recorder);
  if (writes !== undefined && !Array.isArray(writes)) throw badOption('writes', 'an array of tool names', writes);
  if (classify !== undefined && typeof classify !== 'function') throw badOption('classify', 'a function', classify);
  internalsOf(recorder).watch?.(source);
}

export function toolEvent(tool: string, args: unknown, id: string | undefined, { writes }: ToolOptions): StartEvent {
  return { tool, args, id, kind: writes?.includes(tool) ? 'write' : 'read' };
}

export function toolOutcome(tool: string, value: unknown, { classify }: ToolOptions, hasFailed = false): Outcome {
  return outcomeOfValue(value, classify && (() => classify(value, tool)), () => outcomeOfToolResult(value, hasFailed));
}

/** A call to one of a model's tools. */
export interface StartedTool extends Pick<StartedCall, 'n' | 'within' | 'invoke' | 'heard'> {
  /** Ends it with a digest of the call and of `outcome.value`, or of its error, by which a loop is found. */
  end(outcome?: Outcome & { value?: unknown }): Recorded;
}

/** `turn` tells apart a model's turns, where the adapter knows them: the same call in another turn is no repeat. */
export function startTool(recorder: CallRecorder, event: StartEvent, turn = 0): StartedTool {
  const internals = internalsOf(recorder);
  const call = internals.start(event);
  // Read now, since the tool may change its arguments.
  const request = requestOf(event.args);
  return {
    n: call.n,
    within: (fn) => call.within(fn),
    invoke: (fn) => call.invoke(fn),
    heard: () => call.heard(),
    end({ value, ...outcome } = {}) {
      // The value is not recorded, but the model may put a key that it reads there into its next call.
      if (value !== undefined) internals.learn?.(value);
      const result = outcome.ok ? value : [outcome.code, readFailure(outcome.error).messages, value];
      const likeness = outcome.ok === null ? undefined : likenessOf(request, result);
      return call.end({ ...outcome, digest: likeness && internals.digest(`${turn} ${likeness}`) });
    },
  };
}

/** Records a call that is already over. Not even a strict recorder may turn that into an error. */
export function recordPast(recorder: CallRecorder, event: StartEvent, outcome: Outcome): void {
  quietly(() => recorder.record({ ...event, ...outcome }));
}

/** Gives `wrapper` the name and parameter count of `original`, which some frameworks read. */
export function posingAs<Wrapper extends object>(
  original: { name: string; length: number },
  wrapper: Wrapper,
): Wrapper {
  return Object.defineProperties(wrapper, { name: { value: original.name }, length: { value: original.length } });
}

/** A copy of `original`, of its class and with its getters, in which some members are replaced. */
export function copyWith<Original extends object>(original: Original, members: object): Original {
  return Object.create(Object.getPrototypeOf(original), {
    ...Object.getOwnPropertyDescriptors(original),
    ...Object.getOwnPropertyDescriptors(members),
  });
}
