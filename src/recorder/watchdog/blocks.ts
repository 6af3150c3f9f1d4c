// The recorder's side of the worker that notices a blocked event loop.
import type { Block, ProcessFacts } from '../../chain/process.js';
import { BlackboxError, messageOf } from '../../errors.js';
import { startOwnWorker } from '../../own-calls.js';
import { clearInterval, setInterval } from '../../clock.js';
import { POST_MORTEM_TEXT } from '../../postmortem/on-demand.js';
import { RECORDER_FOLDER } from '../../stacks.js';
import type { RecorderCore } from '../core.js';
import { askedHeapBytes } from '../process/heap-limit.js';
import type { Finding, Look } from './look.js';
import { BEATS, BUSY, type FromWorker, type ToWorker, type WorkerSetup } from './protocol.js';
import { tickMsFor } from './ticker.js';

/** worker.ts with all that it imports, put here by the build so that a user's bundle needs no second file. */
declare const WATCHDOG_WORKER_SOURCE: string;

export interface BlockWatch {
  /** The latest block. It is over, since this thread has heard of it. */
  block(): Block | undefined;
  /** Call when the recorder's options have changed. */
  refresh(): void;
  noteFacts(facts: ProcessFacts): void;
  /** One at a time. It never settles if the look fails, or if the worker ends first. */
  look(look: Look): Promise<Finding>;
  stop(): void;
  /** Resolves when the worker has ended. */
  ended: Promise<unknown>;
}

const FINISH_MS = 2000;

function startWorker(
  core: RecorderCore,
  blockedMs: number,
  onSnapshot: () => void,
  onFailure: (error: unknown) => void,
): BlockWatch {
  const { isMainThread, MessageChannel, receiveMessageOnPort } = process.getBuiltinModule('node:worker_threads');
  const { writer, store, redactor, hasRing } = core;
  const { port1: port, port2 } = new MessageChannel();
  const signals = new Int32Array(new SharedArrayBuffer(8));
  // A worker can inspect only the main thread, and must not resume one that a person's debugger has paused.
  const canTakeStack = isMainThread && process.features.inspector && !process.getBuiltinModule('node:inspector').url();
  const heapLimitBytes = isMainThread ? askedHeapBytes() : Infinity;
  const workerData: WorkerSetup = {
    ...{ blockedMs, canTakeStack, heapLimitBytes, signals },
    recorderFolder: RECORDER_FOLDER,
    postMortem: POST_MORTEM_TEXT,
    port: port2,
  };
  const worker = startOwnWorker(WATCHDOG_WORKER_SOURCE, { workerData, transferList: [port2] });
  const ended = new Promise((resolve) => worker.on('error', onFailure).once('exit', resolve));
  let block: Block | undefined;
  let onFinding: ((finding: Finding) => void) | undefined;

  const send = (message: ToWorker): void => port.postMessage(message);

  /** It also ends the worker's wait for a stack. */
  function beat(): void {
    Atomics.add(signals, BEATS, 1);
    Atomics.notify(signals, BEATS);
  }

  function receive(message: FromWorker): void {
    if ('block' in message) block = message.block;
    else if ('finding' in message) onFinding?.(message.finding);
    else if ('message' in message) core.alert(Object.assign(new Error(), message));
    else {
      onSnapshot();
      core.announce(message);
    }
  }

  function refresh(): void {
    const image = hasRing ? undefined : writer.buffer.image();
    send({ recording: { store, redaction: redactor.options, identity: writer.identity, image } });
    if (image) writer.buffer.onAppend = (fields, place) => send({ fields, place });
  }

  function stop(): void {
    clearInterval(heart);
    writer.buffer.onAppend = undefined;
    // A process that ends while the inspector is connected prints "Waiting for the debugger".
    beat();
    Atomics.wait(signals, BUSY, 1, FINISH_MS);
    for (let next; (next = receiveMessageOnPort(port));) receive(next.message as FromWorker);
    worker.ref();
    void worker.terminate();
  }

  refresh();
  port.on('message', receive).unref();
  const heart = setInterval(beat, tickMsFor(blockedMs)).unref();
  // The worker starts without this thread's help, so the bot need not wait for it, and may block at once.
  worker.unref();
  function noteFacts(facts: ProcessFacts): void {
    const sample = facts.vitals?.at(-1);
    if (!hasRing) send({ facts });
    else if (sample && isMainThread) send({ sample });
  }
  function look(look: Look): Promise<Finding> {
    send({ look });
    return new Promise((resolve) => (onFinding = resolve));
  }
  return { look, block: () => block && { ...block, ended: true }, refresh, noteFacts, stop, ended };
}

/** A watchdog that cannot start is reported, and the bot goes on without it. */
export function watchForBlocks(core: RecorderCore, blockedMs: number, onSnapshot: () => void): BlockWatch | undefined {
  function onFailure(cause: unknown): undefined {
    const message = `The watchdog's worker failed: ${messageOf(cause)}.`;
    core.alert(new BlackboxError('BLACKBOX_WATCHDOG', message, { cause }));
  }
  try {
    return blockedMs === Infinity ? undefined : startWorker(core, blockedMs, onSnapshot, onFailure);
  } catch (cause) {
    return onFailure(cause);
  }
}
