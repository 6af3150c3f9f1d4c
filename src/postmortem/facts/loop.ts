import type { Events } from '../../chain/events.js';
import { hasHoles, lacksStart } from '../../chain/held.js';
import type { Fact } from '../fact.js';
import { type Loop, loopsOf } from '../loops.js';
import { isPast } from '../over.js';
import { nameOf, quote } from '../words/text.js';

/** A model goes round in circles. The latest loop comes first. */
export function modelLoops(events: Events): Fact[] {
  const lastN = ({ uses }: Loop): number => uses.at(-1)!.line.n;
  const isCut = lacksStart(events.trail) || hasHoles(events.trail);
  return loopsOf(events.calls)
    .sort((a, b) => lastN(b) - lastN(a))
    .map(({ uses, cycle, left }): Fact => {
      const { n, tool, line } = uses[0]!;
      const tools = [...new Set(cycle.map((use) => nameOf(use.tool)))].join(', ');
      const rounds = Math.floor(uses.length / cycle.length);
      const lines = [...new Set(uses.map((use) => use.n))];
      const error = cycle.find(({ call }) => call?.result!.error)?.line.error;
      return {
        ...{ lines, run: line.run, repeats: rounds - 1 },
        root: { n, tool, code: 'LOOP', recovered: false },
        rule: 'calls that repeat with the same results',
        what: (say) => say.looped(tools, rounds, error ? ` (${quote(error)})` : '', isCut),
        fix: {
          text: (say) => say.fix.loop(tools),
          lines,
          basis: 'the repeated calls and the digests of their results',
        },
        isOver: left !== undefined || isPast(events, uses.at(-1)!.line),
      };
    });
}
