import { badOption } from '../../errors.js';
import { type CallRecorder, setUp } from '../calls.js';
import { Requests } from './requests.js';
import { Conversation } from './conversation.js';

export interface TransportOptions {
  /** Recorded as each call's `agent`. A server with many clients gives each connection its own. */
  agent?: string;
}

/** What the transports of both SDK generations share. */
interface Transport {
  send(message: never, options?: never): Promise<void>;
}

type Handler = (this: unknown, ...args: unknown[]) => unknown;
type Send = (message: unknown, options?: { requestSignal?: AbortSignal }) => Promise<void>;

const INTERNAL_ERROR = -32603;

/** A stateless server has a new transport for each request, so what its tools say of themselves outlives one. */
const servedReadOnly = new WeakMap<CallRecorder, Set<unknown>>();

/** Watches both directions of one transport, since it may be a client's or a server's. */
class TransportWatcher {
  readonly #send: Send;
  readonly #requests: Requests;
  readonly #outgoing: Conversation;
  readonly #incoming: Conversation;

  constructor(recorder: CallRecorder, send: Send, requests: Requests, agent: string | undefined) {
    this.#send = (...args) => requests.send(args[0], () => send(...args));
    this.#requests = requests;
    this.#outgoing = new Conversation(recorder, agent);
    if (!servedReadOnly.has(recorder)) servedReadOnly.set(recorder, new Set());
    this.#incoming = new Conversation(recorder, agent, servedReadOnly.get(recorder));
  }

  // Nothing is awaited before the real `send`, so no message overtakes another.
  send = async (...args: Parameters<Send>): Promise<void> => {
    const [message, options] = args;
    this.#incoming.toCaller(message);
    const isCall = this.#outgoing.fromCaller(message) !== undefined;
    // Where each request has its own stream, it is cancelled by this signal and not by a message.
    if (isCall)
      options?.requestSignal?.addEventListener('abort', () => this.#outgoing.abandon(message, { code: 'CANCELLED' }));
    try {
      return await this.#send(...args);
    } catch (error) {
      this.#requests.fail(message, error);
      if (isCall) this.#outgoing.abandon(message, { ok: false, error });
      throw error;
    }
  };

  /** Returns whether the message may be delivered. */
  onmessage(message: unknown): boolean {
    this.#requests.receive(message);
    this.#outgoing.toCaller(message);
    try {
      this.#incoming.fromCaller(message);
      return true;
    } catch {
      // A strict recorder: the tool must not run, and its client must not be left waiting.
      const error = { code: INTERNAL_ERROR, message: 'The call was not run, because it could not be recorded.' };
      this.#send({ jsonrpc: '2.0', id: (message as { id: unknown }).id, error }).catch(() => {});
      return false;
    }
  }

  onclose(): boolean {
    this.#requests.close();
    this.#outgoing.close();
    this.#incoming.close();
    return true;
  }
}

/** A client's or server's transport, with each `tools/call` through it recorded. Connect to the one returned. */
export function recordTransport<Given extends Transport>(
  recorder: CallRecorder,
  transport: Given,
  { agent }: TransportOptions = {},
): Given {
  const tap = setUp(recorder, 'mcp');
  if (typeof transport?.send !== 'function') throw badOption('transport', 'an MCP transport', transport);
  const requests = new Requests(tap, (message) => (transport as { onmessage?: Handler }).onmessage?.(message));
  const watcher = new TransportWatcher(
    recorder,
    (...args) => Reflect.apply(transport.send, transport, args),
    requests,
    agent,
  );
  let send: unknown = watcher.send;
  // The SDKs read a handler back, to chain it or to compare it, so they must get their own and not ours.
  const originals = new WeakMap<object, Handler>();

  function tapped(event: 'onmessage' | 'onclose', handler: Handler): Handler {
    function tappedHandler(this: unknown, ...args: unknown[]): unknown {
      return watcher[event](args[0]) ? Reflect.apply(handler, this, args) : undefined;
    }
    originals.set(tappedHandler, handler);
    return tappedHandler;
  }

  // A proxy, because the SDKs also probe a transport's class and its optional members.
  return new Proxy(transport, {
    get(target, key) {
      if (key === 'send') return send;
      if (key === 'start' && tap.isAnswering()) return async () => {};
      const value: unknown = Reflect.get(target, key);
      if (typeof value !== 'function') return value;
      if (String(key).startsWith('on')) return originals.get(value) ?? value;
      // A method must reach the private fields of the real transport.
      return key === 'constructor' || Object.hasOwn(target, key) ? value : value.bind(target);
    },
    set(target, key, value) {
      if (key === 'send') send = value;
      const isTapped = (key === 'onmessage' || key === 'onclose') && typeof value === 'function';
      return key === 'send' || Reflect.set(target, key, isTapped ? tapped(key, value) : value);
    },
  });
}

/** Makes `server` record every transport that it is connected to, for where the SDK makes the transport itself. */
export function recordServer<Given extends { connect(transport: never): Promise<void> }>(
  recorder: CallRecorder,
  server: Given,
  options?: TransportOptions,
): Given {
  setUp(recorder, 'mcp');
  if (typeof server?.connect !== 'function') throw badOption('server', 'an MCP server', server);
  const { connect } = server;
  server.connect = (transport: Transport, ...rest: unknown[]) =>
    Reflect.apply(connect, server, [recordTransport(recorder, transport, options), ...rest]);
  return server;
}
