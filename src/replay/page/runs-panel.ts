import { isServed } from '../../chain/served.js';
import { counted, tokensText, total } from '../labels.js';
import { groupRows, type Row, whenOf } from '../rows.js';
import { sumTokens } from '../tokens.js';
import type { ReplayView } from '../view-model.js';
import type { Actions } from './actions.js';
import { button, html, section } from './dom.js';
import { pager } from './pager.js';
import { rootElement, rowTable } from './row-table.js';

const PAGE_RUNS = 8;
/** Of a longer run, the list of all calls shows the rest. */
const MAX_RUN_ROWS = 30;

interface Run {
  id: string;
  rows: Row[];
  incidents: Row[];
  hasRoot: boolean;
}

/** The root's run first, then those with incidents, then the rest; among equals, the latest first. */
function runsOf({ rows: all }: ReplayView): Run[] {
  const rank = ({ hasRoot, incidents }: Run): number => (hasRoot ? 2 : Math.min(1, incidents.length));
  return Array.from(
    groupRows(all, ({ run }) => run),
    ([id, indexes]) => {
      const rows = indexes.map((index) => all[index]!);
      return { id, rows, incidents: rows.filter(({ incident }) => incident), hasRoot: rows.some(({ root }) => root) };
    },
  ).sort((a, b) => rank(b) - rank(a) || b.rows[0]!.n - a.rows[0]!.n);
}

/** Each call, followed by the calls that were made inside it. */
function nested(rows: Row[]): Row[] {
  const listed = new Set(rows.map(({ n }) => n));
  const inside = groupRows(rows, ({ parent }) => (parent !== null && listed.has(parent) ? parent : 0));
  const under = (n: number): Row[] =>
    (inside.get(n) ?? []).flatMap((index) => [rows[index]!, ...under(rows[index]!.n)]);
  return under(0);
}

function runElement({ id, rows, incidents, hasRoot }: Run, view: ReplayView, actions: Actions): HTMLElement {
  const { labels } = view;
  const tokens = sumTokens(rows.map((row) => row.tokens));
  const calls = rows.filter(({ type }) => type === 'call').length;
  const sum = (text: string): string => total(labels, text, view.partial.runs.includes(id));
  const facts = [whenOf(rows[0]!), sum(counted(labels, 'calls', calls)), tokens && sum(tokensText(labels, tokens))];
  const summary = html(
    'summary',
    {},
    html('b', {}, id),
    isServed(rows[0]!) && html('span', {}, rows[0]!.tool.replace('serve ', '')),
    incidents.length > 0 && html('span', { class: 'red' }, `✕ ${sum(counted(labels, 'incidents', incidents.length))}`),
    hasRoot && rootElement(labels),
    html('span', { class: 'dim' }, facts.filter(Boolean).join(' · ')),
  );
  // A long run is shown from a little before its root, or else its first incident.
  const first = Math.max(
    0,
    Math.min(rows.findIndex(({ root, incident }) => (hasRoot ? root : incident)) - 5, rows.length - MAX_RUN_ROWS),
  );
  const table = rowTable(nested(rows.slice(first, first + MAX_RUN_ROWS)), view, actions);
  const isOpening = id === view.rows[view.incidents[view.opening]?.row ?? -1]?.run;
  const listAll = button(() => actions.list({ run: id }), labels.listRun);
  return Object.assign(html('details', {}, summary, table, listAll), { open: hasRoot || id === view.run || isOpening });
}

export function runsPanel(view: ReplayView, actions: Actions): HTMLElement | null {
  const runs = runsOf(view);
  if (runs.length === 0) return null;
  const pages = pager<Run>(PAGE_RUNS, view.labels, (page) =>
    html('div', {}, ...page.map((run) => runElement(run, view, actions))),
  );
  pages.show(runs);
  return section('runs', view.labels.runsTitle, [], pages.element);
}
