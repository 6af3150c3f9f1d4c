import fs from 'node:fs';
import net from 'node:net';
import { join } from 'node:path';
import timers from 'node:timers/promises';
import { sha256 } from '../chain/hash.js';
import { quietly, systemCode } from '../errors.js';
import { asOwnCall, startOwnWorker } from '../own-calls.js';
import { type Listener, type SocketState, uniqueName } from './disk.js';

// The limit on macOS, which is the lowest. A longer socket path is silently cut short.
const MAX_ADDRESS_BYTES = 103;
const PIPE_INSTANCES = 4;
const PIPE_POLL_MS = 20;
/** A worker starts in about 30 ms. This is for a machine that is overloaded. */
const PROBE_WORKER_MS = 5000;

// It stores 1 after a connection, and otherwise the error's number, which is negative.
const PROBE_WORKER = `
const { path, answer } = require('worker_threads').workerData;
const tell = (value) => (Atomics.store(answer, 0, value), Atomics.notify(answer, 0), socket.destroy());
const socket = require('net').connect(path, () => tell(1)).on('error', (error) => tell(error.errno));`;

/** Calls `use` with an address for the socket. The address holds only until `use` returns. */
export function withAddress<T>(
  platform: NodeJS.Platform,
  folder: string,
  name: string,
  use: (address: string) => T,
): T {
  if (platform === 'win32') {
    return use(`\\\\.\\pipe\\blackbox-${sha256(fs.realpathSync.native(folder).toLowerCase())}-${name}`);
  }
  const path = join(folder, name);
  if (Buffer.byteLength(path) <= MAX_ADDRESS_BYTES) return use(path);
  if (platform === 'linux') {
    const fd = fs.openSync(folder, 'r');
    try {
      return use(`/proc/self/fd/${fd}/${name}`);
    } finally {
      fs.closeSync(fd);
    }
  }
  const shortcut = `/tmp/blackbox-${uniqueName()}`;
  fs.symlinkSync(folder, shortcut);
  try {
    return use(`${shortcut}/${name}`);
  } finally {
    quietly(() => fs.unlinkSync(shortcut));
  }
}

function ignore(): void {}

/** The answer comes from the event loop, so a blocked or paused writer accepts and stays silent. */
function answer(socket: net.Socket): void {
  socket.on('error', ignore).unref();
  socket.end('.', () => socket.destroy());
}

export function listen(platform: NodeJS.Platform, folder: string, name: string): Listener {
  const server = net.createServer(answer).on('error', ignore);
  // Without `exclusive`, a cluster worker's socket would belong to its primary.
  withAddress(platform, folder, name, (path) => server.listen({ path, exclusive: true }));
  server.unref();
  // Connecting needs write permission. Whoever may enter the folder may ask whether its writer lives.
  if (platform !== 'win32') quietly(() => fs.chmodSync(join(folder, name), 0o666));
  return {
    failure: server.listening ? undefined : new Promise((resolve) => server.once('error', resolve)),
    close: () => void server.close(),
  };
}

function stateAfter(error: unknown): SocketState {
  const code = systemCode(error);
  if (code === 'ECONNREFUSED') return 'dead';
  if (code === 'ENOENT') return 'gone';
  // A full queue of connections: its process lives, and has long accepted none.
  if (code === 'EAGAIN') return 'silent';
  // It accepted, and then closed or died. Only a refusal proves death.
  if (code === 'ECONNRESET' || code === 'EPIPE') return 'alive';
  throw error;
}

/**
 * A pipe has four instances, and a blocked writer replaces none that a probe has used. Connecting then waits
 * 30 s for a free one, whereas opening the pipe as a file fails at once.
 */
function openPipe(address: string): SocketState {
  try {
    fs.closeSync(fs.openSync(address, 'r+'));
    return 'alive';
  } catch (error) {
    return systemCode(error) === 'EBUSY' ? 'silent' : stateAfter(error);
  }
}

/** Only a writer whose event loop runs can be opened more often than its pipe has instances. */
async function probePipe(address: string, answerMs: number | undefined): Promise<SocketState> {
  if (answerMs === undefined) return openPipe(address);
  for (let opened = 0, waitedMs = 0; opened <= PIPE_INSTANCES;) {
    const state = openPipe(address);
    if (state === 'alive') opened++;
    else if (state !== 'silent' || waitedMs >= answerMs) return state;
    else waitedMs += await timers.setTimeout(PIPE_POLL_MS, PIPE_POLL_MS);
  }
  return 'alive';
}

/** Node connects only through an event loop, so a worker thread lends its own while this thread waits. */
function connectInWorker(path: string): SocketState {
  const answer = new Int32Array(new SharedArrayBuffer(4));
  startOwnWorker(PROBE_WORKER, { workerData: { path, answer } }).on('error', ignore).unref();
  Atomics.wait(answer, 0, 0, PROBE_WORKER_MS);
  const errno = Atomics.load(answer, 0);
  if (errno === 1) return 'alive';
  const code = errno === 0 ? 'ETIMEDOUT' : process.getBuiltinModule('node:util').getSystemErrorName(errno);
  return stateAfter(Object.assign(new Error(`${code}: the folder's lock could not be asked`), { code }));
}

/** As `probe`, before it returns. Only for a Unix socket. */
export function probeNow(platform: NodeJS.Platform, folder: string, name: string): SocketState {
  return withAddress(platform, folder, name, connectInWorker);
}

export async function probe(
  platform: NodeJS.Platform,
  folder: string,
  name: string,
  answerMs?: number,
): Promise<SocketState> {
  if (platform === 'win32') return withAddress(platform, folder, name, (pipe) => probePipe(pipe, answerMs));
  let socket: net.Socket | undefined;
  try {
    return await new Promise<SocketState>((resolve, reject) => {
      socket = withAddress(platform, folder, name, (path) => asOwnCall(() => net.connect(path))).on('error', reject);
      const alive = (): void => resolve('alive');
      if (answerMs === undefined) socket.on('connect', alive);
      else
        socket
          .on('data', alive)
          .on('end', alive)
          .setTimeout(answerMs, () => resolve('silent'));
    });
  } catch (error) {
    return stateAfter(error);
  } finally {
    socket?.destroy();
  }
}
