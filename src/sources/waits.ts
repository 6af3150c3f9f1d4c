import type { Wait } from '../chain/process.js';
import { monotonicMs } from '../clock.js';
import { grouped } from '../grouped.js';

/** One thing that is waited for, or `count` of them. */
export interface Waiting extends Pick<Wait, 'kind' | 'name' | 'place' | 'delayMs' | 'isInterval'> {
  sinceMs: number;
  count?: number;
}

/** Makes one wait of all that have the same kind, name and place, in the order of their first ones. */
export function groupWaits(all: Waiting[]): Wait[] {
  const nowMs = monotonicMs();
  const groups = grouped(all, ({ kind, name, place }) => `${kind}\n${name}\n${place}`);
  return Array.from(groups.values(), (alike) => {
    const { kind, name, place, delayMs, isInterval, sinceMs } = alike.reduce((a, b) => (b.sinceMs < a.sinceMs ? b : a));
    const count = alike.reduce((sum, each) => sum + (each.count ?? 1), 0);
    return {
      kind,
      ms: nowMs - sinceMs,
      count,
      name,
      place,
      ...(delayMs && { delayMs }),
      ...(isInterval && { isInterval }),
    };
  });
}
