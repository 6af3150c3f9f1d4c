// One open call: its lines, its place in the context, and its kept result or its answer.
import type { Fields } from '../../chain/entry.js';
import { quietly } from '../../errors.js';
import type { Codec, Exchange, KeptCall } from '../../rerun/results/exchange.js';
import type { Begun, Outcome, Recorded } from '../types.js';
import type { MadeBy } from './callers.js';
import type { Context } from './context.js';
import { type EnclosingCall, insideCall, type Scope } from './scope.js';
import type { Expected, OpenCall, Start } from './types.js';

/** A call's lines. What `begin` returns is enough. */
export interface CallLog extends Begun, Pick<EnclosingCall, 'open'> {
  readonly fields?: Fields;
  readonly madeBy?: MadeBy;
  wake?(failures: unknown[]): void;
  heard?(endUnread?: () => void): void;
}

export interface CallHost {
  context: Context;
  /** Writes a start line. */
  open(start: Start, madeBy?: MadeBy): CallLog;
  /** Gives nothing unless the call is kept or answered. `fields` are those of its start line. */
  exchange(start: Start, codec: Codec, fields: Fields | undefined): Exchange | undefined;
}

export const UNRECORDED: CallLog = { n: null, end: () => ({ n: null }) };

export class Call implements OpenCall {
  readonly answer: Promise<unknown> | undefined;
  readonly #host: CallHost;
  readonly #start: Start;
  readonly #codec: Codec | undefined;
  readonly #kept: KeptCall | undefined;
  readonly #scope: Scope | undefined;
  /** Timers and sockets keep their context for long, so it holds this and not the call with the bot's values. */
  readonly #enclosing: EnclosingCall;
  #log: CallLog;
  #ended: Recorded | undefined;
  /** The call that this one has taken over, and the latest that has taken over this one. */
  #outer: Call | undefined;
  #inner: Call | undefined;
  /** For the retries of a call that was taken over. */
  #madeBy: MadeBy | undefined;

  constructor(host: CallHost, start: Start, log: CallLog, codec?: Codec) {
    this.#host = host;
    this.#start = start;
    this.#log = log;
    this.#codec = codec;
    this.#scope = host.context.scope;
    this.#enclosing = { open: log.open, shared: undefined };
    try {
      const exchange = codec && host.exchange(start, codec, log.fields);
      if (exchange?.answer) this.answer = codec!.answer(exchange);
      else this.#kept = exchange;
    } catch (error) {
      this.reject(error);
      throw error;
    }
  }

  get n(): number | null {
    return this.#log.n;
  }

  inside<Value>(fn: () => Value): () => Value {
    if (!this.#scope && !this.#enclosing.shared) return fn;
    return this.#host.context.bind(insideCall(this.#scope, this.#enclosing, this.#kept !== undefined), fn);
  }

  resolve<Value>(value: Value, read: (value: Value) => Outcome | undefined): void {
    this.#stopExpecting();
    if (this.#kept) {
      let kept: unknown = value;
      quietly(() => (kept = this.#codec!.keep(value, this.#kept!)));
      this.#kept.resolve(kept);
    }
    let outcome: Outcome | undefined = { ok: null, note: 'its result could not be read' };
    quietly(() => (outcome = read(value)));
    if (outcome) this.#end(outcome, value);
  }

  reject(error: unknown, outcome: Outcome = { ok: false, error }): void {
    this.#kept?.reject(error);
    this.#end(outcome);
    // The layer that took the call over has recorded this failure, but has not seen the error that was made of it.
    this.#inner?.wake(error);
  }

  end(outcome?: Outcome): Recorded {
    return this.#end(outcome);
  }

  wake(...failures: unknown[]): void {
    this.#log.wake?.(failures);
  }

  heard(): void {
    this.#log.heard?.();
  }

  idle(leftOutcome: () => Outcome): void {
    this.#log.heard?.(() => this.#finish(leftOutcome()));
  }

  expect({ layer, name, group }: Expected): void {
    if (this.#ended) return;
    this.#enclosing.shared = { layer, name, group, call: this, run: this.#scope?.labels?.run };
    this.#host.context.expecting.add(this.#enclosing, group);
  }

  takeOver(start: Start, codec?: Codec): OpenCall {
    const inner = new Call(
      this.#host,
      start,
      this.#inner ? this.#host.open(this.#start, this.#madeBy) : this.#log,
      codec,
    );
    this.#madeBy ??= this.#log.madeBy;
    this.#host.context.expecting.delete(this.#enclosing);
    [inner.#outer, this.#inner, this.#log, this.#enclosing.open] = [this, inner, UNRECORDED, undefined];
    return inner;
  }

  #end(outcome: Outcome | undefined, value?: unknown): Recorded {
    if (this.#ended) return { n: this.#ended.n };
    const { n } = this.#finish(outcome, value);
    this.wake();
    return { n };
  }

  #finish(outcome: Outcome | undefined, value?: unknown): Recorded {
    this.#stopExpecting();
    // The client may try again.
    const shared = this.#outer && !outcome?.ok && this.#outer.#enclosing.shared;
    if (shared) shared.call.expect(shared);
    return (this.#ended = this.#log.end(this.#start.complete?.(outcome ?? {}, value) ?? outcome));
  }

  #stopExpecting(): void {
    if (!this.#enclosing.shared) return;
    this.#host.context.expecting.delete(this.#enclosing);
    this.#enclosing.shared = undefined;
  }
}
