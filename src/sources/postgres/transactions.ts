// Knows which connections are idle in a transaction. The wire does not show a lock, but these are what usually hold one.
import { monotonicMs } from '../../clock.js';
import { duration } from '../../postmortem/words/text.js';
import type { Statement } from './statement.js';

/** Any transaction is idle for a moment between two of its statements. */
const MIN_IDLE_MS = 500;
const MAX_TABLES = 64;

/** The one that has been idle longest comes first. */
const idle = new Set<Transaction>();

/** A connection's present transaction. */
export class Transaction {
  readonly #address: string;
  /** For each table that it has used: its last write there, or else its first read. */
  readonly #uses = new Map<string | undefined, Statement>();
  #idleSinceMs = 0;

  constructor(address: string) {
    this.#address = address;
  }

  noteBusy(): void {
    idle.delete(this);
  }

  noteRun(statement: Statement): void {
    const { table, start } = statement;
    if (this.#uses.has(table) ? start.kind === 'write' : this.#uses.size < MAX_TABLES) this.#uses.set(table, statement);
  }

  /** `status` is `I` outside a transaction, `T` in one, and `E` in one that has failed and so given up its locks. */
  noteReady(status: string, isIdle: boolean): void {
    if (status === 'I') this.end();
    if (status !== 'T' || !isIdle) return;
    this.#idleSinceMs = monotonicMs();
    idle.add(this);
  }

  end(): void {
    idle.delete(this);
    this.#uses.clear();
  }

  /** Describes another one that is idle, and if possible one that has used the table of `waiting`. */
  idleOther({ table }: Statement): string | undefined {
    const nowMs = monotonicMs();
    const others = [...idle].filter(
      (other) => other !== this && other.#address === this.#address && nowMs - other.#idleSinceMs >= MIN_IDLE_MS,
    );
    const other = others.find((each) => table && each.#uses.has(table)) ?? others[0];
    if (!other) return undefined;
    const uses = [...other.#uses.values()];
    const use =
      (table && other.#uses.get(table)) || (uses.findLast(({ start }) => start.kind === 'write') ?? uses.at(-1));
    const state = `idle in a transaction for ${duration(nowMs - other.#idleSinceMs)}`;
    return `it may wait for a lock: another connection of this process to the same server has been ${state}${use ? `, after \`${use.name}\`` : ''}`;
  }
}
