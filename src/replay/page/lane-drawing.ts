// One lane of the timeline, as a few paths and a bounded number of marks, whatever the number of lines.
import type { Row } from '../rows.js';
import { svg } from './dom.js';
import type { Range, Scale } from './lanes.js';

export const LANE_PIXELS = 34;
const FLOOR = LANE_PIXELS - 4;
const TALLEST_BAR_PIXELS = 24;
/** Incidents that are closer than this share one mark, so that no mark covers another. */
const MARK_PIXELS = 26;
const MARK_Y = 15;
const MAX_MARK_COUNT = 99;

export interface Plot {
  rows: Row[];
  range: Range;
  scale: Scale;
  pixels: number;
  longestMs: number;
  /** The indexes of the breaks in sight. */
  breaks: number[];
  /** By time, a bar's length is its latency. By order, its height is the square root, so that short calls still show. */
  byTime: boolean;
}

/** The incidents of one mark. */
export interface Group {
  x: number;
  rows: number[];
}

export function middleOf({ scale }: Plot, row: number): number {
  const [x, width] = scale.bar(row);
  return Math.round(x + width / 2);
}

export function isInSight([from, to]: Range, row: number): boolean {
  return row >= from && row < to;
}

/** Shapes that fall on the same pixels are drawn once. */
function path(className: string, shapes: string[]): SVGElement {
  return svg('path', { class: className, d: [...new Set(shapes)].join('') });
}

const diamond = (x: number, y: number, r: number): string => `M${x} ${y - r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`;

/** The track, the bars, the guards and the breaks. `rows` are the lane's rows in sight. */
export function laneShapes(plot: Plot, rows: number[], tone: string): SVGElement[] {
  const where = (test: (row: Row) => boolean): number[] => rows.filter((row) => test(plot.rows[row]!));
  const bar = (row: number): string => {
    const [x, width] = plot.scale.bar(row).map(Math.round) as [number, number];
    const share = plot.byTime ? 0.4 : Math.sqrt(Math.max(0, plot.rows[row]!.ms ?? 0) / plot.longestMs);
    const height = Math.max(3, Math.round(share * TALLEST_BAR_PIXELS));
    return `M${x} ${FLOOR}h${width}v${-height}h${-width}z`;
  };
  const guards = where(({ type, incident }) => type === 'guard' && !incident);
  const healthyRoots = where(({ root, incident }) => root && !incident);
  return [
    path('tracks', [`M0 ${FLOOR + 0.5}h${plot.pixels}`]),
    path(
      'breaks',
      plot.breaks.map((row) => `M${middleOf(plot, row)} 0v${LANE_PIXELS}`),
    ),
    path(
      `bars ${tone}`,
      where(({ type, incident, loop }) => type === 'call' && !incident && loop === undefined).map(bar),
    ),
    path('bars looped', where(({ incident, loop }) => !incident && loop !== undefined).map(bar)),
    path('bars red', where(({ type, incident }) => type === 'call' && incident).map(bar)),
    path(
      'guards',
      guards.map((row) => diamond(middleOf(plot, row), FLOOR - 7, 5)),
    ),
    path(
      'root-mark',
      healthyRoots.map((row) => diamond(middleOf(plot, row), MARK_Y, 9)),
    ),
  ];
}

export function groupsOf(plot: Plot, rows: number[]): Group[] {
  const incidents = rows.filter((row) => plot.rows[row]!.incident).map((row) => ({ row, x: middleOf(plot, row) }));
  const groups: Group[] = [];
  for (const { row, x } of incidents.sort((a, b) => a.x - b.x)) {
    const last = groups.at(-1);
    if (last && x - last.x < MARK_PIXELS) last.rows.push(row);
    else groups.push({ x, rows: [row] });
  }
  for (const group of groups) group.rows.sort((a, b) => a - b);
  return groups;
}

/** A cross for one incident. Several get a larger mark that counts them. */
export function markElement(plot: Plot, { x, rows }: Group, title: string): SVGElement {
  const isBurst = rows.length > 1;
  const hasRoot = rows.some((row) => plot.rows[row]!.root);
  const count = rows.length > MAX_MARK_COUNT ? `${MAX_MARK_COUNT}+` : String(rows.length);
  return svg(
    'g',
    {
      class: `incident-mark${isBurst ? ' burst' : ''}${hasRoot ? ' has-root' : ''}`,
      transform: `translate(${x} ${MARK_Y})`,
    },
    svg('title', {}, title),
    svg('rect', { x: -MARK_PIXELS / 2, y: -MARK_Y, width: MARK_PIXELS, height: LANE_PIXELS }),
    svg('circle', { r: isBurst ? 12 : 7.5 }),
    isBurst ? svg('text', { y: 4 }, count) : svg('path', { d: 'M-3 -3l6 6m0 -6l-6 6' }),
  );
}
