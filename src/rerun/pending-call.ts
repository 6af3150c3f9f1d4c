import type { AnsweredCall } from './results/exchange.js';

/** One call of the bot's in a rerun: its promise and, for a response, its body. */
export class PendingCall implements AnsweredCall {
  readonly answer: Promise<unknown>;
  readonly refuse: (why: string) => Error;
  #settle: { resolve(value: unknown): void; reject(error: unknown): void } | undefined;
  // Not the stream's own queue, which an error would empty before the bot has read it.
  readonly #chunks: Uint8Array[] = [];
  #bodyEnd: { error?: unknown } | undefined;
  /** Set while the bot waits for a chunk. */
  #wakeReader: (() => void) | undefined;

  constructor(refuse: (why: string) => Error) {
    this.refuse = refuse;
    this.answer = new Promise((resolve, reject) => (this.#settle = { resolve, reject }));
  }

  get isAwaited(): boolean {
    return this.#settle !== undefined || this.#wakeReader !== undefined;
  }

  resolve(value: unknown): void {
    this.#settle?.resolve(value);
    this.#settle = undefined;
  }

  /** Fails the call, or its body if it has resolved. */
  reject(error: unknown): void {
    this.#settle?.reject(error);
    this.#settle = undefined;
    this.#bodyEnd ??= { error };
    this.#wake();
  }

  abort(reason: unknown): void {
    this.reject(reason);
  }

  addChunk(bytes: Uint8Array): void {
    if (!this.#bodyEnd && bytes.length > 0) this.#chunks.push(bytes);
    this.#wake();
  }

  endBody(): void {
    this.#bodyEnd ??= {};
    this.#wake();
  }

  body(): ReadableStream<Uint8Array> {
    const pull = async (stream: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
      while (this.#chunks.length === 0 && !this.#bodyEnd) await new Promise<void>((wake) => (this.#wakeReader = wake));
      if (this.#chunks.length > 0) stream.enqueue(this.#chunks.shift()!);
      else if ('error' in this.#bodyEnd!) stream.error(this.#bodyEnd.error);
      else stream.close();
    };
    return new ReadableStream({ pull, cancel: (reason) => this.reject(reason) }, { highWaterMark: 0 });
  }

  #wake(): void {
    this.#wakeReader?.();
    this.#wakeReader = undefined;
  }
}
