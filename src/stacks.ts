// Takes the stack of the running code, whatever limit the bot has set for its own errors.
import { type Frame, framesOf, pathOf, placeAmong } from './chain/frames.js';
import { quietly } from './errors.js';

/** V8 makes text of it only when `stack` is read, which costs ten times more. Until then it holds each frame's `this`. */
export interface Stack {
  stack?: unknown;
}

type Callee = (...args: never[]) => unknown;

/** The bot's frame lies about this deep under an ORM, or under an SDK and its HTTP client. */
const MAX_FRAMES = 32;

/** The frames of those who called `above`. Where `Error` is frozen, its own limit holds. */
export function takeStack(above: Callee, maxFrames = MAX_FRAMES): Stack {
  const taken = {};
  const { stackTraceLimit } = Error;
  Reflect.set(Error, 'stackTraceLimit', maxFrames);
  try {
    Error.captureStackTrace(taken, above);
  } catch {
    // The stack is full, or the bot has replaced the function.
  } finally {
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
  }
  return taken;
}

/**
 * The same as V8's objects. They cost less than text, but no source map has been applied to them.
 * The bot's `Error` is left alone, since a `vm` timeout in the middle of this would leave it changed.
 */
export function callSitesTaker(maxFrames: number): (above: Callee) => NodeJS.CallSite[] {
  const own = process.getBuiltinModule('node:vm').runInNewContext('({ Error, Object })') as typeof globalThis;
  Object.assign(own.Error, { stackTraceLimit: maxFrames, prepareStackTrace: (_: Error, sites: unknown) => sites });
  return (above) => {
    // Node asks the `Error` of the context that made the object.
    const taken: Stack = new own.Object();
    own.Error.captureStackTrace(taken, above);
    return Array.isArray(taken.stack) ? (taken.stack as NodeJS.CallSite[]) : [];
  };
}

function allFramesIn(taken: Stack): Frame[] {
  let text: unknown;
  // This runs the bot's `Error.prepareStackTrace`, if it has one.
  quietly(() => (text = taken.stack));
  return framesOf(text);
}

/** A bot that links this package, or runs from its clone, has it outside `node_modules`. In a bundle it has no folder. */
export const RECORDER_FOLDER = /^(.*[\\/](?:dist[\\/](?=chunk-\w+\.c?js$)|src[\\/](?=stacks\.ts$)))/.exec(
  allFramesIn(takeStack(takeStack, 1))[0]?.file ?? '',
)?.[1];

/** The watchdog's worker has no file, and is told the folder. */
export function isRecorderFile(file: string | null | undefined, folder = RECORDER_FOLDER): boolean {
  return !!folder && pathOf(file ?? '').includes(folder);
}

/** Without the recorder's own, and without any from the function named `until` on. */
export function framesIn(taken: Stack, until?: string): Frame[] {
  const frames = allFramesIn(taken);
  const end = until ? frames.findIndex((frame) => frame.text.includes(until)) : -1;
  return frames.slice(0, end < 0 ? undefined : end).filter(({ file }) => !isRecorderFile(file));
}

/** What is stored of it, not yet redacted. Absent if none of the bot's own code is in it. */
export function placeIn(taken: Stack): string | undefined {
  return placeAmong(framesIn(taken));
}
