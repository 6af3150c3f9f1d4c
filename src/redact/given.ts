// The secrets that the process was given: in its environment, and in its own flags.
import { detach, type Span } from './marks.js';
import { findNamed } from './rules/named.js';
import { isSensitive } from './rules/names.js';
import type { Scanner } from './scanner.js';
import { findInArgv, verdictOnItem } from './values/neighbours.js';

export type Environment = Record<string, string | undefined>;

// Reading the environment costs as much as several lines. A bot loads its .env file or its keys as it starts.
const EAGER_LINES = 32;
const FRESH_MS = 100;
// A URL, or settings such as a connection string, JSON or flags. Other values are not worth the rules' time.
const MAY_HOLD_SECRETS = /:\/\/|(?:pass|pwd|secret|token|key|auth|cookie)[\w-]{0,30}["']? ?[:= ]/i;
const MAX_MESSAGES = 100;
const MAX_MESSAGE_CHARS = 400;
const MAX_SEARCHED_CHARS = 32_768;

function isShortText(part: unknown): boolean {
  return typeof part === 'string' ? part.length <= MAX_MESSAGE_CHARS : typeof (part ?? 0) === 'number';
}

export class GivenSecrets {
  /** The environment as it was last read. */
  private names: string[] | undefined;
  private values: unknown[] = [];
  /** The places in those lists of the variables that hold a secret, or are likely to. */
  private watched: number[] = [];
  private readonly messages = new Set<string>();
  private readAtMs = 0;
  private eagerLinesLeft = EAGER_LINES;

  constructor(
    private readonly scanner: Scanner,
    private readonly env: Environment,
    private readonly argv: string[],
  ) {}

  learnIfDue(): void {
    if (this.eagerLinesLeft > 0) this.eagerLinesLeft--;
    else if (Math.abs(Date.now() - this.readAtMs) < FRESH_MS) return;
    this.learn();
  }

  /**
   * A failure may quote a key that was set a moment ago, unless all that it `says` is a repeat, as in an outage.
   * To save time, only the variables that are likely to be keys are read again.
   */
  learnBeforeFailure(says?: unknown[]): void {
    if (says?.every(isShortText)) {
      const message = says.join();
      if (this.messages.has(message)) return;
      if (this.messages.size >= MAX_MESSAGES) this.messages.clear();
      this.messages.add(detach(message));
    }
    if (!this.hasSameNames() || !this.watched.every((at) => this.hasSameValue(at))) this.learn();
  }

  learn(): void {
    this.readAtMs = Date.now();
    if (this.hasSameNames() && this.values.every((_, at) => this.hasSameValue(at))) return;
    const names = (this.names = Object.getOwnPropertyNames(this.env));
    this.values = names.map((name) => this.env[name]);
    this.watched = [...names.keys()].filter((at) => this.isWorthWatching(names[at]!, String(this.values[at])));
    // All of them again, so that a key which is still in use never counts as an old one.
    this.learnFlags();
    for (const at of this.watched) this.learnVariable(names[at]!, this.values[at]);
  }

  private hasSameNames(): boolean {
    // `Object.keys` is slower, since it asks the system about each name.
    const names = Object.getOwnPropertyNames(this.env);
    return names.length === this.names?.length && names.every((name, at) => name === this.names![at]);
  }

  private hasSameValue(at: number): boolean {
    return this.env[this.names![at]!] === this.values[at];
  }

  private isWorthWatching(name: string, value: string): boolean {
    const verdict = this.scanner.verdictOn(name);
    return isSensitive(verdict) || verdict === 'url' || value === '' || MAY_HOLD_SECRETS.test(value);
  }

  private learnVariable(name: string, value: unknown): void {
    if (typeof value !== 'string' || /^(?:OLD)?PWD$/.test(name) || this.scanner.isAllowed(name)) return;
    const verdict = this.scanner.verdictOn(name);
    // As in `WORDPRESS_DB_PASSWORD=wordpress`.
    if (name.toLowerCase().split('_').includes(value) && verdict === 'secret')
      return this.scanner.known.learnWord(value);
    this.learnIn(value, verdict === 'personal' || verdict === 'private' ? [] : findNamed(value, verdict));
  }

  private learnFlags(): void {
    const { argv, scanner } = this;
    const byPosition = findInArgv(argv, undefined, scanner);
    argv.forEach((word, at) => {
      const named = word.startsWith('-') ? [] : findNamed(word, verdictOnItem(argv[at - 1], word, 0, 'plain', scanner));
      this.learnIn(word, [...named, ...(byPosition?.[at] ?? [])], word.startsWith('-') && word.includes('='));
    });
  }

  private learnIn(text: string, named: Span[], isSetting = false): void {
    const isSearched = text.length <= MAX_SEARCHED_CHARS && (isSetting || MAY_HOLD_SECRETS.test(text));
    const inside = isSearched ? this.scanner.find(text, 'plain').filter(([, , reach]) => reach !== 'here') : [];
    for (const [start, end] of [...named, ...inside]) {
      const secret = text.slice(start, end).trim();
      if (!this.scanner.isAllowed(secret)) this.scanner.known.learn(secret, 'given');
    }
  }
}
