// An error or a result that quotes a password has no name beside it, so the secrets of its call are sought by value.
import { isDistinctive, KnownSecrets } from './known.js';
import type { Span } from './marks.js';
import { middleOf } from './rules/urls.js';
import { SecretSet } from './secret-set.js';

/** A list or a text in which this many secrets were met is a batch: what is cut from it is searched too. */
export const BATCH_SECRETS = 8;
const MAX_CALL_SECRETS = 2000;
const MAX_ECHO_CHARS = 1024;

/** The secrets met in one call. They stay for as long as it is open, however many come after them. */
export class CallSecrets extends SecretSet {
  /** The call may hold more, so a text that could quote them is not safe to write. */
  isIncomplete = false;
}

export class Echoes {
  /** Those of the line being written. Most lines have none. */
  call: CallSecrets | undefined;
  // These two are sought only in failures, which quote a wrong key. Elsewhere such a value is mostly an id or an example.
  /** The opaque parts of recent URLs. */
  readonly urlParts = new KnownSecrets();
  /** What was masked, but is too short or too much like words to be sought everywhere. */
  readonly weakGuesses = new KnownSecrets();
  isInFailure = false;

  get count(): number {
    return this.call?.secrets.size ?? 0;
  }

  add(secret: string): void {
    if (secret.length > MAX_ECHO_CHARS || !isDistinctive(secret)) return;
    if (this.count >= MAX_CALL_SECRETS && !this.call!.secrets.has(secret)) return this.giveUp();
    (this.call ??= new CallSecrets()).add(secret);
  }

  /** Notes that the call holds secrets that were not collected. */
  giveUp(): void {
    (this.call ??= new CallSecrets()).isIncomplete = true;
  }

  areIn(text: string): boolean {
    return this.call?.isIn(text) || (this.isInFailure && (this.urlParts.isIn(text) || this.weakGuesses.isIn(text)));
  }

  find(text: string, found: Span[]): void {
    this.call?.find(text, found);
    if (!this.isInFailure) return;
    this.weakGuesses.find(text, found);
    const parts: Span[] = [];
    this.urlParts.find(text, parts);
    for (const part of parts) found.push(middleOf(text, part));
  }
}
