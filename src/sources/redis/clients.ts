// What the wire cannot show: who made a command, and the error by which the bot hears of its failure.
// It rests on private names of ioredis and node-redis. Without them a command has no run, and an error no link.
import { setImmediate } from '../../clock.js';
import { quietly } from '../../errors.js';
import { intercept } from '../../intercept.js';
import type { Caller, OpenCall, Tap } from '../../recorder/tap/types.js';
import { newOwnerOf, onNewEmitter } from '../sockets/emitters.js';

const MAX_REMEMBERED = 1024;
const KEY_CHARS = 64;

interface Ioredis {
  isCluster?: boolean;
  options?: { enableAutoPipelining?: boolean };
}

const keyOf = ([name, first]: unknown[]): string =>
  `${String(name).toUpperCase()} ${typeof first === 'string' ? first.slice(0, KEY_CHARS) : ''}`;

export class Clients {
  readonly #tap: Tap;
  /** Who made each of ioredis's commands. It sends one again from its queues, in another's context. */
  readonly #makers = new WeakMap<object, Caller>();
  /** Who made the command that ioredis is writing now. */
  #writer: { caller: Caller } | undefined;
  /** The commands that node-redis will write at the end of this turn, in order, by their name and key. */
  readonly #unwritten = new Map<string, { caller: Caller }[]>();
  #unwrittenCount = 0;
  /** The errors in the chunk that the client is about to read, and the last call that it ends. */
  #failures: { call: OpenCall | undefined; message: string }[] = [];
  #lastCall: OpenCall | undefined;

  constructor(tap: Tap) {
    this.#tap = tap;
  }

  watch(): void {
    onNewEmitter((emitter) => {
      const owner = newOwnerOf(emitter, 'sendCommand');
      if (!owner) return;
      if ('handleReconnection' in owner || 'refreshSlotsCache' in owner) this.#watchIoredis(owner);
      else if ('isPubSubActive' in owner) this.#watchNodeRedis(owner);
      else if ('tasksQueueLength' in owner) this.#watchNodeRedisPool(owner);
    });
  }

  /** Ask once for each command that is written. */
  callerOf(words: string[]): Caller {
    if (this.#writer) return this.#writer.caller;
    return this.#unwritten.size > 0 ? this.#unwritten.get(keyOf(words))?.shift()?.caller : undefined;
  }

  noteReply(call: OpenCall | undefined, message: string | undefined): void {
    this.#lastCall = call;
    if (message && this.#failures.length < MAX_REMEMBERED) this.#failures.push({ call, message });
  }

  forgetReplies(): void {
    if (this.#failures.length > 0) this.#failures = [];
  }

  #watchIoredis(prototype: object): void {
    intercept(prototype, 'sendCommand', (proceed, [command, pipeline], client) => {
      const outer = this.#writer;
      quietly(() => {
        const { isCluster, options } = client as Ioredis;
        // These pipelines are sent later, by whoever comes first.
        const isShared = pipeline && (isCluster || options?.enableAutoPipelining);
        if (!this.#makers.has(command as object))
          this.#makers.set(command as object, isShared ? undefined : this.#tap.caller());
        this.#writer = { caller: this.#makers.get(command as object) };
      });
      try {
        return proceed();
      } finally {
        this.#writer = outer;
      }
    });
    // It gets each error reply, in the order of the wire.
    intercept(prototype, 'handleReconnection', (proceed, [error]) => {
      quietly(() => this.#link(error as Error));
      return proceed();
    });
  }

  #link(error: Error): void {
    const at = this.#failures.findIndex(({ message }) => message === error.message);
    const call = at < 0 ? undefined : this.#failures.splice(at, 1)[0]!.call;
    call?.wake(error);
    // If the chunk ended other calls too, this one alone did not begin the turn.
    if (call && call !== this.#lastCall) this.#lastCall?.wake();
  }

  #watchNodeRedis(prototype: object): void {
    intercept(prototype, 'sendCommand', (proceed, [words], client) => {
      const promise = proceed();
      quietly(() => (client as { isReady?: boolean }).isReady && this.#expect(keyOf(words as unknown[])));
      return promise;
    });
  }

  /** Call after node-redis has set the immediate in which it writes. What it has not written by then gets no run. */
  #expect(key: string): void {
    if (this.#unwrittenCount >= MAX_REMEMBERED) return;
    const [made, alike] = [{ caller: this.#tap.caller() }, this.#unwritten.get(key) ?? []];
    this.#unwritten.set(key, alike);
    alike.push(made);
    this.#unwrittenCount++;
    setImmediate(() => {
      this.#unwrittenCount--;
      if (alike[0] === made) alike.shift();
      if (alike.length === 0 && this.#unwritten.get(key) === alike) this.#unwritten.delete(key);
    }).unref();
  }

  /** A full pool runs a task in the context of the one that has just ended. */
  #watchNodeRedisPool(prototype: object): void {
    intercept(prototype, 'execute', (proceed, args) => {
      const [task, caller] = [args[0], this.#tap.caller()];
      if (typeof task === 'function') args[0] = (client: unknown) => this.#tap.asCaller(caller, () => task(client));
      return proceed();
    });
  }
}
