// A request in a run with results: its response is kept with the body as the bot reads it, and a rerun gives that back.
import { isResponse } from '../../outcome/peek.js';
import { headersOf } from './describe.js';
import type { AnsweredCall, CallArgs, Hold, RealRequest } from './exchange.js';

/** A response without its body. */
interface KeptResponse extends Pick<Response, 'status' | 'statusText' | 'url' | 'redirected' | 'type'> {
  responseHeaders: [string, string][];
  hasBody: boolean;
}

/** A longer text does not fit in a run's results, so it is not worth parsing. */
const MAX_PARSED_CHARS = 2 ** 25;
const STATUSES_WITHOUT_BODY = [101, 103, 204, 205, 304];

/** JSON is parsed, so that its names count in redaction and in `ignore`. */
function readable(body: unknown): unknown {
  if (typeof body !== 'string') return body ?? undefined;
  try {
    return body.length <= MAX_PARSED_CHARS && /^\s*[[{]/.test(body) ? JSON.parse(body) : body;
  } catch {
    return body;
  }
}

/** The text of a clone's body, or `undefined` if it fails. Past the room that `hold` gives, it rejects. */
async function textWithin(clone: Request, hold: Hold): Promise<string | undefined> {
  // Another package's Request may have a stream of Node's.
  if (typeof clone.body?.getReader !== 'function') return clone.text().catch(() => undefined);
  const reader = clone.body.getReader();
  const chunks: Uint8Array[] = [];
  for (let next; (next = await reader.read().catch(() => undefined)); chunks.push(next.value)) {
    if (next.done) return new TextDecoder().decode(Buffer.concat(chunks));
    if (hold(next.value.length)) continue;
    // Else the clone would go on collecting all that is sent. This settles only when the upload has ended.
    reader.cancel().catch(() => {});
    throw new RangeError('too large');
  }
  return undefined;
}

export function methodAndUrl([input, init]: unknown[]): Pick<RealRequest, 'method' | 'url'> {
  const [request, options] = [input as Request | undefined, init as RequestInit | undefined];
  return {
    method: String(options?.method ?? request?.method ?? 'GET').toUpperCase(),
    url: String(request?.url ?? input),
  };
}

/** A request is matched by these. Its headers are left out: they hold its key, and change with each retry and release. */
export function requestArgs([input, init]: unknown[], send: () => unknown): CallArgs & { real: RealRequest } {
  const [request, options] = [input as Request | undefined, init as RequestInit | undefined];
  const { method, url } = methodAndUrl([input, init]);
  const withBody = (body: unknown): object => ({ method, url, body: readable(body) });
  const headers = options?.headers ?? request?.headers;
  const hasOwnBody = typeof request?.clone === 'function' && request.body && !request.body.locked && !request.bodyUsed;
  const real = { method, url, send };
  if (!hasOwnBody || options?.body !== undefined) return { args: withBody(options?.body), headers, real };
  return { readLater: (hold) => textWithin(request.clone(), hold).then(withBody), headers, real };
}

export function keptResponse(response: Response, hasBody: boolean): KeptResponse {
  const { status, statusText, url, redirected, type, headers } = response;
  return { status, statusText, url, redirected, type, responseHeaders: [...headers], hasBody };
}

function responseOf(call: AnsweredCall, answer: unknown): Response {
  // These two come from `onMiss`, and a response also from a request that was really sent.
  if (isResponse(answer)) return answer;
  if (!Object.hasOwn(Object(answer), 'responseHeaders')) return Response.json(answer);
  const { status, statusText, url, redirected, type, responseHeaders, hasBody } = answer as KeptResponse;
  const body = hasBody && !STATUSES_WITHOUT_BODY.includes(status) ? call.body() : null;
  const response = new Response(body, {
    headers: headersOf(responseHeaders),
    status: status >= 200 && status < 600 ? status : 500,
  });
  // The constructor takes none of these, or not every value that a server can send.
  const members = Object.entries({ status, statusText, url, redirected, type });
  return Object.defineProperties(response, Object.fromEntries(members.map(([key, value]) => [key, { value }])));
}

export function answerFetch(call: AnsweredCall, [input, init]: unknown[]): Promise<Response> {
  const signal = (init as RequestInit | undefined)?.signal ?? (input as Request | undefined)?.signal;
  if (signal?.aborted) call.abort(signal.reason);
  else signal?.addEventListener('abort', () => call.abort(signal.reason), { once: true });
  return call.answer.then((kept) => responseOf(call, kept));
}
