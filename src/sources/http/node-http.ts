// `node:http` and `node:https`, and so axios, got, node-fetch and most bot libraries.
import type { ClientRequest as Request, IncomingMessage } from 'node:http';
import type { Tap } from '../../recorder/tap/types.js';
import { headOf } from './body.js';
import type { Chunks } from './chunks.js';
import { chunksToSend } from './http-call.js';
import { attached } from '../../attached.js';
import { listen } from '../../channels.js';
import { intercept, interceptor } from '../../intercept.js';
import { watchReply } from './watch-node-stream.js';
import { mayCallModel } from '../models/request.js';
import { quietly, systemCode } from '../../errors.js';
import { beginRequest, type ClientRequest, errorOfDestroy, fail, noteResponse } from './client-call.js';
import { learnFirstFrames } from '../websockets/frames.js';
import { handshakeOf, isSkippedHandshake, noteRefusal, watchWsSocket } from '../websockets/index.js';

interface Followed extends ClientRequest {
  isHandshake?: boolean;
}

const followed = attached<Request, Followed>();
const sentBodies = attached<Request, Chunks>();
let isKeepingBodies = false;

function urlOf(request: Request): string {
  // Through a proxy, the path is the whole URL.
  if (/^https?:/.test(request.path)) return request.path;
  return `${request.protocol}//${request.getHeader('host') ?? request.host}${request.path}`;
}

/** No channel has a request's body, so it is taken from `write` and `end`, once the bot has sent one. */
function keepBodies(prototype: object): void {
  if (isKeepingBodies) return;
  isKeepingBodies = true;
  function keep(request: Request, chunk: unknown): void {
    if (!chunk) return;
    if (!sentBodies.get(request))
      sentBodies.set(request, chunksToSend(mayCallModel(request.method, request.path.split('?', 1)[0]!)));
    sentBodies.get(request)!.add(chunk);
  }
  for (const key of ['write', 'end'])
    intercept(
      prototype,
      key,
      (proceed, [chunk], request) => (quietly(() => keep(request as Request, chunk)), proceed()),
    );
}

const watchRequest = interceptor<{ tap: Tap; request: Request; state: Followed }>({
  destroy({ request, state }, proceed, [error]) {
    // A body that has all arrived can still be read.
    const isAnswered = (request as { res?: IncomingMessage }).res?.complete;
    if (!isAnswered) quietly(() => fail(state, error ?? errorOfDestroy(state)));
    return proceed();
  },
  emit({ tap, state }, proceed, [event, , socket]) {
    if (event === 'timeout') state.hasTimedOut = true;
    if (event === 'close' && !state.body) state.httpCall!.call.end({ ok: null, note: 'closed without a response' });
    if (event !== 'upgrade') return proceed();
    state.httpCall!.call.end({ ok: true });
    if (state.isHandshake) quietly(() => learnFirstFrames(tap, socket as object));
    const wasHeard: unknown = proceed();
    quietly(() => watchWsSocket(tap, state, socket as object));
    return wasHeard;
  },
});

export function recordHttp(tap: Tap): void {
  function follow(request: Request): Followed | undefined {
    // A proxy's tunnel is a part of the request that goes through it.
    if (followed.has(request) || request.method === 'CONNECT') return followed.get(request);
    if (isSkippedHandshake(request.getHeader('upgrade'))) return undefined;
    const [method, url] = handshakeOf(request.method, urlOf(request), request.getHeader('upgrade'));
    const state: Followed = beginRequest(tap, method, url, (name) => request.getHeader(name));
    state.isHandshake = method !== request.method;
    followed.set(request, state);
    if (state.httpCall) watchRequest(request, { tap, request, state });
    if (state.httpCall && request.method !== 'GET') keepBodies(Object.getPrototypeOf(request));
    return state;
  }

  listen<{ request: Request }>('http.client.request.created', ({ request }) => follow(request));
  // Older versions lack that channel, and would show a request only once it is ended and has a socket.
  if (parseInt(process.versions.node) < 23) {
    // Not from `node:http`, which takes far longer to load.
    const { Agent } = process.getBuiltinModule('_http_agent') as typeof import('node:http');
    intercept(Agent.prototype, 'addRequest', (proceed, [request]) => {
      quietly(() => follow(request as Request));
      return proceed();
    });
  }
  listen<{ request: Request }>('http.client.request.start', ({ request }) => {
    follow(request)?.httpCall?.sent(sentBodies.get(request));
    sentBodies.set(request, undefined);
  });
  listen<{ request: Request; error: unknown }>('http.client.request.error', ({ request, error }) => {
    const state = follow(request);
    fail(state, state?.hasTimedOut && systemCode(error) === 'ECONNRESET' ? errorOfDestroy(state) : error);
  });
  // Despite its name, this is when the headers have come.
  listen<{ request: Request; response: IncomingMessage }>('http.client.response.finish', ({ request, response }) => {
    const state = follow(request);
    if (!state) return;
    const head = headOf(response.statusCode ?? 0, response.headers, response.statusMessage);
    if (state.isHandshake) return noteRefusal(state, head);
    watchReply(response, state, head, noteResponse(state, head, request, response, response.headers));
  });
}
