import { fill } from '../labels.js';
import type { LoopView } from '../loops.js';
import type { ReplayView } from '../view-model.js';
import type { Actions } from './actions.js';
import { button, html, section } from './dom.js';
import { pager } from './pager.js';
import { rootElement } from './row-table.js';

const PAGE_LOOPS = 3;

/** Each loop with its ends and its own cost. The root's comes first, and then the latest. */
export function loopsPanel({ loops, rows, labels }: ReplayView, actions: Actions): HTMLElement | null {
  if (loops.length === 0) return null;
  const hasRoot = (loop: LoopView): boolean => loop.rows.some((row) => rows[row]!.root);

  function loopElement(loop: LoopView): HTMLElement {
    const [first, last] = [rows[loop.rows[0]!]!, rows[loop.rows.at(-1)!]!];
    const span = [actions.link(first.shownN), ' – ', actions.link(last.shownN)];
    return html(
      'div',
      { class: 'loop-card' },
      html('p', {}, html('strong', {}, `↻ ${loop.tools.join(' → ')}`), hasRoot(loop) && rootElement(labels)),
      html('p', {}, fill(labels.loopCost, { cost: loop.cost })),
      html(
        'div',
        { class: 'bar' },
        html('span', { class: 'dim' }, ...span, first.run !== null && ` · ${fill(labels.run, { run: first.run })}`),
        button(() => actions.list({ loop: first.loop }), labels.listLoop),
      ),
    );
  }

  const pages = pager<LoopView>(PAGE_LOOPS, labels, (page) => html('div', {}, ...page.map(loopElement)));
  pages.show(loops.toSorted((a, b) => Number(hasRoot(b)) - Number(hasRoot(a)) || b.rows.at(-1)! - a.rows.at(-1)!));
  return section('loops', labels.loopTitle, [], pages.element);
}
