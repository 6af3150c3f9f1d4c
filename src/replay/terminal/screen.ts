import type { OpenCall } from '../../chain/entry.js';
import { fill } from '../labels.js';
import type { Row } from '../rows.js';
import { cutLine, gap, widthOf } from '../spans.js';
import type { Span } from '../tones.js';
import { listing, type ReplayView } from '../view-model.js';
import { fieldsOf } from '../whole-line.js';
import {
  leftAndRight,
  cardLines,
  definitionLines,
  dim,
  headerLines,
  partLines,
  timelineLines,
  type Definition,
  verdictLines,
} from './blocks.js';
import { tableLines } from './table.js';

export interface Size {
  columns: number;
  rows: number;
}

/** Where the viewer is. */
export interface Place {
  /** An index into `incidents`; -1 if there is none. */
  incident: number;
  /** The selected row, counted up from the card, or from the last row if there is no card. */
  up: number;
}

const MARGIN = 1;
/** What the header, the timeline, a list of five, a card and the keys usually take. */
const ROWS_BELOW_PARTS = 22;
/** The same without the list and the card. */
const FRAME_ROWS = 9;
const CURSOR: Span = { text: '❯', bold: true };

/** The rows that can be selected, top to bottom, as indexes into `rows`. */
export function selectable(view: ReplayView, incident: number): number[] {
  const card = view.incidents[incident];
  return card ? [...card.before, card.row] : view.latest;
}

function keysLine(keys: [key: string, label: string][], columns: number): Span[] {
  const spaced = (space: number): Span[] =>
    keys.flatMap(([key, label]) => [gap(space), { text: key, bold: true }, dim(` ${label}`)]).slice(1);
  return widthOf(spaced(3)) <= columns ? spaced(3) : spaced(2);
}

/** `body` above `footer`, in exactly `size`, inside the margins. A line that opens with the cursor has it in the margin. */
function framed(body: Span[][], footer: Span[], size: Size): Span[][] {
  const lines = Array.from({ length: size.rows - 1 }, (_, index) => body[index] ?? []);
  return [...lines, footer].map((line) => cutLine(line[0] === CURSOR ? line : [gap(MARGIN), ...line], size.columns));
}

/** The title and as many rows as fit in `height`, the selected one among them. */
function listLines(view: ReplayView, place: Place, columns: number, height: number): Span[][] {
  const { title, rows } = listing(view, place.incident);
  const selected = selectable(view, place.incident).length - 1 - place.up;
  const first = Math.max(0, Math.min(rows.length - height, selected));
  const lines = tableLines(
    rows.map((index) => view.rows[index]!),
    columns - 4,
    view.labels,
  ).map((line, index) => (index === selected ? [CURSOR, gap(2), ...line] : [gap(2), ...line]));
  const hidden = { '↑': first, '↓': rows.length - first - height };
  const more = Object.entries(hidden)
    .filter(([, count]) => count > 0)
    .map(([arrow, count]) => dim(`  ${arrow} ${fill(view.labels.hiddenRows, { count })}`));
  return [[{ text: title, bold: true }, ...more], ...lines.slice(first, first + height)];
}

export function incidentScreen(view: ReplayView, place: Place, size: Size): Span[][] {
  const { labels } = view;
  const columns = size.columns - 2 * MARGIN;
  const incident = view.incidents[place.incident];
  const header = headerLines(view, columns);
  const timeline = timelineLines(view, place.incident, columns);
  const card = incident ? cardLines(view, incident, columns) : [];
  if (place.up === 0) card[1]?.unshift(CURSOR);
  const verdict = verdictLines(view, columns);

  // Beside these blocks, the screen needs the list's title, one row of the list, and the keys.
  const roomBeside = (...blocks: Span[][][]): number => size.rows - [timeline, card, ...blocks].flat().length - 2;
  // The height is what any incident leaves, so that stepping does not make the parts come and go.
  const rowsBelow = view.incidents.length > 0 ? ROWS_BELOW_PARTS : FRAME_ROWS + view.latest.length;
  const { lines: parts, left } = partLines(view, columns, size.rows - verdict.length - rowsBelow);
  // A low window loses the header, then the parts, then the verdict, before any of the card.
  const choices = [[verdict, parts, header], [verdict, parts], [verdict]];
  const [shownVerdict = [], shownParts = [], shownHeader = []] =
    choices.find((blocks) => roomBeside(...blocks) > 0) ?? [];
  const room = roomBeside(shownVerdict, shownParts, shownHeader);
  const list = listLines(view, place, columns, Math.max(1, room));
  const spare = room - (list.length - 1);
  const blank = (rank: number): Span[][] => (spare >= rank ? [[]] : []);
  const hint = left.length > 0 ? [gap(2), dim(fill(labels.moreInReport, { parts: left.join(', ') }))] : [];
  const top = [blank(5), shownVerdict, shownParts, blank(1).map(() => hint), shownHeader, blank(2)];
  const body = [...top, timeline, blank(4), list, blank(3), card].flat();

  const stepping: [string, string][] = [
    ['←p', labels.previous],
    ['n→', labels.next],
  ];
  const always: [string, string][] = [
    ['↑↓', labels.select],
    ['Enter', labels.open],
    ['q', labels.quit],
  ];
  return framed(body, keysLine(incident ? [...stepping, ...always] : always, columns), size);
}

/** Every key of a row's lines: its outcome first, then its start. */
export function wholeLines(row: Row, lines: Map<number, OpenCall>, view: ReplayView, size: Size): Span[][] {
  const columns = size.columns - 2 * MARGIN;
  const blocks = [...new Set([row.lastN, row.n])].flatMap((n) => {
    const line = row.type === 'break' ? undefined : lines.get(n);
    if (!line) return [];
    const fields = fieldsOf(line).map(([key, texts]): Definition => [dim(key), texts]);
    return [[], [{ text: fill(view.labels.line, { n }), bold: true }], ...definitionLines(fields, columns)];
  });
  return [...tableLines([row], columns, view.labels), ...blocks];
}

/** How many of `wholeLines` a screen holds. */
export function pageHeight({ rows }: Size): number {
  return Math.max(1, rows - 2);
}

export function wholeLineScreen(lines: Span[][], top: number, { labels }: ReplayView, size: Size): Span[][] {
  const columns = size.columns - 2 * MARGIN;
  const shown = lines.slice(top, top + pageHeight(size));
  const keys: [string, string][] = [
    ['↑↓', labels.scroll],
    ['Enter', labels.back],
    ['q', labels.quit],
  ];
  const position = fill(labels.shown, { first: top + 1, last: top + shown.length, count: lines.length });
  return framed(shown, leftAndRight(keysLine(keys, columns), [dim(position)], columns), size);
}
