import { isObject } from '../../chain/json.js';
import { LineSplitter } from '../../chain/line-splitter.js';
import { parsedOrText } from '../../outcome/text.js';

export const MAX_MESSAGE_MIB = 64;
const MAX_EARLY_TRIES = 4;
const CLOSING_BRACE = 0x7d;

export interface MessageListener {
  onMessage(message: unknown): void;
  onTooLong(): void;
  /** Hears of each line that is neither blank nor a JSON-RPC message. */
  onStrayLine?(line: string): void;
}

const looksLikeMessage = (value: unknown): boolean =>
  isObject(value) &&
  ('jsonrpc' in value || 'method' in value || ('id' in value && ('result' in value || 'error' in value)));

/** Reads JSON-RPC messages, one a line, out of bytes that it only looks at. */
export class MessageReader {
  readonly #listener: MessageListener;
  readonly #lines = new LineSplitter(MAX_MESSAGE_MIB * 2 ** 20);
  #earlyTries = 0;

  constructor(listener: MessageListener) {
    this.#listener = listener;
  }

  push(chunk: Buffer): void {
    for (const line of this.#lines.push(chunk)) this.#readLine(line);
    // Some peers write the line end apart, and some act on a message without waiting for it.
    const mayBeWhole = chunk.at(-1) === CLOSING_BRACE && this.#earlyTries++ < MAX_EARLY_TRIES;
    if (mayBeWhole && this.#deliver(this.#lines.peek() ?? '')) this.#lines.take();
  }

  endLine(): void {
    const line = this.#lines.take();
    // A message that its writer's death cut short is no stray line.
    if (line?.startsWith('{')) this.#deliver(line);
    else this.#readLine(line);
  }

  #readLine(line: string | undefined): void {
    this.#earlyTries = 0;
    if (line === undefined) this.#listener.onTooLong();
    else if (line.trim() !== '' && !this.#deliver(line)) this.#listener.onStrayLine?.(line.trim());
  }

  #deliver(line: string): boolean {
    // Trimming also takes a BOM.
    const messages = [parsedOrText(line.trim())].flat().filter(looksLikeMessage);
    for (const message of messages) this.#listener.onMessage(message);
    return messages.length > 0;
  }
}
