// The event loop was blocked.
import type { Events } from '../../chain/events.js';
import { stallOf } from '../../chain/trail.js';
import { type Fact, processRoot } from '../fact.js';
import { isBlockOver } from '../over.js';
import { duration, topFrame } from '../words/text.js';

export function blockedLoop(events: Events): Fact[] {
  const { trail } = events;
  const { block } = trail;
  if (!block) return [];
  const [place, time] = [topFrame(block.stack), block.ms > 0 ? duration(block.ms) : undefined];
  const lines = block.n > 0 ? [block.n] : [];
  const isOver = isBlockOver(events, block);
  const fact: Fact = {
    ...{ lines, isOver },
    root: { ...processRoot(events, 'BLOCKED').root!, n: block.n },
    rule: 'the event loop was seen to stop, after this line',
    what: (say) => say.blocked(time, place, isOver || block.ended === true),
    fix: place
      ? { text: (say) => say.fix.blockAt(place), lines: [], basis: "the watchdog's stack" }
      : { text: (say) => say.fix.blockAfter(block.n), lines, basis: 'a block with no stack' },
    lastStep: stallOf(trail) ? undefined : `event loop blocked${time ? ` ${time}` : ''}`,
  };
  return [fact];
}
