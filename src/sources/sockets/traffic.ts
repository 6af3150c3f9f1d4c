// The one patch of `net.Socket`. It hands the bytes of the bot's outgoing connections to whoever reads them.
import net from 'node:net';
import { Duplex } from 'node:stream';
import { quietly } from '../../errors.js';
import { posingAs } from '../../intercept.js';
import type { Outcome } from '../../outcome/outcome.js';
import { isOwnCall } from '../../own-calls.js';
import type { Connection, Protocol, Reader } from './protocol.js';

interface Socket extends net.Socket {
  /** The socket that a TLS socket was put on. */
  _parent?: Socket | null;
}

const CUT: Outcome = { ok: false, code: 'ECONNRESET', fault: 'network', error: 'the server closed the connection' };
const CLOSED_BY_BOT: Outcome = { code: 'CANCELLED', fault: 'cancelled', error: 'the bot closed the connection' };
const UNREAD: Outcome = { ok: null, note: 'the rest of its connection could not be read' };

const protocols: Protocol[] = [];
const traffics = new WeakMap<object, Traffic>();
let isPatched = false;

class Traffic implements Connection {
  #reader: Reader | undefined;
  #hasSent = false;

  constructor(
    readonly address: string,
    public socket: Socket,
  ) {}

  ready(): void {}
  refused(): void {}
  leaving(): void {}

  sent(data: string | Uint8Array, encoding: unknown): void {
    if (this.#hasSent && !this.#reader) return;
    const chunk = bytesOf(data, encoding);
    if (!this.#hasSent) this.#reader = protocols.find((protocol) => protocol.recognizes(chunk))?.read(this);
    this.#hasSent = true;
    this.#read('sent', chunk);
  }

  received(chunk: Buffer): void {
    this.#read('received', chunk);
  }

  closed(outcome: Outcome): void {
    this.#hasSent = true;
    this.#stopReading(outcome);
  }

  #read(direction: 'sent' | 'received', chunk: Buffer): void {
    try {
      this.#reader?.[direction](chunk);
    } catch {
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

function onConnect(socket: Socket, args: unknown[]): void {
  traffics.delete(socket);
  const { path, host, port, onread } = connectOptionsOf(args);
  // With `onread`, what arrives is not pushed.
  if (isOwnCall() || onread) return;
  const name = host || 'localhost';
  traffics.set(socket, new Traffic(path || `${name.includes(':') ? `[${name}]` : name}:${port}`, socket));
}

function connectOptionsOf(args: unknown[]): { path?: string; host?: string; port?: number; onread?: unknown } {
  // `net.connect` passes its arguments on as one list.
  const [first, second] = args.flat();
  if (typeof first === 'object') return first ?? {};
  if (typeof first === 'string' && Number.isNaN(Number(first))) return { path: first };
  return { port: first as number, host: typeof second === 'string' ? second : undefined };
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
  if (traffic && hasBytes && !socket.writableEnded) traffic.sent(data, encoding);
}

function onPush(socket: Socket, [chunk]: unknown[]): void {
  if (chunk === null) trafficOf(socket)?.closed(socket.writableEnded ? CLOSED_BY_BOT : CUT);
  else if (Buffer.isBuffer(chunk)) trafficOf(socket)?.received(chunk);
}

function onDestroy(socket: Socket, [error]: unknown[]): void {
  (trafficOf(socket) ?? traffics.get(socket))?.closed(error ? { ok: false, error } : CLOSED_BY_BOT);
}

/** Unlike `intercept`, it does not hide a later patch of an inherited method, and adds only one frame to a stack. */
function before(key: string, see: (socket: Socket, args: unknown[]) => void): void {
  type Methods = Record<string, (...args: unknown[]) => unknown>;
  const [prototype, inherited] = [net.Socket.prototype, Duplex.prototype] as unknown as [Methods, Methods];
  const own = Object.hasOwn(prototype, key) ? prototype[key] : undefined;
  function value(this: Socket, ...args: unknown[]): unknown {
    quietly(() => see(this, args));
    return (own ?? inherited[key]!).apply(this, args);
  }
  const descriptor = { value: posingAs(prototype[key]!, value), writable: true, enumerable: true, configurable: true };
  Object.defineProperty(prototype, key, descriptor);
}

function patchSockets(): void {
  if (isPatched) return;
  isPatched = true;
  before('connect', onConnect);
  before('write', onWrite);
  before('end', onWrite);
  before('push', onPush);
  before('_destroy', onDestroy);
}

/** From now on, `protocol` reads each new connection whose first bytes it recognizes. */
export function readProtocol(protocol: Protocol): void {
  protocols.push(protocol);
  patchSockets();
}
