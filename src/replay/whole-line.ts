import type { OpenCall } from '../chain/entry.js';
import type { Trail } from '../chain/trail.js';
import { printable } from '../printable.js';

/** A key of a line, and its value on as many printable lines as it has. */
export type Field = [key: string, lines: string[]];

/** What a person looks for first. Keys that this release does not know come after them, and the hashes last. */
const LEADING_KEYS = ['n', 'at', 'tool', 'kind', 'args', 'ok', 'code', 'error', 'ms'];
const TRAILING_KEYS = ['prev', 'xxh'];

/** A trail's lines, after those open calls whose start line has left it. */
export function keptLines({ entries, openCalls = [] }: Pick<Trail, 'entries' | 'openCalls'>): OpenCall[] {
  return [...openCalls.filter(({ n }) => n < (entries[0]?.n ?? Infinity)), ...entries];
}

export function fieldsOf(line: OpenCall): Field[] {
  const rank = ([key]: [string, unknown]): number =>
    LEADING_KEYS.includes(key) ? LEADING_KEYS.indexOf(key) : LEADING_KEYS.length + 1 + TRAILING_KEYS.indexOf(key);
  return Object.entries(line)
    .filter(([, value]) => value !== undefined)
    .sort((a, b) => rank(a) - rank(b))
    .map(([key, value]) => {
      const text = typeof value === 'string' ? value : JSON.stringify(value, null, 2);
      return [printable(key), text.split('\n').map(printable)];
    });
}
