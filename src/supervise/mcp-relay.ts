// Stands between this process's stdio and a server's, so that neither side can tell.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';
import { BlackboxError, quietly, systemCode } from '../errors.js';
import type { MessageReader } from '../sources/mcp/messages.js';

export interface Ending {
  status: number | null;
  signal: NodeJS.Signals | null;
  /** It stopped because the host said so: after a signal, or cleanly at the end of its input. */
  wasAsked: boolean;
}

export interface Readers {
  fromHost: MessageReader;
  fromServer: MessageReader;
}

const STOPPING_SIGNALS: NodeJS.Signals[] = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
const SIGNALS: NodeJS.Signals[] = [...STOPPING_SIGNALS, 'SIGUSR1', 'SIGUSR2'];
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

/** SIGKILL, a host's last resort, cannot be passed on. So a shell waits for this process to vanish, and sends it then. */
function killIfOrphaned(server: ChildProcess): void {
  if (process.platform === 'win32') return;
  const script = `read -r _ || kill -9 ${server.pid}`;
  const reaper = spawn('/bin/sh', ['-c', script], { stdio: ['pipe', 'ignore', 'ignore'], detached: true });
  reaper.on('error', () => {}).unref();
  reaper.stdin?.on('error', () => {});
  server.once('exit', () => reaper.stdin?.end('\n'));
}

/** Runs the server until it has ended and its output is read. */
export async function relay(command: string, args: string[], readers: Readers | undefined): Promise<Ending> {
  let wasSignalled = false;
  const passOn = (signal: NodeJS.Signals): void => {
    wasSignalled ||= STOPPING_SIGNALS.includes(signal);
    server.kill(signal);
  };
  for (const signal of SIGNALS) process.on(signal, passOn);
  const server = spawn(command, args, { stdio: ['pipe', 'pipe', 'inherit'], windowsHide: true });
  await once(server, 'spawn').catch((cause: unknown) => {
    throw new BlackboxError('BLACKBOX_NOT_FOUND', `Cannot start ${command}: ${systemCode(cause)}.`, { cause });
  });
  killIfOrphaned(server);
  if (readers) watch(process.stdin, readers.fromHost);
  if (readers) watch(server.stdout, readers.fromServer);
  process.stdin.on('error', () => server.stdin.end());
  // A server that stops reading is heard of through its exit, and a host that does through the server's next write.
  server.stdin.on('error', () => {});
  process.stdout.on('error', () => server.stdout.destroy());
  process.stdin.pipe(server.stdin);
  server.stdout.pipe(process.stdout);

  const [status, signal] = (await once(server, 'exit')) as [Ending['status'], Ending['signal']];
  const wasAsked = wasSignalled || (status === 0 && process.stdin.readableEnded);
  // A call that comes now was never the server's.
  process.stdin.destroy();
  for (const each of SIGNALS) process.off(each, passOn);
  await drained(server.stdout);
  return { status, signal, wasAsked };
}

/** Ends this process as the server ended, once the host has all the output. */
export async function endAs({ status, signal }: Ending): Promise<void> {
  // The number is for a signal that Node ignores, such as SIGPIPE.
  process.exitCode = signal ? 128 + constants.signals[signal] : (status ?? 0);
  if (!signal) return;
  await new Promise((resolve) => process.stdout.write('', resolve));
  process.kill(process.pid, signal);
}
