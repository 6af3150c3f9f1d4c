// Pairs one connection's commands with their replies, which come in the same order.
import { JUST_STARTED_MS } from '../../chain/thresholds.js';
import type { Outcome } from '../../outcome/outcome.js';
import type { Caller, OpenCall, Start, Tap } from '../../recorder/tap/types.js';
import type { Connection, Reader } from '../sockets/protocol.js';
import type { Clients } from './clients.js';
import {
  blockMsOf,
  HANDSHAKE,
  LOGIN,
  outcomeOfError,
  passwordIn,
  READ,
  REFUSAL,
  SUBSCRIPTION,
  utf8Of,
} from './commands.js';
import { isError, type Limits, type Message, RespParser } from './resp.js';
import { Subscriptions } from './subscriptions.js';

/** Beyond so many unanswered commands, one call stands for a whole batch of them. */
const MAX_SINGLE_COMMANDS = 256;
/** node-redis sends a long pipeline in many rounds, so after a large batch the next one begins sooner. */
const SINGLE_COMMANDS_AFTER_BATCH = 8;
const MAX_BATCH_COMMANDS = 10_000;
const MAX_UNANSWERED = 16_384;
const BATCH = 'pipeline';
/** These change how later replies are read, so they are never part of a batch. */
const CHANGES_MODE = /SUBSCRIBE$|^(?:MONITOR|RESET|HELLO|AUTH)$/;

// A password may be a long token.
const COMMANDS: Limits = { items: 16, bytesAfter: ([name = '']) => (/^(?:auth|hello)$/i.test(name) ? 8192 : 64) };
const REPLIES: Limits = { items: 3, bytesAfter: (items) => (items.length === 0 ? 16 : 0) };
const OK: Outcome = { ok: true };

interface Unanswered {
  words: string[];
  /** A handshake and a login have none. */
  call?: OpenCall;
  /** How many replies are still to come. It is 0 where only the last one says so. */
  replies: number;
  isBlocking?: boolean;
  /** Of a batch: how many commands it has, and the first that failed. */
  size?: number;
  failure?: Outcome;
}

export class RedisReader implements Reader {
  readonly #tap: Tap;
  readonly #connection: Connection;
  readonly #clients: Clients;
  readonly #commands = new RespParser(COMMANDS, (message) => this.#onCommand(message));
  readonly #replies = new RespParser(REPLIES, (message) => this.#onReply(message));
  readonly #unanswered: Unanswered[] = [];
  #subscriptions = new Subscriptions();
  /** Open for as long as there is a subscription. */
  #listening: OpenCall | undefined;
  /** The first commands of the transaction that is being queued. */
  #queued: string[][] = [];
  #singleCommands = MAX_SINGLE_COMMANDS;
  #blocking = 0;
  #replyMode = 'ON';
  #isHandshake = true;
  #hasWorked = false;
  #isMonitor = false;
  #isLeaving = false;

  constructor(tap: Tap, connection: Connection, clients: Clients) {
    this.#tap = tap;
    this.#connection = connection;
    this.#clients = clients;
  }

  sent(chunk: Buffer): void {
    this.#commands.add(chunk);
  }

  received(chunk: Buffer): void {
    this.#clients.forgetReplies();
    this.#replies.add(chunk);
  }

