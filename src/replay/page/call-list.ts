import type { Entry, OpenCall } from '../../chain/entry.js';
import { toolName } from '../badge.js';
import { withCommas } from '../labels.js';
import { groupRows, type Row, whenOf } from '../rows.js';
import type { ReplayView } from '../view-model.js';
import type { Actions } from './actions.js';
import { button, html, section } from './dom.js';
import { pager } from './pager.js';
import { rowTable, tableHead } from './row-table.js';

const PAGE_ROWS = 50;
/** Of more runs, those with incidents and the latest are offered. A search for its id finds any other. */
const MAX_RUN_CHOICES = 1000;

export interface CallList {
  element: HTMLElement;
  list: Actions['list'];
  /** Turns to the row's page, and marks it. */
  pointAt(row: Row): void;
}

/** Each value inside `value`, unescaped, as `key=value`. */
function pairsIn(value: unknown, key = ''): string[] {
  if (typeof value !== 'object' || value === null) return value === undefined ? [] : [`${key}=${value}`];
  return Object.entries(value).flatMap(([inner, item]) => pairsIn(item, Array.isArray(value) ? key : inner));
}

/** What the row shows, and its lines' values in each form that a reader may have seen: plain, and as JSON. */
function searchText(row: Row, lines: Map<number, OpenCall>): string {
  const shown = [`#${row.n} #${row.lastN}`, whenOf(row), row.tool, toolName(row.tool), row.description.text];
  const recorded = (row.type === 'break' ? [] : [...new Set([row.n, row.lastN])]).flatMap((n) => {
    const { args, meta, result, model, code, status, error, note, id, agent } = lines.get(n) as Entry;
    const values = [args, meta, result, model].flatMap((value) => [JSON.stringify(value), ...pairsIn(value)]);
    return [...values, code, status, error, note, id, agent];
  });
  return [...shown, row.latency, row.outcome.text, row.fault, row.run && `run=${row.run}`, ...recorded]
    .join('\n')
    .toLowerCase();
}

/** A run's whole id is not found inside a longer word, so that `conv-1` does not give `conv-10`. */
function finderOf(word: string, runIds: Set<string>): (text: string) => boolean {
  if (!runIds.has(word.replace(/^run=/, ''))) return (text) => text.includes(word);
  const whole = new RegExp(`(?<![\\w-])${word.replace(/\W/g, '\\$&')}(?![\\w-])`);
  return (text) => whole.test(text);
}

export function callList(view: ReplayView, lines: Map<number, OpenCall>, actions: Actions): CallList {
  const { labels, rows } = view;
  const tools = [...groupRows(rows, ({ type, tool }) => (type === 'break' ? null : tool))].sort(
    ([, a], [, b]) => b.length - a.length,
  );
  const toolChoice = html('select', { 'aria-label': labels.tool }, new Option(labels.allTools));
  for (const [tool, { length }] of tools) toolChoice.add(new Option(`${toolName(tool)} (${withCommas(length)})`));
  const search = html('input', { type: 'search', placeholder: labels.filter, 'aria-label': labels.filter });
  const incidentsOnly = html('input', { type: 'checkbox' });
  const runs = groupRows(rows, ({ run }) => run);
  const runIds = new Set([...runs.keys()].map((id) => id.toLowerCase()));
  const runChoice = html('select', { 'aria-label': labels.runsTitle }, new Option(labels.allRuns));
  const hasFailed = (id: string): number => Number(runs.get(id)!.some((row) => rows[row]!.incident));
  const offered = [...runs.keys()].sort((a, b) => hasFailed(a) - hasFailed(b)).slice(-MAX_RUN_CHOICES);
  const offer = (id: string): void => runChoice.add(new Option(hasFailed(id) ? `${id} ✕` : id, id));
  offered.sort(new Intl.Collator('en', { numeric: true }).compare).forEach(offer);
  const loopChip = button(() => list({}), `↻ ${labels.loop} ✕`);
  const searchTexts: string[] = [];
  let onlyLoop: number | undefined;
  const pages = pager<Row>(PAGE_ROWS, labels, (page) => {
    const table = rowTable(page, view, actions);
    table.prepend(tableHead(labels));
    return table;
  });

  function applyFilters(): void {
    const finders = (search.value.toLowerCase().match(/\S+/g) ?? []).map((word) => finderOf(word, runIds));
    const [onlyTool] = tools[toolChoice.selectedIndex - 1] ?? [];
    const onlyRun = runChoice.selectedIndex > 0 ? runChoice.value : undefined;
    const isChosen = ({ tool, run, loop, incident }: Row): boolean =>
      (onlyTool ?? tool) === tool &&
      (onlyRun ?? run) === run &&
      (onlyLoop ?? loop) === loop &&
      (incident || !incidentsOnly.checked);
    const hasWords = (row: Row, index: number): boolean =>
      finders.every((isIn) => isIn((searchTexts[index] ??= searchText(row, lines))));
    pages.show(rows.filter((row, index) => isChosen(row) && hasWords(row, index)));
  }

  function list({ tool, run, loop }: Parameters<Actions['list']>[0]): void {
    toolChoice.selectedIndex = 1 + tools.findIndex(([name]) => name === tool);
    if (run !== undefined && !offered.includes(run)) offer(offered[offered.push(run) - 1]!);
    runChoice.selectedIndex = run === undefined ? 0 : 1 + offered.indexOf(run);
    [onlyLoop, search.value, incidentsOnly.checked] = [loop, '', false];
    loopChip.hidden = loop === undefined;
    applyFilters();
  }

  search.oninput = incidentsOnly.onchange = toolChoice.onchange = runChoice.onchange = applyFilters;
  list({});
  const onlyIncidents = html('label', {}, incidentsOnly, labels.incidentsOnly);
  const controls = [loopChip, onlyIncidents, toolChoice, runs.size > 0 && runChoice, search];
  const element = section('lines', labels.allCalls, controls, pages.element);
  element.hidden = rows.length === 0;
  return {
    element,
    list(only) {
      list(only);
      pages.enter();
    },
    pointAt(row) {
      const index = rows.indexOf(row);
      list({});
      pages.show(rows, index);
      const shown = element.querySelector('tbody')!.rows[index % PAGE_ROWS]!;
      shown.classList.add('pointed');
      shown.scrollIntoView({ block: 'center' });
      shown.querySelector('button')?.focus({ preventScroll: true });
    },
  };
}
