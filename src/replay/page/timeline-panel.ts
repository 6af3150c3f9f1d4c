import { counted, fill, type Labels } from '../labels.js';
import { type Row, whenOf } from '../rows.js';
import { latencyOf } from '../times.js';
import type { ReplayView } from '../view-model.js';
import type { Actions, Panel } from './actions.js';
import { button, html, section, setUsable, svg } from './dom.js';
import {
  type Group,
  groupsOf,
  isInSight,
  LANE_PIXELS,
  laneShapes,
  markElement,
  middleOf,
  type Plot,
} from './lane-drawing.js';
import { cardParts } from './incident-panel.js';
import { type Lane, lanesOf, orderScale, type Range, timeScale } from './lanes.js';
import { descriptionOf, toolButton } from './row-table.js';

/** Room for the marks at both ends. */
const INSET_PIXELS = 14;
const REACH_PIXELS = 10;
const TICK_PIXELS = 190;
const ZOOM_STEP = 4;
const LEAST_ROWS = 6;

function tooltipOf(row: Row): string {
  return `#${row.shownN} ${whenOf(row)} ${descriptionOf(row)} ${row.latency} ${row.outcome.text}`;
}

/** Only the signs that this trail has. */
function legend({ rows, incidents, loops, labels }: ReplayView): HTMLElement {
  const items = [
    [incidents.length > 0, '✕', 'key', labels.incident],
    [incidents.length > 1, '3', 'key', labels.burst],
    [rows.some(({ root }) => root), '◆', 'gold', labels.rootCause],
    [loops.length > 0, '▮', 'gold', labels.loop],
    [rows.some(({ state }) => state === 'guard'), '◇', 'yellow', labels.guard],
    [rows.some(({ type }) => type === 'break'), '┆', 'yellow', labels.break],
  ] as const;
  const keys = items.map(
    ([has, mark, look, label]) => has && html('span', {}, html('b', { class: look }, mark), ` ${label}`),
  );
  return html('p', { class: 'legend dim' }, ...keys);
}

function laneName({ rows, tools }: Lane, all: Row[], labels: Labels, actions: Actions): HTMLElement {
  if (tools === 1) return toolButton(all[rows[0]!]!, labels, actions);
  return html('span', { class: 'badge grey' }, fill(labels.otherTools, { count: tools }));
}

/** `size` rows around `middle`, moved inside the `count` that there are. */
function rangeAround(middle: number, size: number, count: number): Range {
  const length = Math.min(count, Math.max(LEAST_ROWS, Math.ceil(size)));
  const from = Math.max(0, Math.min(count - length, Math.round(middle - (length - 1) / 2)));
  return [from, from + length];
}

class Timeline implements Panel {
  readonly element: HTMLElement;
  readonly #tracks: { lane: Lane; chart: SVGElement; cursor: SVGElement }[];
  readonly #axis = html('p', { class: 'axis' });
  /** The incident of a clicked mark, right under its lane. The page's own card may be screens away. */
  readonly #picked = html('div', { class: 'picked' });
  readonly #modes: HTMLElement[];
  readonly #zoomIn: HTMLElement;
  readonly #showAll: HTMLElement;
  #range: Range;
  #byTime = false;
  #plot?: Plot;
  /** The row of the current incident. */
  #current?: number;

