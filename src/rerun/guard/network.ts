// Keeps a rerun off the network. Every client ends at a socket, so that is the last stop. The clients that share their
// connections are stopped earlier, which leaves those connections fit for use, and lets the error name the request.
import dgram from 'node:dgram';
import { channel } from 'node:diagnostics_channel';
import dns from 'node:dns';
import http from 'node:http';
import http2 from 'node:http2';
import { syncBuiltinESMExports } from 'node:module';
import net from 'node:net';
import { Duplex } from 'node:stream';
import { connectOptionsOf } from '../../connect-options.js';
import { intercept } from '../../intercept.js';
import { asOwnCall, isOwnCall } from '../../own-calls.js';
import { underSymbol } from '../../symbols.js';
import { currentRerun } from '../slot.js';
import { nativeBinding } from '../../spawns.js';
import { type Attempt, attemptOfRequest, namesOfHost } from './attempt.js';
import { isWatching, refusalOf } from './owner.js';
import { namesOfPipe } from './programs.js';

interface Socket extends net.Socket {
  /** The name that was looked up. */
  _host?: string | null;
  /** Set on a connection that a server has accepted. */
  server?: unknown;
  fd?: number;
  /** The message of `node:http` that it is sending. */
  _httpMessage?: unknown;
}

type Callback = (error: Error) => void;

interface UndiciRequest {
  method: string;
  origin: string | URL;
  path: string;
  upgrade?: unknown;
}

const REDIS_COMMAND = /^\*\d+\r\n\$\d+\r\n[a-z]/gim;

const connected = new WeakMap<object, string[]>();
const undiciSockets = new WeakSet<object>();
// Node may collect a channel that nobody holds.
const UNDICI = { create: channel('undici:request:create'), send: channel('undici:client:sendHeaders') };

function ignore(): void {}

function callBack(args: unknown[], error: Error): void {
  const callback = args.at(-1);
  if (typeof callback === 'function') process.nextTick(callback as Callback, error);
}

function namesOfAddress(args: unknown[]): string[] {
  const { path, host, port } = connectOptionsOf(args);
  return path ? [path] : namesOfHost([typeof host === 'string' && host ? host : 'localhost'], port);
}

function namesOfSocket(socket: Socket): string[] {
  const [host, port] = socket.server
    ? [socket.localAddress, socket.localPort]
    : [socket.remoteAddress, socket.remotePort];
  return connected.get(socket) ?? (port ? namesOfHost([socket._host, host], port) : namesOfPipe(socket));
}

function attemptOfWrite(socket: Socket): Attempt | undefined {
  if (socket.fd === 1 || socket.fd === 2 || socket.destroyed) return undefined;
  // Outside a rerun, a server is the test's own mock, and an HTTP request has been judged where it was made.
  if (!currentRerun() && (socket.server || socket._httpMessage || undiciSockets.has(socket))) return undefined;
  const names = namesOfSocket(socket);
  return { action: `write to its open connection with ${names[0]}`, names };
}

/**
 * A Redis client waits for a reply to each command. Without one it would take the next command's, and ioredis would
 * really send the command once it had reconnected.
 */
function failRedisCommands(socket: Socket, data: string | Uint8Array, { message }: Error): void {
  const text = typeof data === 'string' ? data : Buffer.from(data).toString('latin1');
  const count = socket.server || text[0] !== '*' ? 0 : text.match(REDIS_COMMAND)?.length;
  if (count) process.nextTick(() => socket.readable && socket.push(`-ERR ${message}\r\n`.repeat(count)));
}

/** A refused stream is not destroyed: it may be shared, and a client that reconnects sends its commands again. */
function guardWrites<Stream extends object>(
  prototype: Stream,
  attemptOf: (stream: Stream) => Attempt | undefined,
  onRefusal?: (stream: Stream, data: string | Uint8Array, refusal: Error) => void,
): void {
  for (const method of ['write', 'end'])
    intercept(prototype, method, (proceed, args, stream) => {
      const hasData = typeof args[0] === 'string' || ArrayBuffer.isView(args[0]);
      const attempt = hasData && isWatching() && attemptOf(stream as Stream);
      const refusal = attempt && refusalOf(attempt);
      if (!refusal) return proceed();
      callBack(args, refusal);
      onRefusal?.(stream as Stream, args[0] as string | Uint8Array, refusal);
      return method === 'write' ? true : stream;
    });
}

function guardSockets(): void {
  intercept(net.Socket.prototype, 'connect', (proceed, args, self) => {
    const [socket, names] = [self as Socket, namesOfAddress(args)];
    // The recorder asks a folder's lock whether its writer lives.
    const isLock = isOwnCall() && names.length === 1;
    const refusal = isLock ? undefined : refusalOf({ action: `connect to ${names[0]}`, names, isRoutine: true });
    connected.set(socket, names);
    if (!refusal) return proceed();
    // It fails as a name that cannot be found does, which every client expects.
    const lookup = (...given: unknown[]): void => callBack(given, refusal);
    args.splice(0, args.length, { host: 'refused.invalid', port: 1, lookup });
    // The rerun itself rejects, so an `error` that the bot does not hear need not end the whole test run.
    socket.on('error', ignore);
    return proceed();
  });
  guardWrites(net.Socket.prototype as Socket, attemptOfWrite, failRedisCommands);
}

