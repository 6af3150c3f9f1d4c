// The bytes of a body as they are on the wire, in bounded memory.

/** Keeps a copy of a body's first `maxBytes`. */
export class Chunks {
  readonly #chunks: Buffer[] = [];
  #room: number;

  constructor(maxBytes: number) {
    this.#room = maxBytes;
  }

  /** More may have come than was kept. */
  get isFull(): boolean {
    return this.#room === 0;
  }

  add(chunk: unknown): void {
    if (this.isFull || (typeof chunk !== 'string' && !(chunk instanceof Uint8Array))) return;
    const copy = Buffer.from(typeof chunk === 'string' ? chunk.slice(0, this.#room) : chunk.subarray(0, this.#room));
    this.#chunks.push(copy.length > this.#room ? copy.subarray(0, this.#room) : copy);
    this.#room = Math.max(0, this.#room - copy.length);
  }

  bytes(): Buffer {
    return this.#chunks.length === 1 ? this.#chunks[0]! : Buffer.concat(this.#chunks);
  }
}

/** Gives the start of a body that was cut short, and nothing for one that is malformed or would pass `maxOutputLength`. */
export function decompress(bytes: Buffer, encoding: string, maxOutputLength: number): Buffer | undefined {
  const { brotliDecompressSync, inflateRawSync, unzipSync, constants } = process.getBuiltinModule('node:zlib');
  try {
    if (encoding === 'br')
      return brotliDecompressSync(bytes, { maxOutputLength, finishFlush: constants.BROTLI_OPERATION_FLUSH });
    // Some servers leave out zlib's header, whose first byte names method 8.
    const isRaw = encoding === 'deflate' && (bytes[0]! & 0x0f) !== 8;
    return (isRaw ? inflateRawSync : unzipSync)(bytes, { maxOutputLength, finishFlush: constants.Z_SYNC_FLUSH });
  } catch {
    return undefined;
  }
}
