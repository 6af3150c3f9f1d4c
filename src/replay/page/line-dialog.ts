import type { OpenCall } from '../../chain/entry.js';
import { toolName } from '../badge.js';
import { fill, type Labels } from '../labels.js';
import type { Row } from '../rows.js';
import { fieldsOf } from '../whole-line.js';
import type { Actions } from './actions.js';
import { button, html } from './dom.js';

/** The keys whose value is the number of another entry. */
const LINK_KEYS = ['of', 'parent', 'sameError', 'after'];

/** Shows every key of a row's lines: its outcome first, then its start. */
export function showWhole(row: Row, lines: Map<number, OpenCall>, labels: Labels, actions: Actions): void {
  const blocks = [...new Set([row.lastN, row.n])].flatMap((n) => {
    const fields = fieldsOf(lines.get(n)!).flatMap(([key, texts]) => [
      html('dt', { class: 'dim' }, key),
      html(
        'dd',
        {},
        LINK_KEYS.includes(key) && lines.has(Number(texts[0])) ? actions.link(Number(texts[0])) : texts.join('\n'),
      ),
    ]);
    return [html('h3', {}, fill(labels.line, { n })), html('dl', {}, ...fields)];
  });
  const close = button(() => dialog.close(), labels.close, html('kbd', {}, 'Esc'));
  const title = html('div', { class: 'bar' }, html('h2', {}, toolName(row.tool)), close);
  const dialog = html(
    'dialog',
    { 'aria-label': labels.open },
    title,
    html('div', { class: 'entries', tabindex: 0 }, ...blocks),
  );
  dialog.setAttribute('closedby', 'any');
  dialog.onclose = () => dialog.remove();
  document.body.append(dialog);
  dialog.showModal();
}
