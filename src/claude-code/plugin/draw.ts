// Turns the terminal viewer's lines into Claude Code's elements. It uses only text, which every client can draw.
import { cutLine } from '../../replay/spans.js';
import { cardLines, headerLines, partLines, timelineLines, verdictLines } from '../../replay/terminal/blocks.js';
import { tableLines } from '../../replay/terminal/table.js';
import { PALETTE, type Span, type Tone } from '../../replay/tones.js';
import { listing, type ReplayView } from '../../replay/view-model.js';
import type { Drawing, Elements } from './host.js';

/** These follow the user's theme. */
const THEME_COLORS: Partial<Record<Tone, string>> = { red: 'error', yellow: 'warning', green: 'success' };

/** A narrower pane leaves out the latencies, to make room for the descriptions. */
const LEAST_COLUMNS_FOR_LATENCY = 56;
const MARGIN = 1;

function styleOf({ tone, filled }: Span): object {
  if (!tone) return {};
  if (filled) return { color: '#ffffff', backgroundColor: PALETTE[tone].hex };
  return tone === 'dim' ? { dimColor: true } : { color: THEME_COLORS[tone] ?? PALETTE[tone].hex };
}

export function drawLine({ Text }: Elements, line: Span[]): Drawing {
  const spans = line.map((span) => Text({ ...styleOf(span), ...(span.bold && { bold: true }), children: span.text }));
  // An empty text would take no row.
  return Text({ mono: true, wrap: 'truncate', children: spans.length > 0 ? spans : ' ' });
}

export interface PaneState {
  /** An index into `incidents`; -1 if there is none. */
  current: number;
  columns: number;
  /** How many rows are in sight without scrolling. */
  rows: number;
  step: (by: number) => void;
}

function listLines(view: ReplayView, current: number, columns: number): Span[][] {
  const { title, rows } = listing(view, current);
  const listed = rows.map((index) => ({
    ...view.rows[index]!,
    ...(columns < LEAST_COLUMNS_FOR_LATENCY && { latency: '' }),
  }));
  return [[{ text: title, bold: true }], ...tableLines(listed, columns, view.labels)];
}

function drawKeys({ Box, Button }: Elements, { labels, incidents }: ReplayView, { current, step }: PaneState): Drawing {
  const button = (hotkey: string, label: string, by: number): Drawing =>
    Button({ key: hotkey, hotkey, label, plain: true, dimColor: !incidents[current + by], onPress: () => step(by) });
  return Box({ gap: 3, children: [button('p', labels.previous, -1), button('n', labels.next, 1)] });
}

export function drawPane(elements: Elements, view: ReplayView, state: PaneState): Drawing {
  const { current } = state;
  const columns = state.columns - 2 * MARGIN;
  const draw = (lines: Span[][]): Drawing[] => lines.map((line) => drawLine(elements, cutLine(line, columns)));
  const incident = view.incidents[current];
  const header = draw(headerLines(view, columns));
  const timeline = draw(view.rows.length > 0 ? timelineLines(view, current, columns) : []);
  const list = draw(listLines(view, current, columns));
  const card = draw(incident ? cardLines(view, incident, columns) : []);
  const verdict = draw(verdictLines(view, columns));
  const fix = draw(partLines(view, columns, 0).lines);
  const keys = incident ? [drawKeys(elements, view, state)] : [];

  const blocks = [[...verdict, ...fix], header, timeline, list, card, keys].filter((block) => block.length > 0);
  const spaced = blocks.flatMap((block) => [...draw([[]]), ...block]).slice(1);
  // In a low pane, what matters most comes first, and the rest is scrolled to.
  const low = [verdict, keys, timeline, card, fix, list, header].flat();
  const children = [spaced, blocks.flat()].find(({ length }) => length <= state.rows) ?? low;
  return elements.Box({ flexDirection: 'column', paddingX: MARGIN, children });
}
