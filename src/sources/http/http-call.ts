// One HTTP request and its response as lines of the trail, whichever client made it.
import { AsyncResource } from 'node:async_hooks';
import { quietly } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import { outcomeOfResponse } from '../../outcome/response.js';
import { internalsOf, type StartedCall } from '../../recorder/internals.js';
import type { StartEvent } from '../../recorder/types.js';
import type { CallRecorder } from '../calls.js';
import { ModelBody } from '../models/model-body.js';
import { takeOfferedCall } from '../models/offer.js';
import { mayCallModel, type ModelRequest, readModelRequest } from '../models/request.js';
import { useOfRequest } from '../models/use.js';
import type { BodyListener, Head, ReadCalls } from './body.js';
import type { Endpoint } from './endpoint.js';
import { type HeaderReader, isLongPoll } from './long-polls.js';
import { PlainBody } from './plain-body.js';

export interface HttpRequest {
  method: string;
  url: string;
  endpoint: Endpoint;
  /** By default, the method and the endpoint's name. */
  tool?: string;
  header?: HeaderReader;
  body?: unknown;
  signal?: AbortSignal | null;
}

// `WS` stands for a WebSocket's handshake.
const SAFE_METHODS = ['GET', 'HEAD', 'OPTIONS', 'WS'];

function roleOf({ method, url, endpoint, header = () => undefined }: HttpRequest): StartEvent['role'] {
  if (method === 'WS') return 'connection';
  let isWait = false;
  quietly(() => (isWait = !mayCallModel(method, endpoint.path) && isLongPoll(url, endpoint.path, header)));
  return isWait ? 'wait' : undefined;
}

function eventOfRequest(request: HttpRequest): StartEvent {
  const { method, url, endpoint, tool } = request;
  return {
    role: roleOf(request),
    tool: tool || `${method} ${endpoint.name}`,
    kind: SAFE_METHODS.includes(method) ? 'read' : 'write',
    // A data URL is a body.
    args: { method, url: /^data:/i.test(url) ? 'data:' : url },
  };
}

export class HttpCall implements ReadCalls {
  readonly call: StartedCall;
  readonly signal: AbortSignal | null | undefined;
  /** Whether `sent` has any use for the request's body. */
  readonly mayCallModel: boolean;
  readonly #recorder: CallRecorder;
  readonly #event: StartEvent;
  readonly #path: string;
  readonly #context = new AsyncResource('BlackboxRequest');
  #model: ModelRequest | undefined;

  /** Writes the start line, and throws if a strict recorder refuses it. */
  constructor(recorder: CallRecorder, request: HttpRequest) {
    this.#recorder = recorder;
    this.#event = eventOfRequest(request);
    this.#path = request.endpoint.path;
    this.signal = request.signal;
    this.mayCallModel = mayCallModel(request.method, this.#path);
    this.sent(request.body);
    const model = this.#model && useOfRequest(this.#model);
    const offered = model && takeOfferedCall(recorder, model.name);
    this.call = offered ?? internalsOf(recorder).start(model ? ({ ...this.#event, model } as StartEvent) : this.#event);
  }

  get tool(): string {
    return this.#event.tool;
  }

  /** For a client that shows the request's body only as it sends it. */
  sent(body: unknown): void {
    if (this.mayCallModel) this.#model = readModelRequest(this.#path, body);
  }

  /** Ends a call that has no response to read. */
  end(outcome: Outcome): void {
    this.call.end({ ...outcome, model: this.#model && useOfRequest(this.#model) });
  }

  failed(error: unknown): void {
    this.end({ ok: false, error });
    this.wake(error);
  }

  /**
   * Ends the call, or leaves that to the listener, which must hear of the body's end.
   * `replies` are the client's own objects for the response, which its error may hold.
   */
  responded(head: Head, ...replies: unknown[]): BodyListener {
    const listener = this.#listenerOf(head);
    if (head.status >= 400) this.wake(...replies);
    return listener;
  }

  wake(...failures: unknown[]): void {
    this.call.wake(...failures);
  }

  #listenerOf(head: Head): BodyListener {
    const isRedirect = head.status >= 300 && head.status < 400;
    if (this.#model && !isRedirect) return new ModelBody(this.call, this.#model, head, this);
    this.call.end(outcomeOfResponse(head));
    return new PlainBody(this);
  }

  start(): StartedCall | undefined {
    const { tool, role, args } = this.#event;
    const event: StartEvent = { tool, kind: 'read', role, args: { ...(args as object), part: 'body' } };
    let call: StartedCall | undefined;
    quietly(() => (call = this.#context.runInAsyncScope(() => internalsOf(this.#recorder).start(event))));
    return call;
  }

  readonly digest = (text: string): string => internalsOf(this.#recorder).digest(text);
}
