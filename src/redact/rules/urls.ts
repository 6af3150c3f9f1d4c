// Any provider may put a key into a path or a query, so less is stored of every part that could be one.
import { unescape } from 'node:querystring';
import type { Span } from '../marks.js';
import { anyOf, countOddPairs, FILE_EXTENSION, isName, isWordy, JUDGED_CHARS } from './looks.js';
import type { Scan } from './names.js';

const MIN_PART_CHARS = 16;
const MIN_RANDOM_CHARS = 10;

// What stands before a path or a query that is no file's: a scheme and a host, a host, a method, or a name.
const URL_LEAD = anyOf([
  /:\/\/[^\s/?#"'<>]{1,400}/,
  /(?<![\w./\\@~-])(?:[a-z\d-]{1,63}(?:\.[a-z\d-]{1,63}){0,6}(?:\.[a-z]{2,24}|:\d{2,5})|\d{1,3}(?:\.\d{1,3}){3})/,
  /\b(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS|WS)[ :]/,
  /(?:ur[il]|UR[IL]|Ur[il]|href|[Ee]ndpoint)["']? ?[:=] ?["']?/,
]);
const URL_START = new RegExp(`[/?#](?<=(?:${URL_LEAD.source}).)(?!/)|\\?(?=[\\w.-]{1,60}=)`, 'g');
const REST_OF_URL = /[^\s"'`<>\\|)]*/y;
const LONG_PART = /[\w.~%+=:-]{16}/;
const STEP = /[^/;,]{16,}/g;
// A value may be base64, with slashes. One that is a path or a URL is split like one.
const PARAMETER = /(?:[^&;#?=]{1,100}=(?![=&]|$))?([^&;#?,]+)/dg;
const IS_PATH = /^(?![A-Za-z\d+/]+=$|[A-Za-z\d+/]+==$)(?:.{0,20}:\/\/|\/?[a-z]{3,20}\/|\/.{0,15}\/)/;
const LABEL = /(?:[A-Z]?[a-z]{2,20}|sha\d{1,3}|\d{1,20})[-_.=:@]|[A-Z]{2,12}[_=:]/y;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
// As licence keys are written.
const GROUPED =
  /^(?=.*(?:[a-z]\d+[a-z]|\d[a-su-z]+\d))(?:(?:[a-z\d]{4}-){3}[a-z\d]{4}|(?:[a-z\d]{5}-){2}[a-z\d]{5}|(?:[a-z\d]{6,8}-){2}[a-z\d]{6})/i;
const PLAIN_PIECE = /^(?:.{1,3}|[A-Z]?[a-z]{1,12}|(?:[A-Za-z]{0,3}\d+|\d+[Tx]\d+)[A-Za-z]{0,2})$/;
const WORDS_AND_NUMBERS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const LONG_PIECE_CHARS = 24;
const HEAD = /^(?:%[\dA-F]{2}|[^]){4}/;
const TAIL = /(?:%[\dA-F]{2}|[^]){3}(?:=|%3D){0,2}$/;
const SHORT_TAIL = /(?:%[\dA-F]{2}|[^])(?:=|%3D){0,2}$/;

/**
 * What is masked of an opaque part. Its first characters stay for a reader. Its last stay too, since ids that start
 * with a time differ only there, and a rerun under another key has nothing else to tell them apart by.
 */
export function middleOf(text: string, [start, end]: Span): Span {
  const part = text.slice(start, end);
  const tail = (part.length < LONG_PIECE_CHARS ? SHORT_TAIL : TAIL).exec(part.slice(-16))![0];
  return [start + HEAD.exec(part)![0].length, end - tail.length, 'failures'];
}

/** A cheap test that every text passes in which `findInUrls` finds something. */
export function mayHoldUrlPart(text: string): boolean {
  return text.length > MIN_PART_CHARS && (text.includes('/') || text.includes('?')) && LONG_PART.test(text);
}

const isWord = (text: string): boolean => /^[A-Za-z]{3,}$/.test(text) && countOddPairs(text) <= text.length / 4;

/** Whether a run of letters and digits is neither a number, nor words with a few numbers between them. */
function isRandom(piece: string): boolean {
  if (/^(?=.*[a-f])(?:0x)?[\da-f]{8,}$/i.test(piece)) return true;
  if (PLAIN_PIECE.test(piece) || (/[a-z][A-Z]|[A-Z]{2}[a-z]/.test(piece) && isName(piece) && isWordy(piece)))
    return false;
  // Pairs of letters that are rare in words are counted, and so are the changes between digits and cases that start no word.
  let odd = 0;
  for (const { 0: part, index } of piece.matchAll(WORDS_AND_NUMBERS)) {
    if (index > 0 && !isWord(part)) odd++;
    if (!/\d/.test(part)) odd += part.length === 1 ? 1 : countOddPairs(part);
  }
  return odd > (piece.length < LONG_PIECE_CHARS ? 0.35 : 0.3) * piece.length;
}

function isOpaquePart(given: string): boolean {
  if (given.length < MIN_PART_CHARS) return false;
  const part = unescape(given.slice(0, JUDGED_CHARS));
  const pieces = part.match(/[A-Za-z\d]+/g) ?? [];
  if (UUID.test(part) || (GROUPED.test(part) && !pieces.some((piece) => /^[a-z]{4}/.test(piece) && isWord(piece))))
    return true;
  // The signs of base64 part no words.
  if (/^[A-Za-z\d+/]+={1,2}$/.test(part)) return isRandom(pieces.join(''));
  const randomChars = pieces.filter(isRandom).join('').length;
  return (
    randomChars >= MIN_PART_CHARS || (randomChars >= MIN_RANDOM_CHARS && 2 * randomChars >= pieces.join('').length)
  );
}

/** How many characters at the start are the words of a slug or a label, as in `order_…`. */
function lengthOfLabels(part: string): number {
  let length = 0;
  for (let label; (LABEL.lastIndex = length), (label = LABEL.exec(part)?.[0].slice(0, -1)); length = LABEL.lastIndex) {
    const isPlain = /\d/.test(label) || label.length <= 4 || isWord(label) || isWordy(label);
    if (!isPlain || UUID.test(part.slice(length, length + 36))) break;
  }
  return length;
}

function findInPart(given: string, at: number, scan: Scan, found: Span[]): void {
  if (given.length < MIN_PART_CHARS || /•••|%E2%80%A2/.test(given)) return;
  // The punctuation of a sentence and a file's extension stay.
  const whole = given.replace(/[.:!?\]}*]{1,4}$/, '');
  const end = whole.length - (FILE_EXTENSION.exec(whole.slice(-10))?.[0].length ?? 0);
  const start = lengthOfLabels(whole.slice(0, end));
  const part = whole.slice(start, end);
  if (isOpaquePart(part) && !scan.isAllowed(part) && !scan.isAllowed(whole))
    found.push([at + start, at + end, 'failures']);
}

function findInPath(path: string, at: number, scan: Scan, found: Span[]): void {
  for (const { 0: step, index } of path.matchAll(STEP)) findInPart(step, at + index, scan, found);
}

/** The opaque steps and values of the URLs in a text. */
export function findInUrls(text: string, scan: Scan, found: Span[]): void {
  if (!mayHoldUrlPart(text)) return;
  URL_START.lastIndex = 0;
  for (let start; (start = URL_START.exec(text)?.index) !== undefined;)
    URL_START.lastIndex = findInUrl(text, start, scan, found);
}

/** The same for the one URL whose path or query begins at `start`. Returns where it ends. */
export function findInUrl(text: string, start: number, scan: Scan, found: Span[]): number {
  REST_OF_URL.lastIndex = start;
  const rest = REST_OF_URL.exec(text)![0];
  if (!LONG_PART.test(rest)) return start + rest.length;
  const pathChars = `${rest}?`.search(/[?#&]/);
  findInPath(rest.slice(0, pathChars), start, scan, found);
  for (const { 0: parameter, 1: value = '', indices } of rest.slice(pathChars).matchAll(PARAMETER)) {
    if (value.length < MIN_PART_CHARS || scan.isAllowed(parameter.split('=', 1)[0]!)) continue;
    (IS_PATH.test(value) ? findInPath : findInPart)(value, start + pathChars + indices![1]![0], scan, found);
  }
  return start + rest.length;
}
