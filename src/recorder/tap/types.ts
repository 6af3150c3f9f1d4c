// All that a source of calls knows of the recorder. It may come from another copy of this package, so only add to this.
import type { ModelUse } from '../../chain/entry.js';
import type { HeapGrowth, Vitals, Wait } from '../../chain/process.js';
import type { Codec } from '../../rerun/results/exchange.js';
import type { Begun, Outcome, Recorded, RecordEvent, RunOptions, StartEvent } from '../types.js';

export interface Source {
  /** As it is listed in `watched`, and given to BLACKBOX_SKIP. */
  name: string;
  install(tap: Tap): void;
}

export interface Tap {
  /**
   * Writes a call's start line, and throws only if a strict recorder refuses that. With a codec, a run with results
   * keeps the call and a rerun answers it. Without one, a rerun lets the work go on, and refuses any connection, program or worker that it starts.
   */
  call(start: Start, codec?: Codec): OpenCall;
  /** The same for a call that another has asked for. Without one, it has no run and no place, which is better than wrong ones. */
  callFor(caller: Caller, start: Start): OpenCall;
  /** Records a call that is already over. It never throws. */
  record(event: RecordEvent): void;
  run(id: unknown, options?: RunOptions<unknown>): OpenRun;
  /** Opens the run of an incoming request, and writes its start line. */
  serve(start: Start): OpenRequest;
  /** Records an error that the bot has logged. Notes have a budget, so that they push out no call. It never throws. */
  note(note: Note): void;
  /** The run, the call and the place that the code is in now, for a call that a client's queue will only make later. */
  caller(): Caller;
  /** Runs `fn` as that caller. Without one, it runs in no run, which is better than in a wrong one. */
  asCaller<Value>(caller: Caller, fn: () => Value): Value;
  /** `read` is asked about once a second, and for each snapshot, what the bot is waiting for. The tap redacts it. */
  probe(read: () => Wait[]): void;
  /** `read` is shown each sample of the process's memory, and says how the heap has grown. The tap redacts it. */
  probeHeap(read: (sample: Vitals) => HeapGrowth | undefined): void;
  /**
   * The call that an outer layer has opened for the same work, among those that `expect` an inner layer. Unless the code
   * is inside that call, only `groups` are searched.
   */
  enclosing(fits: Fits, groups: string[]): OpenCall | undefined;
  /** Calls with a codec get an `answer` here, so a source must not connect to anything for them. */
  isAnswering(): boolean;
  /** Says that these sources are on. Each call that adds one writes to the folder. */
  watch(...names: string[]): void;
  /** Lists a source that has switched itself off as `<name> (paused)`, until it is watched again. */
  pause(name: string): void;
  /** A short keyed digest of a text, the same throughout a folder. */
  digest(text: string): string;
  /** Masks from now on the secrets that the rules see in a value that is not recorded. */
  learn(value: unknown): void;
  /** The same for the credentials among a request's headers. */
  learnHeaders(headers: unknown): void;
}

export type Caller = object | undefined;

export interface Note {
  /** An error's message, or the beginning of other text. */
  message: string;
  code?: string | number;
  /** An error's `Name: message`, and then its frames. */
  stack?: string;
  /** What was logged with an error, as in `console.error('sync failed', error)`. */
  text?: string;
  /** The error itself, where the source saw it. It is only used for links, and none of it is stored. */
  error?: unknown;
}

export interface Start extends StartEvent {
  model?: ModelUse;
  /** Overrides the watchdog's. */
  stuckCallMs?: number;
  /** The call is only kept and answered, and gets no lines. */
  isUnlisted?: boolean;
  /** A read that is usually short. It is one line, unless it is still open after a moment or when the trail is saved. */
  isBrief?: boolean;
  /** Is asked, every second or so, what the call is waiting for, once it has been open that long. Reports quote it. */
  explain?(): string | undefined;
  /** Has the last word on the result line, however the call ends. `digest` is from `Tap.digest`. */
  complete?(outcome: Outcome, value: unknown): Outcome & { digest?: string };
}

/** Only the first of `end`, `resolve` and `reject` writes a line. Call them just before the bot gets the outcome. */
export interface OpenCall extends Begun {
  /** If this is set, the work must not be done, and the bot is to get this in its place. */
  readonly answer: Promise<unknown> | undefined;
  /** `fn`, made to run as the inside of this call. */
  inside<Value>(fn: () => Value): () => Value;
  /** The bot gets `value`. The call stays open if `read` gives no outcome, as it does while a stream is read. */
  resolve<Value>(value: Value, read: (value: Value) => Outcome | undefined): void;
  /** The bot gets `error`, which is a failure unless `outcome` says otherwise. */
  reject(error: unknown, outcome?: Outcome): void;
  end(outcome?: Outcome): Recorded;
  /**
   * The bot is about to hear of the outcome at another time than the call's end, as when it has read a failed reply.
   * `failures` are the errors or replies by which it will know a failure.
   */
  wake(...failures: unknown[]): void;
  /** A part of the answer has arrived, so the watchdog counts from now. Cheap enough for each chunk. */
  heard(): void;
  /** Nobody waits for this call until the next `heard`. If the recorder ends or a guard freezes first, so does the call. */
  idle(leftOutcome: () => Outcome): void;
  /** An inner layer may see this call too, and can find it with `Tap.enclosing` until the bot has its outcome. */
  expect(expected: Expected): void;
  /** For an inner layer that knows more, and ends the call in the outer one's place. A retry is a new call of its tool. */
  takeOver(start: Start, codec?: Codec): OpenCall;
}

export interface Expected {
  /** The layer that has the call now. */
  layer: string;
  /** What an inner layer can know it by, where the context does not reach. */
  name?: string;
  /** Where an inner layer looks for it then. The fewer calls of a group it has to turn down, the better. */
  group: string;
}

/** `where` is the asking code: inside that call, or else beside it in no other run, or in another run. */
export type Fits = (expected: Expected, where: 'inside' | 'beside' | 'other-run') => boolean;

export interface OpenRun {
  /** `fn`, made to run as the inside of this run. */
  inside<Value>(fn: () => Value): () => Value;
  /** Writes the line of the run's error, and saves the run. Call it before `end`. */
  fail(error: unknown): void;
  end(): void;
}

export interface OpenRequest {
  /** Puts the rest of this callback, and all that it starts, inside the request. */
  enter(): void;
  inside<Value>(fn: () => Value): Value;
  /** A part of its body has arrived, so the watchdog counts from now. */
  heard(): void;
  /** Only the first answer counts. */
  answer(outcome: Outcome): void;
  /** Its response has closed. A request that failed is then saved. */
  close(isByCaller: boolean): void;
}
