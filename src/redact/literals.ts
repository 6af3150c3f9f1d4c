// Masks the literals and comments of JavaScript or TypeScript. Any of them may be a secret that only the bot knows as one.

export const HIDDEN = '•••';

interface Literal {
  /** Of its text, without the quotes. */
  start: number;
  end: number;
  isNumber: boolean;
}

const OPENING = /['"`/{}]|(?<![\w$])\d|^#!/g;
// Each has the text between what opens and what closes it.
const COMMENT = /(\/\/|#!)(.*)|(\/\*)([^]*?)\*\//y;
const STRING = /(['"])((?:(?!\1)[^\\\n]|\\[^])*)\1/y;
const TEMPLATE = /([`}])((?:[^\\`$]|\\[^]|\$(?!\{))*)(?:`|\$\{)/y;
/** `</` is JSX, whose text stands in no quotes. */
const REGEXP = /(?<!<)(\/)((?:[^\\/[\n]|\\.|\[(?:[^\\\]\n]|\\.)*\])+)\//y;
/** A long list of numbers is one literal, as the bytes of a key are. */
const NUMBERS = /()(\d[\w.]*(?:(?:\s*,\s*-?\d[\w.]*){7,})?)/y;
/** Only a parser could be sure. This goes by the spaces that people and formatters put around a division. */
const DIVISION = /(?<!\breturn ?)(?:(?<=[\p{L}\d_$)\]'"`]|\+\+|--)\/|(?<=[^\s(,=:[&|?;{]\s+)\/=?\s)/uy;

const FEW_DIGITS = /^[0._]{0,12}(?:\d[._]?){0,3}[0._]{0,20}n?$|^\de\d+$|^0x[\da-f]{1,2}$/i;
const TOO_SHORT = /^(?:(?:\\.|[^\p{L}\p{N}]){0,3}|.{0,2})$/u;
const BEFORE_MODULE = /(?<=(?:\b(?:from|import) |(?<!\.)\b(?:require|import)\()['"])(?:node:)?[\w@./-]+['"]/y;

function matchAt(pattern: RegExp, code: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(code);
}

/** Throws where a literal has no end, since code and literals may then have changed places. */
function* literalsIn(code: string): Generator<Literal> {
  /** For each open brace, whether a template goes on after it. */
  const braces: boolean[] = [];
  for (let at = 0, found; (found = matchAt(OPENING, code, at));) {
    const [sign, index] = [found[0], found.index];
    const isComment = sign === '#!' || (sign === '/' && /[/*]/.test(code.charAt(index + 1)));
    at = index + 1;
    if (sign === '{') braces.push(false);
    if (sign === '{' || (sign === '}' && !braces.pop())) continue;
    if (sign === '/' && !isComment && matchAt(DIVISION, code, index)) continue;
    const pattern = isComment
      ? COMMENT
      : ({ "'": STRING, '"': STRING, '`': TEMPLATE, '}': TEMPLATE, '/': REGEXP }[sign] ?? NUMBERS);
    const match = matchAt(pattern, code, index);
    if (!match) throw new SyntaxError('A literal has no end.');
    if (pattern === TEMPLATE && match[0].endsWith('{')) braces.push(true);
    const start = index + (match[1] ?? match[3]!).length;
    at = index + match[0].length;
    yield { start, end: start + (match[2] ?? match[4]!).length, isNumber: pattern === NUMBERS };
  }
  if (braces.length > 0) throw new SyntaxError('A brace is not closed.');
}

const wordsOf = (text: string): string => ` ${text.replace(/[^\p{L}\p{N}]+/gu, ' ').trim()} `;

/**
 * The part of `code` between two offsets, on as many lines. A literal stays if it is too short to be a secret, names a
 * module, or stands in `publicText`. `code` ends its lines with `\n`. Throws if its literals cannot be told apart.
 */
export function withoutLiterals(code: string, from: number, to: number, publicText: string): string {
  const publicWords = wordsOf(publicText);
  function isHarmless({ start, end, isNumber }: Literal): boolean {
    const text = code.slice(start, end).trim();
    if (isNumber ? FEW_DIGITS.test(text) : TOO_SHORT.test(text) || matchAt(BEFORE_MODULE, code, start)) return true;
    return publicText.includes(text) && publicWords.includes(wordsOf(text));
  }
  let [shown, at] = ['', from];
  for (const literal of literalsIn(code)) {
    if (literal.end <= from || literal.start >= to || isHarmless(literal)) continue;
    const [start, end] = [Math.max(literal.start, from), Math.min(literal.end, to)];
    shown += code.slice(at, start) + code.slice(start, end).replace(/\S(?:.*\S)?/g, HIDDEN);
    at = end;
  }
  return shown + code.slice(at, to);
}
