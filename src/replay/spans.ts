// Lines of styled text, measured in terminal columns.
import stringWidth from 'string-width';
import { PALETTE, type Span } from './tones.js';

const WHITE = 231;
const segmenter = new Intl.Segmenter();

export function widthOf(line: Span[]): number {
  return line.reduce((columns, { text }) => columns + stringWidth(text), 0);
}

function graphemes(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

/** How many of `chars`, from the first, fit in `columns`. */
function fitting(chars: string[], columns: number): number {
  let used = 0;
  const overflow = chars.findIndex((char) => (used += stringWidth(char)) > columns);
  return overflow === -1 ? chars.length : overflow;
}

/** `text` in at most `columns`, with `…` where it was cut. */
export function cut(text: string, columns: number, keep: 'start' | 'end' = 'start'): string {
  if (stringWidth(text) <= columns) return text;
  if (columns < 1) return '';
  const chars = graphemes(text);
  if (keep === 'start') return `${chars.slice(0, fitting(chars, columns - 1)).join('')}…`;
  return `…${chars.slice(chars.length - fitting(chars.toReversed(), columns - 1)).join('')}`;
}

export function cutLine(line: Span[], columns: number): Span[] {
  if (widthOf(line) <= columns) return line;
  const kept: Span[] = [];
  for (const span of line) {
    const room = columns - widthOf(kept);
    if (stringWidth(span.text) >= room) return [...kept, { ...span, text: cut(`${span.text} `, room) }];
    kept.push(span);
  }
  return kept;
}

/** Text for a terminal: with colour codes, or plain. */
export function paint(line: Span[], color: boolean): string {
  return line.map((span) => (color ? painted(span) : span.text)).join('');
}

function painted({ text, tone, bold, filled }: Span): string {
  const codes = bold ? ['1'] : [];
  if (tone) codes.push(filled ? `38;5;${WHITE};48;5;${PALETTE[tone].xterm}` : `38;5;${PALETTE[tone].xterm}`);
  return codes.length > 0 ? `\x1b[${codes.join(';')}m${text}\x1b[0m` : text;
}
