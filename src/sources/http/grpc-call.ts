// A gRPC call, which lasts until its status. One that turns out to be a stream ends then, as other requests do at
// their headers, and a later failure is a call of its own.
import type { Writable } from 'node:stream';
import { monotonicMs } from '../../clock.js';
import type { Endpoint } from '../../endpoint.js';
import type { HeaderReader } from '../../outcome/long-polls.js';
import type { Outcome } from '../../outcome/outcome.js';
import { peek } from '../../outcome/peek.js';
import { withoutData } from '../../outcome/reason.js';
import { outcomeOfGrpcStatus } from '../../outcome/response.js';
import type { Head } from './body.js';
import type { HttpCall } from './http-call.js';
import { startTiming, stopTiming } from './timing.js';

/** A unary call sends its request at once, and gets its status right after its headers. */
export const STREAM_AFTER_MS = 1000;
const MS_PER_UNIT: Record<string, number> = { H: 3_600_000, M: 60_000, S: 1000, m: 1, u: 1e-3, n: 1e-6 };
/** The client's timer was set a little before the request was made. */
const DEADLINE_SLACK_MS = 20;
const DEADLINE_EXCEEDED = '4';

/** A method's path has no ids, though `google.pubsub.v1.Publisher` would be taken for one. */
export function grpcNameOf({ name, path, place }: Endpoint): string {
  return /^\/[\w.]+\/\w+$/.test(path) ? place : name;
}

/** Absent if these headers or trailers have no status. */
export function grpcOutcomeOf(header: HeaderReader): Outcome | undefined {
  const code = header('grpc-status') ?? undefined;
  if (code === undefined) return undefined;
  const outcome = outcomeOfGrpcStatus(String(code), String(header('grpc-message') ?? ''));
  return typeof outcome.error === 'string' ? { ...outcome, error: withoutData(outcome.error) } : outcome;
}

export class GrpcCall {
  readonly #httpCall: HttpCall;
  readonly #deadlineMs: number;
  #request: Writable | undefined;
  #hasHeaders = false;
  #streamingMs = 0;
  #isOver = false;

  /** `timeout` is the header, such as `250m`. */
  constructor(httpCall: HttpCall, timeout = '') {
    this.#httpCall = httpCall;
    this.#deadlineMs = monotonicMs() + 0.9 * parseInt(timeout) * MS_PER_UNIT[timeout.slice(-1)]! - DEADLINE_SLACK_MS;
  }

  watch(request: Writable): void {
    this.#request = request;
    startTiming(this);
  }

  /** For headers and for trailers. Returns false if the answer is not gRPC's, as a proxy's 502 is not. */
  responded({ status, headers }: Head): boolean {
    const outcome = grpcOutcomeOf((name) => headers.get(name));
    if (outcome) this.#end(outcome);
    else if (status >= 400) stopTiming(this);
    this.#hasHeaders = true;
    return Boolean(outcome) || !(status >= 400);
  }

  failed(error: unknown): void {
    if (peek(error, 'name') !== 'AbortError') this.#end({ ok: false, error });
    // A client ends a call at its deadline by cancelling it.
    else if (monotonicMs() >= this.#deadlineMs) this.#end(outcomeOfGrpcStatus(DEADLINE_EXCEEDED, 'Deadline exceeded'));
    else this.#end({ ok: false, code: 'CANCELLED', fault: 'cancelled', error: 'the caller cancelled the call' });
  }

  tick(awakeMs: number): void {
    if (!this.#hasHeaders && this.#request!.writableEnded) this.#streamingMs = 0;
    else if ((this.#streamingMs += awakeMs) >= STREAM_AFTER_MS) {
      stopTiming(this);
      this.#httpCall.call.end({ ok: this.#hasHeaders || null, note: 'the stream stays open' });
    }
  }

  #end(outcome: Outcome): void {
    if (this.#isOver) return;
    this.#isOver = true;
    stopTiming(this);
    if (this.#streamingMs < STREAM_AFTER_MS) this.#httpCall.call.end(outcome);
    else if (!outcome.ok && outcome.fault !== 'cancelled') this.#httpCall.failedLater(outcome);
  }
}
