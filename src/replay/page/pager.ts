import { fill, type Labels, withCommas } from '../labels.js';
import { button, html, setUsable } from './dom.js';

export interface Pager<Item> {
  element: HTMLElement;
  /** Shows the page of `items` that holds the one at `index`. */
  show(items: Item[], index?: number): void;
  /** Scrolls to its top, from where Tab goes on. */
  enter(): void;
}

/** A list of which only one page is in the document, so that its length costs no layout. */
export function pager<Item>(pageSize: number, labels: Labels, draw: (items: Item[]) => HTMLElement): Pager<Item> {
  const body = html('div', { class: 'page', tabindex: -1 });
  const position = html('span', { class: 'dim', role: 'status' });
  const previous = button(() => turnTo(first - pageSize), `← ${labels.previous}`);
  const next = button(() => turnTo(first + pageSize), `${labels.next} →`);
  const element = html('div', {}, body, html('div', { class: 'bar pages' }, position, previous, next));
  let all: Item[] = [];
  let first = 0;

  function show(items: Item[], index = 0): void {
    [all, first] = [items, index - (index % pageSize)];
    const page = all.slice(first, first + pageSize);
    body.replaceChildren(draw(page));
    const range = {
      first: withCommas(first + 1),
      last: withCommas(first + page.length),
      count: withCommas(all.length),
    };
    position.textContent = page.length > 0 ? fill(labels.shown, range) : labels.noMatch;
    setUsable(previous, first > 0);
    setUsable(next, first + page.length < all.length);
    previous.hidden = next.hidden = all.length <= pageSize;
  }

  function turnTo(index: number): void {
    if (index < 0 || index >= all.length) return;
    show(all, index);
    enter();
  }

  function enter(): void {
    element.closest('section')!.scrollIntoView();
    body.focus({ preventScroll: true });
  }

  return { element, show, enter };
}
