// What undici and `node:http` have in common. Both show a request as it is on the wire: its body comes after its
// start, its reply may be compressed, and a `fetch` above them may be recording it already.
import type { OpenCall, Tap } from '../../recorder/tap/types.js';
import type { BodyListener, Head } from './body.js';
import { type Endpoint, endpointAt, endpointOf } from '../../endpoint.js';
import { enclosingRequest, HttpCall } from './http-call.js';
import type { HeaderReader } from '../../outcome/long-polls.js';
import { MAX_READ_BYTES } from '../models/request.js';
import { ModelBody } from './model-body.js';
import { quietly } from '../../errors.js';
import { isOwnCall } from '../../own-calls.js';

/** The chunks of a body, up to the size that is read. */
export class Chunks {
  #chunks: Uint8Array[] | undefined = [];
  #bytes = 0;

  add(chunk: unknown): void {
    if (typeof chunk !== 'string' && !(chunk instanceof Uint8Array)) return;
    this.#bytes += Buffer.byteLength(chunk);
    if (this.#bytes > MAX_READ_BYTES) this.#chunks = undefined;
    this.#chunks?.push(Buffer.from(chunk));
  }

  whole(): Buffer | undefined {
    return this.#chunks && Buffer.concat(this.#chunks);
  }
}

export interface ClientRequest {
  url: string;
  endpoint: Endpoint;
  /** The request's own call, or else that of the `fetch` that records it. The recorder's own has neither. */
  httpCall?: HttpCall;
  outer?: OpenCall;
}

export function beginRequest(tap: Tap, method: string, url: string, header: HeaderReader): ClientRequest {
  const endpoint = endpointOf(url);
  if (isOwnCall()) return { url, endpoint };
  const outer = enclosingRequest(tap, 'client', endpoint);
  return {
    url,
    endpoint,
    outer,
    httpCall: outer ? undefined : new HttpCall(tap, { method, url, endpoint, header }),
  };
}

/** Notes a response's head, and gives the listener for its body if the request is recorded here. */
export function noteResponse(
  { url, httpCall, outer }: ClientRequest,
  head: Head,
  ...replies: unknown[]
): BodyListener | undefined {
  const location = head.status >= 300 && head.status < 400 && head.headers.get('location');
  // Its `fetch` may follow the redirect.
  if (location) outer?.expect({ layer: 'global', name: endpointAt(location, url).place });
  const listener = httpCall?.responded(head, ...replies);
  const encoding = listener instanceof ModelBody && head.headers.get('content-encoding');
  return encoding && encoding !== 'identity' ? decompressing(listener, encoding) : listener;
}

/** Decompresses at the end, and synchronously, so that the line is written before the bot acts on the reply. */
function decompressing(listener: ModelBody, encoding: string): BodyListener {
  let chunks: Chunks | undefined = new Chunks();
  function flush(): void {
    if (!chunks) return;
    const compressed = chunks.whole();
    chunks = undefined;
    let text: Buffer | undefined;
    quietly(() => (text = decompress(compressed!, encoding)));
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

/** Also gives the start of a body that was cut short. */
function decompress(compressed: Buffer, encoding: string): Buffer {
  const { brotliDecompressSync, unzipSync, constants } = process.getBuiltinModule('node:zlib');
  const maxOutputLength = 4 * MAX_READ_BYTES;
  return encoding === 'br'
    ? brotliDecompressSync(compressed, { maxOutputLength, finishFlush: constants.BROTLI_OPERATION_FLUSH })
    : unzipSync(compressed, { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
}
