// Text as HTML, in which each mention of an entry is a link to it.
import type { Trail } from '../chain/trail.js';
import { printable } from '../printable.js';
import { fill, type Labels } from './labels.js';
import { linkTo } from './links.js';
import { keptLines } from './whole-line.js';

/** A mention is taken for recorded text if that has one with the same number, after this much of the same text. */
const LEAD_IN_CHARS = 12;

export function escaped(text: string): string {
  return printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** Gives a sentence as HTML. If it does not mention the entry `n` that shows it, a link to that follows. */
export type Linker = (sentence: string, n?: number | null) => string;

/** `index` is the trail's number in the page. */
export function linkerOf(trail: Trail, index: number, labels: Labels): Linker {
  const held = new Set(keptLines(trail).map(({ n }) => n));
  // The report's four lines say `n 12`.
  const mention = new RegExp(`\\b(?:n (\\d+)|${fill(labels.line, { n: '(\\d+)' })})(?![\\d…])`, 'gi');
  const mentionsIn = (text: string): { words: string; at: number; n: number; leadIn: string }[] =>
    Array.from(text.matchAll(mention), ({ 0: words, 1: bare, 2: named, index: at }) => ({
      ...{ words, at, n: Number(bare ?? named) },
      leadIn: text.slice(Math.max(0, at - LEAD_IN_CHARS), at),
    }));
  const recorded = new Map<number, Set<string>>();
  JSON.stringify(trail, (_, value: unknown) => {
    if (typeof value !== 'string' || value.search(mention) === -1) return value;
    for (const { n, leadIn } of mentionsIn(printable(value.replace(/\s+/g, ' ').trim())))
      recorded.set(n, (recorded.get(n) ?? new Set<string>()).add(leadIn));
    return value;
  });
  const link = (n: number, words: string): string => `<a href="${linkTo({ trail: index, n })}">${escaped(words)}</a>`;

  return (sentence, shownBy = null) => {
    const own = mentionsIn(sentence).filter(
      ({ n, leadIn }) => held.has(n) && ![...(recorded.get(n) ?? [])].some((theirs) => leadIn.endsWith(theirs)),
    );
    let [html, from] = ['', 0];
    for (const { words, at, n } of own) {
      html += escaped(sentence.slice(from, at)) + link(n, words);
      from = at + words.length;
    }
    const isLinked = shownBy === null || !held.has(shownBy) || own.some(({ n }) => n === shownBy);
    const after = isLinked ? '' : ` (${link(Number(shownBy), fill(labels.line, { n: shownBy }))})`;
    return html + escaped(sentence.slice(from)) + after;
  };
}
