import type { Begun, Outcome } from '../../recorder/types.js';
import { isInspectable } from '../../outcome/peek.js';
import type { OpenCall, Tap } from '../../recorder/tap/types.js';
import { type CallRecorder, setUp, toolStart } from '../calls.js';
import { outcomeOfToolResult } from '../../outcome/tool-result.js';
import { giveUp, Pending } from '../pending.js';

type Message = Record<string, unknown>;

const MAX_READ_ONLY_TOOLS = 10_000;

const fieldsOf = (value: unknown): Message => (isInspectable(value) ? (value as Message) : {});
const isId = (id: unknown): id is string | number => typeof id === 'string' || typeof id === 'number';

function outcomeOfResponse({ result, error }: Message): Outcome {
  if (error !== undefined && error !== null) return outcomeOfError(fieldsOf(error));
  const { resultType, task } = fieldsOf(result);
  if (resultType === 'input_required') return { ok: null, note: 'input required' };
  if (resultType === 'task' || isInspectable(task)) return { ok: null, note: 'continues as a task' };
  return outcomeOfToolResult(result);
}

/** What the model gets to see. `_meta` may be new each time. */
function contentOf({ result }: Message): unknown {
  const { content, structuredContent } = fieldsOf(result);
  return [content, structuredContent];
}

/** A code in `data` is the server's own, and says more than the protocol's number. */
function outcomeOfError({ code, message, data }: Message): Outcome {
  const own = outcomeOfToolResult({ structuredContent: data }, true);
  return { ...own, code: own.code ?? (isId(code) ? code : null), error: message };
}

/** The protocol cancels a request that timed out like any other. Only the reason tells them apart. */
function outcomeOfCancellation(reason: unknown): Outcome {
  const hasTimedOut = typeof reason === 'string' && /timed? ?out/i.test(reason);
  return { code: hasTimedOut ? 'REQUEST_TIMEOUT' : 'CANCELLED', error: reason };
}

/** The tool calls that one side of an MCP connection makes. Each side numbers its own requests. */
export class Conversation {
  /** Hears that the caller has given up on a call, while that is still open. */
  onTimeout: ((call: Begun) => void) | undefined;
  readonly #tap: Tap;
  readonly #agent: string | undefined;
  readonly #calls = new Pending<OpenCall>(giveUp);
  readonly #listings = new Pending<true>();
  readonly #readOnly: Set<unknown>;

  /** `readOnly` holds the names of the tools known to change nothing, and learns from each `tools/list`. */
  constructor(recorder: CallRecorder, agent?: string, readOnly = new Set<unknown>()) {
    this.#readOnly = readOnly;
    this.#tap = setUp(recorder, 'mcp');
    this.#agent = agent;
  }

  get hasOpenCalls(): boolean {
    return this.#calls.size > 0;
  }

  /** Takes any message from the caller, and returns the call that it begins. Throws only a strict recorder's refusal. */
  fromCaller(message: unknown): Begun | undefined {
    const { id, method, params } = fieldsOf(message);
    const { name, arguments: args, requestId, reason } = fieldsOf(params);
    if (method === 'notifications/cancelled') this.#cancel(requestId, outcomeOfCancellation(reason));
    if (!isId(id)) return undefined;
    if (method === 'tools/list') this.#listings.add(id, true);
    if (method !== 'tools/call') return undefined;
    // By the protocol, a tool may change things unless it says otherwise.
    const kind = this.#readOnly.has(name) ? 'read' : 'write';
    const call = this.#tap.call(toolStart(this.#tap, { tool: name as string, kind, args, id, agent: this.#agent }));
    this.#calls.add(id, call);
    return call;
  }

  /** Takes any message from the side that has the tools. */
  toCaller(message: unknown): void {
    const response = fieldsOf(message);
    if (response.method !== undefined) return;
    if (this.#listings.take(response.id)) this.#learn(fieldsOf(response.result).tools);
    this.#calls.take(response.id)?.resolve(contentOf(response), () => outcomeOfResponse(response));
  }

  /** Ends a call that will get no response. */
  abandon(request: unknown, outcome: Outcome): void {
    this.#calls.take(fieldsOf(request).id)?.end(outcome);
  }

  close(): void {
    for (const call of this.#calls.takeAll()) call.end({ code: 'CONNECTION_CLOSED' });
  }

  #cancel(id: unknown, outcome: Outcome): void {
    const call = this.#calls.take(id);
    if (call && outcome.code === 'REQUEST_TIMEOUT') this.onTimeout?.(call);
    call?.end(outcome);
  }

  #learn(tools: unknown): void {
    for (const { name, annotations } of Array.isArray(tools) ? tools.map(fieldsOf) : []) {
      if (fieldsOf(annotations).readOnlyHint !== true) this.#readOnly.delete(name);
      else if (this.#readOnly.size < MAX_READ_ONLY_TOOLS) this.#readOnly.add(name);
    }
  }
}
