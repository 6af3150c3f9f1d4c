// Keeps a rerun from starting programs and worker threads, whose calls are out of its sight.
import { ChildProcess } from 'node:child_process';
import { channel } from 'node:diagnostics_channel';
import { syncBuiltinESMExports } from 'node:module';
import threads, { type Worker } from 'node:worker_threads';
import { intercept } from '../../intercept.js';
import { asOwnCall, isOwnCall } from '../../own-calls.js';
import { interceptSpawns, isCompilerData } from '../../spawns.js';
import { namesOfProgram } from './attempt.js';
import { refusalOf } from './owner.js';

// Node may collect a channel that nobody holds.
const workers = channel('worker_threads');
const pipes = new WeakMap<object, string[]>();

function namePipes(child: ChildProcess): void {
  const names = namesOfProgram({ file: child.spawnfile, args: child.spawnargs });
  for (const pipe of child.stdio ?? []) if (pipe) pipes.set(pipe, names);
}

/** A child's pipe goes by the child's name. A Unix socket that was opened before the guard tells no path. */
export function namesOfPipe(pipe: object): string[] {
  return pipes.get(pipe) ?? ['pipe'];
}

/** The child fails to start as a missing program does, but with the rerun's error. */
function failToStart(child: ChildProcess, refusal: Error): void {
  intercept(child, 'emit', (proceed, args) => {
    if (args[0] !== 'error') return proceed();
    args[1] = refusal;
    return child.listenerCount('error') > 0 && proceed();
  });
}

export function guardPrograms(): void {
  const handles = (process as unknown as { _getActiveHandles(): unknown[] })._getActiveHandles();
  for (const handle of handles) if (handle instanceof ChildProcess) namePipes(handle);

  interceptSpawns((spawn, start, child) => {
    const names = namesOfProgram(spawn);
    const refusal = isOwnCall() && !child ? undefined : refusalOf({ action: `start ${names[0]}`, names }, true);
    if (!child) {
      if (refusal) throw refusal;
      return start(spawn);
    }
    if (refusal) failToStart(child, refusal);
    const result = start(refusal ? { ...spawn, file: '' } : spawn);
    namePipes(child);
    return result;
  });
}

export function guardWorkers(): void {
  const refusalOfWorker = (): Error | undefined =>
    isOwnCall() ? undefined : refusalOf({ action: 'start a worker thread', names: ['worker'] }, true);
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, args, target) {
      const refusal = isCompilerData(args[1]?.workerData) ? undefined : refusalOfWorker();
      if (refusal) throw refusal;
      return asOwnCall(() => Reflect.construct(Worker, args, target));
    },
  });
  syncBuiltinESMExports();
  // For a class that was taken earlier. The channel speaks in the constructor, before the thread has any code.
  workers.subscribe((message) => refusalOfWorker() && (message as { worker: Worker }).worker.terminate());
}
