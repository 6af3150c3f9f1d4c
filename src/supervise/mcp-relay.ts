// Stands between this process's stdio and a server's, so that neither side can tell.
import type { ChildProcessByStdio, SpawnOptions } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';
import { BlackboxError, quietly, systemCode } from '../errors.js';
import type { MessageReader } from '../sources/mcp/messages.js';
import { type Exit, startChild } from './child.js';
import { startSignalRelay } from './signals.js';

export interface ServerExit extends Exit {
  /** It stopped because the host said so: after a signal, or cleanly at the end of its input. */
  wasAsked: boolean;
}

export interface Readers {
  fromHost: MessageReader;
  fromServer: MessageReader;
}

const STOPPING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const SERVER_OPTIONS: SpawnOptions = { stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true };
const SILENCE_MS = 250;

/** Call it before `pipe`: listeners run in order, so each line is on disk before its message moves on. */
function watch(source: Readable, reader: MessageReader): void {
  source.on('data', (chunk: Buffer) => quietly(() => reader.push(chunk)));
  source.on('end', () => quietly(() => reader.endLine()));
}

/** Waits for the rest of a dead server's output. A process that it left behind may hold the pipe open for ever. */
function drained(output: Readable): Promise<void> {
  return new Promise((resolve) => {
    if (output.closed) return resolve();
    let silentTicks = 0;
    const timer = setInterval(() => {
      silentTicks = output.isPaused() ? 0 : silentTicks + 1;
      // Two, so that the pipe has been polled in between, however late the first came.
      if (silentTicks === 2) output.destroy();
    }, SILENCE_MS);
    output.on('data', () => (silentTicks = 0));
    output.on('close', () => resolve(clearInterval(timer)));
  });
}

function connect(server: ChildProcessByStdio<Writable, Readable, null>, readers: Readers | undefined): void {
  if (readers) watch(process.stdin, readers.fromHost);
  if (readers) watch(server.stdout, readers.fromServer);
  process.stdin.on('error', () => server.stdin.end());
  // A server that stops reading is heard of through its exit, and a host that does through the server's next write.
  server.stdin.on('error', () => {});
  process.stdout.on('error', () => server.stdout.destroy());
  process.stdin.pipe(server.stdin);
  server.stdout.pipe(process.stdout);
}

/** Runs the server until it has ended and its output is read. */
export async function relay(command: string, args: string[], readers?: Readers): Promise<ServerExit> {
  const signals = await startSignalRelay();
  let wasSignalled = false;
  const noteSignal = (): void => void (wasSignalled = true);
  for (const signal of STOPPING_SIGNALS) process.on(signal, noteSignal);
  const { child, exited } = await startChild(command, args, SERVER_OPTIONS, signals).catch((cause: unknown) => {
    signals.close();
    throw new BlackboxError('BLACKBOX_NOT_FOUND', `Cannot start ${command}: ${systemCode(cause)}.`, { cause });
  });
  connect(child as ChildProcessByStdio<Writable, Readable, null>, readers);

  const exit = await exited;
  const wasAsked = wasSignalled || (exit.status === 0 && process.stdin.readableEnded);
  // A call that comes now was never the server's.
  process.stdin.destroy();
  signals.close();
  for (const signal of STOPPING_SIGNALS) process.off(signal, noteSignal);
  await drained(child.stdout!);
  return { ...exit, wasAsked };
}
