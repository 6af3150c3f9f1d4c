// The event loop was blocked.
import type { Events } from '../../chain/events.js';
import { isRequest } from '../../chain/line-type.js';
import { stallOf } from '../../chain/trail.js';
import { type Fact, processRoot } from '../fact.js';
import { isBlockOver } from '../over.js';
import { duration, nameOf, topFrame } from '../words/text.js';

export function blockedLoop(events: Events): Fact[] {
  const { trail } = events;
  const { block } = trail;
  if (!block) return [];
  const [place, time] = [topFrame(block.stack), block.ms > 0 ? duration(block.ms) : undefined];
  const lines = block.n > 0 ? [block.n] : [];
  const isOver = isBlockOver(events, block);
  const begun = events.open.find(({ n }) => n === block.n);
  // A request is never synchronous.
  const suspect = begun && !isRequest(begun) && !begun.role ? nameOf(begun.tool) : undefined;
  const fact: Fact = {
    ...{ lines, isOver },
    root: { ...processRoot(events, 'BLOCKED', block.stack).root!, n: block.n },
    rule: 'the event loop was seen to stop, after this entry',
    what: (say) => say.blocked(time, place, isOver || block.ended === true),
    fix: place
      ? {
          text: (say) => say.fix.blockAt(place),
          advice: (say) => say.fix.blockAt(),
          lines: [],
          basis: "the watchdog's stack",
        }
      : { text: (say) => say.fix.blockAfter(block.n, suspect), lines, basis: 'a block with no stack' },
    lastStep: stallOf(trail) ? undefined : `event loop blocked${time ? ` ${time}` : ''}`,
  };
  return [fact];
}
