// What this package's own adapters may ask of a recorder, beyond its public members.
import type { Exchange, ReadArgs } from './results/exchange.js';
import type { Begun, Outcome, Recorded, Recorder, StartEvent } from './types.js';

/** A registered symbol, since a program may load more than one copy of this package. */
export const INTERNALS = Symbol.for('black-box-recorder.internals');

export interface StartedCall extends Begun {
  /** `digest` is that of the call's result, from `Internals.digest`. */
  end(outcome?: Outcome & { digest?: string }): Recorded;
  /** Calls `fn` as the inside of this call: within a run, the calls that it makes carry `parent`. */
  within<Value>(fn: () => Value): Value;
  /** As `within`, where `fn` is the tool itself: its outcome is kept for a rerun, and a rerun gives a promise of that. */
  invoke(fn: () => unknown): unknown;
  /**
   * The bot is about to hear of this call's outcome, apart from `end`: say, when it has read a failed reply's body.
   * `failures` are the errors or replies by which it will know the failure.
   */
  wake(...failures: unknown[]): void;
  /** A part of the answer has arrived, so the watchdog counts from now. Cheap enough for each chunk. */
  heard(): void;
  /** Nobody waits for this call until the next `heard`. If the recorder ends or a guard freezes first, so does the call. */
  idle(leftOutcome: () => Outcome): void;
}

export interface Internals {
  /** As `begin`. `stuckCallMs` overrides the watchdog's. */
  start(event: StartEvent, stuckCallMs?: number): StartedCall;
  /** A short keyed digest of a text, the same throughout a folder. */
  digest(text: string): string;
  /** Masks from now on the credentials among a request's headers. */
  learnHeaders?(headers: unknown): void;
  /** Masks from now on the secrets that the rules see in a value that is not recorded. */
  learn?(value: unknown): void;
  /** Says that a source of calls is on. */
  watch?(source: string): void;
  /** The id of the run that the caller is in. */
  runId?(): string | undefined;
  /** For an adapter that cannot use `invoke`. Only in a rerun, or in a run that keeps results. */
  exchange?(tool: string, readArgs: ReadArgs): Exchange | undefined;
}

/** A call with no run, watchdog or kept result behind it. */
export function plainCall(begun: Begun): StartedCall {
  return { ...begun, within: (fn) => fn(), invoke: (fn) => fn(), wake() {}, heard() {}, idle() {} };
}

/** Adapters also accept an object that has only `begin` and `record`. That has no key, so its digests are empty. */
export function internalsOf(recorder: Pick<Recorder, 'begin'>): Internals {
  return (
    (recorder as { [INTERNALS]?: Internals })[INTERNALS] ?? {
      start: (event) => plainCall(recorder.begin(event)),
      digest: () => '',
    }
  );
}
