// How the lines of an incoming request are known.
import type { Entry } from './entry.js';

/** The code of a request whose caller left before any answer. */
export const GAVE_UP = 'GAVE_UP';

export const requestRunId = (n: number): string => `serve:${n}`;

export const isRequestRun = (run: string | undefined): boolean => run !== undefined && /^serve:\d+$/.test(run);

/** Whether the line is that of an incoming request itself, such as `serve POST /invoices/:id`. */
export const isServed = ({ tool }: Pick<Entry, 'tool'>): boolean => /^serve [A-Z-]+ \S+$/.test(tool);
