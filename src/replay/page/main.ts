// The script of the page that `blackbox replay --html` writes.
import type { PageData } from '../html.js';
import { buildView } from '../view-model.js';
import { keptLines } from '../whole-line.js';
import { html } from './dom.js';
import { type Actions, incidentPanel } from './incident-panel.js';
import { showWhole } from './line-dialog.js';
import { lineList } from './line-list.js';
import { timelinePanel } from './timeline-panel.js';

// By position too, so that p and n work on a Korean keyboard.
const STEPS: Record<string, number> = { p: -1, KeyP: -1, ArrowLeft: -1, n: 1, KeyN: 1, ArrowRight: 1 };

const { trail, analysis, options } = JSON.parse(document.getElementById('data')!.textContent) as PageData;
const view = buildView(trail, analysis, options);
const { labels, counts, incidents } = view;
const lines = new Map(keptLines(trail).map((line) => [line.n, line]));
let current = incidents.length - 1;

const actions: Actions = {
  select(incident) {
    if (!incidents[incident]) return;
    current = incident;
    for (const panel of panels) panel.show(current);
  },
  reveal(incident) {
    actions.select(incident);
    document.querySelector('.card')?.scrollIntoView({ block: 'nearest' });
  },
  open: (row) => showWhole(row, lines, labels),
};
const panels = [timelinePanel(view, trail.at, actions), incidentPanel(view, actions)];
for (const panel of panels) panel.show(current);

document.addEventListener('keydown', (event) => {
  const target = event.target as Element;
  if (event.ctrlKey || event.metaKey || event.altKey || target.closest('[type=search], dialog')) return;
  const step = STEPS[event.key] ?? STEPS[event.code];
  const incident = incidents[current];
  if (step) actions.reveal(current + step);
  else if (event.key === 'Enter' && target === document.body && incident) actions.open(view.rows[incident.row]!);
  else return;
  event.preventDefault();
});

const about = [`${view.at} ${view.zone}`, `${labels.session} ${view.session}`, ...Object.values(counts)];
document.querySelector('header')!.append(html('p', { id: 'about', class: 'dim' }, about.join(' · ')));
document
  .querySelector('main')!
  .append(...panels.map(({ element }) => element), lineList(view, trail.entries, actions.open));
