// Each hook is a new process, so what one has masked the next would not know. The session's folder therefore keeps the
// length and the keyed digest of each secret, as a mask has it, and never the value.
import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isObject } from '../../chain/json.js';
import type { Redactor } from '../../redact/redactor.js';
import { unlessAbsent } from '../../ring/disk.js';
import { FILE_MODE } from '../../ring/node-disk.js';
import type { Payload } from '../payload.js';

const MAX_KEPT = 1000;
/** A line holds less than this of each end of a text. */
const END_CHARS = 4096;
const MAX_TEXTS = 200;
const MAX_DEPTH = 12;
const MAX_PARTS = 24;
const STRETCHES = [/\S+/g, /(?<=")[^"\n]{1,256}(?=")|(?<=')[^'\n]{1,256}(?=')/g];
const PART = /[A-Za-z\d]+|[^]/g;

function* textsIn(value: unknown, depth = 0): Generator<string> {
  if (typeof value === 'string' || typeof value === 'number') yield String(value);
  else if ((isObject(value) || Array.isArray(value)) && depth < MAX_DEPTH)
    for (const member of Object.values(value)) yield* textsIn(member, depth + 1);
}

/** Each piece of a word or of a quoted text that has one of these lengths, and splits no run of letters and digits. */
function* candidatesIn(whole: string, lengths: Set<number>): Generator<string> {
  const text = whole.length > 2 * END_CHARS ? `${whole.slice(0, END_CHARS)} ${whole.slice(-END_CHARS)}` : whole;
  for (const stretch of STRETCHES.flatMap((pattern) => text.match(pattern) ?? [])) {
    const edges = [...Array.from(stretch.matchAll(PART), ({ index }) => index), stretch.length];
    for (const [at, start] of edges.entries())
      for (const end of edges.slice(at + 1, at + 1 + MAX_PARTS))
        if (lengths.has(end - start)) yield stretch.slice(start, end);
  }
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
    const lengths = new Set([...lines].map((line) => parseInt(line)));
    let textsLeft = MAX_TEXTS;
    for (const text of textsIn([error, reason, error_details, last_assistant_message, tool_input, tool_calls])) {
      if (textsLeft-- === 0) return;
      for (const candidate of new Set(candidatesIn(text, lengths)))
        if (lines.has(this.#lineOf(candidate))) this.#redactor.known.learn(candidate, 'masked');
    }
  }

  /** Keeps those of this hook. A tool's output is not recorded, but the agent may use a key that it has read there. */
  keep({ tool_response }: Payload): void {
    if (tool_response !== undefined) this.#redactor.learn(tool_response);
    const { known } = this.#redactor;
    const used = new Set([...known.from('guessed'), ...known.from('masked')].map((secret) => this.#lineOf(secret)));
    const older = this.#stored.split('\n').filter((line) => line !== '' && !used.has(line));
    const text = [...older, ...used].slice(-MAX_KEPT).join('\n');
    if (text === this.#stored) return;
    // The session's lock is held, and a hook that is killed here leaves the old file.
    writeFileSync(`${this.#path}.new`, text, { mode: FILE_MODE });
    renameSync(`${this.#path}.new`, this.#path);
  }

  #lineOf(secret: string): string {
    return `${secret.length} ${this.#redactor.digest(secret)}`;
  }
}
