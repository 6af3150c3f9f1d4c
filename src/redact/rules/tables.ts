// Several values under one name: a block of YAML, a list in brackets, a table's column, a Kubernetes Secret.
import type { Span } from '../marks.js';
import { isTemplate, namesASecret } from './looks.js';
import { findNamed } from './named.js';
import { inherit, isSensitive, isToken, type Scan, type Verdict } from './names.js';
import { findOperand, type Slot } from './operand.js';

const BLOCK_START = /(?<=: *)(?:[|>][+-]?)?\r?\n/y;
const BLOCK_LINE = /([ \t]*(?:- +)?)([^\r\n]*)\r?\n?/y;
// The lines of a map and the inside of brackets are searched again for their own names. These bounds keep that linear.
const MAX_MAP_LINES = 32;
const BRACKETED = /(?=[[({]\s{0,40}["']|\{\s{0,40}\w{1,40}: )[[({][^[\](){}]{0,4000}/y;
const QUOTED_ITEM = /(?:(?<![\w-])["']?([\w-]{1,100})["']?\s{0,9}[:=]\s{0,9})?(?:"([^"\n]*)"|'([^'\n]*)')(\s{0,9}:)?/dg;
const MANIFEST_DATA = /^([ \t]{0,40})(?:stringData|data):[ \t]*\r?\n((?:\1[ \t].*(?:\r?\n|$)){1,500})/dgm;
const MANIFEST_VALUE = /^[ \t]+(?:[\w.-]{1,253}: +)?(?![\w.-]{1,253}:(?: |$))["']?([^\s"'|>$][^\r\n"']*)/dgm;
// A line of two or more names, as a CSV file, a Markdown table or a database's shell starts.
const HEADING =
  /[ |]{0,8}"?[A-Za-z_][\w ]{0,40}"?(?:([,;\t|])(?<!, )(?:(?<=\|) {1,40})?"?[A-Za-z_][\w ]{0,40}"?){1,40}\|?\r?\n/y;
const MAX_HEADING_CHARS = 400;
const RULER = /^[\s|+:=-]+$/;
const INSERT = /\(([\w\s,"`]{1,500})\)\s{0,40}VALUES\s{0,40}/iy;
const INSERTED =
  /[(,]\s{0,40}(?:'((?:[^']|''){0,2000})'|[^,()']{0,200}(?:\([^()]{0,200}\))?)\s{0,40}(\)(?:,\s{0,40}(?=\())?)?/dy;

function findAt(at: number, value: string, verdict: Verdict, found: Span[]): void {
  for (const [start, end, reach] of findNamed(value, verdict)) found.push([at + start, at + end, reach]);
}

/** The items of a list may be names, as under `secrets:` in a Compose file. */
function verdictOnItem(item: string, outer: Verdict): Verdict {
  const isName = namesASecret(item.replace(/["']/g, '')) && !/\d/.test(item);
  return outer === 'listed' || outer === 'personal' || ((outer === 'secret' || isToken(outer)) && !isName)
    ? outer
    : 'doubtful';
}

/** YAML's lines below a name: text after `|` or `>`, or a list or map. Returns where to go on, if there are any. */
export function findInBlock(text: string, slot: Slot, indent: number, scan: Scan, found: Span[]): number | undefined {
  BLOCK_START.lastIndex = slot.at;
  if (!BLOCK_START.test(text)) return undefined;
  const isText = text[slot.at] === '|' || text[slot.at] === '>';
  const lines: Span[] = [];
  BLOCK_LINE.lastIndex = BLOCK_START.lastIndex;
  for (let count = 0; (isText || count < MAX_MAP_LINES) && BLOCK_LINE.lastIndex < text.length; count++) {
    const { 1: lead = '', 2: content = '', index } = BLOCK_LINE.exec(text)!;
    if (content !== '' && lead.replaceAll('\t', '    ').length <= indent) break;
    if (content !== '') lines.push([index + lead.length, index + lead.length + content.length]);
  }
  if (isText && lines.length > 0) {
    const [start, end] = [lines[0]![0], lines.at(-1)![1]];
    findAt(start, text.slice(start, end), slot.verdict === 'listed' ? 'listed' : 'secret', found);
    return end;
  }
  for (const [start, end] of lines) {
    const line = text.slice(start, Math.min(end, start + 100));
    const [label = '', name] = /^(?:([\w.-]+):(?: +|$))?/.exec(line)!;
    let verdict: Verdict = 'doubtful';
    if (name !== undefined) verdict = isSensitive(inherit(slot.verdict, scan.verdictOn(name))) ? verdict : 'plain';
    else if (text[start - 2] === '-') verdict = verdictOnItem(line, slot.verdict);
    // A lone string is the value itself. A line of several words is code, as after `if not token:`.
    else if (/^"[^"]/.test(line)) verdict = slot.verdict;
    else if (line.includes(' ')) break;
    findOperand(text, { at: start + label.length, verdict, syntax: 'line' }, found);
  }
  return slot.at;
}

/** The strings of a list or a flat object: `"api_keys": ["…", "…"]`, `auth=("bot", "…")`. */
export function findInBrackets(text: string, { at, verdict }: Slot, scan: Scan, found: Span[]): number | undefined {
  BRACKETED.lastIndex = at;
  const inside = BRACKETED.exec(text)?.[0];
  if (inside === undefined) return undefined;
  const items = [...inside.matchAll(QUOTED_ITEM)].filter(({ 4: colon }) => colon === undefined);
  const isLogin = inside[0] === '(' && items.length === 2 && verdict !== 'doubtful' && !isToken(verdict);
  for (const { 1: name, indices } of isLogin ? items.slice(1) : items) {
    const [start, end] = indices![2] ?? indices![3]!;
    const item = inside.slice(start, end);
    let own = isLogin ? 'secret' : items.length === 1 ? verdict : verdictOnItem(item, verdict);
    if (name !== undefined) own = inherit(verdict, scan.verdictOn(name));
    if (!isTemplate(item)) findAt(at + start, item, own, found);
  }
  return at;
}

/** If the name at `nameAt` heads a column of a table or of an SQL `INSERT`, finds its cells. Returns where they end. */
export function findInColumn(text: string, nameAt: number, scan: Scan, found: Span[]): number {
  const from = Math.max(0, nameAt - MAX_HEADING_CHARS);
  const before = text.slice(from, nameAt);
  INSERT.lastIndex = from + Math.max(0, before.lastIndexOf('('));
  HEADING.lastIndex = from + before.lastIndexOf('\n') + 1;
  const verdictsOn = (names: string[]): Verdict[] => names.map((name) => scan.verdictOn(name.trim()));
  const insert = INSERT.exec(text);
  if (insert) return findInserted(text, verdictsOn(insert[1]!.split(',')), found);
  const [heading, separator = ''] = HEADING.exec(text) ?? [];
  if (heading === undefined) return nameAt;

  const verdicts = verdictsOn(heading.split(separator));
  let at = HEADING.lastIndex;
  while (at < text.length) {
    const row = text.slice(at, text.indexOf('\n', at) + 1 || text.length);
    const cells = RULER.test(row) ? [] : row.split(separator);
    if (cells.length > 0 && cells.length !== verdicts.length) break;
    for (let column = 0, cellAt = at; column < cells.length; cellAt += cells[column++]!.length + 1) {
      const value = cells[column]!.trim().replace(/^"|"$/g, '');
      // A cell with spaces is a description.
      if (!value.includes(' ') || verdicts[column] === 'personal')
        findAt(cellAt + cells[column]!.indexOf(value), value, verdicts[column]!, found);
    }
    at += row.length;
  }
  return at;
}

function findInserted(text: string, verdicts: Verdict[], found: Span[]): number {
  let end = (INSERTED.lastIndex = INSERT.lastIndex);
  for (let column = 0, cell; (cell = INSERTED.exec(text)); column = cell[2] ? 0 : column + 1) {
    findAt(cell.indices![1]?.[0] ?? 0, cell[1] ?? '', verdicts[column] ?? 'plain', found);
    end = INSERTED.lastIndex;
  }
  return end;
}

/** The values of a Kubernetes Secret in YAML, whatever their names. */
export function findInManifests(text: string, found: Span[]): void {
  if (!text.includes('kind: Secret')) return;
  let offset = 0;
  for (const manifest of text.split(/^(?=---)/m)) {
    for (const block of manifest.includes('kind: Secret') ? manifest.matchAll(MANIFEST_DATA) : []) {
      const at = offset + block.indices![2]![0];
      for (const { indices } of block[2]!.matchAll(MANIFEST_VALUE))
        found.push([at + indices![1]![0], at + indices![1]![1]]);
    }
    offset += manifest.length;
  }
}
