// The sockets, servers, children and stdin that keep the process alive. Node lists them, and this adds their origins.
import type { ChildProcess } from 'node:child_process';
import dgram from 'node:dgram';
import net from 'node:net';
import type { Worker } from 'node:worker_threads';
import { listen } from '../../channels.js';
import { monotonicMs } from '../../clock.js';
import { addressOf, connectOptionsOf } from '../../connect-options.js';
import { quietly } from '../../errors.js';
import { before, intercept } from '../../intercept.js';
import { isOwnCall } from '../../own-calls.js';
import { programOf } from '../child-processes.js';
import { underSymbol } from '../../symbols.js';
import { type Origin, readPlace, StackBudget } from './origins.js';

type Server = net.Server | dgram.Socket;

interface Socket extends net.Socket {
  _handle?: { reading?: boolean } | null;
  /** Only the process's own three streams have one. */
  fd?: number;
  /** The one that accepted it. */
  server?: net.Server | null;
}

const MAX_WORKERS = 1024;
/** Node lists the oldest first. Later sockets are only counted, since even a look at each takes long. */
const MAX_NAMED = 1024;
/** Node takes about 10 ms to list so many. A longer list is used again, for a second for each so many. */
const MANY_HANDLES = 10_000;

const stacks = new StackBudget();
/** The recorder's own have `null`. */
const origins = new WeakMap<object, Origin | null>();
/** Node's list has no workers. */
const workers = new Set<WeakRef<Worker>>();
let latest = { origins: [] as Origin[], untilMs: 0 };

function note(handle: object, kind: Origin['kind'], name?: string): Origin | null {
  const origin = isOwnCall() ? null : { kind, name, sinceMs: monotonicMs() };
  if (origin && stacks.allows(name ?? kind)) stacks.take(origin);
  origins.set(handle, origin);
  return origin;
}

/** Its pipes may outlive it, or stay referenced when it is not. They count as the child. */
function noteChild(child: ChildProcess): void {
  const origin = note(child, 'child', programOf(child));
  for (const pipe of [...(child.stdio ?? []), underSymbol(child, 'kChannelHandle')])
    if (pipe) origins.set(pipe, origin);
}

function isRunning(worker: Worker | undefined): worker is Worker {
  return worker !== undefined && worker.threadId !== -1;
}

export function watchHandles(): void {
  before<Socket>(net.Socket.prototype, 'connect', (socket, args) =>
    note(socket, 'socket', addressOf(connectOptionsOf(args))),
  );
  before<Socket>(net.Socket.prototype, 'resume', (socket) => {
    if (socket.fd === 0 && !socket.readableFlowing) note(socket, 'stdin');
  });
  before<net.Server>(net.Server.prototype, 'listen', (server) => server.listening || note(server, 'server'));
  before<Server>(dgram.Socket.prototype, 'bind', (server) => note(server, 'server'));
  listen<{ process: ChildProcess }>('child_process', ({ process: child }) =>
    intercept(child, 'spawn', (proceed) => {
      const result = proceed();
      quietly(() => noteChild(child));
      return result;
    }),
  );
  listen<{ worker: Worker }>('worker_threads', ({ worker }) => {
    if (workers.size < MAX_WORKERS && note(worker, 'child', 'worker thread')) workers.add(new WeakRef(worker));
  });
  const parent = underSymbol(process, 'kChannelHandle');
  if (parent) origins.set(parent, { kind: 'socket', name: 'IPC to the parent', sinceMs: 0 });
}

/** The origin of a handle that was not seen being made. It is at least as old as the first look at it. */
function firstSeen(handle: object, facts: Omit<Origin, 'sinceMs'>): Origin {
  const origin = { ...facts, sinceMs: monotonicMs() };
  origins.set(handle, origin);
  return origin;
}

function originOfServer(server: Server): Origin | null {
  const origin = origins.has(server) ? origins.get(server)! : firstSeen(server, { kind: 'server' });
  if (!origin || origin.name) return origin;
  const own = server.address();
  const address = typeof own === 'string' ? own : own && addressOf({ host: own.address, port: own.port });
  if (address) origin.name = server instanceof dgram.Socket ? `udp ${address}` : address;
  return origin;
}

/** A socket that neither reads nor writes lets the process exit. */
function isActive(socket: Socket): boolean {
  const isOutput = socket.fd === 1 || socket.fd === 2;
  return !isOutput && (socket._handle?.reading || socket.connecting || socket.writableLength > 0);
}

function originOfSocket(socket: Socket): Origin | null {
  const origin = origins.get(socket);
  if (origin !== undefined) return origin;
  if (!socket.server) return firstSeen(socket, { kind: socket.fd === 0 ? 'stdin' : 'socket' });
  // It is named by its server, since a caller's address is private.
  const server = originOfServer(socket.server);
  const name = `incoming ${server?.name ?? ''}`.trim();
  return server && firstSeen(socket, { kind: 'socket', name, place: readPlace(server).place });
}

function originOf(handle: object): Origin | null | undefined {
  // One that is not bound waits for nothing. To read its `_handle` would print a warning.
  if (handle instanceof dgram.Socket) return origins.has(handle) ? originOfServer(handle) : undefined;
  // Deno lists those that are not referenced too.
  if ((handle as { _handle?: { hasRef?(): boolean } })._handle?.hasRef?.() === false) return undefined;
  if (handle instanceof net.Socket) return isActive(handle) ? originOfSocket(handle) : undefined;
  if (handle instanceof net.Server) return handle.listening ? originOfServer(handle) : undefined;
  // Node still lists a child in the iteration of the event loop in which it has ended.
  const { exitCode, signalCode } = handle as Partial<ChildProcess>;
  return typeof exitCode === 'number' || signalCode ? undefined : origins.get(handle);
}

function referencedWorkers(): Worker[] {
  for (const reference of workers) if (!isRunning(reference.deref())) workers.delete(reference);
  const isReferenced = (worker: Worker): unknown => underSymbol<{ hasRef?(): boolean }>(worker, 'kHandle')?.hasRef?.();
  return [...workers].map((reference) => reference.deref()!).filter(isReferenced);
}

function originsOf(listed: object[]): Origin[] {
  const found = new Set<Origin>();
  const rest = { kind: 'socket' as const, sinceMs: 0, count: 0 };
  function add(handle: object): void {
    const origin = originOf(handle);
    if (!origin) return;
    found.add(readPlace(origin));
    if (rest.count === 0) rest.sinceMs = origin.sinceMs;
  }
  for (const handle of listed) {
    if (found.size >= MAX_NAMED && handle instanceof net.Socket) rest.count++;
    else quietly(() => add(handle));
  }
  return rest.count > 0 ? [...found, rest] : [...found];
}

export function referencedHandles(): Origin[] {
  if (monotonicMs() < latest.untilMs) return (stacks.renew(), latest.origins);
  const listed = (process as { _getActiveHandles?(): object[] })._getActiveHandles?.() ?? [];
  const found = originsOf([...listed, ...referencedWorkers()]);
  stacks.renew();
  latest = {
    origins: found,
    untilMs: listed.length > MANY_HANDLES ? monotonicMs() + (1000 * listed.length) / MANY_HANDLES : 0,
  };
  return found;
}
