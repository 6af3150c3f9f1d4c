import type { Incident } from '../incidents.js';
import type { Row } from '../rows.js';
import { listing, type ReplayView } from '../view-model.js';
import { button, html, setUsable } from './dom.js';
import { badgeElement, descriptionOf, rootElement, rowTable } from './row-table.js';

/** What a part of the page can ask of the whole. */
export interface Actions {
  select(incident: number): void;
  /** Selects it and scrolls its card into sight. */
  reveal(incident: number): void;
  open(row: Row): void;
}

/** A part of the page that follows the current incident. */
export interface Panel {
  element: HTMLElement;
  show(incident: number): void;
}

function card({ rows, labels }: ReplayView, incident: Incident, { open }: Actions): HTMLElement {
  const row = rows[incident.row]!;
  return html(
    'div',
    { class: 'card' },
    html('p', {}, html('strong', { class: 'red' }, incident.title), incident.root && rootElement(labels)),
    html('p', { class: 'call' }, badgeElement(row.badge), ` ${descriptionOf(row)}`),
    incident.message && html('p', { class: 'message' }, incident.message),
    html(
      'div',
      { class: 'bar' },
      html('span', { class: 'dim' }, incident.facts.join(' · ')),
      button(() => open(row), labels.open, html('kbd', {}, 'Enter')),
    ),
  );
}

function postmortemList({ postmortem, labels }: ReplayView): HTMLElement | null {
  const tones = [
    ['root', 'yellow'],
    ['then', 'dim'],
    ['fix', 'green'],
  ] as const;
  if (!postmortem) return null;
  const items = tones.flatMap(([key, tone]) => [
    html('dt', { class: tone }, labels[key]),
    html('dd', {}, postmortem[key]),
  ]);
  return html('dl', {}, ...items);
}

export function incidentPanel(view: ReplayView, actions: Actions): Panel {
  const { labels, incidents } = view;
  let current = -1;
  const heading = html('h2', { 'aria-live': 'polite' });
  const previous = button(() => actions.select(current - 1), `← ${labels.previous}`, html('kbd', {}, 'p'));
  const next = button(() => actions.select(current + 1), html('kbd', {}, 'n'), `${labels.next} →`);
  const bar = html('div', { class: 'bar' }, heading, ...(incidents.length > 0 ? [previous, next] : []));
  const body = html('div');

  function show(index: number): void {
    current = index;
    const incident = incidents[index];
    const { title, rows } = listing(view, index);
    const listed = rows.map((row) => view.rows[row]!);
    heading.textContent = incident?.heading ?? `✓ ${labels.noIncidents}`;
    setUsable(previous, index > 0);
    setUsable(next, index < incidents.length - 1);
    body.replaceChildren(html('h3', {}, title), rowTable(listed, labels, actions.open));
    if (incident) body.append(card(view, incident, actions));
  }

  return { element: html('section', { id: 'incident' }, bar, body, postmortemList(view)), show };
}
