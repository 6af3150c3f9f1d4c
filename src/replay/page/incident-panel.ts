import type { Incident } from '../incidents.js';
import { listing, noIncidentText, type ReplayView } from '../view-model.js';
import type { Actions, Panel } from './actions.js';
import { button, html, setUsable } from './dom.js';
import { descriptionOf, rootElement, rowTable, toolButton } from './row-table.js';

export function cardParts({ rows, labels }: ReplayView, incident: Incident, actions: Actions): HTMLElement[] {
  const row = rows[incident.row]!;
  const link = Object.assign(actions.link(row.shownN), { title: labels.link });
  return [
    html('p', {}, html('strong', { class: 'red' }, incident.title), incident.root && rootElement(labels)),
    html('p', { class: 'call' }, toolButton(row, labels, actions), ` ${descriptionOf(row)}`),
    html('p', { class: 'message' }, incident.messageLines.join('\n')),
    html(
      'div',
      { class: 'bar' },
      html('span', { class: 'dim' }, link, ...incident.facts.slice(1).map((fact) => ` · ${fact}`)),
      button(() => actions.open(row), labels.open, html('kbd', {}, 'Enter')),
    ),
  ];
}

/** The card stands right under the buttons that step, so both stay in place and in sight. */
export function incidentPanel(view: ReplayView, actions: Actions): Panel & { card: HTMLElement } {
  const { labels, incidents } = view;
  let current = -1;
  const heading = html('h2', { 'aria-live': 'polite' });
  const previous = button(() => actions.select(current - 1), `← ${labels.previous}`, html('kbd', {}, 'p'));
  const next = button(() => actions.select(current + 1), html('kbd', {}, 'n'), `${labels.next} →`);
  const bar = html('div', { class: 'bar' }, heading, ...(incidents.length > 1 ? [previous, next] : []));
  const card = html('div', { class: 'card', tabindex: -1 });
  const before = html('div');

  function show(index: number): void {
    current = index;
    const incident = incidents[index];
    const { title, rows } = listing(view, index);
    const listed = rows.map((row) => view.rows[row]!);
    heading.textContent = incident?.heading ?? noIncidentText(view);
    setUsable(previous, index > 0);
    setUsable(next, index < incidents.length - 1);
    if (incident) card.replaceChildren(...cardParts(view, incident, actions));
    before.replaceChildren(html('h3', {}, title), rowTable(listed, view, actions));
  }

  const top = html('div', { class: 'current' }, bar, incidents.length > 0 && card);
  return { element: html('section', { id: 'incident' }, top, before), card, show };
}
