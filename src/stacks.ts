// Takes the stack of the running code, whatever limit the bot has set for its own errors.
import { type Frame, framesOf, placeAmong } from './chain/frames.js';
import { quietly } from './errors.js';

/** V8 makes text of it only when `stack` is read, which costs ten times more. Until then it holds each frame's `this`. */
export interface Stack {
  stack?: unknown;
}

type Callee = (...args: never[]) => unknown;

/** The bot's frame lies about this deep under an ORM, or under an SDK and its HTTP client. */
const MAX_FRAMES = 32;

const asCallSites = (_: Error, sites: unknown): unknown => sites;

/** The frames of those who called `above`. Where `Error` is frozen, its own limit holds. */
export function takeStack(above: Callee, maxFrames = MAX_FRAMES): Stack {
  const [taken, { stackTraceLimit }] = [{}, Error];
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

/** The same as V8's objects. They cost less than text, but no source map has been applied to them. */
export function takeCallSites(above: Callee, maxFrames: number): NodeJS.CallSite[] {
  const { prepareStackTrace } = Error;
  if (!Reflect.set(Error, 'prepareStackTrace', asCallSites)) return [];
  try {
    const { stack } = takeStack(above, maxFrames);
    return Array.isArray(stack) ? (stack as NodeJS.CallSite[]) : [];
  } finally {
    Error.prepareStackTrace = prepareStackTrace;
  }
}

/** A module's name is a URL, in which a space and other signs are encoded. */
function pathOf(name: string | null | undefined): string {
  return (name?.startsWith('file:') ? framesOf(`at ${name}:1`)[0]?.file : name) ?? '';
}

/** A bot that links this package, or runs from its clone, has it outside `node_modules`. In a bundle it has no folder. */
export const RECORDER_FOLDER = /^(.*[\\/](?:dist[\\/](?=chunk-\w+\.c?js$)|src[\\/](?=stacks\.ts$)))/.exec(
  pathOf(takeCallSites(takeCallSites, 1)[0]?.getFileName()),
)?.[1];

/** The watchdog's worker has no file, and is told the folder. */
export function isRecorderFile(file: string | null | undefined, folder = RECORDER_FOLDER): boolean {
  return !!folder && pathOf(file).includes(folder);
}

/** Without the recorder's own, and without any from the function named `until` on. */
export function framesIn(taken: Stack, until?: string): Frame[] {
  let text: unknown;
  // This runs the bot's `Error.prepareStackTrace`, if it has one.
  quietly(() => (text = taken.stack));
  const frames = framesOf(text);
  const end = until ? frames.findIndex((frame) => frame.text.includes(until)) : -1;
  return frames.slice(0, end < 0 ? undefined : end).filter(({ file }) => !isRecorderFile(file));
}

/** What is stored of it, not yet redacted. Absent if none of the bot's own code is in it. */
export function placeIn(taken: Stack): string | undefined {
  return placeAmong(framesIn(taken));
}
