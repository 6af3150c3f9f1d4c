// Marks the calls that the recorder makes for itself, such as the upload of a snapshot. They are not the bot's.
import type { AsyncLocalStorage } from 'node:async_hooks';
import type { Worker, WorkerOptions } from 'node:worker_threads';

interface OwnCalls {
  /** How many `asOwnCall`s are on the stack. */
  depth: number;
  /** How many `asOwnTask`s have yet to settle. */
  tasks: number;
  storage?: AsyncLocalStorage<{ isOver: boolean }>;
}

// A registered symbol, since the sources may come from another copy of this package than the bot's recorder.
// It is sealed for the reason given in rerun/slot.ts.
const OWN_CALLS = Symbol.for('black-box-recorder.own-calls');
const own = ((globalThis as { [OWN_CALLS]?: OwnCalls })[OWN_CALLS] ??= Object.seal({
  depth: 0,
  tasks: 0,
  storage: undefined,
}));

export function isOwnCall(): boolean {
  return own.depth > 0 || own.storage?.getStore()?.isOver === false;
}

/** For a call that begins before `fn` returns. */
export function asOwnCall<Value>(fn: () => Value): Value {
  own.depth++;
  try {
    return fn();
  } finally {
    own.depth--;
  }
}

/** For all the calls that `fn` makes until it has settled. */
export async function asOwnTask(fn: () => unknown): Promise<void> {
  const storage = (own.storage ??= new (process.getBuiltinModule('node:async_hooks').AsyncLocalStorage)());
  // A connection that the task opens may serve the bot afterwards, still in this context.
  const task = { isOver: false };
  own.tasks++;
  try {
    await storage.run(task, fn);
  } finally {
    task.isOver = true;
    // On Node 20, an AsyncLocalStorage slows every `await` of the process.
    if (--own.tasks === 0) storage.disable();
  }
}

const OWN_WORKER = Symbol.for('black-box-recorder.own-worker');

/** Starts a thread of the recorder's, which the bot's flags and preloads are not for. */
export function startOwnWorker(source: string, options: WorkerOptions): Worker {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const env = { ...process.env, NODE_OPTIONS: '' };
  // Otherwise Node opens the bot's stdout and stderr to pipe the worker's into, and pm2 acts on the count of open handles.
  const streams = { stdout: true, stderr: true };
  const worker = asOwnCall(() => new Worker(source, { eval: true, execArgv: [], env, ...streams, ...options }));
  return Object.defineProperty(worker, OWN_WORKER, { value: true });
}

export function isOwnWorker(worker: unknown): boolean {
  return OWN_WORKER in Object(worker);
}
