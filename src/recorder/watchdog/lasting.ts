// Notices a verdict that stays bad. The bot's thread only notes the signs of trouble, and counts what the looks find.
import { LASTING_MS, OVERDUE_MS, STALE_MS } from '../../chain/thresholds.js';
import { STILL_FAILING } from '../../chain/trail.js';
import { clearInterval, isoNow, monotonicMs, setInterval } from '../../clock.js';
import type { Line } from '../../ring/writer/backlog.js';
import { TOLD_BYTES } from '../../snapshot/news.js';
import type { RecorderCore } from '../core.js';
import type { Finding, Look } from './look.js';

const LOOK_MS = 5000;
const LOOKS = LASTING_MS / LOOK_MS;
const MAX_SAVED = 16;

export class LastingTrouble {
  readonly #core: RecorderCore;
  readonly #look: (look: Look) => Promise<Finding>;
  readonly #timer: NodeJS.Timeout;
  #hasSign = false;
  #state: Finding['state'] = 'well';
  /** How many looks in a row have found that state. */
  #looks = 0;
  #wellAt = '';
  readonly #saved: string[] = [];
  #failedLooks = 0;
  #pausedUntilMs = 0;

  constructor(core: RecorderCore, look: (look: Look) => Promise<Finding>) {
    this.#core = core;
    this.#look = look;
    this.#timer = setInterval(() => void this.#tick(), LOOK_MS).unref();
  }

  /** A model may go round in circles in calls that all succeed. */
  noteLine({ fields }: Line): void {
    if (fields.ok === false || fields.model !== undefined) this.#hasSign = true;
  }

  noteSnapshot(path: string): void {
    this.#hasSign = true;
    if (this.#saved.length < MAX_SAVED) this.#saved.push(path);
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #hasLongCall(at: string): boolean {
    const { openCalls } = this.#core.writer.buffer.checkpoint();
    return openCalls.some((call) => !call.role && Date.parse(at) - Date.parse(call.at) >= OVERDUE_MS);
  }

  async #tick(): Promise<void> {
    const core = this.#core;
    if (monotonicMs() < this.#pausedUntilMs || core.context.answerer) return;
    // A look that fails, as on a full disk, may have printed its report, so each next try waits longer.
    this.#pausedUntilMs = monotonicMs() + Math.min(STALE_MS, LASTING_MS * 2 ** this.#failedLooks++);
    try {
      const [at, savedCount] = [isoNow(), this.#saved.length];
      const isWorthLook = this.#hasSign || this.#state !== 'well' || this.#hasLongCall(at);
      this.#hasSign = false;
      const { state, path }: Finding = isWorthLook ? await this.#lookNow() : { state: 'well' };
      [this.#state, this.#looks] = [state, state === this.#state ? this.#looks + 1 : 1];
      if (state === 'well' && this.#looks > LOOKS) this.#wellAt = at;
      if (state !== 'untold') this.#saved.splice(0, savedCount);
      if (path) core.announce({ path, reason: STILL_FAILING });
      this.#pausedUntilMs = this.#failedLooks = 0;
    } catch (failure) {
      core.alert(failure);
    }
  }

  #lookNow(): Promise<Finding> {
    const core = this.#core;
    const contents = { ...core.writer.contents(TOLD_BYTES), process: core.processFacts() };
    const isDue = this.#state === 'untold' && this.#looks >= LOOKS;
    return this.#look({ contents, isDue, wellAt: this.#wellAt, saved: this.#saved });
  }
}
