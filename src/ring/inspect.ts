// Makes sense of a folder's bytes. docs/format.md has these decisions as a table.
import { join } from 'node:path';
import { contentEnd, decodePieces, isIntact, type Piece, SPACE } from '../chain/decode.js';
import { LF } from '../chain/encode.js';
import type { ProcessFacts } from '../chain/process.js';
import { type Tallied, tallyAfter } from '../chain/tally.js';
import { type Verified, verifyPieces } from '../chain/verify.js';
import { type Contents, joinLines } from './contents.js';
import { type Disk, unlessAbsent } from './disk.js';
import { processOf } from './ending.js';
import { type FileIndex, otherFile, RING_FILES } from './folder.js';
import { readFacts, type StoredFacts } from './process-state.js';
import { type Layout, readState, type State, type StoredState } from './state.js';
import { DEFAULT_CAPACITY, emptyImage } from './buffer.js';

export interface RingBytes {
  state: StoredState | undefined;
  facts: StoredFacts;
  files: [Buffer, Buffer];
}

export interface Inspection extends Verified, Tallied {
  /** The stored state, or what the lines say where it is lost or behind them. */
  state: State;
  /** What counts of each file, by its index. */
  pieces: [Piece[], Piece[]];
  process: ProcessFacts;
}

const CHUNK_BYTES = 1024 * 1024;

/** A ring file without the bulk of its padding, which at a large capacity is hundreds of megabytes. */
function readRingFile(disk: Disk, path: string): Buffer {
  const chunks: Buffer[] = [];
  let blankChunks = 0;
  // A chunk of padding is read over by the next. New ones would pile up faster than the collector frees them.
  let spare: Buffer | undefined;
  for (let position = 0; ; position += CHUNK_BYTES) {
    const chunk = disk.read(path, CHUNK_BYTES, position, spare);
    // The chunk after the last line is kept, since that line's LF may be in it.
    if (position > 0 && contentEnd(chunk) === 0 && contentEnd(chunks.at(-1)!) === 0) {
      blankChunks++;
      spare = chunk;
    } else {
      chunks.push(Buffer.alloc(blankChunks * CHUNK_BYTES, SPACE), chunk);
      blankChunks = 0;
      spare = undefined;
    }
    if (chunk.length < CHUNK_BYTES) return position === 0 ? chunk : Buffer.concat(chunks);
  }
}

export function readRingBytes(disk: Disk, dir: string): RingBytes {
  const read = (name: string): Buffer => unlessAbsent(() => readRingFile(disk, join(dir, name))) ?? Buffer.alloc(0);
  const state = readState(disk, dir);
  const facts = state && !state.client ? readFacts(disk, dir, state) : {};
  return { state, facts, files: [read(RING_FILES[0]), read(RING_FILES[1])] };
}

function lineNumbers(pieces: Piece[]): number[] {
  return pieces.filter(isIntact).map(({ entry }) => entry.n);
}

const lowest = (numbers: number[]): number => numbers.reduce((a, b) => Math.min(a, b), Infinity);
const highest = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b), 0);

/** The layout that the lines themselves show: the file with the newest line is the current one. */
function layoutOfLines(pieces: [Piece[], Piece[]], capacity: number): Layout {
  const numbers = [lineNumbers(pieces[0]), lineNumbers(pieces[1])] as const;
  const file: FileIndex = highest(numbers[1]) > highest(numbers[0]) ? 1 : 0;
  const older = numbers[otherFile(file)];
  const olderLastN = highest(older);
  const newer = numbers[file].filter((n) => n > olderLastN);
  const fileFirstN = newer.length > 0 ? lowest(newer) : olderLastN + 1;
  return { capacity, file, fileFirstN, floor: Math.min(lowest(older), fileFirstN), fileLines: capacity / 2 };
}

