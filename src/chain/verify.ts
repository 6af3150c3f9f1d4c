import { type IntactPiece, isIntact, type Piece } from './decode.js';
import type { Entry } from './entry.js';
import { GENESIS } from './hash.js';
import type { Break, Chain } from './trail.js';

/** What a snapshot's header or a ring's state says of the lines. */
export interface Expected {
  firstN: number;
  /** A line that must be there, and its hash. */
  lastN: number;
  head: string;
  /** Nothing may follow `lastN`. */
  complete: boolean;
  /** Whether a crash explains the loss of line `n`. */
  isTorn(n: number): boolean;
}

export interface Verified {
  entries: Entry[];
  head: string;
  chain: Chain;
}

export function chainOf(breaks: Break[]): Chain {
  return { ok: breaks.length === 0, brokenAt: breaks[0]?.n ?? null, breaks };
}

/** Sorts the intact lines by `n`, and names each break once. `pieces` are in the order they were written. */
export function verifyPieces(pieces: Piece[], expected: Expected): Verified {
  const { lines, repeated } = sortLines(pieces);
  const breaks = new Map<number, Break>();
  const altered = [...brokenLinks(lines, expected), ...repeated, ...strays(lines, expected)];
  for (const n of altered) breaks.set(n, { n, cause: 'altered', lines: 1 });
  for (const gap of gaps(lines, damagedPlaces(pieces, expected.firstN), expected)) breaks.set(gap.n, gap);
  return {
    entries: lines.map((line) => line.entry),
    head: lines.at(-1)?.hash ?? GENESIS,
    chain: chainOf([...breaks.values()].sort((a, b) => a.n - b.n)),
  };
}

function sortLines(pieces: Piece[]): { lines: IntactPiece[]; repeated: number[] } {
  const lines: IntactPiece[] = [];
  const repeated: number[] = [];
  for (const line of pieces.filter(isIntact).sort((a, b) => a.entry.n - b.entry.n)) {
    if (line.entry.n === lines.at(-1)?.entry.n) repeated.push(line.entry.n);
    else lines.push(line);
  }
  return { lines, repeated };
}

/** For each run of damaged bytes, the `n` of the line that belongs there. */
function damagedPlaces(pieces: Piece[], firstN: number): Set<number> {
  const places = new Set<number>();
  let nextN = firstN;
  for (const { entry } of pieces) {
    if (entry) nextN = entry.n + 1;
    else places.add(nextN);
  }
  return places;
}

function* gaps(lines: IntactPiece[], damaged: Set<number>, expected: Expected): Generator<Break> {
  const following = lines.map((line) => line.entry.n).filter((n) => n >= expected.firstN);
  following.push(Math.max(expected.lastN, following.at(-1) ?? 0) + 1);
  let n = expected.firstN;
  for (const nextIntact of following) {
    if (nextIntact > n || damaged.has(n)) {
      const cause = expected.isTorn(n) ? 'torn' : damaged.has(n) ? 'altered' : 'missing';
      yield { n, cause, lines: Math.max(1, nextIntact - n) };
    }
    n = nextIntact + 1;
  }
}

/** The first of the lines before the expected range, and the first of those after it. */
function strays(lines: IntactPiece[], { firstN, lastN, complete }: Expected): number[] {
  const early = lines.find(({ entry }) => entry.n < firstN);
  const late = complete ? lines.find(({ entry }) => entry.n > lastN) : undefined;
  return [early, late].flatMap((line) => (line ? [line.entry.n] : []));
}

/** Lines with a good checksum that are not the ones their neighbours were linked to. */
function brokenLinks(lines: IntactPiece[], expected: Expected): number[] {
  const disowned = new Set<number>();
  lines.forEach(({ entry, hash }, index) => {
    const next = lines[index + 1]?.entry;
    if (next?.n === entry.n + 1 && next.prev !== hash) disowned.add(entry.n);
    if (entry.n === expected.lastN && hash !== expected.head) disowned.add(entry.n);
  });
  // A line whose own `prev` was changed breaks two links, and the line before it is not at fault.
  const altered = [...disowned].filter((n) => !disowned.has(n + 1));
  const first = lines[0]?.entry;
  return first?.n === 1 && first.prev !== GENESIS ? [1, ...altered] : altered;
}
