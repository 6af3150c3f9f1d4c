import type { Entry } from '../../chain/entry.js';
import { fill } from '../labels.js';
import { LOOKS, type Row, rowOf, stateOf } from '../rows.js';
import type { ReplayView } from '../view-model.js';
import { button, html, setUsable } from './dom.js';
import { rowTable, tableHead } from './row-table.js';

// Only a page of rows is ever in the document, so that the length of a trail costs no layout.
const PAGE_ROWS = 50;

interface Item {
  row: Row;
  line?: Entry;
  /** What the filter searches, made at its first use. */
  text?: string;
}

/** A row for each line, where the view has one for each call. */
function itemsOf({ rows, labels }: ReplayView, entries: Entry[]): Item[] {
  const endingAt = new Map(rows.map((row) => [row.lastN, row]));
  const items = entries.map((line): Item => {
    const call = endingAt.get(line.n);
    if (call)
      return { line, row: call.n === line.n ? call : { ...rowOf(line, line, stateOf(line), labels), root: call.root } };
    return {
      line,
      row: {
        ...rowOf(line, line, 'unknown', labels),
        outcome: { mark: LOOKS.running.mark, text: labels.started, tone: 'dim' },
      },
    };
  });
  const breaks = rows.filter(({ type }) => type === 'break').map((row) => ({ row }));
  return [...breaks, ...items].sort((a, b) => a.row.n - b.row.n);
}

/** The recorded values and what the row shows, without the keys and hashes that every line has. */
function searchText({ row, line }: Item): string {
  const recorded = line && [line.tool, line.code, line.error, line.note, line.id, line.agent];
  const values = line && [line.args, line.meta, line.result].map((value) => JSON.stringify(value));
  const shown = [`#${row.n}`, row.time, row.badge.text, row.description.text, row.outcome.text];
  return [shown, recorded, values].flat().join('\n').toLowerCase();
}

export function lineList(view: ReplayView, entries: Entry[], open: (row: Row) => void): HTMLElement {
  const { labels } = view;
  const items = itemsOf(view, entries);
  const search = html('input', { type: 'search', placeholder: labels.filter, 'aria-label': labels.filter });
  const incidentsOnly = html('input', { type: 'checkbox' });
  const position = html('span', { class: 'dim', role: 'status' });
  const previous = button(() => showFrom(first - PAGE_ROWS), `← ${labels.previous}`);
  const next = button(() => showFrom(first + PAGE_ROWS), `${labels.next} →`);
  const body = html('div');
  let matches = items;
  let first = 0;

  function showFrom(start: number): void {
    if (start < 0 || (start > 0 && start >= matches.length)) return;
    first = start;
    const rows = matches.slice(first, first + PAGE_ROWS).map(({ row }) => row);
    const table = rowTable(rows, labels, open);
    table.prepend(tableHead(labels));
    body.replaceChildren(table);
    const range = { first: first + 1, last: first + rows.length, count: matches.length };
    position.textContent = rows.length > 0 ? fill(labels.shown, range) : labels.noMatch;
    setUsable(previous, first > 0);
    setUsable(next, range.last < matches.length);
    previous.hidden = next.hidden = matches.length <= PAGE_ROWS;
  }

  search.oninput = incidentsOnly.onchange = () => {
    const words = search.value.toLowerCase().match(/\S+/g) ?? [];
    matches = items
      .filter(({ row }) => row.incident || !incidentsOnly.checked)
      .filter((item) => words.every((word) => (item.text ??= searchText(item)).includes(word)));
    showFrom(0);
  };
  showFrom(0);
  const only = html('label', {}, incidentsOnly, labels.incidentsOnly);
  const bar = html('div', { class: 'bar' }, html('h2', {}, labels.allLines), only, search);
  return html('section', { id: 'lines' }, bar, body, html('div', { class: 'bar' }, position, previous, next));
}
