// The ring as it is in memory: the bytes of both files, and where the chain stands.
import { lineBody, mostLineBytes, type Place, writeLine } from '../chain/encode.js';
import type { Fields } from '../chain/entry.js';
import { GENESIS, sha256, viewOf } from '../chain/hash.js';
import { Tally } from '../chain/tally.js';
import { type FileIndex, otherFile } from './folder.js';
import type { Checkpoint, Layout } from './state.js';

/** The lines of one file. */
export interface Segment {
  file: FileIndex;
  firstN: number;
  /** How many lines it holds when full. */
  maxLines: number;
  bytes: Buffer;
  length: number;
}

/** A buffer as plain data, to start one from or to send to a worker. */
export interface BufferImage extends Checkpoint, Layout {
  older: Uint8Array;
  current: Uint8Array;
}

export const DEFAULT_CAPACITY = 500;

const FIRST_BUFFER_BYTES = 16 * 1024;

export function emptyImage(capacity: number): BufferImage {
  const layout: Layout = { capacity, floor: 1, file: 0, fileFirstN: 1, fileLines: capacity / 2 };
  const totals = { calls: 0, incidents: 0 };
  return {
    ...layout,
    lastN: 0,
    head: GENESIS,
    totals,
    openCalls: [],
    older: Buffer.alloc(0),
    current: Buffer.alloc(0),
  };
}

function segmentOf(file: FileIndex, firstN: number, maxLines: number, content: Uint8Array): Segment {
  // The view ends with the content, so the first append moves it to a buffer of its own.
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  return { file, firstN, maxLines, bytes, length: bytes.length };
}

export class RingBuffer {
  older: Segment;
  current: Segment;
  lastN: number;
  head: string;
  /** Hears of each line, with all that a copy of this buffer needs to write the same bytes. */
  onAppend: ((fields: Fields, place: Place) => void) | undefined;
  capacity: number;
  readonly #tally: Tally;
  /** Where the newest line begins in the current segment. */
  lastLineStart = 0;
  #leastFileLines = 0;

  constructor(image: BufferImage) {
    this.capacity = image.capacity;
    this.older = segmentOf(otherFile(image.file), image.floor, image.fileFirstN - image.floor, image.older);
    this.current = segmentOf(image.file, image.fileFirstN, image.fileLines, image.current);
    this.lastN = image.lastN;
    this.head = image.head;
    this.#tally = new Tally(image);
  }

  /** How many more lines the current file takes. */
  get linesLeft(): number {
    return this.current.firstN + this.current.maxLines - 1 - this.lastN;
  }

  /** Raises the capacity, also that of the current file. */
  grow(capacity: number): void {
    this.capacity = capacity;
    this.current.maxLines = Math.max(this.current.maxLines, capacity / 2);
  }

  /** Lets each file hold more than half the capacity. The next writer goes back to the capacity. */
  lengthen(fileLines: number): void {
    this.#leastFileLines = this.current.maxLines = fileLines;
  }

  switchFiles(): void {
    const bytes = Buffer.allocUnsafe(Math.max(FIRST_BUFFER_BYTES, Math.ceil(1.25 * this.current.length)));
    this.older = this.current;
    this.current = {
      file: otherFile(this.older.file),
      firstN: this.lastN + 1,
      maxLines: Math.max(this.capacity / 2, this.#leastFileLines),
      bytes,
      length: 0,
    };
  }

  nextPlace(at: string, of: number | undefined, unsynced: number): Place {
    return { n: this.lastN + 1, at, prev: this.head, of, unsynced };
  }

  /** Adds a line, for a buffer with no files behind it. */
  append(fields: Fields, at: string, of: number | undefined, unsynced = 0): number {
    if (this.linesLeft <= 0) this.switchFiles();
    const place = this.nextPlace(at, of, unsynced);
    this.accept(fields, place, this.draft(fields, place));
    return place.n;
  }

  /** Encodes a line after the last one, without counting it yet, and returns where it ends. */
  draft(fields: Fields, place: Place): number {
    const segment = this.current;
    const body = lineBody(fields, place);
    const needed = segment.length + mostLineBytes(body);
    if (needed > segment.bytes.length) {
      const larger = Buffer.allocUnsafe(Math.max(FIRST_BUFFER_BYTES, Math.ceil(1.5 * needed)));
      segment.bytes.copy(larger, 0, 0, segment.length);
      segment.bytes = larger;
    }
    return writeLine(segment.bytes, segment.length, body);
  }

  /** Makes the last draft a line of the chain. */
  accept(fields: Fields, place: Place, end: number): void {
    const segment = this.current;
    this.head = sha256(viewOf(segment.bytes, segment.length, end - 1));
    this.lastN = place.n;
    this.lastLineStart = segment.length;
    segment.length = end;
    this.#tally.add(fields, place);
    this.onAppend?.(fields, place);
  }

  layout(): Layout {
    const { file, firstN, maxLines } = this.current;
    return { capacity: this.capacity, floor: this.older.firstN, file, fileFirstN: firstN, fileLines: maxLines };
  }

  checkpoint(): Checkpoint {
    return { lastN: this.lastN, head: this.head, ...this.#tally.checkpoint() };
  }

  image(): BufferImage {
    const content = ({ bytes, length }: Segment): Buffer => bytes.subarray(0, length);
    return { ...this.layout(), ...this.checkpoint(), older: content(this.older), current: content(this.current) };
  }
}
