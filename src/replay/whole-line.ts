import type { Entry, OpenCall } from '../chain/entry.js';
import type { HeldTrail } from '../chain/held.js';
import { printable } from '../printable.js';

/** A key of a line, and its value on as many printable lines as it has. */
export type Field = [key: string, lines: string[]];

/** What a person looks for first. Keys that this release does not know come after them, and the hashes last. */
const LEADING_KEYS = ['n', 'at', 'tool', 'kind', 'args', 'ok', 'code', 'error', 'ms'];
const TRAILING_KEYS = ['prev', 'xxh'];

type Held = Pick<HeldTrail, 'entries' | 'earlier' | 'openCalls'>;

/** A trail's entries with the earlier ones of its runs, and the open calls whose start is in neither. */
export function heldIn({ entries, earlier = [], openCalls = [] }: Held): { entries: Entry[]; openCalls: OpenCall[] } {
  if (earlier.length === 0) return { entries, openCalls };
  const restored = new Set(earlier.map(({ n }) => n));
  const starts = openCalls.filter(({ n }) => n < entries[0]!.n && !restored.has(n));
  const before = [...earlier, ...starts.map((call) => ({ ...call, phase: 'start' }) as Entry)];
  return { entries: before.sort((a, b) => a.n - b.n).concat(entries), openCalls: [] };
}

/** Every entry that can be shown whole. */
export function keptLines(trail: Held): OpenCall[] {
  const { entries, openCalls } = heldIn(trail);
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
