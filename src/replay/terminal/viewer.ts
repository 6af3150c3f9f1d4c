import type { OpenCall } from '../../chain/entry.js';
import type { Trail } from '../../chain/trail.js';
import type { Span } from '../tones.js';
import type { ReplayView } from '../view-model.js';
import { keptLines } from '../whole-line.js';
import {
  incidentScreen,
  pageHeight,
  type Place,
  selectable,
  type Size,
  wholeLines,
  wholeLineScreen,
} from './screen.js';

/** A Korean keyboard sends ㅔ, ㅜ and ㅂ from the keys p, n and q. */
const SAME_KEYS: Record<string, string> = {
  ...{ p: 'left', n: 'right', k: 'up', j: 'down', enter: 'return', space: 'pagedown' },
  ...{ ㅔ: 'left', ㅜ: 'right', ㅂ: 'q' },
};

const clamp = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

/** What the keys do, and the screen that follows. It knows nothing of a terminal. */
export class Viewer {
  readonly #view: ReplayView;
  readonly #lines: Map<number, OpenCall>;
  #place: Place;
  /** While a line is shown whole, how far it is scrolled. */
  #top: number | undefined;

  constructor(view: ReplayView, trail: Trail) {
    this.#view = view;
    this.#lines = new Map(keptLines(trail).map((line) => [line.n, line]));
    this.#place = { incident: view.incidents.length - 1, up: 0 };
  }

  /** Takes a key by the name that `node:readline` gives it. Returns whether to go on. */
  press(name: string, size: Size): boolean {
    const key = SAME_KEYS[name] ?? name;
    if (key === 'q') return false;
    if (this.#top === undefined) this.#step(key);
    else this.#scroll(key, this.#top, size);
    return true;
  }

  screen(size: Size): Span[][] {
    if (this.#top === undefined) return incidentScreen(this.#view, this.#place, size);
    const row = selectable(this.#view, this.#place.incident).at(-1 - this.#place.up)!;
    const lines = wholeLines(this.#view.rows[row]!, this.#lines, this.#view, size);
    this.#top = clamp(this.#top, 0, lines.length - pageHeight(size));
    return wholeLineScreen(lines, this.#top, this.#view, size);
  }

  #step(key: string): void {
    const { incident, up } = this.#place;
    const last = this.#view.incidents.length - 1;
    const rows = selectable(this.#view, incident).length;
    const target = { left: incident - 1, right: incident + 1, home: 0, end: last }[key];
    if (target !== undefined && last >= 0) this.#place = { incident: clamp(target, 0, last), up: 0 };
    if (key === 'up' || key === 'down') this.#place.up = clamp(up + (key === 'up' ? 1 : -1), 0, rows - 1);
    if (key === 'return' && rows > 0) this.#top = 0;
  }

  #scroll(key: string, top: number, size: Size): void {
    const page = pageHeight(size);
    const by = { up: -1, down: 1, pageup: -page, pagedown: page, home: -Infinity, end: Infinity }[key];
    if (by !== undefined) this.#top = top + by;
    else if (['return', 'escape', 'backspace', 'left', 'right'].includes(key)) this.#top = undefined;
    if (key === 'left' || key === 'right') this.#step(key);
  }
}
