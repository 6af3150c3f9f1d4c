import { SPACE } from '../chain/decode.js';
import { quietly } from '../errors.js';
import type { DiskFile } from './disk.js';
import { BLOCK_BYTES } from './room.js';

const BYTES_PER_LINE = 1024;
const FILL_BYTES = 256 * 1024;

let spaces: Buffer | undefined;

/** The size of a file for this many lines. */
export function reservedBytes(lines: number): number {
  return wholeBlocks(lines * BYTES_PER_LINE);
}

function wholeBlocks(bytes: number): number {
  return Math.ceil(bytes / BLOCK_BYTES) * BLOCK_BYTES;
}

/** A ring file. Its blocks are written before they are needed, so a line's sync carries no metadata. */
export class ReservedFile {
  readonly file: DiskFile;
  size: number;
  readonly #requireRoom: (bytes: number) => void;
  /** Past this there are only spaces. */
  #usedBytes: number;
  #isPaddingInDoubt = false;

  /** `requireRoom` throws if the file may not grow by that many bytes. */
  constructor(file: DiskFile, usedBytes: number, requireRoom: (bytes: number) => void) {
    this.file = file;
    this.#requireRoom = requireRoom;
    this.size = file.size();
    this.#usedBytes = usedBytes;
  }

  write(bytes: Buffer, start: number, end: number): void {
    // A line that grows the file must leave as much as a whole reservation would.
    if (end > this.size) this.#requireRoom(FILL_BYTES);
    if (end > this.#usedBytes) this.#usedBytes = end;
    this.file.write(bytes, start, end, start);
    if (end > this.size) this.size = end;
    if (this.#isPaddingInDoubt) this.#fill(end, this.size);
    this.#isPaddingInDoubt = false;
  }

  reserve(bytes: number): void {
    if (bytes <= this.size) return;
    this.#requireRoom(wholeBlocks(bytes) - this.size);
    try {
      this.#fill(this.size, wholeBlocks(bytes));
    } catch (error) {
      // A full disk may have granted a part, which is the last that the bot could have had.
      quietly(() => this.file.truncate(this.size));
      throw error;
    } finally {
      this.size = this.file.size();
    }
  }

  /** Overwrites all from `start` on with spaces. Truncating would give the reserved blocks away. */
  blankFrom(start: number): void {
    this.#fill(start, this.#usedBytes);
  }

  /** Call once the blanks are synced. */
  blankedFrom(start: number): void {
    this.#usedBytes = start;
  }

  /** A failed sync may have dropped any write since the last good one, the reserving ones too. */
  assumeWritesLost(): void {
    this.#usedBytes = this.size;
    this.#isPaddingInDoubt = true;
  }

  /** Gives back space if the file is over twice as large as both `bytes` and its old lines. */
  shrinkTowards(bytes: number): void {
    const size = wholeBlocks(Math.max(bytes, this.#usedBytes));
    if (this.size <= 2 * size) return;
    this.file.truncate(size);
    this.size = size;
  }

  #fill(start: number, end: number): void {
    for (let position = start; position < end; position += spaces.length) {
      spaces ??= Buffer.alloc(FILL_BYTES, SPACE);
      this.file.write(spaces, 0, Math.min(spaces.length, end - position), position);
    }
  }
}
