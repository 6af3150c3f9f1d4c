// Reads one connection. The server answers in the order it was asked, so a queue says whose each answer is.
import { setBounded } from '../../chain/call-index.js';
import { quietly } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import type { Tap } from '../../recorder/tap/types.js';
import type { Connection, Protocol, Reader } from '../sockets/protocol.js';
import { type KeptBytes, Messages, stringsIn, UNTYPED } from './messages.js';
import { outcomeOf, readServerError } from './server-error.js';
import { type Failure, type Origin, StatementCall } from './statement-call.js';
import { MAX_TEXT_BYTES, type Statement, statementOf } from './statement.js';
import { Transaction } from './transactions.js';

/** A message that the server has yet to answer: Query, Parse, Bind, Execute or Sync. */
interface Step {
  type: string;
  call: StatementCall | undefined;
}

const skipping = (types: string): KeptBytes => Object.fromEntries([...types].map((type) => [type, 0]));
const KEPT_OF_CLIENT = {
  ...skipping('SHDFXdcf'),
  [UNTYPED]: 4,
  Q: MAX_TEXT_BYTES,
  P: MAX_TEXT_BYTES,
  B: 2048,
  E: 256,
  C: 256,
  p: 1024,
};
const KEPT_OF_SERVER = { ...skipping('123ACDGHIKNSTVWcdnstv'), E: 16_384, R: 4, Z: 1 };

const MAJOR_VERSION = 3;
const [CANCEL_REQUEST, TLS_REQUEST] = [80877102, 80877103];
const MAX_STARTUP_BYTES = 10_000;
const CLEARTEXT_PASSWORD = 3;
const MAX_STEPS = 16_384;
const MAX_NAMED = 2000;

const OK: Outcome = { ok: true };
const SKIPPED: Outcome = { ok: null, note: 'not run, since an earlier statement had failed' };
const ONLY_PREPARED: Outcome = { ok: null, note: 'prepared, and not run' };
const outcomeAtSync = ({ lastSent }: StatementCall): Outcome => (lastSent === 'P' ? ONLY_PREPARED : OK);
/** One that SQL's own `PREPARE` or `DECLARE` made, or that has been forgotten. */
const unknownStatement = (): Statement => statementOf('execute');

class PostgresReader implements Reader {
  readonly #tap: Tap;
  readonly #connection: Connection;
  readonly #originOf: (statement: Statement) => Origin | undefined;
  readonly #fromClient = new Messages(KEPT_OF_CLIENT, (type, body, isCut) => this.#onSent(type, body, isCut));
  readonly #fromServer = new Messages(KEPT_OF_SERVER, (type, body, isCut) => this.#onReceived(type, body, isCut));
  readonly #transaction: Transaction;
  readonly #prepared = new Map<string, Statement>();
  readonly #portals = new Map<string, StatementCall>();
  readonly #steps: Step[] = [];
  readonly #open = new Set<StatementCall>();
  /** The last call that was sent since a Sync. */
  #latest: StatementCall | undefined;
  /** From an error until the server is ready again. It skips all up to the next Sync. */
  #failed: { call: StatementCall | undefined; until: string } | undefined;
  /** Why the server is about to close the connection. */
  #fatal: Outcome | undefined;
  #lastFailure: Failure | undefined;
  #login: 'begun' | 'password' | 'done' = 'begun';

  constructor(tap: Tap, connection: Connection, originOf: (statement: Statement) => Origin | undefined) {
    this.#tap = tap;
    this.#connection = connection;
    this.#originOf = originOf;
    this.#transaction = new Transaction(connection.address);
    this.#fromClient.isTyped = false;
  }

  sent(chunk: Buffer): void {
    this.#fromClient.push(chunk);
  }

