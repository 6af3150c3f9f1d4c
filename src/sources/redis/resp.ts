// Splits one direction of RESP2 or RESP3 into messages. Of each it keeps a few short beginnings, as latin1.

export interface Message {
  /** Its first character, such as `*` for an array or `-` for an error. */
  type: string;
  /** Of a simple value or an error. */
  text: string;
  /** How many items it has. */
  length: number;
  /** Its first items, and then its last. */
  items: string[];
  /** The first error among its items. */
  error?: { index: number; text: string };
}

export interface Limits {
  items: number;
  /** How much to keep of the next item, given those before it. */
  bytesAfter(items: string[]): number;
}

const MAX_LINE_BYTES = 512;
const MAX_DEPTH = 128;
const NEWLINE = 10;
const [SIMPLE, BULK, LIST, PAIRS, ATTRIBUTES] = ['+-:_#,(', '$=!', '*~>', '%|', '|'];

export const isError = (type: string): boolean => type === '-' || type === '!';

export class RespParser {
  readonly #limits: Limits;
  readonly #onMessage: (message: Message) => void;
  #message: Message = { type: '', text: '', length: 0, items: [] };
  /** The aggregates that the next value is in, the outermost first. */
  readonly #open: { type: string; left: number }[] = [];
  #line = '';
  /** The bulk string that is under way, until the line break after it. */
  #bulk: { type: string; text: string; left: number; room: number } | undefined;

  constructor(limits: Limits, onMessage: (message: Message) => void) {
    this.#limits = limits;
    this.#onMessage = onMessage;
  }

  /** Throws at bytes that are not RESP. */
  add(chunk: Buffer): void {
    for (let at = 0; at < chunk.length;) {
      const bulk = this.#bulk;
      if (bulk?.left) {
        const bytes = Math.min(bulk.left, chunk.length - at);
        const kept = Math.min(bytes, bulk.room - bulk.text.length);
        if (kept > 0) bulk.text += chunk.toString('latin1', at, at + kept);
        bulk.left -= bytes;
        at += bytes;
        continue;
      }
      const found = chunk.indexOf(NEWLINE, at);
      const end = found < 0 ? chunk.length : found;
      this.#line += chunk.toString('latin1', at, Math.min(end, at + MAX_LINE_BYTES - this.#line.length));
      if (found < 0) return;
      const line = this.#line;
      [this.#line, this.#bulk, at] = ['', undefined, end + 1];
      if (!bulk) this.#readLine(line[0] ?? '\n', line.slice(1, -1));
      else if (line === '\r') this.#endValue(bulk.type, bulk.text);
      else throw new Error('A string is longer than it said.');
    }
  }

  #readLine(type: string, text: string): void {
    if (SIMPLE.includes(type)) return this.#endValue(type, text);
    const length = /^(?:-1|\d{1,10})$/.test(text) ? Number(text) : NaN;
    const isBulk = BULK.includes(type);
    if (Number.isNaN(length) || !(isBulk || LIST.includes(type) || PAIRS.includes(type))) throw new Error('Not RESP.');
    if (isBulk && length >= 0) this.#bulk = { type, text: '', left: length, room: this.#roomFor(type) };
    else if (length <= 0) this.#endValue(type, '');
    else if (this.#open.push({ type, left: PAIRS.includes(type) ? 2 * length : length }) > MAX_DEPTH)
      throw new Error('Nested too deeply.');
  }

  #roomFor(type: string): number {
    if (isError(type)) return MAX_LINE_BYTES;
    const { items } = this.#message;
    const isKept = this.#open.length === 1 && (items.length < this.#limits.items || this.#open[0]!.left === 1);
    return isKept ? this.#limits.bytesAfter(items) : 0;
  }

  #endValue(type: string, text: string): void {
    // Attributes only describe the value that follows them.
    if (type === ATTRIBUTES) return;
    const [message, parent] = [this.#message, this.#open.at(-1)];
    if (!parent) {
      this.#message = { type: '', text: '', length: 0, items: [] };
      message.type = type;
      message.text = text;
      return this.#onMessage(message);
    }
    if (this.#open.length === 1 && parent.type !== ATTRIBUTES) {
      if (isError(type)) message.error ??= { index: message.length, text };
      if (message.length++ < this.#limits.items || parent.left === 1) message.items.push(text);
    }
    if (--parent.left === 0) this.#endValue(this.#open.pop()!.type, '');
  }
}
