// What the wire cannot show: who made a command, and the error by which the bot hears of its failure.
// It rests on private names of ioredis and node-redis. Without them a command has no run, and an error no link.
import { attached } from '../../attached.js';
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

interface NodeRedis {
  isReady?: boolean;
  /** The client itself, where this is a view of it with other options. */
  _self?: NodeRedis;
  _getQueue?(): { isWaitingToWrite(): boolean };
}

/** Who made the commands that a client of node-redis will write at the end of this turn: in order, by name and key. */
interface Unwritten {
  callers: Map<string, Caller[]>;
  count: number;
}

const keyOf = ([name, first]: unknown[]): string =>
  `${String(name).toUpperCase()} ${typeof first === 'string' ? first.slice(0, KEY_CHARS) : ''}`;

export class Clients {
  readonly #tap: Tap;
  /** Who made each of ioredis's commands. It sends one again from its queues, in another's context. */
  readonly #makers = attached<object, Caller>();
  /** Who made the command that ioredis is writing now. */
  #writer: { caller: Caller } | undefined;
  readonly #unwritten = new WeakMap<object, Unwritten>();
  /** Those that node-redis is writing now. */
  #writing: Unwritten | undefined;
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
    return this.#writing?.callers.get(keyOf(words))?.shift();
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
    for (const method of ['sendCommand', '_executePipeline', '_executeMulti'])
      intercept(prototype, method, (proceed, [given], self) => {
        let afterQueueing: (() => void) | undefined;
        quietly(() => {
          const commands = method === 'sendCommand' ? [given] : (given as { args: unknown }[]).map(({ args }) => args);
          if (method === '_executeMulti') commands.push(['MULTI'], ['EXEC']);
          const client = (self as NodeRedis)._self ?? (self as NodeRedis);
          if (!this.#unwritten.has(client)) afterQueueing = this.#awaitWrite(client);
          this.#expect(client, commands as unknown[][]);
        });
        try {
          return proceed();
        } finally {
          afterQueueing?.();
        }
      });
  }

  /**
   * node-redis is about to set the immediate in which it writes its commands. Two immediates of ours around that one
   * show which writes are this client's. What it writes at another time gets no caller.
   */
  #awaitWrite(client: NodeRedis): (() => void) | undefined {
    // An older command would be written first, and may have the same key.
    if (!client.isReady || client._getQueue?.().isWaitingToWrite()) return undefined;
    const unwritten: Unwritten = { callers: new Map(), count: 0 };
    this.#unwritten.set(client, unwritten);
    setImmediate(() => (this.#writing = unwritten)).unref();
    return () =>
      setImmediate(() => {
        this.#writing = undefined;
        this.#unwritten.delete(client);
      }).unref();
  }

  #expect(client: NodeRedis, commands: unknown[][]): void {
    const unwritten = this.#unwritten.get(client);
    if (!unwritten || (unwritten.count += commands.length) > MAX_REMEMBERED) return;
    const caller = this.#tap.caller();
    for (const key of commands.map(keyOf)) {
      const alike = unwritten.callers.get(key) ?? [];
      unwritten.callers.set(key, alike);
      alike.push(caller);
    }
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
