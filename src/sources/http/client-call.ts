// What undici, `node:http` and `node:http2` have in common. Each shows a request as it is on the wire: its body comes
// after its start, its reply may be compressed, and a `fetch` above them may be recording it already.
import type { OpenCall, Tap } from '../../recorder/tap/types.js';
import { type BodyListener, encodingOf, type Head } from './body.js';
import { Chunks, decompress } from './chunks.js';
import { type Endpoint, endpointAt, endpointOf } from '../../endpoint.js';
import { enclosingRequest, expectedAt, HttpCall } from './http-call.js';
import type { HeaderReader } from '../../outcome/long-polls.js';
import { MAX_READ_BYTES } from '../models/request.js';
import { ModelBody } from './model-body.js';
import type { Opening } from './opening.js';
import { bodyUnder } from './timeouts.js';
import { isOwnCall } from '../../own-calls.js';

/** Node does not tell a request that the bot has given up from a connection that the server has reset. */
export function errorOfDestroy({ hasTimedOut }: ClientRequest): Error {
  return hasTimedOut
    ? Object.assign(new Error('the request timed out'), { name: 'TimeoutError', code: 'ETIMEDOUT' })
    : Object.assign(new Error('the caller destroyed the request'), { name: 'AbortError', code: 'ABORT_ERR' });
}

export function fail(request: ClientRequest | undefined, error: unknown): void {
  (request?.body ?? request?.httpCall)?.failed(error);
}

export interface ClientRequest {
  url: string;
  endpoint: Endpoint;
  /** The request's own call, or else that of the `fetch` that records it. The recorder's own has neither. */
  httpCall?: HttpCall;
  outer?: OpenCall;
  /** Set once the response has come, if the request is recorded here. */
  body?: BodyListener;
  hasTimedOut?: boolean;
}

export function beginRequest(
  tap: Tap,
  method: string,
  url: string,
  header: HeaderReader,
  tool?: string,
): ClientRequest {
  const endpoint = endpointOf(url);
  if (isOwnCall()) return { url, endpoint };
  const outer = enclosingRequest(tap, 'client', endpoint);
  return {
    url,
    endpoint,
    outer,
    httpCall: outer ? undefined : new HttpCall(tap, { method, url, endpoint, header, tool }),
  };
}

/** Notes a response's head, and sets `request.body`. Gives the opening, if any, that must be told what arrives. */
export function noteResponse(request: ClientRequest, head: Head, ...replies: unknown[]): Opening | undefined {
  const { url, httpCall, outer } = request;
  const location = head.status >= 300 && head.status < 400 && head.headers.get('location');
  // Its `fetch` may follow the redirect.
  if (location) outer?.expect(expectedAt('global', endpointAt(location, url).place));
  if (!httpCall) return undefined;
  const opening = httpCall.openingOf(head, true);
  const listener = httpCall.responded(head, opening, ...replies);
  const encoding = listener instanceof ModelBody && encodingOf(head);
  request.body = bodyUnder(httpCall.limit, encoding ? decompressing(listener, encoding) : listener);
  return opening;
}

/** Decompresses at the end, and synchronously, so that the line is written before the bot acts on the reply. */
function decompressing(listener: ModelBody, encoding: string): BodyListener {
  let chunks: Chunks | undefined = new Chunks(MAX_READ_BYTES);
  function flush(): void {
    if (!chunks) return;
    const text = !chunks.isFull && decompress(chunks.bytes(), encoding, 4 * MAX_READ_BYTES);
    chunks = undefined;
    if (text) listener.chunk(text);
    else listener.unreadable();
  }
  return {
    waiting: () => listener.waiting(),
    paused: () => listener.paused(),
    chunk: (bytes) => (chunks?.add(bytes), listener.paused()),
    ended: () => (flush(), listener.ended()),
    cancelled: () => (flush(), listener.cancelled()),
    failed: (error) => (flush(), listener.failed(error)),
  };
}
