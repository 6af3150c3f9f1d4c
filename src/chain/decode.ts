import { LF } from './encode.js';
import type { Entry } from './entry.js';
import { sha256, viewOf } from './hash.js';
import { SEAL_BYTES, SEAL_KEY, unseal } from './seal.js';

/** A run of bytes in a file, from `start` up to `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface IntactPiece extends Span {
  entry: Entry;
  hash: string;
}

/** An intact line, or the damaged bytes between two. */
export type Piece = IntactPiece | (Span & { entry?: undefined });

export const SPACE = 0x20;
const BLANKS = new Set([SPACE, 0x09, 0x0d, LF]);
const PADDING = Buffer.alloc(16 ** 4, SPACE);
// Every line opens with its first key, `after`, `agent` or `args`.
const LINE_OPENING = '{"a';
const BEFORE_NESTED_VALUE = new Set(Buffer.from(':[,'));
const MAX_SALVAGE_TRIES = 64;
// The search for a line's start goes back at most this many seals, so a row full of seals takes linear time.
const MAX_NESTED_SEALS = 4;

// Not `compare` with ranges, which Deno checks differently from Node.
function isPadding(bytes: Uint8Array): boolean {
  return Buffer.compare(viewOf(PADDING, 0, bytes.length), bytes) === 0;
}

/** `span` without the blanks at its ends. Padding can be megabytes long, so it is skipped in large steps first. */
function trim(bytes: Buffer, { start, end }: Span): Span {
  for (let step = PADDING.length; step >= 16 && bytes[end - 1] === SPACE; step /= 16) {
    while (end - start >= step && isPadding(viewOf(bytes, end - step, end))) end -= step;
  }
  while (end > start && BLANKS.has(bytes[end - 1]!)) end--;
  while (start < end && BLANKS.has(bytes[start]!)) start++;
  return { start, end };
}

/** Where the padding at the end of `bytes` begins, the last LF included. */
export function contentEnd(bytes: Buffer): number {
  return trim(bytes, { start: 0, end: bytes.length }).end;
}

/** The lines of a file, without padding, CRs and blank lines. */
export function* lineSpans(bytes: Buffer, from = 0): Generator<Span> {
  for (let start = from; start < bytes.length;) {
    const lf = bytes.indexOf(LF, start);
    const end = lf === -1 ? bytes.length : lf;
    const span = trim(bytes, { start, end });
    if (span.end > span.start) yield span;
    start = end + 1;
  }
}

function isEntry(line: Record<string, unknown>): line is Record<string, unknown> & Entry {
  const { n, at, tool, kind, prev } = line;
  return (
    Number.isSafeInteger(n) && (n as number) > 0 && [at, tool, kind, prev].every((text) => typeof text === 'string')
  );
}

export function decodeLine(bytes: Buffer, { start, end }: Span): IntactPiece | undefined {
  const line = bytes.subarray(start, end);
  const entry = unseal(line);
  return entry && isEntry(entry) ? { start, end, entry, hash: sha256(line) } : undefined;
}

/** The whole line that ends where `span` does, if there is one. */
function lineEndingAt(bytes: Buffer, span: Span, endsItsRow: boolean): IntactPiece | undefined {
  const text = bytes.subarray(span.start, span.end);
  let opening = text.length;
  for (let tries = 0; tries < MAX_SALVAGE_TRIES && opening > 0; tries++) {
    opening = text.lastIndexOf(LINE_OPENING, opening - 1);
    if (opening === -1) break;
    const start = span.start + opening;
    // A line of another trail, recorded as an argument, must not be taken for a line of this one.
    if (!endsItsRow && BEFORE_NESTED_VALUE.has(bytes[start - 1]!)) continue;
    const piece = decodeLine(bytes, { start, end: span.end });
    if (piece) return piece;
  }
  return undefined;
}

/** Damage that destroys an LF joins several lines into one row. This finds the whole lines in such a row. */
function* salvage(bytes: Buffer, row: Span): Generator<Piece> {
  const text = bytes.subarray(0, row.end);
  const hasLf = bytes[row.end] === LF || bytes[row.end + 1] === LF;
  let damageStart = row.start;
  const seals: number[] = [];
  function* damageUpTo(end: number): Generator<Piece> {
    const damage = trim(bytes, { start: damageStart, end });
    if (damage.end > damage.start) yield damage;
  }
  for (let key = text.indexOf(SEAL_KEY, row.start); key !== -1; key = text.indexOf(SEAL_KEY, key + 1)) {
    const end = key + SEAL_BYTES;
    const start = Math.max(damageStart, seals.push(key) > MAX_NESTED_SEALS + 1 ? seals.shift()! : 0);
    const piece = end <= row.end && lineEndingAt(bytes, { start, end }, hasLf && end === row.end);
    if (!piece) continue;
    yield* damageUpTo(piece.start);
    yield piece;
    damageStart = end;
  }
  yield* damageUpTo(row.end);
}

/** Everything in a file but its padding, in the order of the file. */
export function decodePieces(bytes: Buffer): Piece[] {
  const pieces: Piece[] = [];
  for (const span of lineSpans(bytes)) {
    const piece = decodeLine(bytes, span);
    if (piece) pieces.push(piece);
    else for (const found of salvage(bytes, span)) pieces.push(found);
  }
  return pieces;
}

export function isIntact(piece: Piece): piece is IntactPiece {
  return piece.entry !== undefined;
}
