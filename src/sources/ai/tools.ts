import { badOption } from '../../errors.js';
import { posingAs } from '../../intercept.js';
import type { Outcome } from '../../outcome/outcome.js';
import { isInspectable, peek } from '../../outcome/peek.js';
import { follow } from '../../recorder/tap/follow.js';
import type { OpenCall, Tap } from '../../recorder/tap/types.js';
import { AS_IT_IS } from '../../rerun/results/exchange.js';
import { type CallRecorder, copyWith, setUp, toolEvent, type ToolOptions, toolOutcome, toolStart } from '../calls.js';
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
function followItems(call: OpenCall, items: AsyncIterable<unknown>, read: Read): AsyncIterable<unknown> {
  let last: unknown;
  return followIterable(items, {
    within: (step) => call.inside(step)(),
    onItem: (item) => ((last = item), call.heard()),
    onEnd: () => call.resolve(last, read),
    onError: (error) => call.reject(error),
    onLeft: () => call.end({ code: 'CANCELLED' }),
  });
}

function recordTool(tap: Tap, name: string, tool: Record<string, unknown>, options: ToolOptions): object {
  const execute = tool?.execute;
  if (typeof execute !== 'function') return tool;
  const read: Read = (value) => toolOutcome(name, value, options);

  const recorded = (...args: unknown[]): unknown => {
    const [input, context] = args;
    const event = toolEvent(name, input, peek(context, 'toolCallId') as string | undefined, options);
    const call = tap.call(toolStart(tap, event, turnOf(peek(context, 'messages'))), AS_IT_IS);
    if (call.answer) return call.answer;
    let value: unknown;
    try {
      value = call.inside((): unknown => Reflect.apply(execute, tool, args))();
    } catch (error) {
      call.reject(error);
      throw error;
    }
    return isAsyncIterable(value) ? followItems(call, value, read) : follow(call, () => value, read);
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
  const tap = setUp(recorder, 'ai', options);
  if (typeof tools !== 'object' || tools === null) throw badOption('tools', 'an object of tools', tools);
  const recorded = Object.entries(tools).map(([name, tool]) => [name, recordTool(tap, name, tool, options)]);
  return Object.fromEntries(recorded) as Tools;
}