  closed(outcome: Outcome): void {
    for (const { call } of this.#unanswered.splice(0)) call?.end(this.#isLeaving ? { ok: null } : outcome);
    this.#stopListening();
  }

  #onCommand({ type, items: words, length }: Message): void {
    if (type !== '*' || length === 0 || this.#unanswered.length >= MAX_UNANSWERED) throw new Error('Not a command.');
    const name = (words[0] = /^[a-z][\w.-]{0,31}$/i.test(words[0]!) ? words[0]!.toUpperCase() : 'command');
    const password = passwordIn(words);
    // As a credential that is sent, which the values of many errors cannot push out.
    if (password) this.#tap.learnHeaders({ password: utf8Of(password) });
    if (name === 'QUIT' || name === 'SHUTDOWN') this.#connection.leaving();
    this.#isLeaving ||= name === 'SHUTDOWN';

    const isUnlisted = (this.#isHandshake && HANDSHAKE.test(name)) || LOGIN.test(name);
    // Asking whether the server is ready is the last step.
    this.#isHandshake &&= isUnlisted && name !== 'INFO';
    const caller = this.#clients.callerOf(words);
    if (!this.#getsReply(words)) {
      this.#connection.ready();
      return void (isUnlisted || this.#open(name, caller).end({ ok: null, note: 'the bot asked for no reply' }));
    }
    const replies = SUBSCRIPTION.test(name) ? length - 1 : 1;
    if (isUnlisted) return void this.#unanswered.push({ words, replies });

    const blockMs = blockMsOf(words);
    if (blockMs === undefined && !CHANGES_MODE.test(name) && this.#joinsBatch()) return;
    // A client subscribes again by itself after a cut, in whichever run once made it connect.
    const call = this.#open(name, CHANGES_MODE.test(name) || name === 'SELECT' ? undefined : caller, blockMs);
    this.#unanswered.push({ words, call, replies, isBlocking: blockMs !== undefined });
    if (blockMs === undefined) return;
    this.#blocking++;
    if (this.#unanswered.length === 1) this.#connection.ready();
  }

  #getsReply([name, subcommand, mode]: string[]): boolean {
    const before = this.#replyMode;
    if (before === 'SKIP' || name === 'RESET') this.#replyMode = 'ON';
    if (name !== 'CLIENT' || subcommand?.toUpperCase() !== 'REPLY') return before === 'ON' || name === 'RESET';
    const asked = String(mode).toUpperCase();
    if (!['ON', 'OFF', 'SKIP'].includes(asked)) return before === 'ON';
    if (asked !== 'SKIP' || before !== 'OFF') this.#replyMode = asked;
    return asked === 'ON';
  }

  #joinsBatch(): boolean {
    const last = this.#unanswered.at(-1);
    if (last?.size && last.size < MAX_BATCH_COMMANDS) [last.size, last.replies] = [last.size + 1, last.replies + 1];
    else if (!last?.size && this.#unanswered.length < this.#singleCommands) return false;
    else this.#unanswered.push({ words: [BATCH], call: this.#open(BATCH, undefined), replies: 1, size: 1 });
    return true;
  }

  #open(name: string, caller: Caller, blockMs?: number): OpenCall {
    const isRead = READ.test(name);
    const start: Start = {
      tool: `redis ${name}`,
      kind: isRead ? 'read' : 'write',
      isBrief: isRead,
      explain: this.#explain,
    };
    if (blockMs !== undefined || this.#blocking > 0) start.role = 'wait';
    // A server that lets the command's own timeout pass is no longer answering.
    if (this.#blocking === 0 && blockMs! < Infinity) start.stuckCallMs = blockMs! + JUST_STARTED_MS;
    return this.#tap.callFor(caller, start);
  }

  readonly #explain = (): string | undefined => {
    const oldest = this.#unanswered[0];
    return oldest && `${this.#connection.address} has not answered ${oldest.words[0]}`;
  };

  #onReply(reply: Message): void {
    const oldest = this.#unanswered[0];
    if (this.#isMonitor && reply.type === '+' && /^\d/.test(reply.text)) return;
    if (this.#subscriptions.isPush(reply, oldest?.words[0])) return this.#onPush(reply, oldest);
    const isRefusal = isError(reply.type) && REFUSAL.test(reply.text);
    if (isRefusal) this.#connection.refused(outcomeOfError(reply.text, oldest?.words ?? []));
    if (!oldest && !isRefusal) throw new Error('A reply to nothing.');
    if (!oldest) return;
    const outcome = this.#outcomeOf(reply, oldest.words);
    if (outcome.ok === false) this.#learnValues(utf8Of(reply.error?.text ?? reply.text), outcome);
    if (oldest.size) {
      if (outcome.ok === false) oldest.failure ??= outcome;
      if (--oldest.replies > 0) return oldest.call!.heard();
      this.#singleCommands = oldest.size < MAX_SINGLE_COMMANDS ? MAX_SINGLE_COMMANDS : SINGLE_COMMANDS_AFTER_BATCH;
      return this.#endOldest({ ...(oldest.failure ?? OK), note: `${oldest.size} commands` });
    }
    this.#hasWorked ||= outcome.ok === true;
    // Until the last step of a handshake is answered, it may still be refused.
    const next = this.#unanswered[1];
    if (oldest.call || (this.#hasWorked && (!next || next.call))) this.#connection.ready();
    this.#endOldest(outcome, isError(reply.type) ? reply.text : undefined);
  }

  /** The bot's own error has them too. Its whole text is masked, since a value may be short or a common word. */
  #learnValues(text: string, { error }: Outcome): void {
    if (text !== error) this.#tap.learn({ secret: text.replace(/^[A-Z]+ /, '').trim() });
  }

  #outcomeOf({ type, text, error }: Message, words: string[]): Outcome {
    const [name] = words;
    const queued = this.#queued;
    if (type === '+' && text === 'QUEUED') {
      if (queued.length < MAX_SINGLE_COMMANDS) queued.push(words);
      return { ok: true, note: 'queued for EXEC' };
    }
    if (isError(type) && name !== 'EXEC') return outcomeOfError(text, words);
    if (queued.length > 0) this.#queued = [];
    if (isError(type)) return outcomeOfError(text, words);
    if (name === 'MONITOR' || name === 'RESET') this.#isMonitor = name === 'MONITOR';
    if (name === 'RESET') this.#stopListening();
    if (!error || queued.length === 0) return OK;
    const failed = queued[error.index] ?? [BATCH];
    return { note: `in ${failed[0]}`, ...outcomeOfError(error.text, failed) };
  }

  #onPush(push: Message, oldest: Unanswered | undefined): void {
    const confirmed = this.#subscriptions.confirmedBy(push);
    if (!confirmed) return this.#listening?.heard();
    this.#connection.ready();
    const isLast = oldest?.words[0] === confirmed.name && (oldest.replies ? --oldest.replies : confirmed.left) === 0;
    if (isLast) this.#endOldest(OK);
    if (!this.#subscriptions.isListening) return this.#stopListening();
    const start: Start = { tool: 'redis subscription', role: 'wait' };
    this.#listening ??= this.#tap.callFor(undefined, start);
  }

  /** It gets no outcome: a cut is the connection's, and how long it lasted says nothing of the next one. */
  #stopListening(): void {
    this.#listening?.end({ ok: null });
    [this.#listening, this.#subscriptions] = [undefined, new Subscriptions()];
  }

  #endOldest(outcome: Outcome, error?: string): void {
    const { call, isBlocking } = this.#unanswered.shift()!;
    if (isBlocking) this.#blocking--;
    call?.end(outcome);
    this.#clients.noteReply(call, error && utf8Of(error));
  }
}
