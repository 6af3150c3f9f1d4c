// Sees the text that the bot writes to stdout and stderr. Bytes are left unread: they are the forwarded output of a
// child or a worker, cut anywhere, or the recorder's own report.
import fs from 'node:fs';
import { Socket } from 'node:net';
import { isatty } from 'node:tty';
import { isMainThread } from 'node:worker_threads';
import { quietly } from '../../errors.js';
import { intercept } from '../../intercept.js';

/** It must not throw. */
type OnText = (text: string, isStderr: boolean) => unknown;

const STDOUT = 1;
const STDERR = 2;

function getsSocket(fd: number): boolean {
  // With `bigint`, for the reason given at `stat` in ring/node-disk.ts.
  const stats = fs.fstatSync(fd, { bigint: true });
  return isMainThread && (stats.isFIFO() || stats.isSocket() || isatty(fd));
}

/** `write` is wrapped on prototypes only, since pino writes in another way to a stream that has its own. */
export function watchStreams(onText: OnText): void {
  // Opening a pipe's stream would make the pipe non-blocking, also for the other processes that share it.
  intercept(Socket.prototype, 'write', (proceed, [text], self) => {
    const stream = self as { _isStdio?: boolean; fd?: number } | undefined;
    if (typeof text === 'string' && stream?._isStdio) onText(text, stream.fd === STDERR);
    return proceed();
  });
  // The class of a file's or a worker's stream is not exported, and opening such a stream changes nothing.
  for (const fd of [STDOUT, STDERR]) {
    quietly(() => {
      if (getsSocket(fd)) return;
      const stream = fd === STDERR ? process.stderr : process.stdout;
      intercept(Object.getPrototypeOf(stream), 'write', (proceed, [text], self) => {
        if (typeof text === 'string' && self === stream) onText(text, fd === STDERR);
        return proceed();
      });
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
