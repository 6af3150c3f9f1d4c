// Splits one direction of a connection into messages. It keeps only the opening of each, so a large row costs no memory.

/** How many bytes to keep of each type of message. Any other type is not understood. */
export type KeptBytes = Readonly<Record<string, number>>;

/** `body` is valid only during the call. `isCut`: the message is longer. */
type OnMessage = (type: string, body: Buffer, isCut: boolean) => void;

/** The type of a client's first messages, which have no byte for it. */
export const UNTYPED = '';

const NO_BYTES = Buffer.alloc(0);
const LENGTH_BYTES = 4;

export class Messages {
  isTyped = true;
  /** How many of the next bytes are of no interest. */
  skippedBytes = 0;
  readonly #kept: KeptBytes;
  readonly #onMessage: OnMessage;
  /** The start of a message that is not yet long enough to be read. It is a copy, since a driver may reuse its buffer. */
  #held = NO_BYTES;

  constructor(kept: KeptBytes, onMessage: OnMessage) {
    this.#kept = kept;
    this.#onMessage = onMessage;
  }

  /** Throws at bytes that are no message. */
  push(chunk: Buffer): void {
    const bytes = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    let at = this.skippedBytes;
    for (;;) {
      const bodyAt = at + Number(this.isTyped) + LENGTH_BYTES;
      if (bodyAt > bytes.length) break;
      const type = this.isTyped ? String.fromCharCode(bytes[at]!) : UNTYPED;
      const [kept, length] = [this.#kept[type], bytes.readInt32BE(bodyAt - LENGTH_BYTES) - LENGTH_BYTES];
      if (kept === undefined || length < 0) throw new RangeError('This is no message of PostgreSQL.');
      const end = bodyAt + Math.min(kept, length);
      if (end > bytes.length) break;
      this.#onMessage(type, end > bodyAt ? bytes.subarray(bodyAt, end) : NO_BYTES, length > kept);
      at = bodyAt + length;
    }
    this.skippedBytes = Math.max(0, at - bytes.length);
    this.#held = at < bytes.length ? Buffer.from(bytes.subarray(at)) : NO_BYTES;
  }
}

/** The first `count` strings of a body, each of which a zero ends. One that was cut off is given as far as it goes. */
export function stringsIn(body: Buffer, count: number, from = 0): string[] {
  const strings: string[] = [];
  for (let at = from; strings.length < count && at < body.length;) {
    const zero = body[at] === 0 ? at : body.indexOf(0, at);
    const end = zero < 0 ? body.length : zero;
    strings.push(end > at ? body.toString('utf8', at, end) : '');
    at = end + 1;
  }
  return strings;
}
