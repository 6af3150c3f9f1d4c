// Answers `fetch` in a test that has no preload. A client that took the global function before it was wrapped, as the
// model SDKs do when they are made, is met at the dispatcher that `fetch` sends through by default.
import { buffer } from 'node:stream/consumers';
import { runInThisContext } from 'node:vm';
import { endpointOf } from '../../endpoint.js';
import { answerFetch, methodAndUrl, requestArgs } from '../results/fetch.js';
import { intercept, posingAs } from '../../intercept.js';
import { currentRerun } from '../slot.js';
import { RerunSession } from '../session.js';
import { attemptOfRequest } from './attempt.js';
import { isWatching, refusalOf } from './owner.js';

interface Dispatch {
  method: string;
  origin: string | URL;
  path: string;
  upgrade?: string;
  headers?: Record<string, string>;
  body?: AsyncIterable<Uint8Array> | null;
}

interface Handler {
  onConnect(abort: (reason: unknown) => void): void;
  onHeaders?(status: number, headers: Buffer[], resume: () => void, statusText: string): unknown;
  onData(chunk: Uint8Array): unknown;
  onComplete(trailers: Buffer[]): void;
  onError(error: unknown): void;
}

const DISPATCHER = Symbol.for('undici.globalDispatcher.1');
/** What `fetch` gives a URLSearchParams. */
const FORM_TYPE = 'application/x-www-form-urlencoded;charset=UTF-8';
/** A kept body is as the bot read it, so these no longer describe it. */
const WIRE_HEADERS = ['content-encoding', 'content-length'];
const SENT = new Promise<never>(() => {});

const dispatchers = new WeakSet<object>();
const wrappers = new WeakSet<object>();

/** The rerun that would answer a request made now. There is none for a request that it has let through. */
function answeringRerun(): RerunSession | undefined {
  const rerun = currentRerun();
  return rerun instanceof RerunSession && !rerun.isPassing ? rerun : undefined;
}

function answer(rerun: RerunSession, args: unknown[], send: () => unknown): Promise<Response> {
  const read = requestArgs(args, send);
  return answerFetch(rerun.answerRequest(`${read.real.method} ${endpointOf(read.real.url).name}`, read), args);
}

/** The body as the bot is likeliest to have given it, which is how it was kept. */
function bodyAsGiven(bytes: Buffer, headers: Dispatch['headers']): unknown {
  const type = Object.entries(headers ?? {}).find(([name]) => name.toLowerCase() === 'content-type')?.[1];
  if (type === FORM_TYPE) return new URLSearchParams(bytes.toString());
  return type === undefined ? bytes : bytes.toString();
}

async function answerDispatch(
  rerun: RerunSession,
  url: string,
  request: Dispatch,
  handler: Handler,
  send: () => void,
): Promise<void> {
  const { method, headers } = request;
  const bytes = request.body ? await buffer(request.body) : undefined;
  const aborter = new AbortController();
  const init = {
    method,
    headers,
    body: bytes?.length ? bodyAsGiven(bytes, headers) : undefined,
    signal: aborter.signal,
  };
  const response = await answer(rerun, [url, init], () => (Object.assign(request, { body: bytes }), send(), SENT));
  handler.onConnect((reason) => aborter.abort(reason));
  const raw = [...response.headers].filter(([name]) => !WIRE_HEADERS.includes(name)).flat();
  handler.onHeaders!(
    response.status,
    raw.map((text) => Buffer.from(text, 'latin1')),
    () => {},
    response.statusText,
  );
  for await (const chunk of response.body ?? []) handler.onData(chunk);
  handler.onComplete([]);
}

function guardDispatcher(): void {
  // Under Jest, `globalThis` is a sandbox's, and Node keeps the dispatcher on its own.
  const realm = runInThisContext('globalThis') as typeof globalThis;
  // Node makes the dispatcher when it first loads the classes of `fetch`.
  void realm.Headers?.name;
  const dispatcher: object | undefined = Reflect.get(realm, DISPATCHER);
  if (!dispatcher || dispatchers.has(dispatcher)) return;
  dispatchers.add(dispatcher);
  intercept(dispatcher, 'dispatch', (proceed, args) => {
    const [request, handler] = args as [Dispatch, Handler];
    const url = String(request.origin).replace(/\/$/, '') + request.path;
    const rerun = answeringRerun();
    const isStreamed = Symbol.asyncIterator in Object(request.body);
    // Any other request is left to the guard of the network.
    if (rerun && handler.onHeaders && !request.upgrade && (isStreamed || !request.body)) {
      // `fetch` puts the error inside a TypeError of its own.
      const fail = (error: Error): void => handler.onError((error.name === 'TypeError' && error.cause) || error);
      answerDispatch(rerun, url, request, handler, proceed).catch(fail);
      return true;
    }
    return proceed();
  });
}

export function guardFetch(): void {
  guardDispatcher();
  const original = globalThis.fetch;
  if (!original || wrappers.has(original)) return;
  function wrapper(this: unknown, ...args: unknown[]): unknown {
    const [rerun, send] = [answeringRerun(), (): unknown => Reflect.apply(original, this, args)];
    if (rerun) return answer(rerun, args, send);
    if (!isWatching()) return send();
    const { method, url } = methodAndUrl(args);
    const attempt = attemptOfRequest(method, url);
    const cause = attempt && refusalOf(attempt, true);
    return cause ? Promise.reject(new TypeError('fetch failed', { cause })) : send();
  }
  wrappers.add(wrapper);
  globalThis.fetch = Object.assign(posingAs(original, wrapper), original);
}
