import { printable, shorten } from '../printable.js';
import type { Analysis } from './analyze.js';

const MAX_FIELD_CHARS = 200;
const MAX_SENTENCE_CHARS = 500;

function phrase(text: string | number, maxChars: number): string {
  return shorten(printable(String(text)), maxChars).trim() || '-';
}

/** Programs split the report at spaces, so a name holds none. */
function word(text: string | number): string {
  return phrase(text, MAX_FIELD_CHARS).replace(/\s/g, '_');
}

function isoTime(at: string): string {
  const ms = Date.parse(at);
  return Number.isNaN(ms) ? word(at) : new Date(ms).toISOString();
}

function rootText(root: Analysis['root']): string {
  if (!root) return 'none';
  const code = root.ms === undefined ? word(root.code) : `slow ${Math.round(root.ms)}`;
  return `n ${root.n} tool ${word(root.tool)} code ${code}`;
}

/** The BLACKBOX v1 report: always four lines, with no final newline. */
export function formatReport(analysis: Analysis): string {
  const { session, reason, at, lines, chain, root, then, caughtBy, fix, imported } = analysis;
  const state = chain.ok ? 'ok' : `broken at ${chain.brokenAt}`;
  return [
    `session ${word(session)} freeze ${phrase(reason, MAX_FIELD_CHARS)} at ${isoTime(at)} lines ${lines} chain ${state}`,
    `root: ${rootText(root)}`,
    `then: ${phrase(then, MAX_SENTENCE_CHARS)}${imported ? ' (imported; source not verified)' : ''}`,
    `caught_by ${word(caughtBy ?? 'none')} fix ${phrase(fix, MAX_SENTENCE_CHARS)}`,
  ]
    .map((line) => `BLACKBOX v1 ${line}`)
    .join('\n');
}
