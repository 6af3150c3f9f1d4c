import { toolName } from '../badge.js';
import { fill, type Labels, tokensText } from '../labels.js';
import type { Row } from '../rows.js';
import type { ReplayView } from '../view-model.js';
import type { Actions } from './actions.js';
import { button, html } from './dom.js';

const COLUMNS = ['time', 'tool', 'description', 'latency', 'outcome'] as const;
const MAX_INDENT = 6;

/** A long name wraps after a slash or an underscore, not in the middle of a word. */
function breakable(name: string): (string | Node)[] {
  return name.split(/(?<=[/_:])/).flatMap((part) => [part, html('wbr')]);
}

/** The tool's whole name, since two names may differ only at their ends. A click lists that tool alone. */
export function toolButton({ tool, badge }: Row, labels: Labels, actions: Actions): HTMLElement {
  const element = button(() => actions.list({ tool }), ...breakable(toolName(tool)));
  // The keyboard has the list's own choice of tool, and is spared a stop in every row.
  return Object.assign(element, { className: `badge ${badge.tone}`, title: labels.onlyTool, tabIndex: -1 });
}

export function rootElement(labels: Labels): HTMLElement {
  return html('span', { class: 'root' }, `◆ ${labels.rootCause}`);
}

export function descriptionOf({ agent, description }: Row): string {
  return agent === null ? description.text : `↳\u00a0${description.text}`;
}

interface Placement {
  /** How many of the listed calls it was made inside. */
  depth: number;
  showsRun: boolean;
  /** What it failed with. */
  message?: string;
}

function rowElement(row: Row, { depth, showsRun, message }: Placement, labels: Labels, actions: Actions): HTMLElement {
  const isLine = row.type !== 'break';
  const name = `${fill(labels.line, { n: row.shownN })}: ${labels.open}`;
  const notes = [
    showsRun && row.run !== null && fill(labels.run, { run: row.run }),
    row.model,
    row.tokens && tokensText(labels, row.tokens),
  ];
  const note = notes.filter(Boolean).join(' · ');
  const tool = html('td', { class: depth > 0 ? 'tool nested' : 'tool' }, isLine && toolButton(row, labels, actions));
  tool.style.setProperty('--depth', String(Math.min(depth, MAX_INDENT)));
  const element = html(
    'tr',
    { class: `${row.incident ? 'incident' : row.type}${row.loop === undefined ? '' : ' looped'}` },
    html('td', { class: 'n' }, isLine ? html('button', { 'aria-label': name }, `#${row.shownN}`) : `#${row.n}`),
    html('td', { class: 'time' }, row.date && html('small', {}, `${row.date} `), row.time),
    tool,
    html(
      'td',
      { class: 'description' },
      descriptionOf(row),
      row.root && rootElement(labels),
      message && html('small', { class: 'red' }, message),
      note && html('small', {}, note),
    ),
    html('td', { class: 'latency' }, row.latency),
    html(
      'td',
      { class: `outcome ${row.outcome.tone}` },
      `${row.outcome.mark} ${row.outcome.text}`,
      row.fault && html('small', {}, row.fault),
    ),
  );
  element.onclick = ({ detail, target }) => {
    // A drag that selects text ends in a click too.
    const isSelecting = detail > 0 && String(getSelection()) !== '';
    if (isLine && !isSelecting && !(target as Element).closest('.badge')) actions.open(row);
  };
  return element;
}

/** A call that was made inside another of `rows` is indented. */
export function rowTable(rows: Row[], { labels, incidents }: ReplayView, actions: Actions): HTMLTableElement {
  const showsRun = new Set(rows.map(({ run }) => run)).size > 1;
  const messages = new Map(incidents.map(({ n, message }) => [n, message]));
  const depths = new Map<number | null, number>();
  const elements = rows.map((row) => {
    const depth = (depths.get(row.parent) ?? -1) + 1;
    depths.set(row.n, depth);
    return rowElement(
      row,
      { depth, showsRun, message: row.incident ? messages.get(row.lastN) : undefined },
      labels,
      actions,
    );
  });
  return html('table', {}, html('tbody', {}, ...elements));
}

export function tableHead(labels: Labels): HTMLElement {
  const heads = COLUMNS.map((name) => html('th', { class: name }, labels[name]));
  return html('thead', {}, html('tr', {}, html('th', { class: 'n' }, '#'), ...heads));
}
