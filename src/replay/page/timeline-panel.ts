import type { Labels } from '../labels.js';
import { latencyOf } from '../times.js';
import type { ReplayView } from '../view-model.js';
import { button, html, svg } from './dom.js';
import type { Actions, Panel } from './incident-panel.js';
import { AXIS_PIXELS, cursorShapes, LANE_PIXELS, middleOf, type Plot, plotShapes, TOP_PIXELS } from './lane-drawing.js';
import { type Lane, lanesOf, orderScale, timeScale } from './lanes.js';
import { badgeElement, descriptionOf } from './row-table.js';

/** Room for the marks at both ends. */
const INSET_PIXELS = 12;
const REACH_PIXELS = 12;

/** The row under the pointer. An incident within reach wins, since in a long trail it shares its pixel. */
function rowAt(plot: Plot, x: number, y: number): number | undefined {
  const offset = (row: number): number => Math.abs(middleOf(plot, row) - x);
  const near = (plot.lanes[Math.floor((y - TOP_PIXELS) / LANE_PIXELS)]?.rows ?? [])
    .filter((row) => offset(row) <= REACH_PIXELS + plot.scale.bar(row)[1] / 2)
    .sort((a, b) => offset(a) - offset(b));
  return near.find((row) => plot.rows[row]!.incident) ?? near[0];
}

function legend(labels: Labels): HTMLElement {
  const items = [
    ['✕', 'red', labels.incident],
    ['◆', 'yellow', labels.root],
    ['◇', 'yellow', labels.guard],
    ['┆', 'yellow', labels.break],
  ] as const;
  const keys = items.map(([mark, tone, label]) => html('span', {}, html('b', { class: tone }, mark), ` ${label}`));
  return html('p', { class: 'legend dim' }, ...keys);
}

function laneGrid(lanes: Lane[], chart: SVGElement, labels: Labels): HTMLElement {
  const longest = [labels.longest, ...lanes.map(({ longestMs }) => latencyOf(longestMs))];
  return html(
    'div',
    { class: 'lanes' },
    html('div', {}, ...lanes.map(({ badge }) => html('p', {}, badgeElement(badge)))),
    chart,
    html('div', { class: 'longest dim' }, ...longest.map((text) => html('p', {}, text))),
  );
}

export function timelinePanel(view: ReplayView, endAt: string, actions: Actions): Panel {
  const { rows, incidents, labels } = view;
  const lanes = lanesOf(view);
  const [cursor, shapes, tooltip] = [svg('g'), svg('g'), svg('title')];
  const height = TOP_PIXELS + lanes.length * LANE_PIXELS + AXIS_PIXELS;
  const inset = svg('g', { transform: `translate(${INSET_PIXELS})` }, cursor, shapes);
  const chart = svg('svg', { height, role: 'img', 'aria-label': labels.timeline }, tooltip, inset);
  const modes = [labels.byOrder, labels.byTime].map((label, index) => button(() => draw(index === 1), label));
  let plot: Plot | undefined;
  let current = -1;

  function draw(byTime: boolean): void {
    const pixels = chart.clientWidth - 2 * INSET_PIXELS;
    plot = { rows, lanes, pixels, byTime, scale: byTime ? timeScale(rows, endAt, pixels) : orderScale(rows, pixels) };
    modes.forEach((mode, index) => mode.setAttribute('aria-pressed', String(index === Number(byTime))));
    shapes.replaceChildren(...plotShapes(plot));
    show(current);
  }

  function show(index: number): void {
    current = index;
    const incident = incidents[index];
    if (plot && incident) cursor.replaceChildren(...cursorShapes(plot, incident.row, incident.before));
  }

  function pointedAt({ clientX, clientY }: MouseEvent): number | undefined {
    const { left, top } = chart.getBoundingClientRect();
    return plot && rowAt(plot, clientX - left - INSET_PIXELS, clientY - top);
  }

  chart.onmousemove = (event) => {
    const row = rows[pointedAt(event) ?? -1];
    tooltip.textContent = row ? `#${row.n} ${row.time} ${descriptionOf(row)} ${row.latency} ${row.outcome.text}` : '';
  };
  chart.onclick = (event) => {
    const row = pointedAt(event);
    if (row === undefined) return;
    if (rows[row]!.incident) actions.reveal(incidents.findIndex((incident) => incident.row === row));
    else actions.open(rows[row]!);
  };
  new ResizeObserver(() => draw(plot?.byTime ?? false)).observe(chart);
  const bar = html('div', { class: 'bar' }, html('h2', {}, labels.timeline), ...modes);
  const element = html('section', { id: 'timeline' }, bar, laneGrid(lanes, chart, labels), legend(labels));
  element.hidden = lanes.length === 0;
  return { element, show };
}
