import type { Ending } from '../chain/process.js';
import type { Totals } from '../chain/tally.js';
import type { WriterState } from '../chain/trail.js';
import { isBadEnding } from '../chain/ending.js';
import { printable, shorten } from '../printable.js';
import { counted, fill, labelsOf, type Lang } from './labels.js';
import { cutLine, paint, widthOf } from './spans.js';
import { ageOf, dateAndClockOf } from './times.js';
import type { Span, Tone } from './tones.js';

export interface StatusView {
  writer: WriterState | 'frozen';
  startedAt: string;
  /** The time of the last line. */
  lastAt: string | null;
  totals: Totals;
  slot?: string;
  ending?: Ending;
  /** One of the recorder's own failures. */
  problem?: string;
}

export interface StatusPart extends Span {
  name: 'dot' | 'state' | 'slot' | 'clock' | 'age' | 'calls' | 'incidents' | 'problem';
}

const MAX_PROBLEM_CHARS = 120;
const LEAST_PROBLEM_COLUMNS = 24;
const LOOKS = {
  live: { dot: '●', tone: 'red' },
  frozen: { dot: '◌', tone: 'yellow' },
  closed: { dot: '■', tone: 'dim' },
  dead: { dot: '✕', tone: 'purple' },
} satisfies Record<string, { dot: string; tone: Tone }>;

/** The parts that a narrow line leaves out, in this order. */
const DROPPED_WHEN_NARROW = ['clock', 'age', 'calls'];

/** The parts of the line, in order. The clock and the age stand still at the last line of a writer that has ended. */
export function statusParts(status: StatusView, { lang, now }: { lang: Lang; now: Date }): StatusPart[] {
  const { writer, startedAt, lastAt, totals, slot, ending, problem } = status;
  const labels = labelsOf(lang);
  // A bot that exits with a failing status has still closed its folder.
  const hasFailed = writer === 'closed' && ending !== undefined && isBadEnding(ending);
  const state = writer === 'attended' ? 'live' : hasFailed ? 'dead' : writer;
  const { dot, tone } = LOOKS[state];
  const clock = state === 'closed' || state === 'dead' ? new Date(lastAt ?? startedAt) : now;
  const incidents = counted(labels, 'incidents', totals.incidents);
  const parts: (StatusPart | false)[] = [
    { name: 'dot', text: dot, tone },
    { name: 'state', text: labels[state], tone, bold: true },
    slot !== undefined && { name: 'slot', text: fill(labels.slot, { slot: printable(slot) }) },
    { name: 'clock', text: dateAndClockOf(clock) },
    { name: 'age', text: ageOf(clock.getTime() - Date.parse(startedAt), labels), tone: 'dim' },
    { name: 'calls', text: counted(labels, 'calls', totals.calls) },
    totals.incidents > 0
      ? { name: 'incidents', text: `▲ ${incidents}`, tone: 'yellow', bold: true }
      : { name: 'incidents', text: incidents, tone: 'dim' },
    !!problem && { name: 'problem', text: `! ${shorten(printable(problem), MAX_PROBLEM_CHARS)}`, tone: 'red' },
  ];
  return parts.filter((part) => part !== false);
}

function spaced(parts: StatusPart[]): Span[] {
  return parts.flatMap((part, index) => (index === 0 ? [part] : [{ text: index === 1 ? ' ' : '  ' }, part]));
}

/** The parts with their spaces between them, in at most `columns`. */
export function statusSpans(
  status: StatusView,
  { columns = Infinity, ...options }: { lang: Lang; now: Date; columns?: number },
): Span[] {
  let parts = statusParts(status, options);
  // A long problem is cut before anything is dropped for it.
  const spare = Math.max(0, widthOf(parts.filter(({ name }) => name === 'problem')) - LEAST_PROBLEM_COLUMNS);
  for (const dropped of DROPPED_WHEN_NARROW) {
    if (widthOf(spaced(parts)) - spare > columns) parts = parts.filter(({ name }) => name !== dropped);
  }
  return cutLine(spaced(parts), columns);
}

/** `● REC  2026-12-25 16:57:01  12m 3s  128 calls  ▲ 2 incidents`, without a line end. */
export function statusLine(
  status: StatusView,
  options: { lang: Lang; color: boolean; now: Date; columns?: number },
): string {
  return paint(statusSpans(status, options), options.color);
}
