// Follows the reading of a fetch response. The bot keeps the very same response and stream, and nothing is read
// ahead of it, so its bytes, backpressure and errors are those that it would have without us.
import { quietly } from '../../errors.js';
import { clearTimeout, setTimeout } from '../../clock.js';
import type { BodyListener } from './body.js';
import { intercept, interceptor } from '../../intercept.js';
import { isNodeStream, watchNodeStream } from './watch-node-stream.js';

type Stream = ReadableStream<unknown>;
type PipeOptions = { preventCancel?: boolean; signal?: AbortSignal };
type Read = { done?: boolean; value?: unknown };

const MAX_REST_BYTES = 65_536;
const MAX_REST_MS = 200;
// Node's `text()` and `json()` ask the stream for a reader. Those of Bun and Deno go past it.
const WHOLE_BODY_METHODS = 'Bun' in globalThis || 'Deno' in globalThis ? ['text', 'json', 'arrayBuffer', 'bytes'] : [];

const ignore = (): void => {};

/** Tells `listener` what the bot reads of `response`. Returns false if there is no body that can be followed. */
export function watchBody(response: object, listener: BodyListener): boolean {
  const { body } = response as { body?: unknown };
  if (isNodeStream(body)) watchNodeStream(body, listener);
  else if (typeof (body as Stream | undefined)?.getReader !== 'function') return false;
  else new Branch(body as Stream, { listener, toldBytes: 0, branches: 1 }, 0).watch(response);
  return true;
}

function bytesOf(value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  return Buffer.from(typeof value === 'string' ? value : '');
}

/** What the branches of one body share. `clone()` and `tee()` make more than one, and each gives all the bytes. */
interface Body {
  listener: BodyListener;
  toldBytes: number;
  /** Those that have not been cancelled. */
  branches: number;
}

class Branch {
  readonly #stream: Stream;
  readonly #body: Body;
  #readBytes: number;
  #openReads = 0;
  /** Counts the readers that were released, whose reads then reject through no fault of the body. */
  #releases = 0;
  #isCancelled = false;

  constructor(stream: Stream, body: Body, readBytes: number) {
    this.#stream = stream;
    this.#body = body;
    this.#readBytes = readBytes;
  }

