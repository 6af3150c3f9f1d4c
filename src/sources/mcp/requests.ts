// Passes every request of an MCP client through the tap, and not only a tool's, so that its answers need no server.
import { isObject } from '../../chain/json.js';
import { isError } from '../../outcome/peek.js';
import type { OpenCall, Tap } from '../../recorder/tap/types.js';
import { AS_IT_IS } from '../../rerun/results/exchange.js';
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

/** A protocol error is a plain object. An Error is what `send` threw, or the tap's own. */
async function deliverAnswer(answer: Promise<unknown>, id: unknown, deliver: Deliver): Promise<void> {
  const outcome = await answer.then(
    (result) => ({ result }),
    (error: unknown) => (isError(error) ? Promise.reject(error) : { error }),
  );
  deliver({ jsonrpc: '2.0', id, ...outcome });
}

/** Stands between one transport and what is sent through it. */
export class Requests {
  readonly #tap: Tap;
  readonly #deliver: Deliver;
  readonly #open = new Pending<OpenCall>();

  /** `deliver` hands a message to the transport's `onmessage`. */
  constructor(tap: Tap, deliver: Deliver) {
    this.#tap = tap;
    this.#deliver = deliver;
  }

  /** Calls `send`, unless the tap answers in its place. */
  send(given: unknown, send: () => Promise<void>): Promise<void> {
    const { id, method, params }: Message = isObject(given) ? given : {};
    if (method === undefined) return send();
    if (id === undefined) return this.#tap.isAnswering() ? Promise.resolve() : send();
    const call = this.#tap.call({ ...callOf({ method, params }), isUnlisted: true }, AS_IT_IS);
    if (call.answer) return deliverAnswer(call.answer, id, this.#deliver);
    this.#open.add(id, call);
    return call.inside(send)();
  }

  /** The request could not be sent. */
  fail(given: unknown, error: unknown): void {
    if (isObject(given) && given.method !== undefined) this.#open.take(given.id)?.reject(error);
  }

  /** Takes each message that arrives. */
  receive(given: unknown): void {
    if (!isObject(given) || given.method !== undefined) return;
    const call = this.#open.take(given.id);
    if (given.error === undefined || given.error === null) call?.resolve(given.result, () => ({ ok: true }));
    else call?.reject(given.error);
  }

  /** The transport has closed. Both SDKs fail the open requests with this error. */
  close(): void {
    for (const call of this.#open.takeAll()) call.reject({ code: -32000, message: 'Connection closed' });
  }
}
