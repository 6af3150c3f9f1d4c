// Counts a connection's subscriptions, since it takes that to tell its messages from its replies.
import { SUBSCRIPTION } from './commands.js';
import type { Message } from './resp.js';

export class Subscriptions {
  /** By the command's first letter: channels, patterns and shard channels. */
  readonly #counts: Record<string, number> = { '': 0, P: 0, S: 0 };
  /** In RESP3 a subscriber may send any command, and an array is always a reply. */
  #hasPushType = false;

  get isListening(): boolean {
    return this.#counts['']! + this.#counts.P! + this.#counts.S! > 0;
  }

  /** Whether this is no ordinary reply. RESP2 has no type for that. `asked` is the oldest unanswered command. */
  isPush({ type, items: [first = ''] }: Message, asked: string | undefined): boolean {
    if (type !== '*') return type === '>';
    if (!this.isListening && !SUBSCRIPTION.test(asked ?? '')) return false;
    return /^[ps]?(?:message|(?:un)?subscribe)$/.test(first) && !this.#hasPushType;
  }

  /** If the push confirms a command, returns its name, and how many subscriptions of its kind are left. */
  confirmedBy({ type, items: [first = '', , total] }: Message): { name: string; left: number } | undefined {
    this.#hasPushType = type === '>';
    const [name, kind] = SUBSCRIPTION.exec(first.toUpperCase()) ?? [];
    if (!name) return undefined;
    // The server counts channels and patterns together.
    const others = kind === 'S' ? 0 : this.#counts[kind === 'P' ? '' : 'P']!;
    return { name, left: (this.#counts[kind!] = Number(total) - others) };
  }
}
