// Takes the values out of a statement's text. Where the text cannot be read surely, the rest of it is left out.

export interface Token {
  text: string;
  /** The text in lower case, for a keyword or a name. Otherwise empty. */
  word: string;
  isSpaced: boolean;
}

export const VALUE = '?';
const LEFT_OUT: Token = { text: '…', word: '', isSpaced: true };

const LETTER = 'a-z_\\x80-\\uffff';
const NAME_PART = `(?:(?:u&)?"(?:[^"]|"")*"(?!")|[${LETTER}][${LETTER}\\d$]*)`;
/** Its groups are: space, a value, what opens a nested comment or a dollar quote, a name, and a quote that never closes. */
const TOKEN = new RegExp(
  [
    '([ \\t-\\r]+|--[^\\r\\n]*)',
    `(e'(?:[^'\\\\]|\\\\.|'')*'(?!')|(?:[bxn]|u&)?'(?:[^']|'')*'(?!')|\\.?\\d(?:e[+-]\\d|[${LETTER}\\d.])*)`,
    `(/\\*|\\$(?:[${LETTER}][${LETTER}\\d]*)?\\$)`,
    `(?!e'|u&["'])(${NAME_PART}(?:\\.(?:${NAME_PART}|\\*))*)`,
    `(e'|(?:u&)?["'])`,
    '\\$\\d+|.',
  ].join('|'),
  'isy',
);
/** A backslash before a quote ends a plain string or does not, as the server is set. */
const DOUBTFUL_END = /^(?!e).*\\'/is;
/** After a string, these show that an apostrophe in a value has ended it early. */
const WORD_START = new RegExp(`[${LETTER}\\d]`, 'i');

const LONE_QUOTED = /^(?:u&)?"(?:[^"]|"")*"$/i;
const LIKE_A_NAME = /^"[\p{L}_][\p{L}\d_$]*"$/u;
const BEFORE_NAME = /^(?:from|into|update|join|table|as|column|constraint|index|exists)$/;
const BEFORE_VALUE = /^(?:[=<>|~]|i?like|between|then|else|password)$/;
const OPENS_VALUES = /^(?:values|in|array)$/;
const ENDS_VALUES = /^(?:select|from|where|on|returning|and|or|as|by|set|;)$/;

function endOfComment(text: string, from: number): number {
  const marks = /\/\*|\*\//g;
  marks.lastIndex = from;
  for (let depth = 1, mark; (mark = marks.exec(text));)
    if ((depth += mark[0] === '/*' ? 1 : -1) === 0) return marks.lastIndex;
  return text.length;
}

function split(text: string, isCut: boolean): Token[] {
  const tokens: Token[] = [];
  let firstString: number | undefined;
  for (let at = 0, isSpaced = false; at < text.length;) {
    TOKEN.lastIndex = at;
    const [whole, space, value, opener, name, unclosed] = TOKEN.exec(text)!;
    at += whole.length;
    if (opener === '/*') at = endOfComment(text, at);
    else if (opener) at = text.includes(opener, at) ? text.indexOf(opener, at) + opener.length : text.length;
    if (space || opener === '/*') {
      isSpaced = true;
      continue;
    }
    const isValue = Boolean(value ?? opener ?? unclosed);
    tokens.push({ text: isValue ? VALUE : whole, word: name?.toLowerCase() ?? '', isSpaced });
    isSpaced = false;
    // With one quote too many, any string may have been the one that ended early.
    if (unclosed) return [...tokens.slice(0, isCut ? undefined : firstString), LEFT_OUT];
    if (!value?.endsWith("'")) continue;
    firstString ??= tokens.length;
    if (DOUBTFUL_END.test(value) || WORD_START.test(text[at] ?? '')) return [...tokens, LEFT_OUT];
  }
  return isCut ? [...tokens, LEFT_OUT] : tokens;
}

/** Other dialects take `"text"` for a string, and so do their users. A name that the statement has used already is one. */
function maskMistakenValues(tokens: Token[]): void {
  const names = new Set<string>();
  const isOfRole = /^(?:role|user|group)$/.test(tokens[1]?.word ?? '');
  let isInValues = false;
  for (const [at, token] of tokens.entries()) {
    const before = tokens[at - 1]?.word || (tokens[at - 1]?.text ?? '');
    isInValues = OPENS_VALUES.test(before) || (isInValues && !ENDS_VALUES.test(before));
    const mayBeValue =
      LONE_QUOTED.test(token.text) && !names.has(token.text) && !BEFORE_NAME.test(before) && before !== ':';
    const isValue = mayBeValue
      ? isInValues || BEFORE_VALUE.test(before) || !LIKE_A_NAME.test(token.text)
      : /^(?:true|false)$/.test(token.word) || (isOfRole && before === 'password');
    if (isValue) Object.assign(token, { text: VALUE, word: '' });
    else names.add(token.text);
  }
}

/** `isCut`: the text is only the opening of the statement. */
export function tokensOf(text: string, isCut: boolean): Token[] {
  const tokens = split(text, isCut);
  maskMistakenValues(tokens);
  return tokens;
}

export const isWhole = (tokens: Token[]): boolean => tokens.at(-1) !== LEFT_OUT;

export function shapeOf(tokens: Token[]): string {
  const shape = tokens.map(({ text, isSpaced }, at) => (isSpaced && at > 0 ? ` ${text}` : text)).join('');
  return shape.replace(/\?(?:, ?\?){8,}/g, '?, …');
}
