// A model streams its answer as short strings at one path of many records, so a secret can be in none of them whole.
import { isInspectable, peek } from '../../outcome/peek.js';
import type { Span } from '../marks.js';
import type { Masker } from '../masker.js';
import type { Verdict } from '../rules/names.js';
import { type Edit, editPieces } from './edits.js';

/** A string that may be one piece of a longer text. */
interface Piece {
  holder: object;
  key: string;
  text: string;
}

/** What masks a text, and later copies the records. */
interface Copier {
  readonly masker: Masker;
  editsOf(text: string, verdict: Verdict, given?: Span[]): Edit[];
  replace(holder: object, key: string, piece: string): void;
}

const MAX_DEPTH = 12;
const MAX_TOKEN_CHARS = 4096;
const MIN_PIECES = 3;
const SHORT_PIECE_CHARS = 8;
const TEXT_KEY = /content|text|delta|arguments|json|thinking|response/i;
const CHUNK_KEYS = ['choices', 'delta', 'candidates', 'textDelta'];
const WORD = /^[A-Z]?[a-z]{0,12}\W{0,3}$/;

const isCutAtSpace = (text: string): boolean => text.trim() !== text;

/** Whether a list looks like a stream that was collected. Joining the items of any other list would make up secrets. */
export function isStreamed(items: unknown[]): boolean {
  if (items.length < MIN_PIECES) return false;
  const middle = items[items.length >> 1];
  if (isInspectable(middle)) return CHUNK_KEYS.some((key) => Object.hasOwn(middle, key)) || isDeltaEvent(middle);
  if (!items.every((item) => typeof item === 'string')) return false;
  if (items.every(({ length }) => length <= SHORT_PIECE_CHARS)) return true;
  return items.some(isCutAtSpace) && items.join('').length <= 2 * SHORT_PIECE_CHARS * items.length;
}

function isDeltaEvent(item: object): boolean {
  const type = peek(item, 'type');
  return typeof type === 'string' && type.endsWith('delta');
}

function piecesByPath(records: unknown[], isPlainKey: (key: string) => boolean): Iterable<Piece[]> {
  const byPath = new Map<string, Piece[]>();
  const seen = new Set<object>();
  // Answers and tool calls that are streamed side by side carry an index. One that never repeats only counts records.
  const indexes = records.map((record) => peek(record, 'index')).filter((index) => index !== undefined);
  const isCounted = new Set(indexes).size === indexes.length;

  function visit(holder: object, key: string, path: string, depth: number): void {
    const value: unknown = Object.getOwnPropertyDescriptor(holder, key)!.value;
    if (typeof value === 'string' && key !== 'obfuscation' && isPlainKey(key)) {
      const piece = { holder, key, text: value };
      if (!byPath.get(path)?.push(piece)) byPath.set(path, [piece]);
    } else if (isInspectable(value) && depth < MAX_DEPTH && !ArrayBuffer.isView(value) && !seen.has(value)) {
      seen.add(value);
      const index = depth === 0 && isCounted ? undefined : peek(value, 'index');
      const own = typeof index === 'number' ? `${path}#${index}` : path;
      for (const inner of Object.keys(value)) visit(value, inner, `${own}/${inner}`, depth + 1);
    }
  }
  for (const key of Object.keys(records)) visit(records, key, '', 0);
  return byPath.values();
}

/** Masks the texts that run through `records`, and tells `copier` what to put in place of their pieces. */
export function maskPieces(records: unknown[], isComplete: boolean, copier: Copier): void {
  const { scanner } = copier.masker;
  for (const pieces of piecesByPath(records, (key) => scanner.verdictOn(key) === 'plain')) {
    const texts = pieces.map(({ text }) => text);
    const joined = texts.join('');
    const { holder, key } = pieces[0]!;
    const isText = TEXT_KEY.test(key) || texts.some(isCutAtSpace) || (holder === records && !isComplete);
    if (!isText && texts.every((text) => text === texts[0])) continue;
    // Joined, any column of short codes looks random, so there a secret must be known by more than its looks.
    const isSure = (): boolean => copier.masker.holdsKnown(joined) || scanner.find(joined, 'public').length > 0;
    if (!isText && !isSure()) continue;
    const edits = copier.editsOf(joined, 'plain', isComplete || !isText ? undefined : unfinishedToken(joined));
    for (const [i, text] of edits.length > 0 ? editPieces(texts, edits).entries() : []) {
      if (text !== texts[i]) copier.replace(pieces[i]!.holder, pieces[i]!.key, text);
    }
  }
}

/** The last characters of a text that was cut short, which may be too few for any rule to know a secret by. */
export function unfinishedToken(text: string): Span[] | undefined {
  const token = text
    .slice(-MAX_TOKEN_CHARS)
    .split(/[\s"']/)
    .at(-1)!;
  return token.length < 4 || WORD.test(token) ? undefined : [[text.length - token.length, text.length, 'here']];
}
