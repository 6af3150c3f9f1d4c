import { BlackboxError, messageOf } from '../../errors.js';
import { guardFetch } from './fetch.js';
import { guardNetwork } from './network.js';
import { type Gate, watchCallsFor } from './owner.js';
import { guardPrograms, guardWorkers } from './programs.js';

let unsupported: BlackboxError | undefined;

// As soon as this is imported, so that a client which the bot makes as it loads takes the guarded `fetch`, and its
// sockets are known by name. The guards stay for good, since the bot's timers and listeners outlive their rerun.
try {
  guardFetch();
  guardPrograms();
  guardWorkers();
  guardNetwork();
} catch (cause) {
  const message = `A rerun cannot be kept off the network in this runtime (${messageOf(cause)}). Run the test in Node.`;
  unsupported = new BlackboxError('BLACKBOX_UNSUPPORTED', message, { cause });
}

/** From now on `gate` is asked about each call that may be its rerun's. Returns what to await at its end. */
export function guard(gate: Gate): () => Promise<void> {
  if (unsupported) throw unsupported;
  // The test may have put another `fetch` or dispatcher in place.
  guardFetch();
  return watchCallsFor(gate);
}
