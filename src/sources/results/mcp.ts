// An MCP client in a run with results. Every request is kept, not only a tool's, so that a rerun needs no server.
import { isObject } from '../../chain/json.js';
import { isError } from '../../outcome/peek.js';
import { internalsOf } from '../../recorder/internals.js';
import type { AnsweredCall, KeptCall } from '../../recorder/results/exchange.js';
import { currentRerun } from '../../recorder/results/rerun-slot.js';
import type { CallRecorder } from '../calls.js';
import { Pending } from '../pending.js';

interface Message {
  id?: unknown;
  method?: unknown;
  params?: { name?: unknown; arguments?: unknown };
  result?: unknown;
  error?: unknown;
}

type Deliver = (response: object) => void;

/** `_meta` is left out, as it holds a token that counts the connection's requests. */
function callOf({ method, params }: Message): { tool: string; args: unknown } {
  if (method === 'tools/call') return { tool: String(params?.name), args: params?.arguments };
  return { tool: `mcp ${String(method)}`, args: { ...params, _meta: undefined } };
}

/** A protocol error is a plain object. An Error is what `send` threw, or the rerun's own. */
async function answer(call: AnsweredCall, id: unknown, deliver: Deliver): Promise<void> {
  const outcome = await call.answer.then(
    (result) => ({ result }),
    (error: unknown) => (isError(error) ? Promise.reject(error) : { error }),
  );
  deliver({ jsonrpc: '2.0', id, ...outcome });
}

/** Stands between one transport and what is sent through it. */
export class KeptRequests {
  readonly #recorder: CallRecorder;
  readonly #deliver: Deliver;
  readonly #open = new Pending<KeptCall>();

  /** `deliver` hands a message to the transport's `onmessage`. */
  constructor(recorder: CallRecorder, deliver: Deliver) {
    this.#recorder = recorder;
    this.#deliver = deliver;
  }

  /** In a rerun no server is started, and no connection is made. */
  get skipsStart(): boolean {
    return currentRerun() !== undefined;
  }

  /** Calls `send`, unless a rerun answers in its place. */
  send(given: unknown, send: () => Promise<void>): Promise<void> {
    const message: Message = isObject(given) ? given : {};
    if (message.method === undefined) return send();
    if (message.id === undefined) return currentRerun() ? Promise.resolve() : send();
    const { tool, args } = callOf(message);
    const exchange = internalsOf(this.#recorder).exchange?.(tool, () => ({ args }));
    if (!exchange) return send();
    return exchange.answer ? answer(exchange, message.id, this.#deliver) : this.#keep(exchange, message.id, send);
  }

  /** Takes each message that arrives. */
  receive(given: unknown): void {
    if (this.#open.size === 0 || !isObject(given) || given.method !== undefined) return;
    const kept = this.#open.take(given.id);
    if (given.error === undefined || given.error === null) kept?.resolve(given.result);
    else kept?.reject(given.error);
  }

  /** The transport has closed. Both SDKs fail the open requests with this error. */
  close(): void {
    for (const kept of this.#open.takeAll()) kept.reject({ code: -32000, message: 'Connection closed' });
  }

  async #keep(kept: KeptCall, id: unknown, send: () => Promise<void>): Promise<void> {
    this.#open.add(id, kept);
    try {
      await kept.within(send);
    } catch (error) {
      this.#open.take(id)?.reject(error);
      throw error;
    }
  }
}
