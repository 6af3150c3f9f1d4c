// How a writer ended, also one that had no chance to say so.
import fs from 'node:fs';
import os from 'node:os';
import { deathReason } from '../chain/calls.js';
import type { Ending, ProcessFacts, Vitals } from '../chain/process.js';
import type { Verified } from '../chain/verify.js';
import type { StoredFacts } from './process-state.js';
import type { State } from './state.js';

/** V8 may give up from this share of its limit, where collecting garbage no longer frees enough. */
const V8_GIVES_UP_SHARE = 0.8;
/** A container's limit also counts memory that is not the process's own. */
const FULL_CONTAINER_SHARE = 0.9;
const TREND_SAMPLES = 3;

/** Changes with each start of the machine. Only Linux has one. */
export function bootId(): string | undefined {
  try {
    return fs.readFileSync('/proc/sys/kernel/random/boot_id', 'latin1').trim();
  } catch {
    return undefined;
  }
}

/** Whether the shares of a limit had reached `fullShare`, or were over half way and would within a few more samples. */
function wasFilling(shares: number[], fullShare: number): boolean {
  const last = shares.at(-1) ?? 0;
  const growth = Math.max(0, last - (shares[0] ?? 0));
  return last >= 0.5 && last + growth >= fullShare;
}

function ranOutOfMemory(vitals: Vitals[]): boolean {
  const last = vitals.slice(-TREND_SAMPLES - 1);
  const heap = last.map(({ heapBytes, heapLimitBytes }) => heapBytes / heapLimitBytes);
  const resident = last.map(({ residentBytes, residentLimitBytes = Infinity }) => residentBytes / residentLimitBytes);
  return wasFilling(heap, V8_GIVES_UP_SHARE) || wasFilling(resident, FULL_CONTAINER_SHARE);
}

function inferredEnding({ boot, host, crashed, isWorker }: State, stored: StoredFacts): Ending {
  const { signalIsFatal, vitals = [], fullAt = '', aliveAt = '' } = stored;
  if (crashed) return { how: 'uncaught' };
  if (isWorker) return { how: 'closed' };
  if (signalIsFatal) return { how: 'signal' };
  // A folder that was copied here from another machine has another boot id as well.
  if (boot !== undefined && host === os.hostname() && boot !== (bootId() ?? boot)) return { how: 'reboot' };
  return ranOutOfMemory(vitals) || fullAt > aliveAt ? { how: 'out-of-memory', likely: true } : { how: 'killed' };
}

/** The facts of a ring's writer as a trail has them. Without a state, and for a client's hooks, there are none. */
export function processOf(state: State | undefined, stored: StoredFacts, isLive: boolean): ProcessFacts {
  if (!state || state.client) return {};
  const { signal, signalIsFatal, isSaved, fullAt, ending, ...facts } = stored;
  // A process that ended by its own code had come out of its block, though the worker had no time to see that.
  if (facts.block && (ending?.how === 'closed' || ending?.code !== undefined))
    facts.block = { ...facts.block, ended: true };
  const { block } = facts;
  if (block && !block.ended) {
    const blockedUntil = new Date(Date.parse(block.at) + block.ms).toISOString();
    if (blockedUntil > (facts.aliveAt ?? '')) facts.aliveAt = blockedUntil;
  }
  if (isLive) return facts;
  if (ending) return { ...facts, ending };
  if (!state.open && !state.crashed) return facts;
  return { ...facts, ending: { ...inferredEnding(state, stored), ...(signal && { signal }) } };
}

/** Whether the process itself was in trouble when it died, whatever its lines say. */
export function diedInTrouble({ ending, block }: ProcessFacts): boolean {
  return ending?.how === 'out-of-memory' || (block !== undefined && !block.ended);
}

/** The reason of a dead writer's ring: `stopped` only if it was idle and well. */
export function reasonOfDeath(found: Verified & { state: State }, facts: ProcessFacts): 'crash' | 'stopped' {
  return diedInTrouble(facts) ? 'crash' : deathReason({ ...found, sinceN: found.state.sinceN });
}
