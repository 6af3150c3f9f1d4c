// One HTTP request and its response as lines of the trail, whichever client made it.
import { AsyncResource } from 'node:async_hooks';
import { quietly } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import { outcomeOfResponse } from '../../outcome/response.js';
import { parsedOpening } from '../../outcome/text.js';
import { looksGenerated } from '../../redact/rules/looks.js';
import type { Expected, Fits, OpenCall, Start, Tap } from '../../recorder/tap/types.js';
import type { StartEvent } from '../../recorder/types.js';
import type { Codec } from '../../rerun/results/exchange.js';
import { MAX_READ_BYTES, mayCallModel, type ModelRequest, readModelRequest } from '../models/request.js';
import { useOfRequest } from '../models/use.js';
import type { BodyListener, Head, ReadCalls } from './body.js';
import { Chunks } from './chunks.js';
import type { Endpoint } from '../../endpoint.js';
import { type HeaderReader, isLongPoll } from '../../outcome/long-polls.js';
import { ModelBody } from './model-body.js';
import { Opening, OPENING_BYTES } from './opening.js';
import { PlainBody } from './plain-body.js';
import { TimeLimit } from '../time-limit.js';
import { errorAt } from './timeouts.js';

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

/** A model's request is read whole. Of any other, only an echo is sought. */
export function chunksToSend(mayCallModel: boolean): Chunks {
  return new Chunks(mayCallModel ? MAX_READ_BYTES : OPENING_BYTES);
}

function openingOfSent(body: unknown): string | undefined {
  if (body instanceof Chunks) return openingOfSent(body.bytes());
  if (body instanceof Uint8Array) return Buffer.from(body.subarray(0, OPENING_BYTES)).toString();
  return typeof body === 'string' ? body.slice(0, OPENING_BYTES) : undefined;
}

