import { decodePieces, lineSpans } from '../chain/decode.js';
import { LF } from '../chain/encode.js';
import type { ProcessFacts } from '../chain/process.js';
import { unseal } from '../chain/seal.js';
import type { Tallied } from '../chain/tally.js';
import { type Verified, verifyPieces } from '../chain/verify.js';
import type { Identity } from './state.js';
import type { BufferImage } from './buffer.js';

/** What a ring holds, ready to be copied into a snapshot. */
export interface Contents
  extends Pick<Identity, 'session' | 'sinceN' | 'pid' | 'host' | 'chainId'>, Omit<Tallied, 'totals'> {
  firstN: number;
  lastN: number;
  head: string;
  process?: ProcessFacts;
  /** The capacity of the ring that these lines come from. */
  capacity?: number;
  /** The `n` of each break that a crash made. */
  torn: number[];
  /** The lines, damaged ones too, each ended by an LF. */
  body: Buffer;
  /** What a snapshot of these contents has in its header, beside or in place of the usual. */
  header?: object;
}

const NEWLINE = Buffer.of(LF);

export function joinLines(lines: Uint8Array[]): Buffer {
  return Buffer.concat(lines.flatMap((line) => [line, NEWLINE]));
}

/** Without the lines before the byte `start`. They all stay if no intact line begins there. */
export function linesFrom<Lines extends Pick<Contents, 'body' | 'firstN' | 'torn'>>(
  lines: Lines,
  start: number,
): Lines {
  const { body, torn } = lines;
  const n = unseal(body.subarray(start, body.indexOf(LF, start)))?.n;
  if (typeof n !== 'number') return lines;
  return { ...lines, firstN: n, body: body.subarray(start), torn: torn.filter((tornN) => tornN >= n) };
}

/** With `maxBytes`, only the newest lines. */
export function contentsOf(image: BufferImage, identity: Identity, maxBytes = Infinity): Contents {
  const { session, sinceN, pid, host, chainId } = identity;
  const excess = Math.max(0, image.older.length + image.current.length - maxBytes);
  const current = image.current.subarray(Math.max(0, excess - image.older.length));
  const bytes = Buffer.concat([image.older.subarray(excess), NEWLINE, current, NEWLINE]);
  let length = 0;
  for (const { start, end } of lineSpans(bytes)) {
    length += bytes.copy(bytes, length, start, end);
    bytes[length++] = LF;
  }
  const { floor, lastN, head, openCalls, failingTools, capacity } = image;
  const contents: Contents = {
    capacity,
    session,
    sinceN,
    pid,
    host,
    chainId,
    firstN: floor,
    lastN,
    head,
    openCalls,
    failingTools,
    torn: [],
    body: bytes.subarray(0, length),
  };
  return excess > 0 ? linesFrom(contents, bytes.indexOf(LF) + 1) : contents;
}

export function verifyContents({
  body,
  firstN,
  lastN,
  head,
  torn,
}: Pick<Contents, 'body' | 'firstN' | 'lastN' | 'head' | 'torn'>): Verified {
  const tornLines = new Set(torn);
  return verifyPieces(decodePieces(body), { firstN, lastN, head, complete: true, isTorn: (n) => tornLines.has(n) });
}