  received(chunk: Buffer): void {
    const waiting = this.#steps[0];
    this.#fromServer.push(chunk);
    if (waiting && waiting === this.#steps[0]) waiting.call?.hearPart();
  }

  closed(outcome: Outcome): void {
    for (const call of this.#open) call.close(this.#fatal ?? outcome);
    this.#transaction.end();
  }

  #onSent(type: string, body: Buffer, isCut: boolean): void {
    switch (type) {
      case UNTYPED:
        return this.#onOpening(body.readInt32BE());
      case 'p':
        if (this.#login === 'password') this.#tap.learnHeaders({ password: stringsIn(body, 1)[0] });
        return;
      case 'Q':
        this.#expect(type, this.#begin(statementOf(stringsIn(body, 1)[0]!, isCut)));
        return void (this.#latest = undefined);
      case 'P': {
        const [name, text] = stringsIn(body, 2) as [string, string];
        // Only the parameters' types may have been cut off.
        const statement = statementOf(text, isCut && !body.includes(0, body.indexOf(0) + 1));
        setBounded(this.#prepared, MAX_NAMED, name, statement);
        return this.#expect(type, this.#begin(statement));
      }
      case 'B': {
        const [portal = '', name = ''] = stringsIn(body, 2);
        const statement = this.#prepared.get(name) ?? unknownStatement();
        const isParsed = this.#latest?.statement === statement && this.#latest.lastSent === 'P';
        const call = isParsed ? this.#latest! : this.#begin(statement);
        call.parameters = isCut ? undefined : body.toString();
        setBounded(this.#portals, MAX_NAMED, portal, call);
        return this.#expect(type, call);
      }
      case 'E': {
        // Within a transaction, a cursor outlives its Sync. Each later fetch is then a call of its own.
        const bound = this.#portals.get(stringsIn(body, 1)[0]!);
        const isUnderWay = bound && (bound === this.#latest || this.#open.has(bound));
        return this.#expect(type, isUnderWay ? bound : this.#begin(bound?.statement ?? unknownStatement(), bound));
      }
      case 'C':
        return void (body.toString('latin1', 0, 1) === 'S' ? this.#prepared : this.#portals).delete(
          stringsIn(body, 1, 1)[0]!,
        );
      case 'S':
      case 'F':
        this.#expect('S', this.#latest);
        return void (this.#latest = undefined);
      case 'c':
      case 'f':
        return this.#steps[0]?.call?.waitForServer();
      case 'X':
        return this.#connection.leaving();
    }
  }

  #onOpening(code: number): void {
    // The answer to this is a single letter.
    if (code === TLS_REQUEST) this.#fromServer.skippedBytes = 1;
    else if (code !== CANCEL_REQUEST) this.#fromClient.isTyped = true;
    else {
      this.#connection.ready();
      this.#connection.leaving();
    }
  }

  #begin(statement: Statement, bound?: StatementCall): StatementCall {
    // All that comes before one Sync is one caller's.
    const origin = this.#latest ? this.#latest.origin : this.#originOf(statement);
    const call: StatementCall = new StatementCall(this.#tap, statement, origin, this.#open, () => this.#explain(call));
    if (bound) call.parameters = bound.parameters;
    return (this.#latest = call);
  }

  #expect(type: string, call: StatementCall | undefined): void {
    if (this.#steps.push({ type, call }) + this.#open.size > MAX_STEPS) throw new RangeError('Too much is unanswered.');
    call?.noteSent(type);
    this.#transaction.noteBusy();
  }

  #explain(call: StatementCall): string | undefined {
    const running = this.#steps[0]?.call;
    if (running && running !== call) return `it was sent behind \`${running.statement.name}\`, which has not ended`;
    return this.#transaction.idleOther(call.statement);
  }

  #onReceived(type: string, body: Buffer, isCut: boolean): void {
    const step = this.#steps[0];
    switch (type) {
      case 'R':
        return void (this.#login = body.readInt32BE() === CLEARTEXT_PASSWORD ? 'password' : 'begun');
      case '1':
      case '2':
        return this.#take(type === '1' ? 'P' : 'B');
      case 's':
        return this.#take('E');
      case 'C':
      case 'I':
        return this.#onComplete(step!);
      case 'D':
        return step?.call?.noteRow();
      case 'G':
      case 'H':
        // The bot sets the pace of a copy.
        return step?.call?.waitForBot();
      case 'W':
        // A replication stream has begun, and is meant never to end.
        return step?.call?.end(OK);
      case 'E':
        return this.#onError(step, body, isCut);
      case 'Z':
        return this.#onReady(body.toString('latin1'));
    }
  }

  #take(type: string): void {
    const step = this.#steps.shift();
    if (step?.type !== type) throw new RangeError('This answer was not asked for.');
    if (this.#steps.length === 0) step.call!.waitForBot();
  }

  #onComplete({ type, call }: Step): void {
    call!.completed++;
    this.#transaction.noteRun(call!.statement);
    if (type === 'Q') return call!.waitForServer();
    // A Sync commits, and the statement may still fail there.
    if (this.#steps[1]?.call !== call) call!.end(OK);
    this.#take('E');
  }

  #onError(step: Step | undefined, body: Buffer, isCut: boolean): void {
    const error = readServerError(body, isCut);
    if (this.#login !== 'done') return this.#connection.refused(outcomeOf(error, error.message));
    let call = step ? step.call : this.#latest;
    if (error.isFatal) this.#fatal = outcomeOf(error, error.message);
    // A cursor's commit, or a replication stream, fails after its call has ended.
    if (call && !this.#open.has(call) && step) call = call.again();
    quietly(() => (this.#lastFailure = call?.fail(error, this.#lastFailure)));
    this.#failed = { call, until: step?.type === 'Q' ? 'Q' : 'S' };
  }

  #onReady(status: string): void {
    if (this.#login !== 'done') {
      this.#login = 'done';
      return this.#connection.ready();
    }
    const failed = this.#failed;
    this.#failed = undefined;
    let step: Step;
    do {
      step = this.#steps.shift()!;
      if (!failed && step.type !== 'Q' && step.type !== 'S') throw new RangeError('An answer is missing.');
      step.call?.end(failed ? SKIPPED : outcomeAtSync(step.call));
    } while (failed && step.type !== failed.until);
    const isIdle = this.#steps.length === 0;
    // A cursor or a prepared statement that the bot has left for another.
    if (isIdle) for (const call of this.#open) call.end(outcomeAtSync(call));
    // postgres.js tells the bot of a failure only now.
    failed?.call?.wake();
    this.#transaction.noteReady(status, isIdle);
    if (status === 'I' && isIdle) this.#portals.clear();
  }
}

/** `originOf` is asked while a statement is being written. */
export function postgresProtocol(tap: Tap, originOf: (statement: Statement) => Origin | undefined): Protocol {
  return {
    name: 'postgres',
    recognizes(first) {
      if (first.length < 8) return false;
      const [length, code] = [first.readInt32BE(), first.readInt32BE(4)];
      if (code === TLS_REQUEST || code === CANCEL_REQUEST) return length === first.length;
      return code >> 16 === MAJOR_VERSION && length <= MAX_STARTUP_BYTES && first.includes('user\0', 8);
    },
    read: (connection) => new PostgresReader(tap, connection, originOf),
  };
}
