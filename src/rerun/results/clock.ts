// Tells when things happen in a run, finely enough that a rerun can give a race the same winner.
import { clearInterval, monotonicMs, setInterval } from '../../clock.js';
import { type Moment, TICK_MS } from './records.js';

/** Enough for a call that answers from memory, and for calls that one sync or one reply has settled together. */
const MICROTASKS_AFTER_START = 12;
const MICROTASKS_AFTER_END = 32;
const RESOLVED = Promise.resolve();

let ticks = 0;
let runningClocks = 0;
let ticker: NodeJS.Timeout | undefined;

/** Counts the microtasks after an event, for a while. */
class MicrotaskCount {
  /** `undefined` once it has stopped. */
  count: number | undefined = 0;

  constructor(
    readonly since: Moment,
    most: number,
  ) {
    const next = (): void => {
      if (this.count !== undefined && ++this.count < most) void RESOLVED.then(next);
      else this.count = undefined;
    };
    void RESOLVED.then(next);
  }
}

export class RunClock {
  readonly #startMs = monotonicMs();
  readonly #startTicks = ticks;
  #order = 0;
  #sinceLastEnd: MicrotaskCount | undefined;

  constructor() {
    if (runningClocks++ === 0) ticker = setInterval(() => ticks++, TICK_MS).unref();
  }

  now(): Moment {
    return [this.#order++, Math.round(monotonicMs() - this.#startMs), ticks - this.#startTicks];
  }

  starting(): MicrotaskCount {
    return new MicrotaskCount(this.now(), MICROTASKS_AFTER_START);
  }

  /** The moment at which a call settles. `mayRace`: another is open, and could settle before the bot has reacted. */
  settling(sinceStart: MicrotaskCount, mayRace: boolean): Moment {
    const moment = this.now();
    const running = sinceStart.count === undefined ? this.#sinceLastEnd : sinceStart;
    if (running?.count !== undefined) moment.push(running.since[0], running.count);
    if (running) running.count = undefined;
    if (running !== sinceStart && mayRace) this.#sinceLastEnd = new MicrotaskCount(moment, MICROTASKS_AFTER_END);
    return moment;
  }

  stop(): void {
    if (--runningClocks === 0) clearInterval(ticker);
  }
}
