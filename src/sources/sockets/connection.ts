// Judges one connection by when its bytes flow: whether it was refused, was cut, or has stopped answering.
// What may be a healthy server's habit gets the role `background`, which makes it a lead and never a verdict.
import type { Role } from '../../chain/entry.js';
import { clearInterval, monotonicMs, setInterval } from '../../clock.js';
import { quietly } from '../../errors.js';
import type { Outcome } from '../../outcome/outcome.js';
import type { OpenCall } from '../../recorder/tap/types.js';
import { isHttpRequest, isSocketOfHttp } from './http-sockets.js';
import type { Connection } from './protocol.js';
import type { Server } from './server.js';
import { CLOSED_BY_BOT, CUT, type Watcher } from './traffic.js';
import { UNREAD_PROTOCOLS, type UnreadProtocol } from './unread-protocols.js';

const TICK_MS = 1000;
/** Ticks are counted, and not time, since an answer may have arrived while the event loop was blocked. */
const PATIENCE_TICKS = 2;
/** A server of an unknown protocol that has answered so often is expected to go on. */
const USUAL_ANSWERS = 3;
/** A close that follows a goodbye or an answer this soon belongs to it. */
const SOON_MS = 1000;

/** The connections that are in their handshake, or have a question open. */
const waiting = new Set<WatchedConnection>();
let ticker: NodeJS.Timeout | undefined;

function tickAll(): void {
  if (waiting.size === 0) ticker = void clearInterval(ticker);
  for (const connection of waiting) quietly(() => connection.tick());
}

export class WatchedConnection implements Watcher {
  readonly #connection: Connection;
  readonly #server: Server;
  #state: 'handshake' | 'ready' | 'over' = 'handshake';
  #protocol: UnreadProtocol | undefined;
  #hasReader = false;
  #hasBytes = false;
  #isHttp = false;
  #answers = 0;
  #unansweredBytes = 0;
  #isAsking = false;
  #askedAtMs = monotonicMs();
  #heardAtMs = -Infinity;
  #goodbyeAtMs = -Infinity;
  #ticks = 0;
  /** Open while it keeps the bot waiting. */
  #call: OpenCall | undefined;

  constructor(connection: Connection, server: Server) {
    this.#connection = connection;
    this.#server = server;
    this.#wait();
  }

  readBy(protocol: string | undefined): void {
    this.#hasReader = protocol !== undefined;
    if (protocol) this.#server.protocol = protocol;
    else this.ready();
  }

