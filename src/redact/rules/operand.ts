import type { Span } from '../marks.js';
import { isOpaque, isWordy, JUDGED_CHARS } from './looks.js';
import { findNamed, SCHEME } from './named.js';
import { isSensitive, type Verdict } from './names.js';
import type { Scan } from './scan.js';

/** How a value without quotes ends, and how much it takes to believe that it is one. */
export type Syntax =
  /** `name=value` or `--name value`: a word of a shell or a connection string. */
  | 'word'
  /** In a URL or a form: up to the next `&`. */
  | 'query'
  /** `name: value` or `name = value` in mid-line, where code and prose are common. */
  | 'inline'
  /** The same at the start of a line, as in YAML, INI and HTTP: up to the line's end. */
  | 'line'
  /** Up to the next `<`. */
  | 'element'
  /** Only a quoted value counts. */
  | 'literal';

// A quote, `;`, `,` or `&` may be part of a password. It ends the value only where something else plainly starts.
const WORD = /(?:[^\s"'`;,&\\<]|["'`](?=\w)|[;,&](?![\s&"']|$|[A-Za-z_][\w .-]{0,30}=[^=])|\\(?![nr"'\s])|<(?!\/))+/y;
const BARE: Record<Exclude<Syntax, 'literal'>, RegExp> = {
  word: WORD,
  inline: WORD,
  query: /(?:[^\s"'`&<>\\]|'(?=\w))+/y,
  line: /(?:[^\r\n \\]| (?![ #]|$)|\\(?![nr"]))+/my,
  element: /(?:[^<\s]|[ \t]+(?=[^<\s]))+/y,
};
const HEADER_VALUE = /(?:[^\r\n"'`\\]|(?<==)"[^"\r\n]{0,1000}")+/y;
const OPENING_QUOTE = /(?:[bruf$@]|Some\(|Secret(?:Str)?\(|\[\]byte\()?("""|'''|["'`])/y;
const TEMPLATE = /\$?\{\{[^\n}]{0,200}\}\}|\$\{[^\n}]{0,200}\}|\$\([^\n)]{0,200}\)|<[A-Za-z _-]{1,60}>(?!\w)/y;
const KEYWORD =
  /^(?:await|new|async|function|lambda|typeof|require|yield|not|this|self|str|string|String|bytes|int|number|bool|boolean|any|unknown|Optional|!\w+)(?![\w!#$%*@^+/-])/;
const PROSE =
  /^(?:an?|the|is|are|was|not?|must|should|can(?:not)?|does|has|this|that|it|you|your|please|see|use|set|enter|expected|unexpected|invalid|incorrect|wrong|missing|required|expired|failed|unable|unknown|denied|permission|command|too|empty|error|ok|valid|unset|found|true|false|null)(?:$|[\s.,;:)}\]])/i;
const CODE = /^[&*!]?([A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*)(?:([([<])|([\s,;)}!]|$))/;

/** Finds the secret in the value that starts at `at`, and returns where the search for names may go on. */
export function findOperand(
  text: string,
  at: number,
  verdict: Verdict,
  syntax: Syntax,
  scan: Scan,
  found: Span[],
): number {
  // A value is judged by its start and read whole only if it is masked, so that no text is read many times.
  const opening = text.slice(at, at + JUDGED_CHARS + 8);
  const first = locate(opening, verdict, syntax, scan);
  if (!first || findNamed(opening.slice(...first), verdict).length === 0) return at;
  const rest = text.slice(at);
  const [start, end] = locate(rest, verdict, syntax, scan) ?? first;
  for (const span of findNamed(rest.slice(start, end), verdict))
    found.push([at + start + span[0], at + start + span[1]]);
  return at + end;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function locate(text: string, verdict: Verdict, syntax: Syntax, scan: Scan): Span | undefined {
  const quote = matchAt(OPENING_QUOTE, text, 0);
  if (quote) return locateQuoted(text, quote[0].length, quote[1]!);
  if (syntax === 'literal' || (verdict === 'private' && syntax !== 'word' && syntax !== 'query')) return undefined;
  if (verdict === 'cookie' && syntax !== 'query') return [0, matchAt(HEADER_VALUE, text, 0)?.[0].length ?? 0];

  const start = SCHEME.exec(text)?.[0].length ?? (verdict === 'authorization' ? otherScheme(text) : 0);
  if (matchAt(TEMPLATE, text, start)) return undefined;
  if (start > 0 && /^\w+="/.test(text.slice(start, start + 40)))
    return [start, matchAt(HEADER_VALUE, text, 0)![0].length];
  const isPhrase = verdict === 'secret' && /^(?:[a-z]{3,8} ){11}[a-z]/.test(text);
  if (isPhrase && !PROSE.test(text)) return [0, /^[a-z ]*[a-z]/.exec(text)![0].length];
  const pattern = syntax === 'line' && (verdict !== 'secret' || start > 0) ? WORD : BARE[syntax];
  const value = matchAt(pattern, text, start)?.[0];
  if (value === undefined || (start === 0 && !isBelievable(text, value, verdict, syntax, scan))) return undefined;
  return [start, start + lengthWithoutClosers(value)];
}

function otherScheme(text: string): number {
  return /^[A-Z][A-Za-z-]{2,20} (?=[^\s"']{12})/.exec(text)?.[0].length ?? 0;
}

function locateQuoted(text: string, start: number, quote: string): Span | undefined {
  // In `"token=" + token` and `input("Password: ")` the quote closes a string, and opens none.
  if (quote.length === 1 && /^(?:\s|[),;+\]}.](?:\s|$|[),;\]}])|\+\w+[+),;]|\)\.)/.test(text.slice(start, start + 40)))
    return undefined;
  for (let end = start; end < text.length; end++) {
    if (text[end] === '\\') end++;
    else if (!text.startsWith(quote, end)) continue;
    else if (quote === "'" && text[end + 1] === "'") end++;
    else return [start, end];
  }
  return [start, text.length];
}

/** Whether text without quotes is a value, and not code or prose that follows a name. */
function isBelievable(text: string, value: string, verdict: Verdict, syntax: Syntax, scan: Scan): boolean {
  if (syntax === 'query' || syntax === 'element') return true;
  if (/^(?:[[{(|>](?:\s|$|["'\]}])|\\["']|--?[a-z-]+(?:\s|$))/.test(text) || KEYWORD.test(value)) return false;
  if (verdict === 'token' && /^\d{1,3}\W*$/.test(value)) return false;
  const [, name, opens, ends] = CODE.exec(text) ?? [];
  if (
    name !== undefined &&
    (name.length <= 3 || isWordy(name)) &&
    !/\d{2}|\d[a-z]/i.test(name.replace(/64|32|256/, ''))
  ) {
    if (opens && /^[^\s]*[([<](?:["'\s)\]]|$|[A-Za-z_.\d]+[)\]>,(=\s])/.test(text)) return false;
    if (
      /\.|::|->/.test(name) &&
      !opens &&
      (syntax !== 'word' || /^(?:self|this|os|process|config|settings|args|env)\b/.test(name) || /[,)]/.test(ends!))
    )
      return false;
    const isInCode = /[,;)}]/.test(ends ?? '') || /^\S+ [}|?]/.test(text);
    if (
      isInCode &&
      (isSensitive(scan.verdictOn(name)) ? syntax !== 'word' || ends !== ';' : syntax !== 'word' && !/\d/.test(name))
    )
      return false;
    if (
      syntax === 'line' &&
      /_|[a-z][A-Z]/.test(name) &&
      name === value &&
      !/\d/.test(name) &&
      isSensitive(scan.verdictOn(name))
    )
      return false;
  }
  if (syntax === 'word') return true;
  if (PROSE.test(text)) return false;
  // In mid-line, a plain word with more words after it is a sentence.
  const isSentence = syntax === 'inline' || verdict !== 'secret';
  return !isSentence || isOpaque(value) || !/^\S+ [A-Za-z]/.test(text);
}

/** Leaves out the brackets and punctuation of the text around a value. */
function lengthWithoutClosers(value: string): number {
  const closers = /[)\]},;"']{1,8}$/.exec(value.slice(-8))?.[0].length ?? 0;
  return /[([{]/.test(value) ? value.length : value.length - closers;
}