  constructor(
    readonly view: ReplayView,
    readonly endAt: string,
    readonly actions: Actions,
  ) {
    const { rows, labels } = view;
    this.#range = [0, rows.length];
    this.#tracks = lanesOf(rows).map((lane) => {
      const chart = svg('svg', { height: LANE_PIXELS, 'aria-hidden': 'true' });
      return { lane, chart, cursor: svg('path', { class: 'cursor' }) };
    });
    this.#modes = [labels.byOrder, labels.byTime].map((label, index) =>
      button(() => this.#draw(this.#range, index === 1), label),
    );
    this.#zoomIn = button(() => this.#zoomOnCurrent(), labels.zoomIn);
    this.#showAll = button(() => this.#draw([0, rows.length]), labels.showAll);
    const cells = this.#tracks.flatMap(({ lane, chart }) => [
      html('p', { class: 'name' }, laneName(lane, rows, labels, actions)),
      chart,
      html('p', { class: 'longest dim' }, lane.longestMs !== null && `${labels.longest} ${latencyOf(lane.longestMs)}`),
    ]);
    const grid = html('div', { class: 'lanes' }, ...cells, this.#axis);
    this.element = section(
      'timeline',
      labels.timeline,
      [...this.#modes, this.#zoomIn, this.#showAll],
      grid,
      legend(view),
    );
    this.element.hidden = this.#tracks.length === 0;
    new ResizeObserver(() => this.#draw(this.#range)).observe(this.#axis);
  }

  show(incident: number): void {
    this.#picked.remove();
    const row = (this.#current = this.view.incidents[incident]?.row);
    const [plot, [from, to]] = [this.#plot, this.#range];
    if (!plot || row === undefined) return;
    if (isInSight(this.#range, row)) this.#drawCursor(plot);
    else this.#draw(rangeAround(row, to - from, plot.rows.length));
  }

  #zoomOnCurrent(): void {
    const [from, to] = this.#range;
    const middle = this.#current !== undefined && isInSight(this.#range, this.#current) ? this.#current : to - 1;
    this.#draw(rangeAround(middle, (to - from) / ZOOM_STEP, this.view.rows.length));
  }

  #choose({ rows }: Group, chart: SVGElement): void {
    const [first, last] = [rows[0]!, rows.at(-1)!];
    if (first === last) return this.#pick(first, chart);
    const range = rangeAround((first + last) / 2, 1.2 * (last - first + 1), this.view.rows.length);
    // Incidents of one instant never come apart by time.
    const isCloser = range[1] - range[0] < this.#range[1] - this.#range[0];
    this.#draw(range, this.#byTime && isCloser);
  }

  #pick(row: number, chart: SVGElement): void {
    const { view, actions } = this;
    const incident = view.incidents.findIndex((each) => each.row === row);
    const { top } = chart.getBoundingClientRect();
    actions.select(incident);
    this.#picked.replaceChildren(...cardParts(view, view.incidents[incident]!, actions));
    chart.nextElementSibling!.after(this.#picked);
    // The panel above has changed its height, and the mark is to stay under the finger.
    scrollBy(0, chart.getBoundingClientRect().top - top);
    for (const part of [this.#picked, chart]) part.scrollIntoView({ block: 'nearest' });
  }

  #draw(range: Range, byTime = this.#byTime): void {
    const { rows } = this.view;
    const pixels = this.#axis.clientWidth - 2 * INSET_PIXELS;
    if (pixels <= 0) return;
    const scale = byTime ? timeScale(rows, range, pixels, this.endAt) : orderScale(rows, range, pixels);
    const longestMs = Math.max(1, ...this.#tracks.map(({ lane }) => lane.longestMs ?? 0));
    const breaks = rows.flatMap(({ type }, row) => (type === 'break' && isInSight(range, row) ? [row] : []));
    const plot = { rows, range, scale, pixels, longestMs, breaks, byTime };
    [this.#plot, this.#range, this.#byTime] = [plot, range, byTime];

    for (const { lane, chart, cursor } of this.#tracks) this.#drawLane(plot, lane, chart, cursor);
    const steps = Math.max(1, Math.floor(pixels / TICK_PIXELS));
    this.#axis.replaceChildren(
      ...Array.from({ length: steps + 1 }, (_, step) => html('span', {}, scale.clock((step * pixels) / steps))),
    );
    this.#modes.forEach((mode, index) => mode.setAttribute('aria-pressed', String(index === Number(byTime))));
    setUsable(this.#zoomIn, range[1] - range[0] > LEAST_ROWS);
    setUsable(this.#showAll, range[1] - range[0] < rows.length);
    this.#drawCursor(plot);
  }

  #drawLane(plot: Plot, lane: Lane, chart: SVGElement, cursor: SVGElement): void {
    const { rows, labels } = this.view;
    const inSight = lane.rows.filter((row) => isInSight(plot.range, row));
    const marks = groupsOf(plot, inSight).map((group) => {
      const { length } = group.rows;
      const mark = markElement(
        plot,
        group,
        length > 1 ? counted(labels, 'incidents', length) : tooltipOf(rows[group.rows[0]!]!),
      );
      mark.onclick = (event) => {
        event.stopPropagation();
        this.#choose(group, chart);
      };
      return mark;
    });
    const shapes = laneShapes(plot, inSight, lane.tools === 1 ? rows[lane.rows[0]!]!.badge.tone : 'grey');
    const tooltip = svg('title');
    chart.replaceChildren(tooltip, svg('g', { transform: `translate(${INSET_PIXELS})` }, cursor, ...shapes, ...marks));

    const rowAt = ({ clientX }: MouseEvent): Row | undefined => {
      const x = clientX - chart.getBoundingClientRect().left - INSET_PIXELS;
      const distance = (row: number): number => Math.abs(middleOf(plot, row) - x) - plot.scale.bar(row)[1] / 2;
      const near = inSight.filter((row) => distance(row) <= REACH_PIXELS);
      return rows[near.sort((a, b) => distance(a) - distance(b))[0] ?? -1];
    };
    chart.onmousemove = (event) => {
      const row = rowAt(event);
      tooltip.textContent = row ? tooltipOf(row) : '';
    };
    chart.onclick = (event) => {
      const row = rowAt(event);
      if (row) this.actions.open(row);
    };
  }

  #drawCursor(plot: Plot): void {
    const row = this.#current;
    const line = row !== undefined && isInSight(plot.range, row) ? `M${middleOf(plot, row)} 0v${LANE_PIXELS}` : '';
    for (const { cursor } of this.#tracks) cursor.setAttribute('d', line);
  }
}

export function timelinePanel(view: ReplayView, endAt: string, actions: Actions): Panel {
  return new Timeline(view, endAt, actions);
}
