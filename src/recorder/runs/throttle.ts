// Decides which of the runs that go wrong get a snapshot, so that an outage neither fills the disk nor stalls the bot.
import { STALE_MS } from '../../chain/thresholds.js';
import { type Likeness, likenessOf } from '../../snapshot/likeness.js';
import { monotonicMs } from '../../clock.js';

/** How a run went wrong. Runs with the same `cause` and `message` failed in the same way. */
export interface Trouble {
  cause: string;
  message: string;
  /** The run's id, which the message may quote. */
  id?: string;
  isRequest?: boolean;
}

export interface Verdict {
  /** How many runs have gone wrong in this way, this one included. */
  alike: number;
  likeness: Likeness;
  /** Whether this run is to have a snapshot. */
  isWanted: boolean;
  /** Runs `save`, and counts it and its time. */
  timed<Result>(save: () => Result): Result;
}

interface Allowance {
  snapshots: number;
  ms: number;
}

interface Usage extends Allowance {
  sinceMs: number;
}

interface Outage extends Allowance {
  runs: number;
  lastRunMs: number;
  lastSavedMs: number;
}

const MINUTE_MS = 60_000;
/** After this long without such a run, the next is news again. */
const QUIET_MS = 10 * MINUTE_MS;
/** Of one outage. After these, it gets one a minute. */
const PER_OUTAGE: Allowance = { snapshots: 64, ms: 500 };
/** An incoming request keeps no input, so a few show all that they have in common. After these, one an hour. */
const PER_REQUEST_OUTAGE = 3;
// These two are for each minute. They hold where messages differ in a way that a likeness does not see through.
const PER_CAUSE: Allowance = { snapshots: 200, ms: 1500 };
const IN_ALL: Allowance = { snapshots: 1000, ms: 4000 };
/** However slow the disk is. */
const LEAST_SNAPSHOTS = 10;
const MAX_REMEMBERED = 1024;

function isSpent(usage: Allowance, { snapshots, ms }: Allowance): boolean {
  return usage.snapshots >= snapshots || (usage.ms >= ms && usage.snapshots >= LEAST_SNAPSHOTS);
}

/** Sets a key as the newest, and forgets the oldest of too many. */
function remember<Value>(map: Map<string, Value>, key: string, value: Value): Value {
  if (!map.delete(key) && map.size >= MAX_REMEMBERED) map.delete(map.keys().next().value!);
  map.set(key, value);
  return value;
}

export class SnapshotThrottle {
  readonly #outages = new Map<string, Outage>();
  readonly #minutes = new Map<string, Usage>();

  judge({ cause, message, id, isRequest }: Trouble): Verdict {
    const nowMs = monotonicMs();
    const likeness = likenessOf(cause, message, id);
    const known = this.#outages.get(likeness.join());
    const fresh: Outage = { snapshots: 0, ms: 0, runs: 0, lastRunMs: nowMs, lastSavedMs: nowMs };
    const outage = remember(
      this.#outages,
      likeness.join(),
      known && nowMs - known.lastRunMs < QUIET_MS ? known : fresh,
    );
    outage.lastRunMs = nowMs;
    const [ofCause, inAll] = [this.#thisMinute(likeness[0], nowMs), this.#thisMinute('', nowMs)];

    const sinceSavedMs = nowMs - outage.lastSavedMs;
    const isDue = isRequest
      ? outage.snapshots < PER_REQUEST_OUTAGE || sinceSavedMs >= STALE_MS
      : !isSpent(outage, PER_OUTAGE) || sinceSavedMs >= MINUTE_MS;
    const isWanted = isDue && !isSpent(ofCause, PER_CAUSE) && !isSpent(inAll, IN_ALL);

    function timed<Result>(save: () => Result): Result {
      // Counted first, as the user's `onSnapshot` may start a run that fails too.
      for (const usage of [outage, ofCause, inAll]) usage.snapshots++;
      const startMs = (outage.lastSavedMs = monotonicMs());
      const result = save();
      for (const usage of [outage, ofCause, inAll]) usage.ms += monotonicMs() - startMs;
      return result;
    }
    return { alike: ++outage.runs, likeness, isWanted, timed };
  }

  #thisMinute(key: string, nowMs: number): Usage {
    const usage = this.#minutes.get(key);
    const isCurrent = usage && nowMs - usage.sinceMs < MINUTE_MS;
    return remember(this.#minutes, key, isCurrent ? usage : { snapshots: 0, ms: 0, sinceMs: nowMs });
  }
}
