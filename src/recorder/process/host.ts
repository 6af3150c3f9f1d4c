// What the recorders hear from the process around them. They share one listener an event.
import { UNSETTLED_AWAIT } from '../../chain/ending.js';
import type { Ending } from '../../chain/process.js';
import { quietly } from '../../errors.js';
import { takeStack } from '../../stacks.js';
import { type ProcessEvents, unwatchProcessEvents, watchProcessEvents } from './events.js';
import { holdSpareDescriptor, releaseSpareDescriptor } from './spare-descriptor.js';

export interface HostListener extends Omit<ProcessEvents, 'rejection'> {
  /** The ending's stack is not yet redacted. */
  exit(ending: Ending): void;
  /**
   * Absent if the recorder captures no crashes. An error is `caught` by the bot's `uncaughtException` listener,
   * or `handled` by its `unhandledRejection` listener.
   */
  error?(error: unknown, origin: string, fate: 'fatal' | 'caught' | 'handled'): void;
}

const MAX_FRAMES = 40;
const EXIT_FRAME = /^\s*at (\S+\.)?exit(Process)? [([]|node:internal\/process\/per_thread/;
const FATAL_FRAME = /_fatalException|node:internal\/process\/execution/;

const listeners = new Set<HostListener>();

function tell(call: (listener: HostListener) => void): void {
  for (const listener of listeners) quietly(() => call(listener));
}

/** An `exit` listener runs inside whatever ends the process, so its stack tells what that is. */
function readEnding(givenCode: number): Ending {
  let frames: string[] = [];
  quietly(() => (frames = String(takeStack(readEnding, MAX_FRAMES).stack).split('\n').slice(1)));
  const exitFrame = frames.findIndex((frame) => EXIT_FRAME.test(frame));
  const stack = frames.slice(exitFrame + 1).join('\n');
  const how = exitFrame !== -1 ? 'exit' : FATAL_FRAME.test(stack) ? 'uncaught' : 'drained';
  // Node 20 sets the status of an unsettled top-level await in an exit listener, which may come after ours.
  const isUnsettled = how === 'drained' && process.listeners('exit').some(({ name }) => name === 'handleProcessExit');
  const code = Number(process.exitCode ?? (isUnsettled ? UNSETTLED_AWAIT : givenCode));
  return { how, code, ...(how === 'exit' && stack && { stack }) };
}

function onExit(code: number): void {
  const ending = readEnding(code);
  tell((listener) => listener.exit(ending));
}

/** The ending, if the process is in its `exit` listeners. One of the bot's may run before ours, and close the recorder. */
export function endingUnderWay(): Ending | undefined {
  return (process as { _exiting?: boolean })._exiting ? readEnding(0) : undefined;
}

// A monitor only watches: Node goes on to print the error and exit as it would have.
function onUncaught(error: unknown, origin: string): void {
  const isCaught = process.listenerCount('uncaughtException') > 0 || process.hasUncaughtExceptionCaptureCallback?.();
  tell((listener) => listener.error?.(error, origin, isCaught ? 'caught' : 'fatal'));
}

/** Bun tells a rejection only to listeners. If ours is the only one, it steps aside and rejects again, which ends Bun as before. */
function onRejectionInBun(reason: unknown): void {
  const isHandled = process.listenerCount('unhandledRejection') > 1;
  tell((listener) => listener.error?.(reason, 'unhandledRejection', isHandled ? 'handled' : 'fatal'));
  if (isHandled) return;
  process.off('unhandledRejection', onRejectionInBun);
  void Promise.reject(reason);
}

function listenForErrors(method: 'on' | 'off'): void {
  process[method]('uncaughtExceptionMonitor', onUncaught);
  if (process.versions.bun) process[method]('unhandledRejection', onRejectionInBun);
}

function anyCapturesErrors(): boolean {
  return [...listeners].some(({ error }) => error);
}

/** Returns the function that stops the listening. */
export function listenToHost(listener: HostListener): () => void {
  if (listeners.size === 0) {
    process.on('exit', onExit);
    holdSpareDescriptor();
    watchProcessEvents({
      signal: (name) => tell((each) => each.signal(name)),
      signalUnheard: (name) => tell((each) => each.signalUnheard(name)),
      rejection: (reason) => tell((each) => each.error?.(reason, 'unhandledRejection', 'handled')),
    });
  }
  if (listener.error && !anyCapturesErrors()) listenForErrors('on');
  listeners.add(listener);
  return () => {
    listeners.delete(listener);
    if (!anyCapturesErrors()) listenForErrors('off');
    if (listeners.size > 0) return;
    process.off('exit', onExit);
    releaseSpareDescriptor();
    unwatchProcessEvents();
  };
}