function guardHttp(): void {
  intercept(http.Agent.prototype, 'addRequest', (proceed, args) => {
    const [request, options] = args as [http.ClientRequest, http.RequestOptions];
    const { method, protocol, path } = request;
    const names = namesOfAddress([{ ...options, path: options.socketPath }]);
    const attempt = attemptOfRequest(method, `${protocol}//${request.getHeader('host')}${path}`);
    const refusal = refusalOf({ action: attempt?.action ?? `send ${method} to ${names[0]}`, names }, true);
    if (!refusal) return proceed();
    // As an agent tells a request that it could not connect.
    Reflect.apply(request.on('error', ignore).onSocket, request, [undefined, refusal]);
  });
}

/** Every copy of undici, so also `fetch`. A refused request that gets a connection ends that before it is sent. */
function guardUndici(): void {
  const refusals = new WeakMap<object, Error>();
  UNDICI.create.subscribe((message) => {
    const { request } = message as { request: UndiciRequest };
    const attempt =
      isWatching() && attemptOfRequest(request.method, String(request.origin).replace(/\/$/, '') + request.path);
    const refusal = attempt && refusalOf(attempt);
    if (refusal) refusals.set(request, refusal);
  });
  UNDICI.send.subscribe((message) => {
    const { request, socket } = message as { request: UndiciRequest; socket: net.Socket };
    if (refusals.has(request)) socket.destroy(refusals.get(request));
    if (request.upgrade || request.method === 'CONNECT') undiciSockets.delete(socket);
    else undiciSockets.add(socket);
  });
}

function namesOfSession(session: object): string[] {
  // `session.socket` is only a proxy for this one.
  const socket = underSymbol<Socket>(session, 'socket')!;
  if (!socket.connecting || connected.has(socket)) return namesOfSocket(socket);
  const [, host, port] = /^(.*):(\d+)$/.exec(underSymbol<string>(session, 'authority') ?? '') ?? [];
  return host ? namesOfHost([host], port) : namesOfSocket(socket);
}

/** A session writes to its socket from native code. Node exports no class for it or its streams, so one of each is made. */
function guardHttp2(): void {
  const createConnection = (): Duplex => new Duplex({ read: ignore, write: ignore });
  const sample = http2.connect('http://localhost', { createConnection }).on('error', ignore);
  const sampleStream = asOwnCall(() => sample.request()).on('error', ignore);
  guardWrites<http2.ClientHttp2Stream>(Object.getPrototypeOf(sampleStream), ({ session }) => {
    const names = session && !session.destroyed && namesOfSession(session);
    return names ? { action: `write to its open stream with ${names[0]}`, names } : undefined;
  });
  intercept(Object.getPrototypeOf(sample), 'request', (proceed, [headers], self) => {
    const session = self as http2.ClientHttp2Session;
    if (session.destroyed || !isWatching()) return proceed();
    const names = namesOfSession(session);
    const { ':method': method = 'GET', ':path': path = '/' } = (headers ?? {}) as http2.OutgoingHttpHeaders;
    const attempt = attemptOfRequest(String(method), `http://${names[0]}${String(path)}`);
    const refusal = refusalOf({ action: attempt?.action ?? `send a request to ${names[0]}`, names });
    if (refusal) throw refusal;
    return proceed();
  });
  sample.destroy();
}

function guardDatagrams(): void {
  intercept(dgram.Socket.prototype, 'send', (proceed, args, self) => {
    let target: { address?: unknown; port?: unknown };
    try {
      target = (self as dgram.Socket).remoteAddress();
    } catch {
      const [port, address] = args.slice(typeof args[2] === 'number' ? 3 : 1);
      target = { port, address };
    }
    const names = namesOfAddress([target.port, target.address]);
    const refusal = refusalOf({ action: `send a datagram to ${names[0]}`, names });
    return refusal ? callBack(args, refusal) : proceed();
  });
}

function refusalOfLookup(host: unknown): Error | undefined {
  if (typeof host !== 'string' || !host || host === 'localhost' || net.isIP(host)) return undefined;
  return refusalOf({ action: `look up ${host}`, names: [host.toLowerCase()], isAnyPort: true, isRoutine: true });
}

function guardLookups(): void {
  intercept(dns, 'lookup', (proceed, args) => {
    const refusal = refusalOfLookup(args[0]);
    return refusal ? callBack(args, refusal) : proceed();
  });
  intercept(dns.promises, 'lookup', (proceed, [host]) => {
    const refusal = refusalOfLookup(host);
    return refusal ? Promise.reject(refusal) : proceed();
  });
  syncBuiltinESMExports();
  const { prototype } = nativeBinding<{ ChannelWrap: { prototype: object } }>('cares_wrap').ChannelWrap;
  for (const method of Object.getOwnPropertyNames(prototype).filter((name) => name.startsWith('query')))
    intercept(prototype, method, (proceed, [, host]) => {
      const refusal = refusalOfLookup(host);
      if (refusal) throw refusal;
      return proceed();
    });
}

export function guardNetwork(): void {
  guardHttp2();
  guardSockets();
  guardHttp();
  guardUndici();
  guardDatagrams();
  guardLookups();
}