function stateFor({ state: stored, files }: RingBytes, pieces: [Piece[], Piece[]]): State {
  if (!stored) {
    const { older, current, ...empty } = emptyImage(DEFAULT_CAPACITY);
    const identity = { session: 'unknown', startedAt: '', sinceN: 1, pid: 0, host: '' };
    return { ...empty, ...identity, ...layoutOfLines(pieces, empty.capacity), open: true, emptying: false };
  }
  // A file is filled with spaces before any state names it, so an empty one was deleted. Expect a line, to show the loss.
  if (stored.open && files[stored.file].length === 0) return { ...stored, lastN: stored.lastN + 1 };
  // Without syncs, a power cut can leave the state several switches behind the files.
  const fileEndN = stored.fileFirstN + stored.fileLines;
  const isBehind =
    highest(lineNumbers(pieces[otherFile(stored.file)])) >= fileEndN ||
    highest(lineNumbers(pieces[stored.file])) >= fileEndN;
  return isBehind ? { ...stored, ...layoutOfLines(pieces, stored.capacity), emptying: false } : stored;
}

/** Leaves out the bytes of an unfinished blanking or growing of a file. They never were live lines. */
function dropLeftovers(pieces: [Piece[], Piece[]], state: State): void {
  const older = pieces[otherFile(state.file)];
  if (state.emptying && highest(lineNumbers(pieces[state.file])) < state.fileFirstN) pieces[state.file] = [];
  // The older file grows, ahead of its next turn, past its last line.
  const lastLine = older.findLastIndex(({ entry }) => entry?.n === state.fileFirstN - 1);
  const isWhole = lastLine !== -1 || state.floor === state.fileFirstN;
  if (state.open && isWhole && !older.slice(lastLine + 1).some(isIntact)) older.length = lastLine + 1;
}

/** The highest `n` that the state or a later line says was synced. */
function vouchedN(pieces: Piece[], state: State): number {
  return pieces.reduce((n, { entry }) => (entry ? Math.max(n, entry.n - 1 - (entry.unsynced ?? 0)) : n), state.lastN);
}

/** With `isLive`, a last line without its LF is still being written, and is left out. */
export function inspectRing(bytes: RingBytes, isLive: boolean): Inspection {
  const { files } = bytes;
  const pieces: [Piece[], Piece[]] = [decodePieces(files[0]), decodePieces(files[1])];
  const state = stateFor(bytes, pieces);
  dropLeftovers(pieces, state);
  const current = pieces[state.file];
  const tail = current.at(-1);
  if (isLive && tail && !tail.entry && files[state.file][tail.end] !== LF) current.pop();

  const inOrder = pieces[otherFile(state.file)].concat(current);
  const syncedN = state.open ? vouchedN(inOrder, state) : Infinity;
  const { floor, lastN, head, open } = state;
  const verified = verifyPieces(inOrder, { firstN: floor, lastN, head, complete: !open, isTorn: (n) => n > syncedN });
  const process = processOf(bytes.state, bytes.facts, isLive && open);
  return { ...verified, ...tallyAfter(state, state.lastN, verified.entries), state, pieces, process };
}

/** The ring as it was found, damage included. */
export function contentsFound({ files }: RingBytes, found: Inspection): Contents {
  const { session, sinceN, pid, host, chainId, floor, file, capacity } = found.state;
  const lines = [otherFile(file), file].flatMap((index) =>
    found.pieces[index].map(({ start, end }) => files[index].subarray(start, end)),
  );
  const lastN = found.entries.at(-1)?.n ?? 0;
  const end =
    lastN > found.state.lastN ? { lastN, head: found.head } : { lastN: found.state.lastN, head: found.state.head };
  const torn = found.chain.breaks.filter(({ cause }) => cause === 'torn').map(({ n }) => n);
  return {
    session,
    sinceN,
    pid,
    host,
    chainId,
    capacity,
    firstN: floor,
    ...end,
    openCalls: found.openCalls,
    failingTools: found.failingTools,
    process: found.process,
    torn,
    body: joinLines(lines),
  };
}
