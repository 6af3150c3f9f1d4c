// Each prompt repeats the one before, so a call's arguments are kept as their differences from an earlier call's.

/** Text of its own, or a stretch of the earlier text. */
type Piece = string | [start: number, length: number];

/** The text itself, or the call whose text it is made from, and its pieces. */
export type Delta = string | { from: number; pieces: Piece[] };

const MIN_SHARED_CHARS = 200;
/** Several agents may take turns in a run, each with a conversation of its own. */
const MAX_EARLIER_TEXTS = 16;
const PROBE_CHARS = 32;
/** Each probe may search the whole earlier text, so their number bounds the time. */
const MAX_PROBES = 200;

function matchLength(text: string, at: number, base: string, baseAt: number): number {
  let length = 0;
  for (let step = 4096; step >= 1; step /= 8) {
    while (at + length + step <= text.length && base.startsWith(text.substr(at + length, step), baseAt + length)) {
      length += step;
    }
  }
  return length;
}

function piecesOf(text: string, base: string): Piece[] {
  const pieces: Piece[] = [];
  let [done, at, baseEnd] = [0, 0, 0];
  for (let probes = 0; probes < MAX_PROBES && at + PROBE_CHARS <= text.length; probes++) {
    const probe = text.substr(at, PROBE_CHARS);
    let baseAt = base.indexOf(probe, baseEnd);
    if (baseAt === -1 && baseEnd > 0) baseAt = base.indexOf(probe);
    if (baseAt === -1) {
      // New text is crossed in growing strides. A stride past the start of a match is taken back below.
      at += Math.max(PROBE_CHARS, (at - done) >> 1);
      continue;
    }
    for (; at > done && baseAt > 0 && text[at - 1] === base[baseAt - 1]; at--) baseAt--;
    const length = matchLength(text, at, base, baseAt);
    if (at > done) pieces.push(text.slice(done, at));
    pieces.push([baseAt, length]);
    [done, at, baseEnd] = [at + length, at + length, baseAt + length];
  }
  return done < text.length ? [...pieces, text.slice(done)] : pieces;
}

function sizeOf(pieces: Piece[]): number {
  return pieces.reduce((chars, piece) => chars + (typeof piece === 'string' ? piece.length : 16), 0);
}

export class DeltaEncoder {
  /** Newest first. */
  #earlier: { call: number; text: string }[] = [];

  encode(call: number, text: string): Delta {
    if (text.length < MIN_SHARED_CHARS) return text;
    let best: { from: number; pieces: Piece[]; size: number; isContinued: boolean } | undefined;
    for (const earlier of this.#earlier) {
      const pieces = piecesOf(text, earlier.text);
      const size = sizeOf(pieces);
      const isContinued = text.length - size > 0.9 * earlier.text.length;
      if (size < (best?.size ?? 0.9 * text.length)) best = { from: earlier.call, pieces, size, isContinued };
      if (size < text.length / 8) break;
    }
    // A text that this one continues is of no more use.
    const others = this.#earlier.filter((earlier) => !(best?.isContinued && earlier.call === best.from));
    this.#earlier = [{ call, text }, ...others].slice(0, MAX_EARLIER_TEXTS);
    return best ? { from: best.from, pieces: best.pieces } : text;
  }
}

export function expandDelta(delta: Delta, textOf: (call: number) => string): string {
  if (typeof delta === 'string') return delta;
  const base = textOf(delta.from);
  return delta.pieces.map((piece) => (typeof piece === 'string' ? piece : base.substr(...piece))).join('');
}
