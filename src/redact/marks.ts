// The marks that stand for what is not written: a mask for a secret, and a note for what was cut.
import { sha256 } from '../chain/hash.js';

/** A stretch of text to mask, from `start` up to but without `end`. With no `reach`, it is surely a secret. */
export type Span = readonly [start: number, end: number, reach?: Reach];

/** Where else the same text is masked. A sure secret is masked in its own call and in all later ones. */
export type Reach =
  /** A guess: in its own call, and later if it looks like a password. */
  | 'call'
  /** Nowhere else, unless it looks like a password. */
  | 'here'
  /** A part of a URL, which is an id as often as a key: in the texts of failures. */
  | 'failures'
  /** It was found by its value, so there is nothing to learn. */
  | 'known';

export type Mask = (secret: string) => string;

const MASK_CHARS = 11;
const MASK_AT_START = /^•••[0-9a-f]{8}/;
/** Global, so for `replace`, `split` and `match` only. */
export const MASKS = /•••[0-9a-f]{8}/g;
/** The key under which an object says how many keys it left out. */
export const MORE_KEYS = '…';
const LIST_NOTE = /^…\[\+(\d{1,15}) (?:items|keys)\]$/;
const TEXT_NOTE = /…\[\+(\d{1,15}) chars\]/;

/** Equal secrets get equal masks, and without the key nobody can test a guess against one. */
export function createMask(key: Uint8Array): Mask {
  // The digest is cut to 32 bits, so it cannot be extended, and a key prefix is as good as an HMAC at a third the time.
  const prefix = Buffer.from(key).toString('hex');
  return (secret) => `•••${sha256(prefix + secret).slice(0, 8)}`;
}

/** Masks `secret` around the masks that it already holds. */
export function maskAroundMasks(secret: string, mask: Mask): string {
  if (!secret.includes('•••')) return mask(secret);
  const masks = secret.match(MASKS) ?? [];
  return secret
    .split(MASKS)
    .map((piece, i) => (piece.trim() === '' ? piece : mask(piece)) + (masks[i] ?? ''))
    .join('');
}

/**
 * The same text in memory of its own. In V8 a slice, and a string joined from slices, keeps the whole original alive;
 * slicing a joined string first copies it.
 */
export function detach<Text extends string>(text: Text): Text {
  return text.length < 13 ? text : (` ${text}`.slice(1) as Text);
}

export function cutNote(count: number, unit: 'chars' | 'items' | 'keys'): string {
  return `…[+${count} ${unit}]`;
}

/** How many items or keys a note says were left out; 0 for anything else. */
export function countInNote(note: unknown): number {
  return typeof note === 'string' ? Number(LIST_NOTE.exec(note)?.[1] ?? 0) : 0;
}

/** Masked text in at most `maxChars`: both its ends, around a note of what this cut and an earlier one left out. */
export function cut(masked: string, maxChars: number): string {
  if (masked.length <= maxChars) return masked;
  const note = TEXT_NOTE.exec(masked);
  if (!note) return joinEnds(masked, masked, masked.length, maxChars);
  const [head, tail] = [masked.slice(0, note.index), masked.slice(note.index + note[0].length)];
  return joinEnds(head, tail, head.length + Number(note[1]) + tail.length, maxChars);
}

/** The start of `head` and the end of `tail`, as the ends of a text of `totalChars`. Splits no mask or character. */
export function joinEnds(head: string, tail: string, totalChars: number, maxChars: number): string {
  const room = maxChars - cutNote(totalChars, 'chars').length;
  if (room < 0) return maxChars < 1 ? '' : `${head.slice(0, unitAt(head, maxChars - 1)[0])}…`;
  const [headEnd] = unitAt(head, Math.max(Math.ceil(room / 2), room - tail.length));
  const [, tailStart] = unitAt(tail, Math.max(0, tail.length - (room - headEnd)));
  return (
    head.slice(0, headEnd) + cutNote(totalChars - headEnd - (tail.length - tailStart), 'chars') + tail.slice(tailStart)
  );
}

/** The mask or surrogate pair that a cut before `at` would split. Empty if there is none. */
function unitAt(text: string, at: number): Span {
  if (at >= text.length) return [text.length, text.length];
  for (let start = Math.max(0, at - MASK_CHARS + 1); start < at; start++) {
    if (text[start] === '•' && MASK_AT_START.test(text.slice(start, start + MASK_CHARS)))
      return [start, start + MASK_CHARS];
  }
  return at > 0 && text.codePointAt(at - 1)! > 0xffff ? [at - 1, at + 1] : [at, at];
}
