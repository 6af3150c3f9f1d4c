// The one patch of `net.Socket`. It hands the bytes of the bot's outgoing connections to whoever reads them.
import net from 'node:net';
import { addressOf, connectOptionsOf } from '../../connect-options.js';
import { quietly } from '../../errors.js';
import { before } from '../../intercept.js';
import type { Outcome } from '../../outcome/outcome.js';
import { isOwnCall } from '../../own-calls.js';
import { isConnectOfHttp, listenToUndici } from './http-sockets.js';
import { symbolOf } from '../../symbols.js';
import type { Connection, Protocol, Reader } from './protocol.js';

interface Socket extends net.Socket {
  /** The socket that a TLS socket was put on. */
  _parent?: Socket | null;
}

/** Follows a connection of any protocol. It hears of everything before the reader does. */
export interface Watcher extends Reader, Pick<Connection, 'ready' | 'refused' | 'leaving'> {
  /** A reader has taken the connection, or with `undefined` has given it up. */
  readBy(protocol: string | undefined): void;
}

export const CUT: Outcome = {
  ok: false,
  code: 'ECONNRESET',
  fault: 'network',
  error: 'the server closed the connection',
};
export const CLOSED_BY_BOT: Outcome = { code: 'CANCELLED', fault: 'cancelled', error: 'the bot closed the connection' };
const UNREAD: Outcome = { ok: null, note: 'the rest of its connection could not be read' };

const protocols: Protocol[] = [];
const traffics = new WeakMap<object, Traffic>();
let newWatcher: ((connection: Connection) => Watcher) | undefined;
let isPatched = false;

class Traffic implements Connection {
  readonly #watcher: Watcher | undefined;
  #reader: Reader | undefined;
  #hasSent = false;
  #isClosed = false;

  constructor(
    readonly address: string,
    public socket: Socket,
  ) {
    this.#watcher = newWatcher?.(this);
  }

  ready(): void {
    this.#watcher?.ready();
  }

  refused(outcome: Outcome): void {
    this.#watcher?.refused(outcome);
  }

  leaving(): void {
    this.#watcher?.leaving();
  }

  sent(chunk: Buffer): void {
    if (this.#isClosed) return;
    if (!this.#hasSent) {
      this.#hasSent = true;
      const protocol = protocols.find((each) => each.recognizes(chunk));
      this.#reader = protocol?.read(this);
      if (protocol) this.#watcher?.readBy(protocol.name);
    }
    this.#pass('sent', chunk);
  }

  received(chunk: Buffer): void {
    if (!this.#isClosed) this.#pass('received', chunk);
  }

  closed(outcome: Outcome): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    quietly(() => this.#watcher?.closed(outcome));
    this.#stopReading(outcome);
  }

  #pass(direction: 'sent' | 'received', chunk: Buffer): void {
    quietly(() => this.#watcher?.[direction](chunk));
    try {
      this.#reader?.[direction](chunk);
    } catch {
      this.#watcher?.readBy(undefined);
      this.#stopReading(UNREAD);
    }
  }

  #stopReading(outcome: Outcome): void {
    const reader = this.#reader;
    this.#reader = undefined;
    reader?.closed(outcome);
  }
}

function bytesOf(data: string | Uint8Array, encoding: unknown): Buffer {
  if (typeof data !== 'string') return Buffer.from(data.buffer, data.byteOffset, data.byteLength);
  return Buffer.from(data, typeof encoding === 'string' ? (encoding as BufferEncoding) : undefined);
}

const hearing = new WeakSet<object>();

/** With `onread`, as in postgres.js, what arrives is not pushed. Node calls a function that it keeps under a symbol. */
function hearsOnread(socket: Socket): boolean {
  const key = symbolOf(socket, 'kBufferCb');
  const onread: unknown = key && Reflect.get(socket, key);
  if (typeof onread !== 'function' || hearing.has(socket)) return key !== undefined;
  hearing.add(socket);
  return Reflect.set(socket, key!, function (this: Socket, length: number, bytes: Uint8Array): unknown {
    quietly(() => onPush(socket, [Buffer.from(bytes.buffer, bytes.byteOffset, length)]));
    return Reflect.apply(onread, this, [length, bytes]);
  });
}

function onConnect(socket: Socket, args: unknown[]): void {
  traffics.get(socket)?.closed(CLOSED_BY_BOT);
  traffics.delete(socket);
  const options = connectOptionsOf(args);
  const address = addressOf(options);
  if (isConnectOfHttp(options) || isOwnCall() || (options.onread && !hearsOnread(socket)) || !address) return;
  traffics.set(socket, new Traffic(address, socket));
}

/** Once a TLS socket is on top, the one below carries only ciphertext. */
function trafficOf(socket: Socket): Traffic | undefined {
  let traffic = traffics.get(socket);
  if (!traffic && socket._parent && (traffic = traffics.get(socket._parent)))
    traffics.set((traffic.socket = socket), traffic);
  return traffic?.socket === socket ? traffic : undefined;
}

function onWrite(socket: Socket, [data, encoding]: unknown[]): void {
  const traffic = trafficOf(socket);
  const hasBytes = (typeof data === 'string' || data instanceof Uint8Array) && data.length > 0;
  if (traffic && hasBytes && !socket.writableEnded) traffic.sent(bytesOf(data, encoding));
}

function onPush(socket: Socket, [chunk]: unknown[]): void {
  if (chunk === null) trafficOf(socket)?.closed(socket.writableEnded ? CLOSED_BY_BOT : CUT);
  else if (Buffer.isBuffer(chunk)) trafficOf(socket)?.received(chunk);
}

function onDestroy(socket: Socket, [error]: unknown[]): void {
  (trafficOf(socket) ?? traffics.get(socket))?.closed(error ? { ok: false, error } : CLOSED_BY_BOT);
}

function patchSockets(): void {
  if (isPatched) return;
  isPatched = true;
  listenToUndici();
  before(net.Socket.prototype, 'connect', onConnect);
  before(net.Socket.prototype, 'write', onWrite);
  before(net.Socket.prototype, 'end', onWrite);
  before(net.Socket.prototype, 'push', onPush);
  before(net.Socket.prototype, '_destroy', onDestroy);
}

/** From now on, `protocol` reads each new connection whose first bytes it recognizes. */
export function readProtocol(protocol: Protocol): void {
  protocols.push(protocol);
  patchSockets();
}

export function watchConnections(watch: (connection: Connection) => Watcher): void {
  newWatcher = watch;
  patchSockets();
}