  static readonly #watchStream = interceptor<Branch>({
    getReader: (branch, proceed) => branch.#watchReader(proceed()),
    values: (branch, proceed, args) => branch.#iterate(proceed, args),
    [Symbol.asyncIterator]: (branch, proceed, args) => branch.#iterate(proceed, args),
    cancel: (branch, proceed) => (branch.#stream.locked ? proceed() : branch.#cancel(proceed)),
    tee: (branch, proceed) => branch.#watchBranches(proceed()),
    pipeTo: (branch, proceed, [sink, options]) => branch.#pipe(sink, options as never) ?? proceed(),
    pipeThrough(branch, proceed, [pair, options]) {
      const { readable, writable } = (pair ?? {}) as Partial<TransformStream>;
      const piped = readable instanceof ReadableStream && branch.#pipe(writable, options as never)?.catch(ignore);
      return piped ? readable : proceed();
    },
  });

  static readonly #watchReads = interceptor<Branch>({
    read: (branch, proceed) => branch.#follow(proceed()),
    cancel: (branch, proceed) => (branch.#noteCancel(), proceed()),
    releaseLock: (branch, proceed) => (branch.#releases++, proceed()),
  });

  watch(response?: object): void {
    Branch.#watchStream(this.#stream, this);
    if (response) for (const key of WHOLE_BODY_METHODS) this.#watchWholeBody(response, key);
  }

  #watchReader(reader: object): object {
    Branch.#watchReads(reader, this);
    return reader;
  }

  #iterate(proceed: () => object, args: unknown[]): object {
    const cancels = !(args[0] as PipeOptions | undefined)?.preventCancel;
    // The SDKs drop a body by returning from an iterator. Its rest can be read only if that leaves the cancel to us.
    const defersCancel = this.#body.listener.wantsRest && args[0] === undefined;
    if (defersCancel) args[0] = { preventCancel: true };
    const iterator = proceed();
    let hasReturned = false;
    intercept<Promise<Read>>(iterator, 'next', (next) => (hasReturned ? next() : this.#follow(next())));
    intercept<Promise<Read>>(iterator, 'return', (leave, [reason]) => {
      hasReturned = true;
      if (defersCancel) return leave().finally(() => this.#stream.cancel(reason).catch(ignore));
      if (cancels) this.#noteCancel();
      return leave();
    });
    return iterator;
  }

  #watchBranches(streams: Stream[]): Stream[] {
    this.#body.branches++;
    for (const stream of streams) new Branch(stream, this.#body, this.#readBytes).watch();
    return streams;
  }

  #watchWholeBody(response: object, key: string): void {
    intercept<Promise<unknown>>(response, key, (proceed) => {
      if (this.#stream.locked) return proceed();
      const whole = proceed();
      const asRead = (value: unknown): Read => ({ done: true, value: key === 'json' ? JSON.stringify(value) : value });
      // A body that is no JSON has still arrived.
      const read = whole.then(asRead, (error) =>
        error instanceof SyntaxError ? { done: true } : Promise.reject(error),
      );
      return this.#follow(read).then(() => whole);
    });
  }

  /** The promise is a new one, so that a rejection which the bot ignores stays unhandled. */
  #follow(read: Promise<Read>): Promise<Read> {
    const { listener } = this.#body;
    const releases = this.#releases;
    this.#openReads++;
    quietly(() => listener.waiting());
    return read.then(
      (result) => {
        this.#openReads--;
        quietly(() => this.#tell(result));
        return result;
      },
      (error) => {
        this.#openReads--;
        const isMisuse = releases !== this.#releases || String(error?.code).startsWith('ERR_INVALID_');
        quietly(() => (isMisuse ? listener.paused?.() : listener.failed(error)));
        throw error;
      },
    );
  }

  #tell({ done, value }: Read): void {
    const body = this.#body;
    if (value !== undefined) {
      const bytes = bytesOf(value);
      this.#readBytes += bytes.length;
      const newBytes = Math.max(0, this.#readBytes - body.toldBytes);
      body.toldBytes += newBytes;
      body.listener.chunk(newBytes < bytes.length ? bytes.subarray(bytes.length - newBytes) : bytes);
    }
    if (done && !this.#isCancelled) body.listener.ended();
    else if (this.#openReads > 0) body.listener.waiting();
  }

  #noteCancel(): void {
    if (this.#isCancelled) return;
    this.#isCancelled = true;
    if (--this.#body.branches === 0) quietly(() => this.#body.listener.cancelled());
  }

  #cancel(proceed: () => Promise<void>): Promise<void> {
    if (!this.#body.listener.wantsRest || this.#body.branches > 1 || this.#isCancelled)
      return (this.#noteCancel(), proceed());
    void this.#readRest().catch(ignore);
    return Promise.resolve();
  }

  /** Reads a short body that the bot has dropped, for a moment and without making the bot wait. Then cancels it. */
  async #readRest(): Promise<void> {
    const reader = this.#stream.getReader();
    const cancel = (): Promise<void> => reader.cancel().catch(ignore);
    const timer = setTimeout(cancel, MAX_REST_MS);
    try {
      while (this.#readBytes < MAX_REST_BYTES && !(await reader.read()).done);
    } finally {
      clearTimeout(timer);
      void cancel();
      reader.releaseLock();
    }
  }

  /** A pipe reads past `getReader`, so it is fed from a stream that reads through it. Gives nothing for a misuse. */
  #pipe(sink: unknown, options?: PipeOptions): Promise<void> | undefined {
    if (options?.signal !== undefined && !(options.signal instanceof AbortSignal)) return undefined;
    if (this.#stream.locked || !(sink instanceof WritableStream) || sink.locked) return undefined;
    const reader = this.#stream.getReader();
    const relay = new ReadableStream(
      {
        start: (controller) => void reader.closed.catch((error) => controller.error(error)),
        pull: (controller) =>
          reader.read().then(({ done, value }) => (done ? controller.close() : controller.enqueue(value))),
        cancel: (reason) => reader.cancel(reason),
      },
      { highWaterMark: 0 },
    );
    return relay.pipeTo(sink, options).finally(() => reader.releaseLock());
  }
}
