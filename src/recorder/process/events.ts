// Sees the signals and rejections that the bot handles. A listener of ours would not do: Node, and packages such as
// signal-exit, decide by the number of listeners whether the process dies. So `process.emit` is wrapped instead.
import type { EventEmitter } from 'node:events';
import { quietly } from '../../errors.js';
import { isOwnWorker } from '../../own-calls.js';

export interface ProcessEvents {
  signal(name: string): void;
  /** The bot has removed its last listener for this signal. */
  signalUnheard(name: string): void;
  /** A rejection that the bot's own `unhandledRejection` listener is about to get. */
  rejection(reason: unknown): void;
}

type Listener = ((...args: unknown[]) => unknown) & { listener?: unknown };
type Emit = (this: unknown, event: string | symbol, ...args: unknown[]) => boolean;

const STOP_SIGNALS: unknown[] = ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGUSR2', 'SIGBREAK'];
const emitter: EventEmitter = process;
const ours = new WeakSet<object>();

let events: ProcessEvents | undefined;
let unwrap: (() => void) | undefined;
let lastEmit: unknown;
/** Our wrapper may be in the chain twice, around another package's. */
let emitting: unknown;

function see(event: unknown, first: unknown): void {
  if (STOP_SIGNALS.includes(event)) events?.signal(event as string);
  if (event === 'unhandledRejection' && emitter.listenerCount(event) > 0) events?.rejection(first);
  if (event === 'removeListener' && STOP_SIGNALS.includes(first) && emitter.listenerCount(first as string) === 0) {
    events?.signalUnheard(first as string);
  }
}

/** Call now and then: a package that wraps `process.emit` too may drop our wrapper when it takes its own off. */
export function keepEmitWrapped(): void {
  if (!events || emitter.emit === lastEmit) return;
  const inner = emitter.emit as Emit;
  const descriptor = Object.getOwnPropertyDescriptor(process, 'emit');
  const emit: Emit = function (...args) {
    // The bot is not told of the recorder's threads.
    if (args[0] === 'worker' && isOwnWorker(args[1])) return false;
    const outer = emitting;
    if (outer !== args[0]) quietly(() => see(args[0], args[1]));
    emitting = args[0];
    try {
      return Reflect.apply(inner, this, args);
    } finally {
      emitting = outer;
    }
  };
  lastEmit = emit;
  Object.defineProperty(process, 'emit', { value: emit, writable: true, configurable: true });
  unwrap = () => {
    if (emitter.emit !== emit) return;
    if (descriptor) Object.defineProperty(process, 'emit', descriptor);
    else Reflect.deleteProperty(process, 'emit');
  };
}

/**
 * Node binds `emit` when a signal gets its first listener, so one that is there already bypasses the wrapper.
 * It is replaced by a function that calls it, and that `listeners()` and `off()` take for it, as they do for `once`.
 */
function seeThroughFirstListener(signal: string): void {
  const [first] = emitter.rawListeners(signal) as Listener[];
  if (!first || ours.has(first) || emitter.rawListeners(signal).lastIndexOf(first) > 0) return;
  const isOnce = first.listener !== undefined && first.name === 'bound onceWrapper';
  const standIn: Listener = function (this: unknown, ...args) {
    quietly(() => events?.signal(signal));
    if (isOnce) emitter.removeListener(signal, standIn);
    return Reflect.apply(first, this, args);
  };
  standIn.listener = first.listener ?? first;
  ours.add(standIn);
  // Added before the other is removed, so that the signal is never without a listener.
  emitter.prependListener(signal, standIn).removeListener(signal, first);
}

export function watchProcessEvents(given: ProcessEvents): void {
  events = given;
  quietly(keepEmitWrapped);
  for (const signal of STOP_SIGNALS) quietly(() => seeThroughFirstListener(signal as string));
}

export function unwatchProcessEvents(): void {
  quietly(() => unwrap?.());
  events = unwrap = lastEmit = undefined;
}
