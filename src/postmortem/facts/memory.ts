// Memory ran out.
import type { Events } from '../../chain/events.js';
import type { Vitals } from '../../chain/process.js';
import { elapsedMs } from '../../chain/time.js';
import { type Fact, processRoot } from '../fact.js';
import type { Growth } from '../words/en.js';
import { duration } from '../words/text.js';

export function outOfMemory(events: Events): Fact[] {
  const { ending, vitals = [] } = events.trail;
  if (ending?.how !== 'out-of-memory') return [];
  const last = vitals.at(-1);
  const isContainer =
    !!last?.residentLimitBytes && last.residentBytes / last.residentLimitBytes > last.heapBytes / last.heapLimitBytes;
  const fact: Fact = {
    ...processRoot(events, 'OUT_OF_MEMORY'),
    rule: `the process ${ending.likely ? 'died with its memory nearly full' : 'ran out of memory'}, after this line`,
    what: (say) => say.outOfMemory(ending.likely === true, growthOf(vitals, isContainer)),
    fix: { text: (say) => say.fix.memory(isContainer), lines: [], basis: 'how the process ended' },
    lastStep: 'out of memory',
    tellsEnding: true,
  };
  return [fact];
}

/** Absent unless the samples saw the memory grow by half, which they cannot if it filled within one tick. */
function growthOf(vitals: Vitals[], isContainer: boolean): Growth | undefined {
  const [first, last] = [vitals[0], vitals.at(-1)];
  if (!first || !last) return undefined;
  const megabytes = (bytes: number): number => Math.round(bytes / 2 ** 20);
  const used = (sample: Vitals): number => megabytes(isContainer ? sample.residentBytes : sample.heapBytes);
  const limit = megabytes(isContainer ? last.residentLimitBytes! : last.heapLimitBytes);
  const [from, to, time] = [used(first), used(last), duration(elapsedMs(first.at, last.at) ?? 0)];
  return to > 1.5 * from ? { from, to, limit, time, isContainer } : undefined;
}