  ready(): void {
    if (this.#state !== 'handshake') return;
    this.#state = 'ready';
    this.#record({ ok: true });
  }

  refused(outcome: Outcome): void {
    if (this.#state === 'over') return;
    this.#state = 'over';
    this.#record({ ...outcome, ok: false });
  }

  leaving(): void {
    this.#goodbyeAtMs = Infinity;
  }

  sent(chunk: Buffer): void {
    if (!this.#hasBytes) this.#recognize(chunk, false);
    this.#unansweredBytes += chunk.length;
    const meaning = this.#protocol?.meaningOf(chunk);
    if (meaning === 'goodbye') this.#goodbyeAtMs = monotonicMs();
    const isQuestion = this.#protocol ? meaning === 'question' : this.#hasReader || this.#answers >= USUAL_ANSWERS;
    if (!isQuestion || this.#isAsking) return;
    this.#isAsking = true;
    // A reader has calls of its own for what is not answered.
    if (this.#state === 'ready' && !this.#hasReader) this.#wait();
  }

  received(chunk: Buffer): void {
    if (!this.#hasBytes) this.#recognize(chunk, true);
    const isAnswer = this.#unansweredBytes > 0;
    [this.#unansweredBytes, this.#isAsking, this.#ticks] = [0, false, 0];
    if (this.#hasReader) return;
    this.#heardAtMs = monotonicMs();
    if (isAnswer) this.#answers++;
    if (this.#state === 'handshake') {
      const end = this.#protocol?.handshakeEnd ? this.#protocol.handshakeEnd(chunk) : isAnswer && { ok: true };
      if (end) return end.ok ? this.ready() : this.refused(end);
    } else if (this.#call) {
      this.#record({ ok: true });
      // The answer came late, so this server's earlier quick answers are no guide to its next one.
      this.#answers = -Infinity;
    } else waiting.delete(this);
  }

  closed(outcome: Outcome): void {
    const ending = this.#state === 'over' ? undefined : this.#endingOf(outcome);
    this.#state = 'over';
    if (ending) this.#record(...ending);
    this.#drop();
  }

  tick(): void {
    if (this.#state === 'handshake' && this.#ticks > 0 && !this.#isOwedAnswer()) return this.ready();
    if (++this.#ticks < PATIENCE_TICKS || this.#call || this.#isOfHttp()) return;
    this.#call = this.#server.open(this.#isOwedAnswer() ? 'connection' : 'background', () => this.#silence());
  }

  #recognize(first: Buffer, isServers: boolean): void {
    this.#hasBytes = true;
    if (this.#hasReader) return;
    this.#isHttp = isHttpRequest(first);
    this.#protocol = UNREAD_PROTOCOLS.find((each) => !!each.serverSpeaksFirst === isServers && each.recognizes(first));
    this.#server.protocol = this.#protocol?.name ?? this.#server.protocol;
  }

  #isConnecting(): boolean {
    const { connecting, secureConnecting } = this.#connection.socket as {
      connecting: boolean;
      secureConnecting?: boolean;
    };
    return connecting || secureConnecting === true;
  }

  /** Whether it is sure that the server has to speak next. */
  #isOwedAnswer(): boolean {
    if (this.#state !== 'handshake') return this.#isAsking && (this.#hasReader || this.#protocol !== undefined);
    const { protocol } = this.#server;
    if (this.#isConnecting() || (protocol && this.#unansweredBytes > 0)) return true;
    return !this.#hasBytes && UNREAD_PROTOCOLS.some((each) => each.name === protocol && each.serverSpeaksFirst);
  }

  #endingOf(outcome: Outcome): [Outcome, Role?] | undefined {
    const [nowMs, isHandshake, isOwed] = [monotonicMs(), this.#state === 'handshake', this.#isOwedAnswer()];
    if (nowMs - this.#goodbyeAtMs < SOON_MS) return undefined;
    const worked: [Outcome] | undefined = isHandshake && !isOwed ? [{ ok: true }] : undefined;
    if (outcome === CLOSED_BY_BOT) {
      const gaveUp = { ok: false, code: 'ETIMEDOUT', error: `the bot gave up: ${this.#silence()}` };
      return this.#call && isOwed ? [gaveUp] : worked;
    }
    if (isOwed || (outcome !== CUT && (isHandshake || this.#isAsking))) return [outcome];
    // Many simple servers answer once and close.
    const isKnown = this.#hasReader || this.#protocol !== undefined;
    if (!this.#hasBytes || (!isKnown && nowMs - this.#heardAtMs < SOON_MS)) return worked;
    // Servers and load balancers close idle connections, and a pool opens another when it needs one.
    return [outcome, isHandshake && isKnown ? 'connection' : 'background'];
  }

  #silence(): string {
    const seconds = Math.round((monotonicMs() - this.#askedAtMs) / 1000);
    if (this.#isConnecting()) return `no connection after ${seconds} s`;
    return `${this.#unansweredBytes} bytes sent, and no answer for ${seconds} s`;
  }

  #isOfHttp(): boolean {
    return (this.#isHttp ||= isSocketOfHttp(this.#connection.socket));
  }

  #wait(): void {
    this.#askedAtMs = monotonicMs();
    waiting.add(this);
    ticker ??= setInterval(tickAll, TICK_MS).unref();
  }

  #record(outcome: Outcome, role: Role = 'connection'): void {
    // A connection is known to be gRPC's only once it is made. Its failed attempts got lines, so a success after them gets one too.
    const isOwn = !this.#isOfHttp() && (this.#hasBytes || !outcome.ok);
    if (isOwn || this.#call || (outcome.ok && this.#server.isFailing)) this.#server.record(outcome, role, this.#call);
    this.#call = undefined;
    this.#drop();
  }

  #drop(): void {
    this.#call?.end({ ok: null, note: 'the connection was closed' });
    [this.#call, this.#ticks] = [undefined, 0];
    waiting.delete(this);
  }
}
