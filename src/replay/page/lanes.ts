// Where each row goes on the page's timeline.
import type { Badge } from '../badge.js';
import { fill } from '../labels.js';
import type { Row } from '../rows.js';
import { clockOf } from '../times.js';
import type { ReplayView } from '../view-model.js';

const MAX_LANES = 24;
const MAX_BAR_PIXELS = 14;

export interface Lane {
  badge: Badge;
  /** Indexes into the view's rows. */
  rows: number[];
  longestMs: number | null;
}

/** A horizontal scale, in pixels. */
export interface Scale {
  /** The left end and the width of a row's bar. */
  bar(row: number): [x: number, width: number];
  /** The clock at `x`. */
  clock(x: number): string;
}

function laneOf(view: ReplayView, badge: Badge, rows: number[]): Lane {
  const longest = rows.reduce((most, row) => Math.max(most, view.rows[row]!.ms ?? -1), -1);
  return { badge, rows, longestMs: longest < 0 ? null : longest };
}

/** A lane a tool, guards last. Past the limit, the least used tools without an incident share one. */
export function lanesOf(view: ReplayView): Lane[] {
  const byTool = new Map<string, number[]>();
  view.rows.forEach(({ type, tool }, index) => {
    const key = `${type} ${tool}`;
    if (type !== 'break') (byTool.get(key) ?? byTool.set(key, []).get(key)!).push(index);
  });
  const firstRow = (rows: number[]): Row => view.rows[rows[0]!]!;
  const ranked = [...byTool.values()]
    .map((rows) => ({ rows, troubled: rows.some((row) => view.rows[row]!.incident || view.rows[row]!.root) }))
    .sort((a, b) => Number(b.troubled) - Number(a.troubled) || b.rows.length - a.rows.length)
    .map(({ rows }) => rows);
  const rest = ranked.length > MAX_LANES ? ranked.splice(MAX_LANES - 1) : [];
  const lanes = ranked
    .sort((a, b) => firstRow(a).type.localeCompare(firstRow(b).type) || a[0]! - b[0]!)
    .map((rows) => laneOf(view, firstRow(rows).badge, rows));
  const shared: Badge = { text: fill(view.labels.otherTools, { count: rest.length }), tone: 'grey' };
  return rest.length > 0 ? [...lanes, laneOf(view, shared, rest.flat())] : lanes;
}

/** Rows evenly spaced, as in the terminal. */
export function orderScale(rows: Row[], pixels: number): Scale {
  const step = pixels / rows.length;
  const width = Math.max(1, Math.min(MAX_BAR_PIXELS, step * 0.7));
  return {
    bar: (row) => [(row + 0.5) * step - width / 2, width],
    clock: (x) => rows[Math.min(rows.length - 1, Math.floor(x / step))]?.time ?? '',
  };
}

/** Each bar from its call's start to its end. A call that never ended runs to `endAt`. */
export function timeScale(rows: Row[], endAt: string, pixels: number): Scale {
  let known = Date.parse(rows.find(({ at }) => Date.parse(at))?.at ?? '') || 0;
  const spans = rows.map(({ at, ms, n, lastN, state }): [number, number] => {
    // A break has no time of its own.
    known = Date.parse(at) || known;
    if (state === 'inFlight' || state === 'running') return [known, Math.max(known, Date.parse(endAt) || 0)];
    // A call that has only its result line was recorded as it ended.
    return n === lastN ? [known - (ms ?? 0), known] : [known, known + (ms ?? 0)];
  });
  const first = spans.reduce((least, [start]) => Math.min(least, start), Infinity);
  const perMs = pixels / spans.reduce((most, [, end]) => Math.max(most, end - first), 1);
  return {
    bar: (row) => [(spans[row]![0] - first) * perMs, Math.max(2, (spans[row]![1] - spans[row]![0]) * perMs)],
    clock: (x) => clockOf(new Date(first + x / perMs)),
  };
}
