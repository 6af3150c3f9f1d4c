// The timeline as a few paths a lane, whatever the number of lines.
import type { Row } from '../rows.js';
import { svg } from './dom.js';
import type { Lane, Scale } from './lanes.js';

export const LANE_PIXELS = 30;
export const TOP_PIXELS = 20;
export const AXIS_PIXELS = 22;
const TALLEST_BAR_PIXELS = 22;
const TICK_PIXELS = 130;

export interface Plot {
  rows: Row[];
  lanes: Lane[];
  scale: Scale;
  pixels: number;
  /** By time, a bar's length is its latency. By order, its height is the square root, so that short calls still show. */
  byTime: boolean;
}

export function middleOf({ scale }: Plot, row: number): number {
  const [x, width] = scale.bar(row);
  return Math.round(x + width / 2);
}

/** Shapes that fall on the same pixels are drawn once. */
function path(className: string, shapes: string[]): SVGElement {
  return svg('path', { class: className, d: [...new Set(shapes)].join('') });
}

const diamond = (x: number, y: number, r: number): string => `M${x} ${y - r}l${r} ${r}l${-r} ${r}l${-r} ${-r}z`;

function laneShapes(plot: Plot, lane: Lane, top: number): SVGElement[] {
  const floor = top + LANE_PIXELS - 4;
  const longestMs = Math.max(1, ...plot.lanes.map((each) => each.longestMs ?? 0));
  const where = (test: (row: Row) => boolean): number[] => lane.rows.filter((row) => test(plot.rows[row]!));
  const middles = (test: (row: Row) => boolean): number[] => where(test).map((row) => middleOf(plot, row));
  const bar = (row: number): string => {
    const [x, width] = plot.scale.bar(row).map(Math.round) as [number, number];
    const share = plot.byTime ? 0.5 : Math.sqrt(Math.max(0, plot.rows[row]!.ms ?? 0) / longestMs);
    const height = Math.max(3, Math.round(share * TALLEST_BAR_PIXELS));
    return `M${x} ${floor}h${width}v${-height}h${-width}z`;
  };
  const incidents = middles(({ incident }) => incident);
  const high = top + 7;
  return [
    path('tracks', [`M0 ${floor + 0.5}h${plot.pixels}`]),
    path(`bars ${lane.badge.tone}`, where(({ type, incident }) => type === 'call' && !incident).map(bar)),
    path('bars red', where(({ type, incident }) => type === 'call' && incident).map(bar)),
    path(
      'guards',
      middles(({ type }) => type === 'guard').map((x) => diamond(x, floor - 6, 5)),
    ),
    path(
      'root-mark',
      middles(({ root }) => root).map((x) => diamond(x, high, 11)),
    ),
    path(
      'incidents',
      incidents.map((x) => `M${x - 6} ${high}a6 6 0 1 0 12 0a6 6 0 1 0 -12 0`),
    ),
    path(
      'crosses',
      incidents.map((x) => `M${x - 2.5} ${high - 2.5}l5 5m0 -5l-5 5`),
    ),
  ];
}

function bottomOf({ lanes }: Plot): number {
  return TOP_PIXELS + lanes.length * LANE_PIXELS;
}

function ticks(plot: Plot): SVGElement[] {
  const steps = Math.max(1, Math.floor(plot.pixels / TICK_PIXELS));
  return Array.from({ length: steps + 1 }, (_, step) => {
    const x = (step * plot.pixels) / steps;
    const anchor = step === 0 ? 'start' : step === steps ? 'end' : 'middle';
    return svg('text', { x, y: bottomOf(plot) + 14, 'text-anchor': anchor }, plot.scale.clock(x));
  });
}

export function plotShapes(plot: Plot): SVGElement[] {
  const breaks = plot.rows.flatMap(({ type }, row) => (type === 'break' ? [middleOf(plot, row)] : []));
  return [
    path(
      'breaks',
      breaks.map((x) => `M${x} ${TOP_PIXELS}V${bottomOf(plot)}`),
    ),
    ...plot.lanes.flatMap((lane, index) => laneShapes(plot, lane, TOP_PIXELS + index * LANE_PIXELS)),
    ...ticks(plot),
  ];
}

/** A pointer at the incident's row, and a band over the rows listed before it. */
export function cursorShapes(plot: Plot, row: number, before: number[]): SVGElement[] {
  const x = middleOf(plot, row);
  const from = Math.min(x, ...before.map((index) => plot.scale.bar(index)[0] - 3));
  return [
    path('lead-up', [`M${from} ${TOP_PIXELS - 4}H${x}V${bottomOf(plot)}H${from}z`]),
    path('cursor', [`M${x} 9V${bottomOf(plot)}`, `M${x - 5} 2h10l-5 7z`]),
  ];
}
