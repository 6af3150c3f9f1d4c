// From the bytes found in a folder to the buffer that the next writer starts with.
import { contentEnd, isIntact, type Piece } from '../chain/decode.js';
import { LF } from '../chain/encode.js';
import { sha256 } from '../chain/hash.js';
import { tallyAfter } from '../chain/tally.js';
import type { Contents } from './contents.js';
import { diedInTrouble, reasonOfDeath } from './ending.js';
import { otherFile } from './folder.js';
import { contentsFound, type Inspection, inspectRing, type RingBytes } from './inspect.js';
import type { State } from './state.js';
import type { BufferImage } from './buffer.js';

/** A dead writer's ring, which must be saved before anything is written. */
export interface UnclosedRing {
  reason: 'crash' | 'stopped';
  contents: Contents;
}

export interface Recovery {
  image: BufferImage;
  unclosed?: UnclosedRing;
}

/** The first `end` bytes of a file, ended by an LF. */
function keep(bytes: Buffer, end: number): Buffer {
  if (end === 0) return bytes.subarray(0, 0);
  return bytes[end] === LF ? bytes.subarray(0, end + 1) : Buffer.concat([bytes.subarray(0, end), Buffer.of(LF)]);
}

function imageOf(state: State, older: Buffer, current: Buffer): BufferImage {
  const { capacity, floor, file, fileFirstN, fileLines, lastN, head, totals, openCalls, failingTools } = state;
  return { capacity, floor, file, fileFirstN, fileLines, lastN, head, totals, openCalls, failingTools, older, current };
}

/** After a clean close, a last line that hashes to the stored head is all that the next line needs. */
function resume({ state, files }: RingBytes): BufferImage | undefined {
  if (!state || state.open) return undefined;
  const [older, current] = [files[otherFile(state.file)], files[state.file]];
  const end = contentEnd(current);
  if (sha256(current.subarray(current.lastIndexOf(LF, Math.max(0, end - 1)) + 1, end)) !== state.head) return undefined;
  return imageOf(state, keep(older, contentEnd(older)), keep(current, end));
}

/** Everything before the first torn line. What follows it was never promised, and stays in the snapshot of the dead ring. */
function beforeTear(pieces: Piece[], tornN: number): Piece[] {
  return tornN === Infinity
    ? pieces
    : pieces.slice(0, pieces.findLastIndex(({ entry }) => entry && entry.n < tornN) + 1);
}

function cutTornTail({ files }: RingBytes, { state, pieces, chain, entries }: Inspection): BufferImage {
  const tornN = chain.breaks.find(({ cause }) => cause === 'torn')?.n ?? Infinity;
  const kept = [pieces[otherFile(state.file)], beforeTear(pieces[state.file], tornN)] as const;
  const older = keep(files[otherFile(state.file)], kept[0].at(-1)?.end ?? 0);
  const current = keep(files[state.file], kept[1].at(-1)?.end ?? 0);
  const image = imageOf(state, older, current);
  // A line that the state vouches for keeps its number even if it is gone, so its loss stays in sight.
  for (const { entry, hash } of kept.flat().filter(isIntact)) {
    if (entry.n > image.lastN) Object.assign(image, { lastN: entry.n, head: hash });
  }
  const keptEntries = entries.filter(({ n }) => n <= image.lastN);
  return { ...image, failingTools: undefined, ...tallyAfter(state, state.lastN, keptEntries) };
}

/**
 * `isAbandoned`: the ring was closed, but on behalf of a client that has since died.
 * `isNextStep`: the new writer is of the same command, which has yet to learn of this one's death.
 */
export function recover(bytes: RingBytes, isAbandoned: boolean, isNextStep = false): Recovery {
  const resumed = isAbandoned ? undefined : resume(bytes);
  if (resumed) return { image: resumed };
  const found = inspectRing(bytes, false);
  const image = cutTornTail(bytes, found);
  const isEmpty = found.entries.length === 0 && found.chain.ok && !diedInTrouble(found.process);
  const hasDied = (found.state.open && !found.state.isWorker) || isAbandoned;
  if ((isEmpty && !isNextStep) || bytes.facts.isSaved || !hasDied) return { image };
  const reason = reasonOfDeath(found, found.process);
  // A pool ends its idle children with a signal all the time.
  if (found.state.childOf && reason === 'stopped') return { image };
  return { image, unclosed: { reason, contents: contentsFound(bytes, found) } };
}
