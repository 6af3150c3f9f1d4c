import type { Span } from '../marks.js';
import { findInBlock, findInBrackets } from './blocks.js';
import { isSensitive, type Verdict } from './names.js';
import { findOperand, type Slot, type Syntax } from './operand.js';
import type { Scan } from './scan.js';

// The sign is found first and the name read backwards from it, so text without signs is skipped at full speed.
// Groups: the name, its closing quote or bracket, the space before the sign.
const ASSIGNMENT =
  /(?:=|:(?!:|\/\/))(?<=([\w.\u3040-\ud7a3-]{1,100})(["'`*]{0,2}\]?)([ \t]{0,40}[?+!]?)[:=])(?:={1,2}|>)?(?:\*\* )?[ \t]{0,40}/g;
const LINE_START = /(?:^|\n)([ \t]*(?:- |[<>] )?)["']?$/;
const TYPE_THEN_SIGN = /&?(?:'static )?[A-Za-z][\w.[\]| ]{1,30} = /y;

/** `name=value` and `name: value` in all their forms: shell, .env, URL, JSON, YAML, TOML, INI, HTTP, source code. */
export function findAssignments(text: string, scan: Scan, found: Span[]): void {
  ASSIGNMENT.lastIndex = 0;
  for (let match; (match = ASSIGNMENT.exec(text));) {
    const [sign, name = '', closer = '', space = ''] = match;
    const nameAt = match.index - space.length - closer.length - name.length;
    const isQuery = sign === '=' && (text[nameAt - 1] === '?' || text[nameAt - 1] === '&');
    const verdict = verdictAt(text, nameAt, name, isQuery, scan);
    if (!isSensitive(verdict)) continue;

    const indent = LINE_START.exec(text.slice(Math.max(0, nameAt - 64), nameAt))?.[1];
    const slot: Slot = {
      at: ASSIGNMENT.lastIndex,
      verdict,
      syntax: isQuery ? 'query' : syntaxOf(space + sign, indent),
    };
    const isGlued = sign === ':' && closer === '' && !/["']/.test(text[slot.at] ?? '');
    // `secret:name` is a part of an ARN, an image's tag or a scope. `/password:…` is a switch of a Windows program.
    const isSwitch = /^\s[/-]$/.test(text.slice(Math.max(0, nameAt - 2), nameAt));
    if (isGlued && !isSwitch && /[:/]/.test(text[nameAt - 1] ?? '')) continue;
    if (isGlued && isSwitch) slot.syntax = 'word';
    if (verdict !== 'listed' && (sign.startsWith('==') || (isGlued && verdict === 'token'))) slot.verdict = 'doubtful';
    TYPE_THEN_SIGN.lastIndex = slot.at;
    if (sign === ': ' && TYPE_THEN_SIGN.test(text))
      Object.assign(slot, { at: TYPE_THEN_SIGN.lastIndex, syntax: 'literal' });

    const isYaml = indent !== undefined && sign[0] === ':';
    const end =
      (isYaml ? findInBlock(text, slot, indent.length, scan, found) : undefined) ??
      findInBrackets(text, slot, scan, found);
    ASSIGNMENT.lastIndex = end ?? findOperand(text, slot, scan, found);
  }
}

/** `indent` is absent in mid-line. */
function syntaxOf(sign: string, indent: string | undefined): Syntax {
  if (sign === '=') return 'word';
  if (sign.includes('==')) return 'literal';
  if (sign.includes('=')) return indent === '' ? 'line' : 'expression';
  return indent === undefined ? 'inline' : 'line';
}

function verdictAt(text: string, nameAt: number, name: string, isQuery: boolean, scan: Scan): Verdict {
  const verdict = scan.verdictOn(name);
  const isInUrl = isQuery || (nameAt === 0 && text[name.length] === '=');
  if (isInUrl && /(?:^sig|signature)$/i.test(name) && !scan.isAllowed(name)) return 'token';
  if (verdict === 'grant' && isInUrl) return 'doubtful';
  // A name of two words: `API key: …`, `page token: …`, `seed phrase: …`.
  if (text[nameAt - 1] !== ' ' || !/^(?:key|token|phrase|code)$/i.test(name) || verdict === 'listed') return verdict;
  const qualifier = /[A-Za-z]+ $/.exec(text.slice(Math.max(0, nameAt - 16), nameAt))?.[0] ?? '';
  const qualified = scan.verdictOn(qualifier + name);
  // In `request token=…` the word before is no part of the name.
  return scan.isAllowed(name) || (qualified === 'public' && text[nameAt + name.length] === '=') ? verdict : qualified;
}
