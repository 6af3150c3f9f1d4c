import type { Badge } from '../badge.js';
import { fill, type Labels } from '../labels.js';
import type { Row } from '../rows.js';
import { html } from './dom.js';

const COLUMNS = ['time', 'tool', 'description', 'latency', 'outcome'] as const;

export function badgeElement({ text, tone }: Badge): HTMLElement {
  return html('span', { class: `badge ${tone}`, title: text }, text);
}

export function rootElement(labels: Labels): HTMLElement {
  return html('span', { class: 'root' }, `◆ ${labels.root.toUpperCase()}`);
}

export function descriptionOf({ agent, description }: Row): string {
  return agent === null ? description.text : `↳ ${description.text}`;
}

function rowElement(row: Row, labels: Labels, open: (row: Row) => void): HTMLElement {
  const isLine = row.type !== 'break';
  const name = `${fill(labels.line, { n: row.n })}: ${labels.open}`;
  const element = html(
    'tr',
    { class: row.incident ? 'incident' : row.type },
    html('td', { class: 'n' }, isLine ? html('button', { 'aria-label': name }, `#${row.n}`) : `#${row.n}`),
    html('td', { class: 'time' }, row.time),
    html('td', { class: 'tool' }, isLine && badgeElement(row.badge)),
    html('td', { class: 'description' }, descriptionOf(row), row.root && rootElement(labels)),
    html('td', { class: 'latency' }, row.latency),
    html('td', { class: `outcome ${row.outcome.tone}` }, `${row.outcome.mark} ${row.outcome.text}`),
  );
  // A drag that selects text ends in a click too.
  element.onclick = ({ detail }) => {
    if (isLine && (detail === 0 || !String(getSelection()))) open(row);
  };
  return element;
}

export function rowTable(rows: Row[], labels: Labels, open: (row: Row) => void): HTMLTableElement {
  return html('table', {}, html('tbody', {}, ...rows.map((row) => rowElement(row, labels, open))));
}

export function tableHead(labels: Labels): HTMLElement {
  const heads = COLUMNS.map((name) => html('th', { class: name }, labels[name]));
  return html('thead', {}, html('tr', {}, html('th', { class: 'n' }, '#'), ...heads));
}
