// One request can pass several layers that record: the bot's `recordFetch`, the global `fetch` under `register`, and
// then undici or `node:http`. The outermost claims it, and the others leave it alone if they write the same trail.
import type { CallRecorder } from '../calls.js';

export type Layer = 'bot' | 'global' | 'client';

export interface Claim {
  trail: unknown;
  layer: Layer;
  /** The host and path at which the request is expected in a lower layer. */
  place: string;
  outer?: Claim;
  isOver?: boolean;
}

interface Claims {
  /** The claim whose `fetch` is on the stack. Most requests reach the lower layers before that returns. */
  current?: Claim;
  /** The claims whose request no lower layer has met yet, as after a redirect or behind an async wrapper. */
  expected: Set<Claim>;
}

const CLAIMS = Symbol.for('black-box-recorder.claims');
const claims = ((globalThis as { [CLAIMS]?: Claims })[CLAIMS] ??= { expected: new Set() });

/** The same for all recorders that write one trail. */
export function trailOf(recorder: CallRecorder): unknown {
  return (recorder as { dir?: string }).dir ?? recorder;
}

/** Calls `send` under `claim`, which lasts until `release`. */
export function sendUnder<Value>(claim: Claim, send: () => Value): Value {
  claim.outer = claims.current;
  claims.current = claim;
  claims.expected.add(claim);
  try {
    return send();
  } finally {
    claims.current = claim.outer;
  }
}

export function release(claim: Claim): void {
  claim.isOver = true;
  claims.expected.delete(claim);
}

/** The claim of a higher layer on a request that has reached `layer`, if there is one. */
export function takeClaim(trail: unknown, layer: Layer, place: string): Claim | undefined {
  let claim = claims.current;
  while (claim && claim.trail !== trail) claim = claim.outer;
  if (layer === 'bot') return claim?.place === place ? claim : undefined;
  // Two requests of one layer for the same place are two calls.
  if (!claim)
    for (const each of claims.expected)
      if (each.trail === trail && each.place === place && each.layer !== layer) claim ??= each;
  // A wrapper may first ask another place for a token, and send the claimed request later.
  for (let met = claim; met; met = met.outer)
    if (met.trail === trail && met.place === place) claims.expected.delete(met);
  return claim;
}

/** A claimed request was redirected, and its `fetch` may follow. */
export function expectAt(claim: Claim, place: string): void {
  if (!claim.isOver) claims.expected.add(Object.assign(claim, { place }));
}