/** A reason is stored though the bot may never have shown it, and may quote a key that no rule has met. */
function withoutGenerated(reason: string): string {
  return reason.replace(/[^\s"'`(),;<>[\]{}]{20,}/g, (word) =>
    looksGenerated(word.replace(/[.:]$/, '')) ? '•••' : word,
  );
}

/** A request may pass the bot's `recordFetch`, the global `fetch`, and a client's channel. The first opens its call. */
export type Layer = 'bot' | 'global' | 'client';

export function expectedAt(layer: Layer, place: string): Expected {
  return { layer, name: place, group: `${layer} ${place}` };
}

/** Two requests of one layer for the same place are two calls. */
const OUTER_LAYERS: Record<Layer, Layer[]> = { bot: [], global: ['bot'], client: ['bot', 'global'] };

export function enclosingRequest(tap: Tap, own: Layer, { place }: Endpoint): OpenCall | undefined {
  const fits: Fits = ({ layer, name }, where) => {
    if (layer === 'model') return false;
    if (own === 'bot') return where === 'inside' && name === place;
    return where === 'inside' || (name === place && layer !== own);
  };
  return tap.enclosing(
    fits,
    OUTER_LAYERS[own].map((layer) => expectedAt(layer, place).group),
  );
}

/** The call that a framework's adapter has opened for a request to `model`. */
function enclosingModelCall(tap: Tap, model: string | undefined): OpenCall | undefined {
  const fits: Fits = ({ layer, name }, where) => {
    // Frameworks put a provider before the name, and not every request shows one.
    const isOfModel = !name || !model || name.endsWith(String(model));
    return layer === 'model' && (where === 'inside' || (where === 'beside' && isOfModel));
  };
  return tap.enclosing(fits, ['model']);
}

export class HttpCall implements ReadCalls {
  readonly call: OpenCall;
  readonly signal: AbortSignal | null | undefined;
  readonly limit: TimeLimit;
  readonly #mayCallModel: boolean;
  readonly #tap: Tap;
  readonly #event: StartEvent;
  readonly #path: string;
  readonly #context = new AsyncResource('BlackboxRequest');
  #model: ModelRequest | undefined;
  #sent: unknown;
  #lastCall: OpenCall | undefined;

  /** Writes the start line, and throws if a strict recorder refuses it. */
  constructor(tap: Tap, request: HttpRequest, codec?: Codec) {
    this.#tap = tap;
    this.#event = eventOfRequest(request);
    this.#path = request.endpoint.path;
    this.signal = request.signal;
    this.limit = new TimeLimit(this.#event, request.signal);
    this.#mayCallModel = mayCallModel(request.method, this.#path);
    this.sent(request.body);
    const model = this.#model && useOfRequest(this.#model);
    const { tool, kind, role, args } = this.#event;
    // Not by a spread, which makes an object that is slow to build and to read.
    const start: Start = {
      tool,
      kind,
      role,
      args,
      model,
      complete: (outcome) => (outcome.ok === false && !outcome.model ? this.#completeFailure(outcome) : outcome),
    };
    this.call = (model && enclosingModelCall(tap, model.name)?.takeOver(start, codec)) ?? tap.call(start, codec);
  }

  /** Adds the model that a failed request asked for, and to a thrown error the time limit that had passed. */
  #completeFailure(outcome: Outcome): Outcome {
    const error = 'code' in outcome ? outcome.error : errorAt(this.limit.reached(), outcome.error);
    return { ...outcome, error, model: this.#model && useOfRequest(this.#model) };
  }

  /** For a client that shows the request's body only as it sends it. It collects that in these, for `sent`. */
  chunksToSend(): Chunks {
    return chunksToSend(this.#mayCallModel);
  }

  sent(body: unknown): void {
    if (this.#mayCallModel)
      this.#model = readModelRequest(this.#path, body instanceof Chunks && !body.isFull ? body.bytes() : body);
    if (!this.#model) this.#sent = body;
  }

  failed(error: unknown): void {
    this.call.reject(error);
    this.wake(error);
  }

  openingOf(head: Head, isOnWire: boolean): Opening | undefined {
    return this.#model && head.status < 400 ? undefined : Opening.of(head, isOnWire);
  }

  outcomeOf(head: Head, body: unknown): Outcome {
    if (body === undefined || this.#model) return outcomeOfResponse(head, body);
    const sent = openingOfSent(this.#sent);
    // A server may quote the login that it was sent.
    if (sent) this.#tap.learn(parsedOpening(sent, sent.length === OPENING_BYTES));
    const outcome = outcomeOfResponse(head, body, sent);
    if (typeof outcome.error === 'string') outcome.error = withoutGenerated(outcome.error);
    return outcome;
  }

  /**
   * Ends the call, or leaves that to the listener, which must hear of the body's end.
   * `replies` are the client's own objects for the response, which its error may hold.
   */
  responded(head: Head, opening: Opening | undefined, ...replies: unknown[]): BodyListener {
    const listener = this.#listenerOf(head, opening);
    if (head.status >= 400) this.wake(...replies);
    return listener;
  }

  wake(...failures: unknown[]): void {
    (this.#lastCall ?? this.call).wake(...failures);
  }

  #listenerOf(head: Head, opening: Opening | undefined): BodyListener {
    const isRedirect = head.status >= 300 && head.status < 400;
    if (this.#model && !isRedirect) return new ModelBody(this.call, this.#model, head, this, opening);
    if (opening) opening.thenEnd(this.call, (body) => this.outcomeOf(head, body));
    else this.call.end(outcomeOfResponse(head));
    return new PlainBody(this, opening);
  }

  /** For a stream whose own call has ended. What the bot hears from now on is this failure. */
  failedLater(outcome: Outcome): void {
    (this.#lastCall = this.start())?.end(outcome);
  }

  start(): OpenCall | undefined {
    const { tool, role, args } = this.#event;
    const event: StartEvent = { tool, kind: 'read', role, args: { ...(args as object), part: 'body' } };
    let call: OpenCall | undefined;
    quietly(() => (call = this.#context.runInAsyncScope(() => this.#tap.call(event))));
    return call;
  }

  readonly digest = (text: string): string => this.#tap.digest(text);
}
