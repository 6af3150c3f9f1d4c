// Sees the text that the bot writes to stdout and stderr. Bytes are left unread: they are the forwarded output of a
// child or a worker, cut anywhere, or the recorder's own report.
import fs from 'node:fs';
import { Socket } from 'node:net';
import { isatty } from 'node:tty';
import { isMainThread } from 'node:worker_threads';
import { quietly } from '../../errors.js';
import { before, intercept } from '../../intercept.js';
import { callSitesTaker } from '../../stacks.js';

/** It must not throw. */
type OnText = (text: string, isStderr: boolean) => unknown;
type Stream = Pick<Socket, 'write'> & { _isStdio?: boolean; fd?: number };

const STDOUT = 1;
const STDERR = 2;
/** Past the recorder's own frames, and those of others who wrap `write`. */
const FRAMES_TO_WRITER = 24;

function getsSocket(fd: number): boolean {
  // With `bigint`, for the reason given at `stat` in ring/node-disk.ts.
  const stats = fs.fstatSync(fd, { bigint: true });
  return isMainThread && (stats.isFIFO() || stats.isSocket() || isatty(fd));
}

/** On a prototype, since pino writes in another way to a stream that has its own `write`. */
function beforeWrite(prototype: Stream, see: (stream: Stream | undefined, text: string) => unknown): void {
  before<Stream | undefined>(prototype, 'write', (stream, [text]) => typeof text === 'string' && see(stream, text));
}

let takeCallSites: ReturnType<typeof callSitesTaker> | undefined;

/** `execSync` and `execFileSync` pass on their child's stderr, and as text if they are given an encoding. */
export function isPassingOnChildText(): boolean {
  takeCallSites ??= callSitesTaker(FRAMES_TO_WRITER);
  return takeCallSites(isPassingOnChildText).some(
    (site) => site.getFileName() === 'node:child_process' && /^exec(?:File)?Sync$/.test(site.getFunctionName() ?? ''),
  );
}

export function watchStreams(onText: OnText): void {
  // Opening a pipe's stream would make the pipe non-blocking, also for the other processes that share it.
  beforeWrite(Socket.prototype, (stream, text) => stream?._isStdio && onText(text, stream.fd === STDERR));
  // The class of a file's or a worker's stream is not exported, and opening such a stream changes nothing.
  for (const fd of [STDOUT, STDERR]) {
    quietly(() => {
      if (getsSocket(fd)) return;
      const stdio = fd === STDERR ? process.stderr : process.stdout;
      beforeWrite(Object.getPrototypeOf(stdio), (stream, text) => stream === stdio && onText(text, fd === STDERR));
    });
  }
}

export function watchDescriptors(onText: OnText): void {
  // A logger's worker writes what another thread has logged.
  if (!isMainThread) return;
  /** For each descriptor, a text that a full pipe may not have taken whole. Its rest will be written again. */
  const unfinished: (string | undefined)[] = [];
  for (const name of ['write', 'writeSync'] as const) {
    const original = fs[name];
    intercept(fs, name, (proceed, [fd, text]) => {
      if ((fd !== STDOUT && fd !== STDERR) || typeof text !== 'string') return proceed();
      // The rest may begin with the remains of a character.
      if (!unfinished[fd]?.endsWith(text.replace(/^\ufffd+/, ''))) onText(text, fd === STDERR);
      unfinished[fd] = text;
      const written = proceed();
      if (written === Buffer.byteLength(text)) unfinished[fd] = undefined;
      return written;
    });
    // `util.promisify` reads the names of the callback's values from a symbol.
    for (const key of Object.getOwnPropertySymbols(original))
      Object.defineProperty(fs[name], key, Object.getOwnPropertyDescriptor(original, key)!);
  }
}
