import type { Kind, Role } from '../chain/entry.js';
import type { Trail } from '../chain/trail.js';
import type { Outcome } from '../outcome/outcome.js';

export type { Outcome };

/** What a bot is about to do. */
export interface StartEvent {
  tool: string;
  /** Default `read`. */
  kind?: Kind;
  /** For a call that is no ordinary work: a `connection`, a `wait` that may take any time, or `background` work. */
  role?: Role;
  args?: unknown;
  /** The caller's own id for the call. */
  id?: string | number;
  /** The subagent that makes the call. */
  agent?: string;
  /** The bot's own fields, such as `match`. */
  meta?: unknown;
  note?: string | null;
}

export interface RecordEvent extends StartEvent, Outcome {
  phase?: 'start';
  /** On a result line, the `n` of its start line. */
  of?: number | null;
  stack?: string;
}

export interface Recorded {
  /** The line's number, or `null` if the disk refused it or the recorder is closed. */
  n: number | null;
}

export interface Begun extends Recorded {
  /** Writes the result line, once. Without `ms`, the time since `begin` is used. */
  end(outcome?: Outcome): Recorded;
}

export interface CallOptions<Value = unknown> extends Pick<StartEvent, 'kind' | 'role' | 'id' | 'agent' | 'meta'> {
  /** Take a snapshot if this call is open for so long. It overrides the watchdog's, and works without one. */
  stuckCallMs?: number;
  /** `true` records the value. */
  result?: boolean;
  /** For tools that report failure in a value instead of throwing. */
  classify?: (value: Value) => Outcome | null | undefined | void;
}

export interface RunOptions<Input = undefined> {
  /** What `fn` is called with. It is stored only with `results`. */
  input?: Input;
  /** `true` also keeps the input and each call's whole value or error, redacted, so that the run can be rerun. */
  results?: boolean;
}

export interface GuardOptions {
  /** Whether this decision stops the bot. By default, the well-known decisions do. */
  freeze?: boolean;
  args?: unknown;
}

export interface Saved {
  /** The snapshot's path, or `null` if none was taken. */
  path: string | null;
}

export interface Guarded extends Recorded, Saved {
  frozen: boolean;
}

/** What a client's own promise has beyond a plain one, such as `withResponse`. */
type OwnMembers<Value> =
  Value extends PromiseLike<unknown>
    ? Promise<Awaited<Value>> extends Value
      ? unknown
      : Omit<Value, keyof Promise<unknown>>
    : unknown;

// Spelled so that the types also compile for users whose `lib` has no Symbol.asyncDispose.
type DisposeKey = SymbolConstructor extends { readonly asyncDispose: infer Key extends symbol } ? Key : never;

export interface Recorder extends Record<DisposeKey, () => Promise<void>> {
  /** The absolute path of the folder, or of the slot, that it writes to. */
  readonly dir: string;
  readonly session: string;
  /** Writes one line and syncs it. */
  record(event: RecordEvent): Recorded;
  /** Writes a start line and syncs it. */
  begin(event: StartEvent): Begun;
  /** Start line, `fn`, result line, and then `fn`'s own value or error. It syncs off the event loop, so `fn` starts later. */
  call<Value>(
    tool: string,
    args: unknown,
    fn: () => Value,
    options?: CallOptions<Awaited<Value>>,
  ): Promise<Awaited<Value>>;
  /** `fn`, recorded, and called in the caller's own tick. One argument is recorded as it is, and several as an array. */
  wrap<This, Args extends unknown[], Value>(
    tool: string,
    fn: (this: This, ...args: Args) => Value,
    options?: CallOptions<Awaited<Value>>,
  ): (this: This, ...args: Args) => Promise<Awaited<Value>> & OwnMembers<Value>;
  /** Calls `fn(input)` as one unit of work. Every line written inside belongs to it, and if it throws it is saved alone. */
  run<Value, Input = undefined>(
    id: string | number,
    fn: (input: Input) => Value,
    options?: RunOptions<Input>,
  ): Promise<Awaited<Value>>;
  /** Returns `fn()`, and keeps the value for a rerun. For the clock, random numbers and ids. */
  capture<Value>(name: string, fn: () => Value): Value;
  /** Records a guard's decision. A freeze also takes a snapshot. */
  guard(name: string, decision: string | number, options?: GuardOptions): Guarded;
  /** Records both digests, and returns whether they match. */
  checkDigest(name: string, expected: string, actual: string): boolean;
  /** Copies the whole buffer, durably. */
  snapshot(reason: string): Saved;
  /** The buffer now, as `load` would give it. */
  trail(): Trail;
  /** Finishes pending syncs and releases the folder. A process that just ends does the same. */
  close(): Promise<void>;
}
