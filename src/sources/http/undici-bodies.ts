// The bodies that undici sends and receives. It has a reply before any `fetch` above it has a response to give.
import { attached } from '../../attached.js';
import { listen } from '../../channels.js';
import { quietly } from '../../errors.js';
import { interceptor } from '../../intercept.js';
import { type Head, headOf, type WireHeaders } from './body.js';
import type { Chunks } from './chunks.js';
import type { HttpCall } from './http-call.js';
import type { Opening } from './opening.js';
import { afterThisTurn } from './timing.js';

export interface Response {
  statusCode: number;
  statusText?: string;
  headers: WireHeaders;
}

export function headOfResponse({ statusCode, headers, statusText }: Response): Head {
  return headOf(statusCode, headers, statusText);
}

const watchSending = interceptor<{ httpCall: HttpCall; chunks: Chunks }>({
  onBodySent: ({ chunks }, proceed, [chunk]) => (chunks.add(chunk), proceed()),
  onRequestSent: ({ httpCall, chunks }, proceed) => (quietly(() => httpCall.sent(chunks)), proceed()),
});

/** Tells `httpCall` what body one of undici's requests sends. No channel has that before undici 7. */
export function watchSentBody(request: { body?: unknown }, httpCall: HttpCall): void {
  if (request.body) watchSending(request, { httpCall, chunks: httpCall.chunksToSend() });
}

function feed(opening: Opening, proceed: () => unknown, [chunk]: unknown[]): unknown {
  quietly(() => opening.arrived(chunk));
  return proceed();
}

const feedEnd = (opening: Opening, proceed: () => unknown): unknown => feed(opening, proceed, [null]);

/** Tells an opening what arrives for one of undici's requests. Its methods have other names from version 8. */
export const feedFromUndici = interceptor({
  onData: feed,
  onResponseData: feed,
  onComplete: feedEnd,
  onResponseEnd: feedEnd,
});

const fetches = attached<object, FetchedReply>();
let sending: FetchedReply | undefined;
let isListening = false;

function listenOnce(): void {
  if (isListening) return;
  isListening = true;
  listen<{ request: object }>('undici:request:create', ({ request }) => sending?.noteRequest(request));
  listen<{ request: object; response: Response }>('undici:request:headers', ({ request, response }) =>
    fetches.get(request)?.noteHead(request, response),
  );
}

/** The body that comes with its headers is known this way even if the bot never reads it, as after `if (!ok) throw`. */
export class FetchedReply {
  readonly #httpCall: HttpCall;
  readonly #isBodyKnown: boolean;
  #opening: Opening | undefined;

  constructor(httpCall: HttpCall, givenBody: unknown) {
    this.#isBodyKnown = typeof givenBody === 'string' || givenBody instanceof Uint8Array;
    this.#httpCall = httpCall;
    listenOnce();
  }

  /** Calls `fetch`. undici makes its request before that returns, unless it must wait for a connection. */
  send(fetch: () => unknown): unknown {
    const outer = sending;
    // eslint-disable-next-line @typescript-eslint/no-this-alias
    sending = this;
    try {
      return fetch();
    } finally {
      sending = outer;
    }
  }

  noteRequest(request: object): void {
    fetches.set(request, this);
    if (!this.#isBodyKnown) watchSentBody(request, this.#httpCall);
  }

  noteHead(request: object, response: Response): void {
    this.#opening = this.#httpCall.openingOf(headOfResponse(response), true);
    if (!this.#opening) return;
    feedFromUndici(request, this.#opening);
    // If `fetch` does not resolve in this turn, the bot gets another reply than this one, as after a retry.
    afterThisTurn(() => (this.#opening = undefined));
  }

  /** For the response that `fetch` gave. */
  openingOf(head: Head): Opening | undefined {
    return this.#opening?.status === head.status ? this.#opening : this.#httpCall.openingOf(head, false);
  }
}
