import { endpointOf } from '../../endpoint.js';
import { quietly } from '../../errors.js';
import { posingAs } from '../../intercept.js';
import { peek } from '../../outcome/peek.js';
import { isOwnCall } from '../../own-calls.js';
import { follow } from '../../recorder/tap/follow.js';
import type { Tap } from '../../recorder/tap/types.js';
import type { Codec } from '../../rerun/results/exchange.js';
import { answerFetch, keptResponse, methodAndUrl, requestArgs } from '../../rerun/results/fetch.js';
import type { Head } from './body.js';
import { enclosingRequest, expectedAt, HttpCall, type HttpRequest, type Layer } from './http-call.js';
import { headerIn } from '../../outcome/long-polls.js';
import { noteAwake } from '../time-limit.js';
import { bodyUnder } from './timeouts.js';
import { FetchedReply } from './undici-bodies.js';
import { watchBody } from './watch-body.js';

export type Fetch = (...args: never[]) => PromiseLike<{ status: number; headers: { get(name: string): unknown } }>;
export type ToolName = string | ((request: { method: string; url: string }) => string | undefined);

function requestOf([input, options]: unknown[], headers: unknown, toolName: ToolName | undefined): HttpRequest {
  let [method, url] = ['GET', ''];
  let tool = typeof toolName === 'string' ? toolName : undefined;
  let body: unknown, signal: HttpRequest['signal'];
  quietly(() => {
    const [given, init] = [input as Partial<Request> | undefined, options as RequestInit | undefined];
    ({ method, url } = methodAndUrl([input, options]));
    body = init?.body;
    signal = init?.signal ?? given?.signal;
    if (typeof toolName === 'function') tool = toolName({ method, url });
  });
  return { method, url, endpoint: endpointOf(url), header: (name) => headerIn(headers, name), tool, body, signal };
}

function codecOf(args: unknown[], send: () => unknown): Codec {
  return {
    request: () => requestArgs(args, send),
    keep: (response: Response, body) => keptResponse(response, watchBody(response, { ...body, waiting() {} })),
    answer: (call) => answerFetch(call, args),
  };
}

function noteResponse(httpCall: HttpCall, reply: FetchedReply, response: unknown): undefined {
  const { status, statusText, headers } = response as Head;
  // Not the response itself: while that is held, Node does not free the connection of a body that the bot dropped.
  const head = { status, statusText, headers };
  const listener = httpCall.responded(head, reply.openingOf(head), response, headers);
  // Only its signal can stop the body of a `fetch` at a time limit.
  if (watchBody(response as object, httpCall.signal ? bodyUnder(httpCall.limit, listener) : listener)) return;
  listener.unreadable?.();
  listener.ended();
}

export function recordedFetch<Given extends Fetch>(tap: Tap, fetch: Given, layer: Layer, toolName?: ToolName): Given {
  function recorded(this: unknown, ...args: unknown[]): unknown {
    const send = (): unknown => Reflect.apply(fetch, this, args);
    if (isOwnCall()) return send();
    const headers = peek(args[1], 'headers') ?? peek(args[0], 'headers');
    if (headers) quietly(() => tap.learnHeaders(headers));
    const request = requestOf(args, headers, toolName);
    const expected = expectedAt(layer, request.endpoint.place);
    const outer = enclosingRequest(tap, layer, request.endpoint);
    if (outer) {
      outer.expect(expected);
      return outer.inside(send)();
    }
    let httpCall: HttpCall;
    try {
      // Not deferred: fetch reads its arguments at once, and callers reuse a URL or an init for the next request.
      httpCall = new HttpCall(tap, request, codecOf(args, send));
    } catch (refusal) {
      return Promise.reject(refusal);
    }
    if (!httpCall.call.answer) httpCall.call.expect(expected);
    const reply = new FetchedReply(httpCall, request.body);
    return follow(httpCall.call, reply.send.bind(reply, send), (response) => noteResponse(httpCall, reply, response));
  }
  if (layer === 'bot') noteAwake();
  return Object.assign(posingAs(fetch, recorded), fetch);
}
