import { sha256 } from '../chain/hash.js';

/** A stretch of text, from `start` up to but without `end`. */
export type Span = readonly [start: number, end: number];

export type Mask = (secret: string) => string;

const MASK_CHARS = 11;
const MASK_AT_START = /^•••[0-9a-f]{8}/;
const MASKS = /•••[0-9a-f]{8}/g;
const CUT_NOTE = /^…\[\+(\d{1,15}) (?:chars|items|keys)\]$/;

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

export function cutNote(count: number, unit: 'chars' | 'items' | 'keys'): string {
  return `…[+${count} ${unit}]`;
}

/** How much a cut note says was left out; 0 for anything else. */
export function countInNote(note: unknown): number {
  return typeof note === 'string' ? Number(CUT_NOTE.exec(note)?.[1] ?? 0) : 0;
}

/** A text without the note of an earlier cut, and the number in that note. */
export function splitNote(text: string): [body: string, leftOutChars: number] {
  const tail = text.slice(-32);
  const note = tail.slice(tail.lastIndexOf('…'));
  const leftOutChars = note.endsWith(' chars]') ? countInNote(note) : 0;
  return [leftOutChars > 0 ? text.slice(0, -note.length) : text, leftOutChars];
}

/**
 * Masked text in at most `maxChars`, ended by a note of what is left out, `unseenChars` and an earlier cut included.
 * It never splits a mask or a surrogate pair.
 */
export function cut(masked: string, maxChars: number, unseenChars = 0): string {
  if (unseenChars === 0 && masked.length <= maxChars) return masked;
  const [body, cutBefore] = splitNote(masked);
  const totalChars = body.length + cutBefore + unseenChars;
  const room = maxChars - cutNote(totalChars, 'chars').length;
  if (room < 0) return maxChars < 1 ? '' : `${body.slice(0, wholeUpTo(body, maxChars - 1))}…`;
  const end = wholeUpTo(body, room);
  return body.slice(0, end) + cutNote(totalChars - end, 'chars');
}

function wholeUpTo(text: string, limit: number): number {
  if (limit >= text.length) return text.length;
  for (let start = Math.max(0, limit - MASK_CHARS + 1); start < limit; start++) {
    if (text[start] === '•' && MASK_AT_START.test(text.slice(start, start + MASK_CHARS))) return start;
  }
  return limit > 0 && text.codePointAt(limit - 1)! > 0xffff ? limit - 1 : limit;
}
