// Lines of styled text, measured in terminal columns.
import stringWidth from 'string-width';
import { PALETTE, type Span } from './tones.js';

const WHITE = 231;
const segmenter = new Intl.Segmenter();

// The library takes microseconds a character, and most text is ASCII.
function columnsOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

export function widthOf(line: Span[]): number {
  return line.reduce((columns, { text }) => columns + columnsOf(text), 0);
}

function graphemes(text: string): string[] {
  // On Node 20 each segment costs as much as the whole text, so a long one goes in pieces.
  const pieces = text.match(/[^]{1,512}/gu) ?? [];
  return pieces.flatMap((piece) => Array.from(segmenter.segment(piece), ({ segment }) => segment));
}

/** How many of `chars`, from the first, fit in `columns`. */
function fitting(chars: string[], columns: number): number {
  let used = 0;
  const overflow = chars.findIndex((char) => (used += columnsOf(char)) > columns);
  return overflow === -1 ? chars.length : overflow;
}

/** `text` in at most `columns`, with `…` where it was cut. */
export function cut(text: string, columns: number, keep: 'start' | 'end' = 'start'): string {
  if (columnsOf(text) <= columns) return text;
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
    if (columnsOf(span.text) >= room) return [...kept, { ...span, text: cut(`${span.text} `, room) }];
    kept.push(span);
  }
  return kept;
}

export function gap(columns: number): Span {
  return { text: ' '.repeat(Math.max(0, columns)) };
}

/** `line`, cut or padded to exactly `columns`. */
export function fit(line: Span[], columns: number): Span[] {
  const kept = cutLine(line, columns);
  return [...kept, gap(columns - widthOf(kept))];
}

/** `text` on lines of at most `columns`, broken at a space where one is near. */
export function wrap(text: string, columns: number): string[] {
  const lines: string[] = [];
  let line = '';
  let used = 0;
  for (const char of graphemes(text)) {
    const needed = columnsOf(char);
    if (used + needed > columns && line !== '') {
      const afterSpace = line.lastIndexOf(' ') + 1;
      const end = afterSpace > line.length / 2 ? afterSpace : line.length;
      lines.push(line.slice(0, end));
      line = line.slice(end);
      used = columnsOf(line);
    }
    line += char;
    used += needed;
  }
  return [...lines, line];
}

/** Text for a terminal: with colour codes, or plain. */
export function paint(line: Span[], color: boolean): string {
  return line.map(color ? painted : plain).join('');
}

function plain({ text, filled }: Span): string {
  return filled ? text.replace(/^ (.*) $/, '[$1]') : text;
}

function painted({ text, tone, bold, filled }: Span): string {
  const codes = bold ? ['1'] : [];
  if (tone) {
    const { xterm } = PALETTE[tone];
    codes.push(filled ? `38;5;${WHITE};48;5;${xterm}` : xterm < 8 ? `3${xterm}` : `38;5;${xterm}`);
  }
  return codes.length > 0 ? `\x1b[${codes.join(';')}m${text}\x1b[0m` : text;
}
