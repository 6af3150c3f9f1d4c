// Reads an error's name, message, code and frames. Its other fields hold requests and rows.
import { isError, isInspectable, peek, peekWithClassGetters } from '../../outcome/peek.js';
import { withoutData } from '../../outcome/reason.js';
import type { Note } from '../../recorder/tap/types.js';
import { bounded, readable, splitStack, stackOf } from './text.js';

const MAX_KEYS = 32;
/** From Node 21, an error's `stack` is behind this getter. */
const stackGetter = Object.getOwnPropertyDescriptor(new Error(), 'stack')?.get;

function stackText(value: object): string {
  const getter = Object.getOwnPropertyDescriptor(value, 'stack')?.get;
  const stack: unknown = getter && getter === stackGetter ? getter.call(value) : peek(value, 'stack');
  return typeof stack === 'string' ? readable(stack) : '';
}

/** Also true of the copy of an error that a logger's serializer makes. */
function isErrorLike(value: unknown): value is object {
  return isError(value) || (isInspectable(value) && splitStack(stackText(value)).frames.length > 0);
}

/** The value if it is an error, or the error that it holds, as in `{ err, userId }`. */
export function errorIn(value: unknown): object | undefined {
  if (isErrorLike(value)) return value;
  if (!isInspectable(value) || Array.isArray(value) || ArrayBuffer.isView(value)) return undefined;
  return Object.keys(value)
    .slice(0, MAX_KEYS)
    .map((key) => peek(value, key))
    .find(isErrorLike);
}

function codeOf(error: unknown): Note['code'] {
  const code = peekWithClassGetters(error, 'code');
  return typeof code === 'string' || typeof code === 'number' ? code : undefined;
}

export function readError(error: object): Note {
  const [name, given] = ['name', 'message'].map((key) => peekWithClassGetters(error, key));
  const message = typeof given === 'string' ? readable(given) : '';
  const text = stackText(error);
  // A message may quote another stack, such as a child's.
  const start = text.indexOf(message);
  const { frames } = splitStack(start === -1 ? text : text.slice(start + message.trimEnd().length));
  // The stack's own heading comes first, since a wrapper may carry the stack of the error that it stands for.
  const words = withoutData(message);
  const heading = frames.length > 0 ? text : `${typeof name === 'string' ? name : 'Error'}: ${message}`;
  const stack = stackOf(withoutData(heading.replace(message, () => words).split('\n', 1)[0]!), frames);
  const code = codeOf(error) ?? codeOf(peek(error, 'cause'));
  return { message: bounded(words) || stack.split('\n', 1)[0]!, code, stack };
}
