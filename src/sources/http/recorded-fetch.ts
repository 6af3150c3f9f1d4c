import { quietly } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import { peek } from '../../outcome/peek.js';
import { isOwnCall } from '../../own-calls.js';
import { follow } from '../../recorder/follow.js';
import { internalsOf } from '../../recorder/internals.js';
import type { Recorded } from '../../recorder/types.js';
import { type CallRecorder, posingAs } from '../calls.js';
import { keptFetch, methodAndUrl } from '../results/fetch.js';
import type { Head } from './body.js';
import { type Claim, type Layer, release, sendUnder, takeClaim, trailOf } from './claims.js';
import { endpointOf } from './endpoint.js';
import { HttpCall, type HttpRequest } from './http-call.js';
import { headerIn } from './long-polls.js';
import { watchBody } from './watch-body.js';

export type Fetch = (...args: never[]) => PromiseLike<{ status: number; headers: { get(name: string): unknown } }>;
export type ToolName = string | ((request: { method: string; url: string }) => string | undefined);

function requestOf([input, options]: unknown[], toolName: ToolName | undefined): HttpRequest {
  const request: Omit<HttpRequest, 'endpoint'> = { method: 'GET', url: '' };
  if (typeof toolName === 'string') request.tool = toolName;
  quietly(() => {
    const [given, init] = [input as Partial<Request> | undefined, options as RequestInit | undefined];
    Object.assign(request, methodAndUrl([input, options]));
    request.header = (name) => headerIn(peek(init, 'headers') ?? peek(given, 'headers'), name);
    request.body = init?.body;
    request.signal = init?.signal ?? given?.signal;
    if (typeof toolName === 'function') request.tool = toolName({ method: request.method, url: request.url });
  });
  return Object.assign(request, { endpoint: endpointOf(request.url) });
}

/** Stands for an outcome that is already written, or that the body will give. */
const NOTED: Outcome = {};

function noteResponse(httpCall: HttpCall, response: unknown): void {
  const { status, statusText, headers } = response as Head;
  // Not the response itself: while that is held, Node does not free the connection of a body that the bot dropped.
  const listener = httpCall.responded({ status, statusText, headers }, response, headers);
  if (watchBody(response as object, listener)) return;
  listener.unreadable?.();
  listener.ended();
}

export function recordedFetch<Given extends Fetch>(
  recorder: CallRecorder,
  fetch: Given,
  layer: Layer,
  toolName?: ToolName,
): Given {
  function recorded(this: unknown, ...args: unknown[]): unknown {
    if (isOwnCall()) return Reflect.apply(fetch, this, args);
    quietly(() => internalsOf(recorder).learnHeaders?.(peek(args[1], 'headers') ?? peek(args[0], 'headers')));
    const request = requestOf(args, toolName);
    const claim: Claim = { trail: trailOf(recorder), layer, place: request.endpoint.place };
    let httpCall: HttpCall | undefined;
    try {
      // Not deferred: fetch reads its arguments at once, and callers reuse a URL or an init for the next request.
      if (!takeClaim(claim.trail, layer, claim.place)) httpCall = new HttpCall(recorder, request);
    } catch (refusal) {
      return Promise.reject(refusal);
    }
    const send = (): unknown => sendUnder(claim, () => Reflect.apply(fetch, this, args));
    function end(outcome: Outcome = {}): Recorded {
      release(claim);
      if (outcome !== NOTED) httpCall?.end(outcome);
      return { n: null };
    }
    return follow(
      { end },
      httpCall ? () => keptFetch(recorder, httpCall.tool, args, () => httpCall.call.within(send)) : send,
      (response) => (httpCall && noteResponse(httpCall, response), NOTED),
    );
  }
  return Object.assign(posingAs(fetch, recorded), fetch);
}
