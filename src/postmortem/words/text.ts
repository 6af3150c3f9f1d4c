// Recorded values as they stand in a sentence of any language.
import type { Entry } from '../../chain/entry.js';
import { type Frame, framesOf, isProgramFile, ownFrame } from '../../chain/frames.js';
import { printable, shorten } from '../../printable.js';

const MAX_NAME_CHARS = 80;
const MAX_QUOTE_CHARS = 100;
/** A source's note may name a place in the code. */
export const MAX_NOTE_CHARS = 300;

/** A recorded name, short enough to stand in a sentence. */
export function nameOf(value: string | number): string {
  return shorten(printable(String(value)), MAX_NAME_CHARS);
}

/** A recorded message in quotes, on one line. */
export function quote(message: string, maxChars = MAX_QUOTE_CHARS): string {
  return `"${shorten(printable(message.replace(/\s+/g, ' ').trim()), maxChars)}"`;
}

/** A failure's code, message and note, in brackets after a space. Empty if the line has none. */
export function detailsOf({ code, error, note }: Entry): string {
  const messages = [error && quote(error), note && !error?.includes(note) && quote(note, MAX_NOTE_CHARS)];
  const details = [code !== null && code !== 'ERROR' && nameOf(code), ...messages].filter(Boolean);
  return details.length > 0 ? ` (${details.join(', ')})` : '';
}

export function duration(ms: number): string {
  if (ms < 10_000) return `${Math.round(ms)} ms`;
  if (ms < 600_000) return `${Math.round(ms / 1000)} s`;
  return ms < 36_000_000 ? `${Math.round(ms / 60_000)} min` : `${Math.round(ms / 3_600_000)} h`;
}

/** The first frame in the bot's own code. Failing that, the first in a dependency, or in Node. */
export function topFrame(stack: string | undefined): string | undefined {
  const frames = framesOf(stack);
  return frameText(ownFrame(stack) ?? frames.find(({ file }) => isProgramFile(file)) ?? frames[0]);
}

/** The first frame in the bot's own code, if there is one. */
export function ownFrameText(stack: string | undefined): string | undefined {
  return frameText(ownFrame(stack));
}

export function frameText(frame: Frame | undefined): string | undefined {
  if (!frame) return undefined;
  const { text, opening, site } = frame;
  const name = opening.replace(/^async /, '');
  const row = !site ? text : name ? `${name}(${site})` : site;
  // The function's name opens a frame and the line number ends it.
  return printable(
    row.length <= MAX_QUOTE_CHARS ? row : `${shorten(row, 30)}${row.slice(30 - MAX_QUOTE_CHARS)}`.toWellFormed(),
  );
}
