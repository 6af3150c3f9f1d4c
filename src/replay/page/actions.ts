import type { Row } from '../rows.js';

/** What a part of the page can ask of the whole. */
export interface Actions {
  /** Makes it the current incident. */
  select(incident: number): void;
  /** Shows the row's lines whole. */
  open(row: Row): void;
  /** Lists only the calls of one tool, one run or one loop. */
  list(only: { tool?: string; run?: string; loop?: number }): void;
  /** A link to an entry. */
  link(n: number): HTMLAnchorElement;
}

/** A part of the page that follows the current incident. */
export interface Panel {
  element: HTMLElement;
  show(incident: number): void;
}
