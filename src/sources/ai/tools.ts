import { types } from 'node:util';
import { badOption } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import { isInspectable, peek } from '../../outcome/peek.js';
import { follow } from '../../recorder/follow.js';
import { internalsOf } from '../../recorder/internals.js';
import type { KeptCall } from '../../recorder/results/exchange.js';
import {
  type CallRecorder,
  checkSetup,
  copyWith,
  posingAs,
  startTool,
  type StartedTool,
  toolEvent,
  type ToolOptions,
  toolOutcome,
} from '../calls.js';
import { followIterable } from '../iterable.js';

type Read = (value: unknown) => Outcome;

const CALLBACKS = ['needsApproval', 'onInputStart', 'onInputDelta', 'onInputAvailable', 'toModelOutput'];

/** The SDK gives each step of a turn the very same object for the user's last message. */
const turnsByMessage = new WeakMap<object, number>();
let turnCount = 0;

function turnOf(messages: unknown): number {
  const asked: unknown = Array.isArray(messages) && messages.findLast((message) => peek(message, 'role') === 'user');
  if (!isInspectable(asked)) return 0;
  if (!turnsByMessage.has(asked)) turnsByMessage.set(asked, ++turnCount);
  return turnsByMessage.get(asked)!;
}

function isAsyncIterable(value: unknown): value is AsyncIterable<unknown> {
  return typeof (value as AsyncIterable<unknown> | undefined)?.[Symbol.asyncIterator] === 'function';
}

/** The SDK takes the last item for the result. */
function followItems(
  call: StartedTool,
  items: AsyncIterable<unknown>,
  read: Read,
  kept?: KeptCall,
): AsyncIterable<unknown> {
  let last: unknown;
  return followIterable(items, {
    within: (step) => call.within(kept ? () => kept.within(step) : step),
    onItem: (item) => ((last = item), call.heard()),
    onEnd: () => (kept?.resolve(last), call.end(read(last))),
    onError: (error) => (kept?.reject(error), call.end({ ok: false, error })),
    onLeft: () => call.end({ code: 'CANCELLED' }),
  });
}

function recordTool(recorder: CallRecorder, name: string, tool: Record<string, unknown>, options: ToolOptions): object {
  const execute = tool?.execute;
  if (typeof execute !== 'function') return tool;
  const read: Read = (value) => ({ ...toolOutcome(name, value, options), value }) as Outcome;

  const recorded = (...args: unknown[]): unknown => {
    const [input, context] = args;
    const event = toolEvent(name, input, peek(context, 'toolCallId') as string | undefined, options);
    const call = startTool(recorder, event, turnOf(peek(context, 'messages')));
    const run = (): unknown => Reflect.apply(execute, tool, args);
    // Of a tool that streams, a rerun needs the last item and not the iterator that `invoke` would keep.
    const exchange = types.isGeneratorFunction(execute)
      ? internalsOf(recorder).exchange?.(name, () => ({ args: input }))
      : undefined;
    if (exchange?.answer) return follow(call, () => exchange.answer, read);
    let value: unknown;
    try {
      value = exchange ? run() : call.invoke(run);
    } catch (error) {
      call.end({ ok: false, error });
      throw error;
    }
    return isAsyncIterable(value) ? followItems(call, value, read, exchange) : follow(call, () => value, read);
  };
  // A tool may keep state on `this`, so all its functions stay with the original.
  const bound = CALLBACKS.flatMap((key) => (typeof tool[key] === 'function' ? [[key, tool[key].bind(tool)]] : []));
  return copyWith(tool, { ...Object.fromEntries(bound), execute: posingAs(execute, recorded) });
}

/** The same tools, with each `execute` recorded. */
export function recordTools<Tools extends object>(
  recorder: CallRecorder,
  tools: Tools,
  options: ToolOptions = {},
): Tools {
  checkSetup(recorder, 'ai', options);
  if (typeof tools !== 'object' || tools === null) throw badOption('tools', 'an object of tools', tools);
  const recorded = Object.entries(tools).map(([name, tool]) => [name, recordTool(recorder, name, tool, options)]);
  return Object.fromEntries(recorded) as Tools;
}
