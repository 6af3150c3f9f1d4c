// Compares a call's redacted arguments with those of a recorded call.
import type { Json } from '../chain/entry.js';
import { isObject } from '../chain/json.js';
import { MASKS } from '../redact/marks.js';

export interface Difference {
  path: string[];
  recorded: Json | undefined;
  now: Json | undefined;
}

export interface Leeway {
  /** Paths, as lists of keys. An argument whose path ends in one may differ. */
  ignore: string[][];
  /** The masks in the recording. Any other mask was made just now, with another key or of another secret. */
  recordedMasks: Set<string>;
  /** Whether a mask may stand for plain text, since a test's dummy key need not look like a secret. */
  masksMatchText: boolean;
}

const ONE_MASK = new RegExp(`(${MASKS.source})`);
// As a mask reads once the bot has put it into a URL.
const ENCODED_MASK_START = encodeURIComponent('•••');
const URL_WITH_QUERY = /^(?:https?:\/)?\/[^\s?]*\?\S*$/;

function isIgnored(path: string[], { ignore }: Leeway): boolean {
  return ignore.some((keys) => {
    const tail = path.slice(-keys.length);
    return (
      path.at(-1) === keys.join('.') || keys.every((key, index) => tail[index] && [tail[index], '*'].includes(key))
    );
  });
}

/** Whether `text` is `pieces` with one word in place of each mask. `pieces` alternate between plain text and masks. */
function fillsMasks(pieces: string[], text: string): boolean {
  const plain = pieces.filter((_, index) => index % 2 === 0);
  if (plain.length === 1 || !text.startsWith(plain[0]!)) return false;
  let at = plain[0]!.length;
  return plain.slice(1).every((piece, index) => {
    const isLast = index === plain.length - 2;
    const found = isLast ? text.length - piece.length : text.indexOf(piece, at + 1);
    const fits = found > at && text.startsWith(piece, found) && !/\s/.test(text.slice(at, found));
    at = found + piece.length;
    return fits;
  });
}

export function isSameText(recorded: string, given: string, { recordedMasks, masksMatchText }: Leeway): boolean {
  const now = given.replaceAll(ENCODED_MASK_START, '•••');
  const [before, after] = [recorded.split(ONE_MASK), now.split(ONE_MASK)];
  if (before.length === after.length && before.every((piece, index) => index % 2 === 1 || piece === after[index])) {
    // A mask that the bot got from the recording and passed on must be the very one.
    return after.every((piece, index) => piece === before[index] || !recordedMasks.has(piece));
  }
  return masksMatchText && (fillsMasks(before, now) || fillsMasks(after, recorded));
}

/** What `ignore` can reach inside a text: the keys of JSON, and the parameters of a URL. */
function partsOf(text: string): Json | undefined {
  if (URL_WITH_QUERY.test(text)) {
    const mark = text.indexOf('?');
    const query = new URLSearchParams(text.slice(mark));
    const parameters = [...query.keys()].map((name) => [name, query.getAll(name).join('&')]);
    return { ...Object.fromEntries(parameters), '(address)': text.slice(0, mark) };
  }
  try {
    return /^[[{]/.test(text) ? (JSON.parse(text) as Json) : undefined;
  } catch {
    return undefined;
  }
}

const member = (holder: object, key: string): Json | undefined => Object.getOwnPropertyDescriptor(holder, key)?.value;

export function* differences(
  recorded: Json | undefined,
  now: Json | undefined,
  leeway: Leeway,
  path: string[] = [],
): Generator<Difference> {
  if (recorded === now || isIgnored(path, leeway)) return;
  if (typeof recorded === 'string' && typeof now === 'string') {
    if (isSameText(recorded, now, leeway)) return;
    const [before, after] = [partsOf(recorded), partsOf(now)];
    if (before && after) return yield* differences(before, after, leeway, path);
  } else if ((isObject(recorded) && isObject(now)) || (Array.isArray(recorded) && Array.isArray(now))) {
    for (const key of new Set([...Object.keys(recorded), ...Object.keys(now)])) {
      yield* differences(member(recorded, key), member(now, key), leeway, [...path, key]);
    }
    return;
  } else if (leeway.masksMatchText && typeof recorded === 'string' && typeof now === 'number') {
    if (recorded.replace(ONE_MASK, '') === '' && recorded !== '') return;
  }
  yield { path, recorded, now };
}
