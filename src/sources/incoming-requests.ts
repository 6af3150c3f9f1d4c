// The requests that the bot's servers get, over HTTP/1 and HTTP/2. Each is a run. No header or body is recorded.
import type { IncomingHttpHeaders, IncomingMessage, Server, ServerResponse } from 'node:http';
import type { ServerHttp2Stream } from 'node:http2';
import net from 'node:net';
import { listen } from '../channels.js';
import { endpointOf } from '../endpoint.js';
import { quietly, systemCode } from '../errors.js';
import { intercept, interceptor } from '../intercept.js';
import { headerIn, isLongPoll } from '../outcome/long-polls.js';
import type { Outcome } from '../outcome/outcome.js';
import type { OpenRequest, Source, Tap } from '../recorder/tap/types.js';
import { grpcNameOf, grpcOutcomeOf, STREAM_AFTER_MS } from './http/grpc-call.js';
import { startTiming, stopTiming } from './http/timing.js';

const READING_METHODS = new Set(['GET', 'HEAD', 'OPTIONS']);
/** The methods that answer over HTTP/2, each with the place of the headers among its arguments. */
const RESPONDING = Object.entries({ respond: 0, respondWithFD: 1, respondWithFile: 1, sendTrailers: 0 });
/** The statuses of gRPC that stand for a 5xx. */
const SERVER_FAULTS = /^(?:UNKNOWN|INTERNAL|UNAVAILABLE|DATA_LOSS|UNIMPLEMENTED|DEADLINE_EXCEEDED)$/;

const followed = new WeakSet<net.Server>();

const isGrpc = (headers: IncomingHttpHeaders): boolean => !!headers['content-type']?.startsWith('application/grpc');

function open(tap: Tap, method = '', url = '', headers: IncomingHttpHeaders): OpenRequest {
  // Without a host before it, a path that begins with two slashes would read as one.
  const endpoint = endpointOf(`http://host${url.startsWith('/') ? url : '/'}`);
  const name = isGrpc(headers) ? grpcNameOf(endpoint) : endpoint.name;
  // Nothing tells a gRPC subscription from a call that is to be answered at once. A WebSocket is answered on its socket.
  const isHeldOpen = isGrpc(headers) || headers.upgrade?.toLowerCase() === 'websocket';
  return tap.serve({
    tool: `serve ${method} ${name.slice('host'.length)}`,
    kind: READING_METHODS.has(method) ? 'read' : 'write',
    role: isHeldOpen || isLongPoll(url, endpoint.path, (header) => headers[header]) ? 'wait' : undefined,
  });
}

/** A status below 500 is the caller's affair. */
function outcomeOf(status: number): Outcome {
  return status >= 500 ? { ok: false, code: `HTTP_${status}`, status } : { ok: true, result: { status } };
}

/** Runs the listeners inside the request, since Node calls some of them from the connection's context. */
const follow = interceptor<{ served: OpenRequest; onClose?: () => void }>({
  emit({ served, onClose }, proceed, [event]) {
    if (event === 'data') served.heard();
    if (event === 'close' && onClose) quietly(onClose);
    return served.inside(proceed);
  },
});

/** The first bytes to be sent answer the request, so a stream that stays open is not stuck. */
const watchSending = interceptor<() => void>({ _send: (onSend, proceed) => (quietly(onSend), proceed()) });

function close(served: OpenRequest, server: net.Server, isByCaller: boolean): void {
  if (!server.listening) served.answer({ ok: null, note: 'the server was closed' });
  served.close(isByCaller);
}

function onRequest(tap: Tap, request: IncomingMessage, response: ServerResponse, server: Server): void {
  const { method, url, headers, socket } = request;
  const served = open(tap, method, url, headers);
  served.enter();
  const answer = (): void => served.answer(outcomeOf(response.statusCode));
  function onClose(): void {
    // Where a runtime has no `_send`.
    if (response.writableEnded) answer();
    close(served, server, socket.readableEnded || systemCode(socket.errored) === 'ECONNRESET');
  }
  watchSending(response, answer);
  follow(response, { served, onClose });
  if (headers['content-length'] || headers['transfer-encoding']) follow(request, { served });
}

function onStream(tap: Tap, stream: ServerHttp2Stream, headers: IncomingHttpHeaders, server: net.Server): OpenRequest {
  const served = open(tap, headers[':method'] as string, headers[':path'] as string, headers);
  let waitedMs = 0;
  // A gRPC call's status may follow its headers. If it does not soon, the call is a stream, and has been answered.
  const awaitingStatus = {
    tick(awakeMs: number): void {
      if ((waitedMs += awakeMs) < STREAM_AFTER_MS) return;
      stopTiming(awaitingStatus);
      served.answer(outcomeOf(200));
    },
  };
  function answer(sent: unknown): void {
    const status = Number(headerIn(sent, ':status') ?? 200);
    if (!isGrpc(headers) || status !== 200) return served.answer(outcomeOf(status));
    const outcome = grpcOutcomeOf((name) => headerIn(sent, name));
    if (!outcome) return startTiming(awaitingStatus);
    const code = String(outcome.code ?? 'OK');
    served.answer(SERVER_FAULTS.test(code) ? outcome : { ok: true, result: { status: code } });
  }
  for (const [method, index] of RESPONDING) {
    intercept(stream, method, (proceed, args) => {
      const result = proceed();
      quietly(() => answer(args[index]));
      return result;
    });
  }
  const { session } = stream;
  let isClosedByBot = false;
  // Node calls `destroy` too: once the caller has closed the stream, or when the session has ended.
  for (const method of ['close', 'destroy'])
    intercept(stream, method, (proceed) => ((isClosedByBot ||= !stream.closed), proceed()));
  function onClose(): void {
    stopTiming(awaitingStatus);
    close(served, server, !isClosedByBot || !!session?.destroyed);
  }
  follow(stream, { served, onClose });
  return served;
}

/** Before Node 24, no channel tells of an HTTP/2 request. */
function followStreams(tap: Tap, server: net.Server): void {
  if (!/^Http2(?:Secure)?Server$/.test(server.constructor.name) || followed.has(server)) return;
  followed.add(server);
  intercept(server, 'emit', (proceed, [event, stream, headers]) => {
    let served: OpenRequest | undefined;
    if (event === 'stream')
      quietly(() => (served = onStream(tap, stream as ServerHttp2Stream, headers as IncomingHttpHeaders, server)));
    return served ? served.inside(proceed) : proceed();
  });
}

export const incomingRequests: Source = {
  name: 'serve',
  install(tap) {
    listen<{ request: IncomingMessage; response: ServerResponse; server: Server }>(
      'http.server.request.start',
      ({ request, response, server }) => onRequest(tap, request, response, server),
    );
    intercept(net.Server.prototype, 'listen', (proceed, _, server) => {
      quietly(() => followStreams(tap, server as net.Server));
      return proceed();
    });
  },
};
