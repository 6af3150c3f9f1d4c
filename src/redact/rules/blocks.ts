// Values that span lines or hold several strings.
import type { Span } from '../marks.js';
import { findNamed } from './named.js';
import { inherit, isSensitive } from './names.js';
import { findOperand, type Slot } from './operand.js';
import type { Scan } from './scan.js';

const BLOCK_START = /(?:[|>][+-]?)?\r?\n/y;
const BLOCK_LINE = /([ \t]*(?:- +)?)([^\r\n]*)\r?\n?/y;
// The lines of a map and the inside of braces are searched again for their own names. These bounds keep that linear.
const MAX_MAP_LINES = 32;
const BRACKETED = /(?=[[({]\s{0,40}["']|\{\s{0,40}\w{1,40}: )[[({][^[\](){}]{0,4000}/y;
const QUOTED_ITEM = /(?:(?<![\w-])([\w-]{1,100})["']?\s{0,9}[:=]\s{0,9})?(?:"([^"\n]*)"|'([^'\n]*)')(?!\s{0,9}:)/dg;
const MANIFEST_DATA = /^([ \t]{0,40})(?:stringData|data):[ \t]*\r?\n((?:\1[ \t].*(?:\r?\n|$)){1,500})/dgm;
const MANIFEST_VALUE = /^[ \t]+(?:[\w.-]{1,253}: +)?(?![\w.-]{1,253}:(?: |$))["']?([^\s"'|>$][^\r\n"']*)/dgm;

/** YAML's lines below a name: text after `|` or `>`, or a list or map. Returns where to go on, if there are any. */
export function findInBlock(text: string, slot: Slot, indent: number, scan: Scan, found: Span[]): number | undefined {
  BLOCK_START.lastIndex = slot.at;
  if (!BLOCK_START.test(text)) return undefined;
  const isText = text[slot.at] === '|' || text[slot.at] === '>';
  const lines = linesBelow(text, BLOCK_START.lastIndex, indent, isText ? Infinity : MAX_MAP_LINES);
  if (isText && lines.length > 0) {
    found.push([lines[0]![0], lines.at(-1)![1]]);
    return lines.at(-1)![1];
  }
  for (const [start, end] of lines) {
    const [label = '', name] = /^(?:([\w.-]+):(?: +|$))?/.exec(text.slice(start, Math.min(end, start + 100)))!;
    if (name !== undefined && !isSensitive(inherit(slot.verdict, scan.verdictOn(name)))) continue;
    // A lone string is the value itself. Items of a list may be names, as under `secrets:` in a Compose file.
    const isValue = label === '' && /^[ \t]"/.test(text.slice(start - 1, start + 1)) && text[start - 2] !== '-';
    findOperand(
      text,
      { at: start + label.length, verdict: isValue ? slot.verdict : 'doubtful', syntax: 'line' },
      scan,
      found,
    );
  }
  return slot.at;
}

function linesBelow(text: string, at: number, indent: number, maxLines: number): Span[] {
  const lines: Span[] = [];
  BLOCK_LINE.lastIndex = at;
  for (let count = 0; count < maxLines && BLOCK_LINE.lastIndex < text.length; count++) {
    const { 1: lead = '', 2: content = '', index } = BLOCK_LINE.exec(text)!;
    if (content !== '' && lead.length <= indent) break;
    if (content !== '') lines.push([index + lead.length, index + lead.length + content.length]);
  }
  return lines;
}

/** The strings of a list or a flat object: `"api_keys": ["…", "…"]`, `auth=("bot", "…")`. */
export function findInBrackets(text: string, { at, verdict }: Slot, scan: Scan, found: Span[]): number | undefined {
  BRACKETED.lastIndex = at;
  const inside = BRACKETED.exec(text)?.[0];
  if (inside === undefined) return undefined;
  for (const item of inside.matchAll(QUOTED_ITEM)) {
    const [start, end] = item.indices![2] ?? item.indices![3]!;
    const own = item[1] === undefined ? verdict : inherit(verdict, scan.verdictOn(item[1]));
    for (const span of findNamed(inside.slice(start, end), own))
      found.push([at + start + span[0], at + start + span[1]]);
  }
  return at;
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
