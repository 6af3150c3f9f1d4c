// One statement as a call, from the first message that names it until the server is done with it.
import type { Outcome } from '../../outcome/outcome.js';
import type { Caller, OpenCall, Tap } from '../../recorder/tap/types.js';
import { outcomeOf, type ServerError, withoutValues } from './server-error.js';
import type { Statement } from './statement.js';

/** What a driver knows of a statement, and the wire does not. */
export interface Origin {
  caller: Caller;
  /** The call that has failed for it, which is to be tied to the driver's error. */
  failed?: OpenCall;
}

/** A failure that may have aborted a transaction. */
export interface Failure {
  error: unknown;
  text: string;
}

const IN_ABORTED_TRANSACTION = '25P02';
const LEFT_OPEN: Outcome = { ok: null, note: 'the server was waiting for the bot' };
/** A statement timeout, and a lock timeout. */
const GAVE_UP = /^(?:57014|55P03)$/;
const LITERAL = /'(?:[^']|'')*'/g;
const MAX_LEARNED_LITERALS = 16;

export class StatementCall {
  readonly statement: Statement;
  readonly origin: Origin | undefined;
  /** Only to know the values in an error. Absent if they were too long to keep. */
  parameters: string | undefined = '';
  /** The type of its last message, other than a Sync. */
  lastSent = '';
  /** How many of its statements the server has completed. */
  completed = 0;
  readonly #tap: Tap;
  readonly #call: OpenCall;
  readonly #open: Set<StatementCall>;
  readonly #explain: () => string | undefined;
  #hasRows = false;
  #isWaitingForBot = false;

  /** It stays in `open` until it ends. */
  constructor(
    tap: Tap,
    statement: Statement,
    origin: Origin | undefined,
    open: Set<StatementCall>,
    explain: () => string | undefined,
  ) {
    this.#tap = tap;
    this.statement = statement;
    this.origin = origin;
    this.#open = open;
    this.#explain = explain;
    const { tool, kind, args, isBrief } = statement.start;
    this.#call = tap.callFor(origin?.caller, { tool, kind, args, isBrief, explain });
    open.add(this);
  }

  again(): StatementCall {
    const call = new StatementCall(this.#tap, this.statement, this.origin, this.#open, this.#explain);
    return Object.assign(call, { parameters: this.parameters });
  }

  noteSent(type: string): void {
    if (type !== 'S') this.lastSent = type;
    this.waitForServer();
  }

  noteRow(): void {
    this.#hasRows = true;
  }

  /** A long result is no hang while it keeps coming. */
  hearPart(): void {
    if (this.#hasRows && !this.#isWaitingForBot) this.#call.heard();
  }

  /** Nor is a cursor or a copy that the bot takes its time with. */
  waitForBot(): void {
    this.#isWaitingForBot = true;
    this.#call.idle(() => LEFT_OPEN);
  }

  waitForServer(): void {
    if (this.#isWaitingForBot) this.#call.heard();
    this.#isWaitingForBot = false;
  }

  /** `earlier` is the connection's last failure. It gives that, or this one if it is no mere consequence. */
  fail(error: ServerError, earlier: Failure | undefined): Failure {
    const { message, value } = withoutValues(error, this);
    // The bot's own error quotes it too, and is recorded if it is thrown or logged.
    // A query builder's error quotes the statement as well. With its quotes, a literal masks no common word.
    const literals = this.statement.text.match(LITERAL)?.slice(0, MAX_LEARNED_LITERALS) ?? [];
    // Of a logged stack's heading, only the first line is kept.
    for (const secret of new Set([value, value?.split('\n', 1)[0], ...literals]))
      if (secret) this.#tap.learn({ secret });
    const place = this.lastSent === 'Q' && this.completed > 0 ? `in statement ${this.completed + 1}` : undefined;
    const outcome = outcomeOf(error, message);
    const abortedBy = error.code === IN_ABORTED_TRANSACTION ? earlier : undefined;
    if (abortedBy) Object.assign(outcome.error!, { cause: abortedBy.error });
    this.end({ ...outcome, note: abortedBy?.text ?? ((GAVE_UP.test(error.code) && this.#explain()) || place) });
    return abortedBy ?? { error: outcome.error, text: `after \`${this.statement.name}\` failed: ${message}` };
  }

  /** Its connection has ended. */
  close(outcome: Outcome): void {
    this.end(this.#isWaitingForBot && outcome.fault === 'cancelled' ? LEFT_OPEN : outcome);
  }

  end(outcome: Outcome): void {
    if (!this.#open.delete(this)) return;
    if (this.origin && outcome.ok !== true && outcome.ok !== null) this.origin.failed ??= this.#call;
    this.#call.end(outcome);
  }

  wake(): void {
    this.#call.wake();
  }
}
