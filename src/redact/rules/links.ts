// Values that a name in the same text gives away. The names are found first, since most text has none.
import type { Span } from '../marks.js';
import { isTemplate, JUDGED_CHARS, looksLikePassword } from './looks.js';
import { isSensitive, isToken, MAX_NAME_CHARS, type Scan, type Verdict, wordsOf } from './names.js';
import { findOperand, isInSource, type Slot, type Syntax } from './operand.js';
import { isReasonAt } from './reasons.js';
import { findInBlock, findInBrackets, findInColumn } from './tables.js';

/**
 * The value's syntax, what stands between the name and the value, what must stand just before the name, and
 * the verdict if it is not the name's own. Every repeat is bounded, so that the search takes linear time.
 */
type Link = [syntax: Syntax, between: RegExp, before?: RegExp, verdict?: Verdict];

/** Ways to give a value a name, other than `=` and `:`. The first that fits is taken. */
export const LINKS: Record<string, Link> = {
  // Not before a redirection, or a help text's `TOKEN   what it is`.
  'flag and value': [
    'word',
    /[ \t]{1,40}(?:\\\r?\n[ \t]{0,40}|<<< )?(?![=:]|[<>|]{0,2}\s|[A-Z_]{1,40}(?:\]| {2})|[A-Z_]{0,20}(?:PASSWORD|SECRET|TOKEN|KEY)$|(?:[a-z]{1,20} )?(?:is|isn't|be|to|and|or|for|from|if|in|the|when|with|which|will|was|options?|flags?|arguments?)(?![\w-]))/my,
    /(?:(?<![^\s"'={])--?|(?<!\w |[^\s"'={]):)$/,
  ],
  'flag and value in a list': ['literal', /["'],\s{0,40}(?!["']--?[a-z])/y, /["']--?$/],
  'setting, flag and value': ['word', /(?<=\.password)["']?,? ?["']?-[a-z]["']?(?:, ?| )/y],
  'name and value fields': [
    'word',
    /["']?[\s,]{1,80}(?:(?:--)?type[ =]"?\w{1,20}"? )?(?:--)?["']?(?:parameter)?value["']?[ \t]{0,9}[:= ][ \t]{0,9}/iy,
    /(?:name|key)["']?[ \t]{0,9}[:= ][ \t]{0,9}["']?[\w/:]{0,40}$/i,
  ],
  'XML element': [
    'element',
    /(?: [^<>]{0,200})?>\s{0,80}(?:<!\[CDATA\[|(?=[^\s<][^<]{0,4000}<\/))/y,
    /<(?:\w{1,20}[: ])?$/,
  ],
  'XML name attribute or element': [
    'element',
    /"[^<>]{0,80}>(?=[^<\n]{1,2000}<\/)|<\/\w{3,4}>\s{0,80}<(?:string|value)>/iy,
    /(?:name|key)(?:="|>)$/i,
  ],
  'multipart field': ['element', /"\r?\n(?:Content-[^\r\n]{1,100}\r?\n){0,3}\r?\n/y, /; name="$/],
  'Terraform variable': ['literal', /" \{[^{}]{0,300}?default {1,20}= /y, /variable "$/],
  'filling a field': ['literal', /[^\n()]{0,30}\)\.(?:fill|type|send_?keys)\(/iy],
  'a selector and what is typed': ['literal', /[^\n(),]{1,20}, ?/y, /\.(?:fill|type)\([^\n(),]{1,40}$/],
  'a symbol and a value': ['literal', /, {0,9}/y, /[\s(]:$/],
  // Not before another name, as in `['password', 'email']`.
  'pair in a call or a list': [
    'literal',
    /["'],\s{0,40}(?!["'](?:user(?:name)?|name|email|id|password|cookie|authorization|(?:[a-z]{1,20}_)?(?:token|key|secret))["'])(?=(?:"[^"\n]{1,2000}"|'[^'\n]{1,2000}')\s{0,40}[)\]])/iy,
    /(?<!\bin )[([]\s{0,40}["']#?$/,
  ],
  'setter or constructor': [
    'literal',
    /\((?<=(?:\b(?:set|with|string )\w{1,60}|\.password|\.api_?key|\.assign)\()(?=b?(["'])[^\n"']{1,200}\1(?:, ?\d{1,3})?\))/iy,
  ],
  'any other method or class': ['literal', /\((?<=(?:\.|new )\w{1,60}\()/y, undefined, 'doubtful'],
  'a quoted value that ends a statement': ['literal', / {0,9}(?=(["'])[^\s"']{4,200}\1;)/y, /(?:^|\n)[ \t]{0,40}$/],
  'fallback for a variable': ['literal', /["']?[\])]? (?:\|\||\?\?|or) (?=["'])/y, /(?:[[(]["']|[^"']|^)$/],
  directive: [
    'line',
    /["']? {1,40}(?![=\s-])(?=(?:"[^"\n]{1,2000}"|'[^'\n]{1,2000}'|\S{1,2000})[ \t;]{0,9}(?:$|&&|machine |-|\| ))/my,
    /(?:\b(?:ENV|ARG|(?<!(?<!config|configure|secrets) )setx?|[Ss]et[Ee]nv|define|\w{1,12}_header|config)(?: -{1,2}\w{1,12}){0,3} {1,9}["']?(?:\S{0,40}:)?|\b(?:machine|login) \S{1,40}\s{1,9}|CONFIG SET )$/,
  ],
  macro: ['literal', /[ \t]{1,40}/y, /#\s{0,9}define\s{1,9}$/],
  'a line of two words': [
    'line',
    /(?<=password|requirepass|masterauth)[ \t]{1,40}(?=\S{1,256}[ \t]{0,9}$)(?!\w{1,20}[.,:]$)/my,
    /(?:^|\n)[ \t]{0,40}$/,
  ],
  sentence: [
    'sentence',
    /(?:["'](?! \|))?(?: (?:is|was|to|of|provided|used|for \S{1,40}(?: is)?))?:?(?:[ \t]{1,40}(?:(?:\||->|<-|→) )?|,(?=\w{16}))/y,
  ],
};

const ROWS = Object.values(LINKS);
const NAME_CHAR = /[\w.\u3040-\ud7a3-]/;
const REST_OF_NAME = /[\w\u3040-\ud7a3-]{0,100}(?:\.[A-Za-z_][\w-]{0,100}){0,8}/y;
const LEAD_CHARS = 96;
// Groups: the sign with the space before it, and the space after it.
const ASSIGNMENT =
  /\\?["'`*]{0,2}\]?(?:\[\d{0,4}\])?(?:\??: &?(?:'static )?[A-Za-z][\w.[\]| ]{1,30}(?= = ["']))?([ \t]{0,40}(?:(?::{1,3}|[?|]{2}|[?+.!\\])?={1,9}>?|:(?!:|\/\/)))(?:\*\* )?([ \t]{0,40})/y;
const LONE_VALUE = /^(?![\w./-]{0,60}[Tt]est)(?:["']|[^\s"']+[ \t]*(?:[\r\n]|$))/;
const CONSTANT = /^\d{1,4}(?:\s|$|[,;]|<<)/;
const LINE_START = /(?:^|\n)(?:[ \t]*\d+[\t:→]|[\w./-]+:\d+:)?([+-]?[ \t]*(?:- |[<>#] )?)["']?$/;
const WORD_AFTER = /(?: (?:is|was|of))?[\s"'`:=(]{1,6}([A-Za-z]{1,20})(?![\w-])/y;
const NEAR_CHARS = 48;
const LITERAL = /(["'`])([^\s"'`\\$<>{}()[\],;]{10,256})\1(?!:)/g;
const OWN_NAME = /(?<![\w-])(?!(?:string|str|val|value|default|text)\b)[\w-]+["']?\]? ?(?:=>|[:=]) ?$/i;
const COMPARED_BEFORE = /["']([^\s"']{6,60})["'] ?[=!]==? ?$/;

/** `stems` finds a part of each name that may be sensitive, and has the global flag. */
export function findAfterNames(text: string, stems: RegExp, scan: Scan, found: Span[]): void {
  let [from, tableEnd] = [0, 0];
  for (let stem; (stems.lastIndex = from), (stem = stems.exec(text));) {
    let start = stem.index;
    while (start > from && stem.index - start < MAX_NAME_CHARS && NAME_CHAR.test(text[start - 1]!)) start--;
    while (text[start] === '-' || text[start] === '.') start++;
    REST_OF_NAME.lastIndex = stem.index + 1;
    REST_OF_NAME.test(text);
    const end = (from = REST_OF_NAME.lastIndex);
    const before = text.slice(Math.max(0, start - LEAD_CHARS), start);
    const name = text.slice(start, end);
    const verdict = verdictAt(name, before, text[end], scan);
    if (!isSensitive(verdict) || (verdict !== 'listed' && isReasonAt(text, name, end, before))) continue;

    WORD_AFTER.lastIndex = end;
    const word = WORD_AFTER.exec(text)?.[1] ?? '';
    if (scan.isPasswordWord(word)) found.push([WORD_AFTER.lastIndex - word.length, WORD_AFTER.lastIndex, 'here']);

    const slot = assignmentAt(text, name, end, before, verdict) ?? linkAt(text, name, end, before, verdict);
    const countBefore = found.length;
    if (slot) {
      // In a program, a name that only mentions a secret is mostly a setting's.
      const isDoubted = verdict === 'likely' && !/auth$/i.test(name);
      if (isDoubted && slot.syntax !== 'query' && isInSource(text, end)) slot.verdict = 'doubtful';
      const indent = slot.syntax === 'line' ? LINE_START.exec(before)?.[1]!.length : undefined;
      from =
        (indent === undefined ? undefined : findInBlock(text, slot, indent, scan, found)) ??
        (slot.syntax === 'sentence' ? undefined : findInBrackets(text, slot, scan, found)) ??
        findOperand(text, slot, found);
    }
    if (found.length > countBefore) continue;
    if (start >= tableEnd && /[,;|\t"`)\r\n ]/.test(text[end] ?? '')) tableEnd = findInColumn(text, start, scan, found);
    if (!/^keys?$/i.test(name) && verdict !== 'generated') findNearby(text, start, end, verdict, found);
  }
}

/** The last resort, for syntax that no row knows: a quoted value with no name of its own, on the line of a secret's name. */
function findNearby(text: string, start: number, end: number, verdict: Verdict, found: Span[]): void {
  const reach = NEAR_CHARS + JUDGED_CHARS;
  const before = text
    .slice(Math.max(0, start - reach), start)
    .split('\n')
    .at(-1)!;
  const line = before + text.slice(start, end + reach).split('\n', 1)[0]!;
  const from = start - before.length;
  const compared = verdict === 'secret' ? COMPARED_BEFORE.exec(before.slice(-LEAD_CHARS)) : null;
  if (compared && !isTemplate(compared[1]!)) {
    const at = from + before.lastIndexOf(compared[1]!);
    found.push([at, at + compared[1]!.length, 'call']);
  }
  for (const { 0: literal, 2: value = '', index } of line.matchAll(LITERAL)) {
    const at = from + index;
    if (
      at - end > NEAR_CHARS ||
      start - (at + literal.length) > NEAR_CHARS ||
      (at < start && start < at + literal.length)
    )
      continue;
    if (looksLikePassword(value) && !OWN_NAME.test(line.slice(Math.max(0, index - NEAR_CHARS), index)))
      found.push([at + 1, at + 1 + value.length, 'call']);
  }
}

function verdictAt(name: string, before: string, next: string | undefined, scan: Scan): Verdict {
  const verdict = scan.verdictOn(name);
  if (verdict === 'listed' || scan.isAllowed(name)) return verdict;
  if (next === '=' && /(?:^|[?&])$/.test(before)) {
    if (/(?:^sign?|signature)$/i.test(name)) return 'token';
    if (verdict === 'grant' || /^session$/i.test(name)) return 'doubtful';
    if (name === 'key' && before !== '') return 'likely';
  }
  if (!/^(?:key|token|phrase|code|secret|string|name|number|pass)$/i.test(name)) return verdict;
  // A name of two words: `API key: …`, `page token: …`. In `request token=…` the word before is no part of the name.
  const qualified = scan.verdictOn((/[A-Za-z]{1,16} $/.exec(before.slice(-17))?.[0] ?? '') + name);
  return (qualified === 'public' && next === '=') || (isToken(qualified) && isToken(verdict)) ? verdict : qualified;
}

/** `name=value` and `name: value` in all their forms: shell, .env, URL, JSON, YAML, TOML, INI, HTTP, source code. */
function assignmentAt(text: string, name: string, end: number, before: string, verdict: Verdict): Slot | undefined {
  ASSIGNMENT.lastIndex = end;
  const [whole, sign = '', space] = ASSIGNMENT.exec(text) ?? [];
  // ` :name` is a symbol or a role, and no value.
  if (whole === undefined || whole === ' :') return undefined;
  const at = end + whole.length;
  if (/^\s*[=!]==?$/.test(sign) || /^\] +=[^>]/.test(whole)) return { at, syntax: 'literal', verdict: weaken(verdict) };
  if (/^=+$/.test(whole)) return { at, syntax: /[?&]$/.test(before) ? 'query' : 'word', verdict };
  if (whole === ':' && /\s[/-]{1,2}$/.test(before)) return { at, syntax: 'word', verdict };
  // `secret:name` is a part of an ARN, an image's tag or a scope, and `PASS: name` is a test's result.
  const isGlued = whole === ':' && space === '' && !/["']/.test(text[end + 1] ?? '');
  const isTestResult =
    /^P(?:ASS|ass)$/.test(name) && whole.startsWith(': ') && !LONE_VALUE.test(text.slice(at, at + 100));
  if ((isGlued && /[:/]$/.test(before)) || isTestResult)
    return { at, syntax: 'sentence', verdict: verdict === 'generated' ? 'plain' : 'doubtful' };
  // An enumeration's member, or an error's number.
  if (
    sign.endsWith(' =') &&
    !/(?:pass(?:w(?:or)?d)?|pwd|pin)$/i.test(name) &&
    CONSTANT.test(text.slice(at, at + 12)) &&
    wordsOf(name).length > 2
  )
    return { at, syntax: 'literal', verdict };
  return { at, syntax: LINE_START.test(before) ? 'line' : 'inline', verdict: isGlued ? weaken(verdict) : verdict };
}

function linkAt(text: string, name: string, end: number, before: string, verdict: Verdict): Slot | undefined {
  const row = ROWS.find(
    ([, between, lead]) => ((between.lastIndex = end), between.test(text) && (lead?.test(before) ?? true)),
  );
  if (!row || verdict === 'private') return undefined;
  const slot: Slot = {
    at: row[1].lastIndex,
    syntax: row[0],
    verdict: verdict === 'listed' ? verdict : (row[3] ?? verdict),
  };
  // Prose speaks of secrets, keys and credentials far more often than it gives one.
  const isPrecise = /pass(?:w|ph)\S*$|[a-z][_.-]?secret$|[a-z][ _.-]?key$/i.test(before.slice(-2) + name);
  const isVague = slot.syntax === 'sentence' && !isPrecise && !['listed', 'seed', 'generated'].includes(verdict);
  return isVague ? { ...slot, verdict: 'doubtful' } : slot;
}

const weaken = (verdict: Verdict): Verdict =>
  isToken(verdict) || verdict === 'likely' || verdict === 'cookie' ? 'doubtful' : verdict;
