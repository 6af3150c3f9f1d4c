// What a reader can tell of a live writer, beyond what its folder says.
import { endOf } from '../chain/time.js';
import type { Trail } from '../chain/trail.js';
import { probeLock } from '../ring/lock.js';
import { nodeDisk } from '../ring/node-disk.js';
import { load } from '../snapshot/load.js';

/** A writer whose lock accepts a connection and gives no answer within this time is frozen. */
const FROZEN_AFTER_MS = 2000;
/** A writer may be waiting for this very command, so a short silence says nothing. */
const UNSEEN_BLOCK_MS = 5000;

export async function isFrozen(dir: string, ring: Trail): Promise<boolean> {
  return ring.writer === 'live' && (await probeLock(nodeDisk, dir, FROZEN_AFTER_MS)) === 'silent';
}

/** The ring as of now. Without a watchdog, a blocked writer leaves no trace, and its ring would read as calm. */
export async function ringAsOfNow(dir: string): Promise<Trail> {
  const ring = await load(dir);
  if (ring.writer !== 'live') return ring;
  const [at, now] = [endOf(ring), { ...ring, aliveAt: new Date().toISOString() }];
  const ms = Date.now() - Date.parse(at);
  const isUnseen = ms >= UNSEEN_BLOCK_MS && (!ring.block || ring.block.ended) && (await isFrozen(dir, ring));
  return isUnseen ? { ...now, block: { at, ms, n: ring.entries.at(-1)?.n ?? 0 } } : now;
}
