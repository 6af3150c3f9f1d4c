// The clients of `node:http2`, and so gRPC and the AWS SDK's Bedrock.
import type { ClientHttp2Stream, IncomingHttpHeaders } from 'node:http2';
import { Socket } from 'node:net';
import { listen } from '../channels.js';
import { endpointOf } from '../endpoint.js';
import { quietly } from '../errors.js';
import { intercept } from '../intercept.js';
import { headerIn } from '../outcome/long-polls.js';
import { peek } from '../outcome/peek.js';
import type { Source, Tap } from '../recorder/tap/types.js';
import { type Head, headOf } from './http/body.js';
import { beginRequest, type ClientRequest, errorOfDestroy, fail, noteResponse } from './http/client-call.js';
import { GrpcCall, grpcNameOf } from './http/grpc-call.js';
import type { HttpCall } from './http/http-call.js';
import { watchReply } from './http/watch-node-stream.js';
import { underSymbol } from '../symbols.js';

interface Followed extends ClientRequest {
  grpc?: GrpcCall;
}

/** The socket of each session whose requests are recorded here. */
const sockets = new WeakMap<object, Socket>();

/** The client's session that a socket is bound to. Node wraps a stream that is no socket in one. */
function sessionOf(socket: object): object | undefined {
  const bound = peek(socket, 'stream') ?? socket;
  const values = Reflect.ownKeys(bound).map((key) => peek(bound, key) as object);
  return values.find((value) => peek(value, 'goaway') && peek(value, 'request'));
}

const headIn = (headers: IncomingHttpHeaders): Head => headOf(Number(headers[':status']), headers);

function begin(tap: Tap, session: object, headers: unknown): Followed | undefined {
  const header = (name: string): string | undefined => headerIn(headers, name)?.toString();
  tap.learnHeaders(headers);
  const method = header(':method') ?? 'GET';
  // A proxy's tunnel is a part of the request that goes through it.
  if (method === 'CONNECT') return undefined;
  const authority = header(':authority') ?? header('host') ?? underSymbol<string>(session, 'authority');
  const url = `${underSymbol<string>(session, 'protocol') ?? 'https:'}//${authority}${header(':path') ?? '/'}`;
  const isGrpc = /^application\/grpc(?:$|[+;])/.test(header('content-type') ?? '');
  const tool = isGrpc ? `${method} ${grpcNameOf(endpointOf(url))}` : undefined;
  const request: Followed = beginRequest(tap, method, url, header, tool);
  if (isGrpc && request.httpCall) request.grpc = new GrpcCall(request.httpCall, header('grpc-timeout'));
  return request.httpCall && request;
}

function networkError(code: string, message: string): Error {
  return Object.assign(new Error(message), { code });
}

/** Why a stream is being closed. Node closes those of a connection that was cut just as a bot cancels its own. */
function errorOfClose(stream: ClientHttp2Stream, socket: Socket, request: Followed): Error | undefined {
  if (!stream.closed)
    return socket.destroyed ? networkError('ECONNRESET', 'the connection was closed') : errorOfDestroy(request);
  if (stream.rstCode) return networkError('ECONNRESET', `the server reset the stream with code ${stream.rstCode}`);
  return request.body ? undefined : networkError('ECONNRESET', 'the server closed the stream without an answer');
}

function watchSentBody(stream: ClientHttp2Stream, httpCall: HttpCall): void {
  const chunks = httpCall.chunksToSend();
  intercept(stream, 'write', (proceed, [chunk]) => (quietly(() => chunks.add(chunk)), proceed()));
  intercept(stream, 'end', (proceed, [chunk]) => {
    if (!stream.writableEnded) quietly(() => (chunks.add(chunk), httpCall.sent(chunks)));
    return proceed();
  });
}

function watchStream(stream: ClientHttp2Stream, socket: Socket, request: Followed): void {
  const httpCall = request.httpCall!;
  let hasStopped = false;
  function stop(error: unknown): void {
    if (hasStopped) return;
    hasStopped = true;
    // A stream that was still waiting for its connection is "cancelled" by the failure of that.
    const cause = peek(error, 'code') === 'ERR_HTTP2_STREAM_CANCEL' && peek(error, 'cause');
    const failure = cause || (error ?? errorOfClose(stream, socket, request));
    if (request.grpc) request.grpc.failed(failure);
    else if (failure) fail(request, failure);
  }
  function respond(headers: IncomingHttpHeaders): void {
    const head = headIn(headers);
    if (request.grpc?.responded(head)) return;
    request.grpc = undefined;
    // Over a stream that is no socket, the body may have come before this event.
    const early = stream.readableLength > 0 ? (peek(peek(stream, '_readableState'), 'buffer') as unknown[]) : [];
    const opening = noteResponse(request, head, stream, headers);
    for (const chunk of early) if (chunk) opening?.arrived(chunk);
    watchReply(stream, request, head, opening);
  }
  function hear(event: unknown, value: unknown): void {
    if (event === 'response') respond(value as IncomingHttpHeaders);
    else if (event === 'trailers') request.grpc?.responded(headIn(value as IncomingHttpHeaders));
    else if (event === 'timeout') request.hasTimedOut = true;
    else if (event === 'error') httpCall.wake(value);
    else if (event === 'end' && request.grpc) httpCall.wake();
  }
  intercept(stream, 'emit', (proceed, [event, value]) => (quietly(() => hear(event, value)), proceed()));
  intercept(stream, 'close', (proceed) => (stream.closed || quietly(() => stop(undefined)), proceed()));
  intercept(stream, 'destroy', (proceed, [error]) => (quietly(() => stop(error)), proceed()));
  if (request.grpc) request.grpc.watch(stream);
  else if (!stream.writableEnded) watchSentBody(stream, httpCall);
  // Its signal was aborted already.
  if (stream.destroyed) stop(stream.errored ?? undefined);
}

function recordRequests(tap: Tap, prototype: object): void {
  intercept<ClientHttp2Stream>(prototype, 'request', (proceed, [headers], session) => {
    const socket = sockets.get(session as object);
    let request: Followed | undefined;
    if (socket) quietly(() => (request = begin(tap, session as object, headers)));
    if (!request) return proceed();
    try {
      const stream = proceed();
      quietly(() => watchStream(stream, socket!, request!));
      return stream;
    } catch (error) {
      quietly(() => fail(request, error));
      throw error;
    }
  });
}

function install(tap: Tap): void {
  let isRecording = false;
  function noteSession(socket: Socket): void {
    const session = sessionOf(socket);
    if (!session) return;
    sockets.set(session, socket);
    if (!isRecording) recordRequests(tap, Object.getPrototypeOf(session));
    isRecording = true;
  }
  // Each new session calls this on its socket. Loading `node:http2` to wrap it would slow every bot's start.
  intercept(Socket.prototype, 'setNoDelay', (proceed, args, socket) => {
    if (args.length === 0) quietly(() => noteSession(socket as Socket));
    return proceed();
  });
  // undici's requests are recorded through its own channels, whichever protocol they take.
  listen<{ socket: object }>('undici:client:connected', ({ socket }) => sockets.delete(sessionOf(socket)!));
}

export const http2: Source = { name: 'http2', install };
