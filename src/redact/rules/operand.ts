// What follows a name such as `password` in a text is often no value, but code or the rest of a sentence.
import type { Span } from '../marks.js';
import {
  anyOf,
  isName,
  isOpaque,
  isTemplate,
  JUDGED_CHARS,
  looksGenerated,
  looksLikePassword,
  namesASecret,
} from './looks.js';
import { findNamed, SCHEME, SEED_PHRASE } from './named.js';
import { isToken, type Verdict } from './names.js';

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
  /** Only a space or a verb stands between name and value, so the value must be no ordinary word. */
  | 'sentence'
  /** Up to the next `<` or the line's end. */
  | 'element'
  /** Only a quoted value counts. */
  | 'literal';

/** The place in a text where a value starts, and what is known of it. */
export interface Slot {
  at: number;
  verdict: Verdict;
  syntax: Syntax;
}

// A quote, `;`, `,` or `&` may be part of a password. It ends the value only where something else plainly starts.
const WORD =
  /^(?:[^\s"'`;,&\\<\0]|["'`](?=\w)|(?!&&)[;,&](?![\s"']|$|(?:[A-Z]?[a-z]{2}|[A-Z]{3})[\w .-]{0,30}=[^=])|\\(?![nrt"'\s])|<(?!\/[\w:]{1,40}>))*/;
const QUERY_VALUE = /^(?:[^\s"'`&<>\\)]|'(?=\w)|\)(?!\])|&(?=\w{1,40}[)}]))*/;
const ELEMENT_TEXT = /^(?:[^<\s]|[ \t]{1,8}(?=[^<\s]))*/;
const REST_OF_LINE = /^(?:[^\r\n \\]| (?![ #\r\n]|$)|\\(?![nr"]))*/;
const HEADER_VALUE = /^(?:[^\r\n"'`\\]|(?<==)"[^"\r\n]{0,1000}")*/;
const OPENING_QUOTE = /^(?:[bruf$@]|Some\(|Secret(?:Str)?\(|\[\]byte\(|(?:std::)?string\()?("""|'''|["'`])/;
const AFTER_A_STRING = /^(?:\s|$|[),;:+%\]}.>/&|<]|\\[nr"])/;
// A structure opens; an escaped string, which is read once it is unescaped; the next flag; a YAML tag; a keyword.
const NEVER_A_VALUE = anyOf([
  /^(?:[[{(|>](?:\s|$|["'\]})]|\.\.\.)|\\["']|--?[a-z-]+(?:[\s=]|$)|![A-Za-z]{3,12} [\w/|])/,
  /^(?:await|new|async|function|lambda|typeof|void|raise|return|break|continue|this|self)(?![\w!#$%*@^+/-])/,
  /^(?:None|True|False|null|nil|str|[Ss]tring|bytes|int|number|bool|boolean|[Aa]ny|Optional)(?![\w!#$%*@^+/-])/,
]);
// A name or a path of names, then a call or an index (group 2), or whatever may follow an operand (group 3).
const EXPRESSION =
  /^(?:[&*!@:(]{1,2}|\.\.\.)?([A-Za-z_$][\w$]*(?:(?:[?!]?\.#?|::|->|(?<=\.\w+):)[A-Za-z_$][\w$]*)*)(?:!?([([<{].*)|[!?]?(?=([,;:)}\]"'`\\.]*)(?:\s|$)|,\w+[=:,)]|\)+[.[]\w|\?\?))/s;
const ARGUMENTS = /^.(?:["'`\s[({]|$|[)\]}](?![\w!#$%@^])|[*&:-]?[\w.$]*(?:[)\]>}]+(?![\w!#$%@^)\]>])|[([=:, ]))/;
// The name of a variable, a header or a field, a single letter, a file's text, or what follows a closing quote.
const NOT_A_LITERAL =
  /^(?:(?=.*(?:PASS|SECRET|TOKEN|KEY|AUTH|CRED))[A-Z]+(?:_[A-Z]+)+|_[a-z_]*(?:pass|secret|token|key|auth)[a-z_]*|[Xx]-[A-Z][\w-]+|(?:\w+-)?(?:Authorization|Cookie)(?:: )?|[A-Za-z]|\d|str|[),;.]+\s[^]*|\$\{[^]*|\\?\r?\n[^]* [^]*| (?:[a-z]+|\+)[ ,][^]*|\w+ )$/;
// Only what no settings file, log or sentence has.
const SOURCE_CODE = anyOf([
  /\b(?:def|func|fn|function) (?:\([^()\n]{1,60}\) )?[\w$]{1,60}(?:<[^<>\n]{1,40}>)?\(|\b(?:const|let|var|my) (?:mut )?[\w$]{1,60}(?:: [^\n=]{1,40})? = /,
  /\b(?:class|struct|interface) [A-Z]\w{0,60}(?:\([\w., ]{0,80}\))?(?::| \{)\r?\n|\b(?:self|this|exports)(?:\.|->)[\w#]{1,60}(?:\(| = |[,;)])/,
  /\b(\w{2,40})(?:=|: (?=\w+,\r?\n))\1,|\n {4,12}\w{1,40}=[\w.]{1,60},\r?\n|\) ?[{;,]\r?\n|\w\((?:\{|\r?\n)|\) => |:param /,
  /\n[ \t]{1,40}(?:if .{1,100}:\r?\n|return [\w.]{1,60}[(;\r\n])|\w :?= [\w.]{1,60}[([]/,
]);
// An assignment in a block or after a keyword. A settings file puts its names at the start of the line.
const STATEMENT = /(?:[ \t.$(][\w$]{1,100}(?:["']\])? ?:?= |[(,]\s{0,40}\w{1,100}=|\breturn .{0,100})$/;
const TYPE_NAME = /^(?=.*(?:Secret|Token|Password|Key|Credential|Auth|Cookie))(?:[A-Z][a-z]+){1,2}$/;
// As of a package that is called `jsonwebtoken` or `cookie`.
const VERSION = /^\d{1,4}\.\d{1,6}(?:\.[\dx]{1,6}){1,2}(?:-[\w.-]{1,30})?$/;
const CONTEXT_CHARS = 300;
const SMALL_WORDS = `an?|the|is|are|was|not?|must|should|can(?:not)?|does|has|this|that|it|you|your|please|see|use|set|enter
  |too|to|of|for|and|or|if|in|with|will|be|from|when|as|by|option|flag|argument|parameter|(?:un)?expected|(?:in)?valid|ok
  |incorrect|wrong|missing|required|expired|failed|unable|unknown|denied|permission|command|empty|error|unset|found|updated`;
const PROSE = new RegExp(`(?:^| )(?:${SMALL_WORDS.replace(/\s/g, '')})(?:$|[\\s,;)}\\]]|[.:](?:\\s|$))`, 'i');

/** Whether the text around `at` is a program's, where a bare word is a variable. */
export function isInSource(text: string, at: number): boolean {
  return SOURCE_CODE.test(text.slice(Math.max(0, at - CONTEXT_CHARS), at + CONTEXT_CHARS));
}

/** Finds the secret in the value that fills `slot`, and returns where the search for names may go on. */
export function findOperand(text: string, slot: Slot, found: Span[]): number {
  const { at, verdict, syntax } = slot;
  const before = text.slice(Math.max(0, at - JUDGED_CHARS), at);
  const locate = (rest: string): Span | undefined =>
    OPENING_QUOTE.test(rest) ? locateQuoted(rest, before, slot) : locateBare(rest, before, slot, text);
  // A value is judged by its start and read whole only if it is masked, so that no text is read many times.
  const first = locate(text.slice(at, at + JUDGED_CHARS));
  const value = first ? text.slice(at + first[0], at + first[1]) : '';
  if (!first || findNamed(value, verdict).length === 0) return at;
  if (verdict !== 'listed' && verdict !== 'secret' && /["']/.test(text[at]!) && VERSION.test(value)) return at;
  const [start, end] = (first[1] >= JUDGED_CHARS - 8 && locate(text.slice(at))) || first;
  for (const [from, to, reach] of findNamed(text.slice(at + start, at + end), verdict)) {
    found.push([at + start + from, at + start + to, syntax === 'sentence' ? 'call' : reach]);
  }
  return at + end;
}

function locateQuoted(rest: string, before: string, { verdict, syntax }: Slot): Span | undefined {
  const [{ length: start }, quote = ''] = OPENING_QUOTE.exec(rest)!;
  // The quote may close a string that holds the name, as in `"token=" + token` and `input("Password: ")`.
  const isInString = before.slice(before.lastIndexOf('\n') + 1).split(quote).length % 2 === 0;
  const mayClose = isInString && start === quote.length && AFTER_A_STRING.test(rest.slice(start, start + 2));
  if (mayClose && !looksGenerated(/^[\w+/=%&|<>:.-]*(?=["'])/.exec(rest.slice(start, JUDGED_CHARS))?.[0] ?? ''))
    return undefined;
  const end = closingQuote(rest, start, quote, isInString);
  const value = rest.slice(start, Math.min(end, JUDGED_CHARS)).replace(SCHEME, '');
  if (syntax === 'sentence' && (value.includes(' ') || !isOddWord(value, verdict, quote !== '`'))) return undefined;
  if (verdict === 'listed' || (verdict === 'private' && !isTemplate(value))) return [start, end];
  // A passphrase may be a sentence too, but seldom has a capital letter or a full stop.
  const isMessage = value.includes(' ') && /^[A-Z][a-z]* |[.:?] ?$|%[s(]|\{\w*\}/.test(value) && PROSE.test(value);
  return isMessage || isTemplate(value) || NOT_A_LITERAL.test(value) ? undefined : [start, end];
}

/** A quote with more of the word after it closes nothing. A string that never closes, as one that was cut, runs on. */
function closingQuote(text: string, start: number, quote: string, endsWithLine: boolean): number {
  for (let end = start, hasInnerQuote = false; end < text.length; end++) {
    if (hasInnerQuote ? /\s/.test(text[end]!) : text[end] === '\n' && endsWithLine) return end;
    if (text[end] === '\\') end++;
    else if (!text.startsWith(quote, end)) continue;
    else if (end === start || quote.length > 1) return end;
    else if (text[end + 1] === quote && /\w/.test(text[end + 2] ?? '')) end++;
    else if (AFTER_A_STRING.test(text.slice(end + 1, end + 4).replace(/^["']/, ''))) return end;
    else hasInnerQuote = true;
  }
  return text.length;
}

function locateBare(rest: string, before: string, { at, verdict, syntax }: Slot, text: string): Span | undefined {
  const opening = rest.slice(0, JUDGED_CHARS);
  const upTo = (end: RegExp, start = 0): Span => [start, start + end.exec(rest.slice(start))![0].length];
  if (syntax === 'literal' || (verdict === 'private' && syntax !== 'word' && syntax !== 'query')) return undefined;
  if (verdict === 'cookie' && syntax !== 'query' && /^[\w.%-]+=[^=]/.test(opening)) return upTo(HEADER_VALUE);
  const isOtherScheme = /^[A-Z][A-Za-z-]{2,20} [^\s"']{12}/.test(opening) && /authorization\W{1,4}$/i.test(before);
  const start = syntax !== 'sentence' && (isOtherScheme || SCHEME.test(opening)) ? upTo(/^\S+ +/)[1] : 0;
  const operand = opening.slice(start);
  // A placeholder may have spaces inside it.
  if (isTemplate(/^(?:[$#]?[{(<].*|\S*)/.exec(operand)![0]) || NEVER_A_VALUE.test(opening)) return undefined;
  if (start > 0 && /^\w+="/.test(operand)) return upTo(HEADER_VALUE, start);
  if ((verdict === 'secret' || verdict === 'seed') && SEED_PHRASE.test(opening)) return upTo(SEED_PHRASE);

  const pattern = syntax === 'query' ? QUERY_VALUE : syntax === 'element' ? ELEMENT_TEXT : WORD;
  let word = rest.slice(start, upTo(pattern, start)[1]);
  // Brackets and punctuation at its end belong to the text around it.
  if (!/[([{]/.test(word)) word = word.replace(/[)\]},;"']{1,4}$/, '');
  const span: Span = [start, start + word.length];
  if (pattern !== WORD) return span;
  // After a scheme, as in `Bearer token is required`.
  const isPlainWord = /^[A-Za-z]{1,8}\W?$|^auth[a-z]+$/.test(word);
  if (start > 0) return isPlainWord && PROSE.test(operand.slice(0, word.length + 5)) ? undefined : span;
  if (isExpression(opening, before, syntax, isInSource(text, at))) return undefined;
  if (syntax === 'word') return span;
  if (syntax === 'sentence') return isOddWord(word.replace(/[.:]$/, ''), verdict, false) ? span : undefined;

  // A line of its own may hold a passphrase. In mid-line, a word that another follows starts a sentence.
  const isLine = syntax === 'line' && !isToken(verdict) && verdict !== 'doubtful';
  const line = isLine ? rest.slice(0, upTo(REST_OF_LINE)[1]) : word;
  const isProse =
    PROSE.test(line.slice(0, JUDGED_CHARS)) || /^[A-Z]\w* (?:password|secret|token|key|\S+ \S+ \S+ )/.test(line);
  if (isOpaque(word) || verdict === 'listed')
    return line.includes(' ') && !isProse && !/[=:]/.test(line) ? [0, line.length] : span;
  const goesOn = line === word && /^[\p{L}_-]+(?:'[a-z]+)?[.,;:]? \p{L}+(?![\w=:])/u.test(opening);
  if (isProse || goesOn) return undefined;
  return line.includes(' ') ? [0, line.length] : span;
}

/** Whether `opening` is a variable, a member or a call. Straight after `name=` that takes more: shells write values so. */
function isExpression(opening: string, before: string, syntax: Syntax, isNearCode: boolean): boolean {
  const isTight = syntax === 'word' && !(isNearCode && /[(,]\s{0,40}\w+=$/.test(before.slice(-100)));
  const [whole = '', path, call, closers = ','] = EXPRESSION.exec(opening) ?? [];
  // Settings are often quoted beside code, so the line itself must read as a statement too.
  const isCode = isNearCode && (/^[,;)]/.test(closers) || STATEMENT.test(before) || TYPE_NAME.test(path ?? ''));
  if (!path) return !isTight && /^(?:[([{][\w#]{0,30}[\s,.:)\]]|\/[[^(]|https?:\/\/|0x\w{1,8}\b)/.test(opening);
  const isMember = /\.|::|->/.test(path);
  // `password1` is a variable in a program, and a password anywhere else.
  const isVariable = isName(path, isCode || isMember) || (isCode && namesASecret(path));
  if (call && isCode && !isTight) return /[)\]>}]|[([{,]\r?\n/.test(call);
  if (call) return ARGUMENTS.test(call) && !call.startsWith('{{') && (isVariable || !isTight);
  if (/^(?:self|this|os|process|config|settings|args|options|env|var|secrets)\.|\?\./.test(path)) return true;
  if (!isVariable) return isCode && !isTight && /[._]/.test(path) && !looksGenerated(path);
  const isInList = /^[,)]/.test(closers) || (!isTight && /^[;}]/.test(closers));
  if (isTight)
    return (
      isInList && (isMember || (closers[0] === ')' && (isCode || namesASecret(path))) || before.endsWith(`${path}=`))
    );
  // After a quoted name, a string would be quoted too.
  const looksLikeCode = namesASecret(path) || /[a-z][A-Z]/.test(path) || closers[0] === ';' || /["']: $/.test(before);
  // In YAML, words joined by dots are a value.
  const isDottedValue =
    syntax !== 'word' &&
    !/= ?$/.test(before) &&
    /^[a-z.]+$/.test(whole) &&
    /^["']?$/.test(closers) &&
    !namesASecret(path.split('.').at(-1)!);
  return (
    isCode ||
    (isMember && !isDottedValue) ||
    (isInList && looksLikeCode) ||
    /^ [}|?+=]/.test(opening.slice(whole.length))
  );
}

/** In a sentence, what can be told from the words around it. Only a password may be short, or a plain word in quotes. */
function isOddWord(word: string, verdict: Verdict, isQuoted: boolean): boolean {
  if (/=["']|\(\w/.test(word)) return false;
  if (verdict !== 'secret') return looksLikePassword(word);
  const hasDigit = /^(?!(?:sha|md|utf|base|aes|rfc)-?\d)(?=.*\d)[\w!@#$%^&*]+$/i.test(word);
  return looksLikePassword(word) || (word.length >= 4 && (hasDigit || (isQuoted && !namesASecret(word))));
}
