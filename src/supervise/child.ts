// Starts the program that this process stands in front of, and ends this process as that program ended.
import { type ChildProcess, spawn, type SpawnOptions, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { quietly } from '../errors.js';
import type { SignalRelay } from './signals.js';

export interface Exit {
  pid: number;
  status: number | null;
  signal: NodeJS.Signals | null;
}

export interface Started {
  child: ChildProcess;
  exited: Promise<Exit>;
}

/** Rejects with the system's error if the program cannot be started. */
export async function startChild(
  file: string,
  args: string[],
  options: SpawnOptions,
  signals: SignalRelay,
): Promise<Started> {
  const child = spawn(file, args, options);
  await once(child, 'spawn');
  signals.passTo(child);
  // A signal that cannot be passed on, as to a program that runs as root, is an `error` event.
  child.on('error', () => {});
  const exited = new Promise<Exit>((resolve) =>
    child.on('exit', (status, signal) => resolve({ pid: child.pid!, status, signal })),
  );
  return { child, exited };
}

/** A core file of this process would take the name of the child's. Node cannot lower its own limit on them. */
function forbidCoreFile(): void {
  spawnSync('prlimit', ['--core=0', `--pid=${process.pid}`], { stdio: 'ignore' });
  // For an image without that program: a core file goes to the working folder by default, and this one takes none.
  quietly(() => process.chdir('/proc'));
}

export function endAs({ status, signal }: Exit): never {
  if (signal) {
    if (process.platform === 'linux') forbidCoreFile();
    // Node ignores a few signals, such as SIGPIPE, until a listener has come and gone.
    quietly(() => process.on(signal, () => {}).removeAllListeners(signal));
    process.kill(process.pid, signal);
  }
  // The number is for process 1 of a container, which its own signal does not end.
  process.exit(signal ? 128 + constants.signals[signal] : status!);
}
