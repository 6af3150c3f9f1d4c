import type { Span } from '../marks.js';
import { findNamed } from './named.js';
import { inherit, isSensitive, type Verdict } from './names.js';
import { findOperand, type Syntax } from './operand.js';
import type { Scan } from './scan.js';

// The sign is found first and the name read backwards from it, so text without signs is skipped at full speed.
const ASSIGNMENT =
  /[:=](?<=([\w.\u3040-\ud7a3-]{1,100})(["'`*]{0,2}\]?)([ \t]{0,40})[?+!]?[:=])(?!:|\/\/)(?:={1,2}|>)?(?:\*\* )?([ \t]{0,40})/g;
const TYPE_THEN_SIGN = /&?(?:'static )?[A-Za-z][\w.[\]| ]{1,30} = /y;
const BLOCK_START = /(?:[|>][+-]?)?\r?\n/y;
const BLOCK_LINE = /([ \t]*)(- +)?([^\r\n]*)\r?\n?/y;
const BRACKETED = /[[({][^\])}]{0,2000}/y;
const QUOTED_ITEM = /(?:["']?([\w-]{1,100})["']?\s{0,9}[:=]\s{0,9})?(?:"([^"\n]*)"|'([^'\n]*)')(?!\s{0,9}:)/dg;
const SIGNED_URL_NAME = /signature$/i;

/** `name=value` and `name: value` in all their forms: shell, .env, URL, JSON, YAML, TOML, INI, HTTP, source code. */
export function findAssignments(text: string, scan: Scan, found: Span[]): void {
  ASSIGNMENT.lastIndex = 0;
  for (let match; (match = ASSIGNMENT.exec(text));) {
    const [sign, name = '', closer = '', spaceBefore = '', spaceAfter = ''] = match;
    const nameAt = match.index - spaceBefore.length - closer.length - name.length;
    const isQuery = sign === '=' && (text[nameAt - 1] === '?' || text[nameAt - 1] === '&');
    const verdict = verdictAt(text, nameAt, name, isQuery, scan);
    if (!isSensitive(verdict)) continue;

    const lead = /(?:^|\n)([ \t]*(?:- |[<>] )?)["']?$/.exec(text.slice(Math.max(0, nameAt - 64), nameAt));
    let syntax: Syntax = lead ? 'line' : 'inline';
    if (sign.startsWith('==')) syntax = 'literal';
    else if (sign[0] === '=' && spaceBefore + spaceAfter === '') syntax = isQuery ? 'query' : 'word';
    // `TOKEN= next` sets nothing, and `secret:name` is a part of an ARN, an image or a scope.
    else if (sign === '= ' && spaceBefore === '') syntax = lead ? 'line' : 'literal';
    const isGlued = sign === ':' && closer === '' && !/["']/.test(text[ASSIGNMENT.lastIndex] ?? '');
    if (isGlued && /[:/]/.test(text[nameAt - 1] ?? '')) continue;

    const at = afterType(text, ASSIGNMENT.lastIndex, sign);
    const end = Math.max(
      lead && sign[0] === ':' ? findInBlock(text, at, lead[1]!.length, verdict, scan, found) : at,
      findInBrackets(text, at, verdict, scan, found),
    );
    const belief = isGlued && verdict === 'token' ? 'doubtful' : verdict;
    ASSIGNMENT.lastIndex = end > at ? end : findOperand(text, at, belief, syntax, scan, found);
  }
}

function verdictAt(text: string, nameAt: number, name: string, isQuery: boolean, scan: Scan): Verdict {
  const verdict = scan.verdictOn(name);
  if (verdict === 'grant') return isQuery || (nameAt === 0 && text[name.length] === '=') ? 'doubtful' : verdict;
  if (verdict === 'public') return isQuery && SIGNED_URL_NAME.test(name) ? 'doubtful' : verdict;
  // A name of two words: `API key: …`, `page token: …`, `seed phrase: …`.
  if (text[nameAt - 1] !== ' ' || !/^(?:key|token|phrase|code)$/i.test(name)) return verdict;
  const qualifier = /[A-Za-z]+ $/.exec(text.slice(Math.max(0, nameAt - 16), nameAt))?.[0] ?? '';
  const qualified = scan.verdictOn(qualifier + name);
  return qualified === 'public' && text[nameAt + name.length] === '=' ? verdict : qualified;
}

function afterType(text: string, at: number, sign: string): number {
  TYPE_THEN_SIGN.lastIndex = at;
  return sign === ': ' && TYPE_THEN_SIGN.test(text) ? TYPE_THEN_SIGN.lastIndex : at;
}

/** YAML's lines below a name: a block of text after `|` or `>`, or a list or map. */
function findInBlock(text: string, at: number, indent: number, verdict: Verdict, scan: Scan, found: Span[]): number {
  BLOCK_START.lastIndex = at;
  if (!BLOCK_START.test(text)) return at;
  const isText = text[at] === '|' || text[at] === '>';
  const lines: Span[] = [];
  BLOCK_LINE.lastIndex = BLOCK_START.lastIndex;
  // A map's lines are searched again for their own names, so their number is bounded to keep nesting linear.
  for (let line; (isText || lines.length < 32) && (line = BLOCK_LINE.exec(text)) && line[0] !== '';) {
    const [, space = '', dash = '', content = ''] = line;
    if (content === '') continue;
    if (space.length + dash.length <= indent) break;
    const start = line.index + space.length + dash.length;
    lines.push([start, start + content.length]);
  }
  if (lines.length === 0) return at;
  if (isText) {
    found.push([lines[0]![0], lines.at(-1)![1]]);
    return lines.at(-1)![1];
  }
  for (const [start, end] of lines) {
    const [label = '', name] = /^(?:([\w.-]+): +)?/.exec(text.slice(start, Math.min(end, start + 100)))!;
    const isInherited = name === undefined || isSensitive(inherit(verdict, scan.verdictOn(name)));
    if (isInherited) findOperand(text, start + label.length, 'doubtful', 'line', scan, found);
  }
  return at;
}

/** The strings of a list or a flat object: `"api_keys": ["…", "…"]`, `auth=("bot", "…")`. */
function findInBrackets(text: string, at: number, outer: Verdict, scan: Scan, found: Span[]): number {
  if (!/^[[({]\s*["']|^\{\s*\w+: /.test(text.slice(at, at + 64))) return at;
  BRACKETED.lastIndex = at;
  const inside = BRACKETED.exec(text)![0];
  let end = at;
  for (const item of inside.matchAll(QUOTED_ITEM)) {
    const [start, stop] = item.indices![2] ?? item.indices![3]!;
    const verdict = item[1] === undefined ? outer : inherit(outer, scan.verdictOn(item[1]));
    const spans = findNamed(inside.slice(start, stop), verdict);
    for (const span of spans) found.push([at + start + span[0], at + start + span[1]]);
    if (spans.length > 0 && inside[0] !== '{') end = at + stop;
  }
  return end;
}
