// Secrets that are known by their value, and so masked where nothing names them. They are kept in memory only.
import { allForms, numberForms, plainForms } from './forms.js';
import type { Span } from './marks.js';
import { countOddPairs, looksLikePassword } from './rules/looks.js';
import { SecretSet } from './secret-set.js';

/** How a secret became known, from the least sure to the surest. */
const ORIGINS = ['guessed', 'masked', 'sent', 'given', 'listed'] as const;
export type Origin = (typeof ORIGINS)[number];

/** Each origin has bounds of its own, so that a flood of passwords in a table pushes out no key of the bot's. */
const MAX_COUNT: Record<Origin, number> = { guessed: 1000, masked: 4000, sent: 1000, given: 1000, listed: Infinity };
const MAX_CHARS = 500_000;
const MIN_PIECE_CHARS = 12;
const SEPARATOR = /[\s,;:="'[\]()]+/;
const MAX_WORDS = 100;
const MIN_LEARNED_CHARS = 6;
const MAX_LEARNED_CHARS = 8192;
// Words of messages, and the names of servers that are also their default passwords.
const EVERYDAY_WORD =
  /^(?:passwords?|passwd|passphrase|secrets?|tokens?|default|example|string|testing|unknown|invalid|required|anonymous|localhost|database|development|production|postgres(?:ql)?|mariadb|mongodb|rabbitmq|elastic(?:search)?|clickhouse|keycloak)$/i;

/** Whether a text can be sought at all. Masking an everyday word would spoil the text around it, and give it away. */
export function isDistinctive(secret: string): boolean {
  return secret.length >= MIN_LEARNED_CHARS && !EVERYDAY_WORD.test(secret) && !secret.includes('•••');
}

/** Eight letters may also be random ones. */
function isShortWord(secret: string): boolean {
  return /^[a-z]{1,8}$/.test(secret) && (secret.length < 8 || countOddPairs(secret) <= 1);
}

/** The keys in a list, a login or a line with a comment, and hex without its label. A message may quote one alone. */
function piecesOf(secret: string): string[] {
  const pieces = SEPARATOR.test(secret.replace(/=+$/, '')) ? secret.slice(0, MAX_LEARNED_CHARS).split(SEPARATOR) : [];
  const hex = /^(?:0x|[a-z]{0,5}[g-z])([\da-fA-F]{24,})$/.exec(secret)?.slice(1) ?? [];
  return [...pieces.filter((piece) => piece.length >= MIN_PIECE_CHARS && looksLikePassword(piece)), ...hex];
}

/** The secrets of one origin, the least recently used first. */
interface Pool {
  secrets: Set<string>;
  chars: number;
}

export class KnownSecrets {
  /** Passwords that are common words. They are masked only after a name such as `password`. */
  readonly words = new Set<string>();
  /** How often a secret or a word was added. While it stays the same, no text has come to hold one. */
  learnedCount = 0;
  private readonly all = new SecretSet();
  private readonly origins = new Map<string, Origin>();
  private readonly pools = new Map<Origin, Pool>(ORIGINS.map((origin) => [origin, { secrets: new Set(), chars: 0 }]));

  get longestChars(): number {
    return this.all.longestChars;
  }

  learn(secret: string, origin: Origin): void {
    const isNew = !this.origins.has(secret);
    this.learnWhole(secret, origin);
    if (origin !== 'listed' && origin !== 'guessed' && (isNew || origin === 'given'))
      for (const piece of piecesOf(secret)) this.learnWhole(piece, origin);
  }

  private learnWhole(given: string, origin: Origin): void {
    const before = this.origins.get(given);
    if (before && ORIGINS.indexOf(before) >= ORIGINS.indexOf(origin)) return this.noteUse(given);
    if (origin !== 'listed' && (!isDistinctive(given) || isShortWord(given))) return this.learnWord(given);
    const isHeld = origin === 'listed' || origin === 'given';
    if (!isHeld && given.length > MAX_LEARNED_CHARS) return;
    if (before) this.delete(given);
    const isNumber = origin !== 'listed' && /^\d{1,9}$/.test(given);
    const secret = this.all.add(given, isNumber ? numberForms : isHeld ? allForms : plainForms);
    if (secret === undefined) return;
    this.learnedCount++;
    const pool = this.pools.get(origin)!;
    this.origins.set(secret, origin);
    pool.secrets.add(secret);
    pool.chars += secret.length;
    while (pool.secrets.size > MAX_COUNT[origin] || (pool.chars > MAX_CHARS && origin !== 'listed'))
      this.delete(pool.secrets.values().next().value!);
  }

  learnWord(word: string): void {
    if (!/^[A-Za-z]{4,12}$/.test(word)) return;
    if (!this.words.delete(word)) this.learnedCount++;
    if (this.words.add(word).size > MAX_WORDS) this.words.delete(this.words.values().next().value!);
  }

  forget(isUnwanted: (secret: string, origin: Origin) => boolean): void {
    for (const [secret, origin] of this.origins) if (isUnwanted(secret, origin)) this.delete(secret);
  }

  /** The least recently used first. */
  from(origin: Origin): Iterable<string> {
    return this.pools.get(origin)!.secrets;
  }

  isIn(text: string): boolean {
    return this.all.isIn(text);
  }

  find(text: string, found: Span[]): void {
    for (const secret of this.all.find(text, found)) this.noteUse(secret);
  }

  private noteUse(given: string): void {
    const { secrets } = this.pools.get(this.origins.get(given)!)!;
    secrets.delete(given);
    // The kept copy, since the given text may be a slice that holds a large one alive.
    secrets.add(this.all.secrets.get(given)![0]!.secret);
  }

  private delete(secret: string): void {
    const pool = this.pools.get(this.origins.get(secret)!)!;
    pool.secrets.delete(secret);
    pool.chars -= secret.length;
    this.origins.delete(secret);
    this.all.delete(secret);
  }
}
