// Each hook is a new process, so what one has masked the next would not know. The session's folder therefore keeps the
// length and the keyed digest of each secret, as a mask has it, and never the value.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Redactor } from '../../fields/redactor.js';
import { unlessAbsent } from '../../ring/disk.js';
import { FILE_MODE, nodeDisk } from '../../ring/node-disk.js';
import type { Payload } from '../payload.js';

const MAX_KEPT = 500;
/** A line holds less than this of each end of a text. */
const END_CHARS = 4096;
/** About a fifth of a second of hashing, which takes long stretches with no spaces, such as minified code, to use up. */
const MAX_CANDIDATES = 100_000;
const STRETCHES = [/\S+/g, /(?<=")[^"\n]{1,256}(?=")|(?<=')[^'\n]{1,256}(?=')/g];
const WORD_OR_SIGN = /[A-Za-z\d]+|[^]/g;
const URL_PART = ' url';

/** The words and the quoted texts in what a line can hold of a text. */
function stretchesIn(whole: string): string[] {
  const text = whole.length > 2 * END_CHARS ? `${whole.slice(0, END_CHARS)} ${whole.slice(-END_CHARS)}` : whole;
  return STRETCHES.flatMap((pattern) => text.match(pattern) ?? []);
}

/** Each piece that has one of these lengths. It may start in mid-word, as after `-p`. */
function candidatesIn(stretch: string, lengths: number[]): string[] {
  const ends = [...stretch.matchAll(WORD_OR_SIGN)].map(({ 0: word, index }) => index + word.length);
  return ends.flatMap((end) => lengths.flatMap((length) => (length <= end ? stretch.slice(end - length, end) : [])));
}

export class SessionSecrets {
  readonly #path: string;
  readonly #redactor: Redactor;
  /** A line for each secret, the least recently used first. */
  readonly #stored: string;

  constructor(dir: string, redactor: Redactor) {
    this.#path = join(dir, 'digests');
    this.#redactor = redactor;
    this.#stored = unlessAbsent(() => readFileSync(this.#path, 'latin1')) ?? '';
  }

  /** Has the redactor mask the secrets of earlier hooks, where this one's payload quotes them. */
  recall({ tool_input, error, reason, error_details, last_assistant_message, tool_calls }: Payload): void {
    if (this.#stored === '') return;
    const lines = new Set(this.#stored.split('\n'));
    const lengths = [...new Set([...lines].map((line) => parseInt(line)))];
    let candidatesLeft = MAX_CANDIDATES;
    const quoting = [error, reason, error_details, last_assistant_message, tool_input, tool_calls];
    const stretches = new Set(this.#redactor.textsIn(quoting).flatMap(stretchesIn));
    for (const stretch of [...stretches].sort((a, b) => a.length - b.length)) {
      const candidates = candidatesLeft > 0 ? candidatesIn(stretch, lengths) : [];
      candidatesLeft -= candidates.length;
      if (candidatesLeft <= 0) {
        // What was not checked is masked whole.
        this.#redactor.known.learn(stretch, 'listed');
        continue;
      }
      for (const candidate of candidates) {
        const line = this.#lineOf(candidate);
        if (lines.has(line)) this.#redactor.known.learn(candidate, 'masked');
        if (lines.has(line + URL_PART)) this.#redactor.urlParts.learn(candidate, 'guessed');
      }
    }
  }

  /** Keeps those of this hook. A tool's output is not recorded, but the agent may use a key that it has read there. */
  keep({ tool_response }: Payload): void {
    if (tool_response !== undefined) this.#redactor.learn(tool_response);
    const { known, urlParts } = this.#redactor;
    const used = new Set([
      ...[...known.from('guessed'), ...known.from('masked')].map((secret) => this.#lineOf(secret)),
      ...[...urlParts.from('guessed')].map((part) => this.#lineOf(part) + URL_PART),
    ]);
    const all = [...this.#stored.split('\n').filter((line) => line !== '' && !used.has(line)), ...used];
    // Counted apart, so that the links of a web page push out no key.
    const latest = (isUrl: boolean): string[] =>
      all.filter((line) => line.endsWith(URL_PART) === isUrl).slice(-MAX_KEPT);
    const text = [...latest(true), ...latest(false)].join('\n');
    if (text === this.#stored) return;
    // The session's lock is held, and a hook that is killed here leaves the old file.
    writeFileSync(`${this.#path}.new`, text, { mode: FILE_MODE });
    nodeDisk.rename(`${this.#path}.new`, this.#path);
  }

  #lineOf(secret: string): string {
    return `${secret.length} ${this.#redactor.digest(secret)}`;
  }
}
