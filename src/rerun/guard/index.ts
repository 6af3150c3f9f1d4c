import { BlackboxError, messageOf } from '../../errors.js';
import { guardFetch } from './fetch.js';
import { guardNetwork } from './network.js';
import { type Gate, watchCallsFor } from './owner.js';
import { guardPrograms } from './programs.js';

let isInstalled = false;

/** These stay for good, since the bot's timers and listeners outlive their rerun. */
function install(): void {
  try {
    guardPrograms();
    guardNetwork();
    isInstalled = true;
  } catch (cause) {
    const message = `A rerun cannot be kept off the network in this runtime (${messageOf(cause)}). Run the test in Node.`;
    throw new BlackboxError('BLACKBOX_UNSUPPORTED', message, { cause });
  }
}

/** From now on `gate` is asked about each call that may be its rerun's. Returns what to call when that has ended. */
export function guard(gate: Gate): () => void {
  if (!isInstalled) install();
  const stops = [guardFetch(), watchCallsFor(gate)];
  return () => stops.forEach((stop) => stop());
}
