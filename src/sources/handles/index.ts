// Why the process does not exit: its referenced timers and handles, each with the place in the bot that made it.
import type { Wait } from '../../chain/process.js';
import type { Source } from '../../recorder/tap/types.js';
import { groupWaits } from '../waits.js';
import { referencedHandles, watchHandles } from './open-handles.js';
import type { Origin } from './origins.js';
import { referencedTimers, watchTimers } from './timers.js';

const nearnessOf = ({ isDirect, place }: Origin): number => (place ? (isDirect ? 2 : 1) : 0);

/** Those nearest to the bot's own code come first, and then the oldest. */
function listWaits(): Wait[] {
  const origins = [...referencedTimers(), ...referencedHandles()];
  return groupWaits(origins.sort((a, b) => nearnessOf(b) - nearnessOf(a) || a.sinceMs - b.sinceMs));
}

export const handles: Source = {
  name: 'handles',
  install(tap) {
    watchTimers();
    watchHandles();
    tap.probe(listWaits);
  },
};
