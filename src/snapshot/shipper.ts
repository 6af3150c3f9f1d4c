// Hands each snapshot of a folder to the user's `ship`, one at a time, until that has resolved for it.
import { BlackboxError, messageOf, quietly } from '../errors.js';
import { asOwnTask } from '../own-calls.js';
import type { Disk } from '../ring/disk.js';
import { crashLoopIn } from './crash-loop.js';
import type { Header } from './header.js';
import { claimNews } from './news.js';
import { readHeader } from './read.js';
import { markShipped, unshippedPaths } from './shipped.js';
import { clearTimeout, setTimeout } from '../clock.js';

export type Ship = (snapshot: { path: string; reason: string; verdict: string }) => unknown;

const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 60_000;
/** A `ship` that has not settled by then no longer holds up the other snapshots. */
const GIVE_WAY_MS = 60_000;

export class Shipper {
  readonly #disk: Disk;
  readonly #dir: string;
  readonly #ship: Ship;
  readonly #onError: (error: BlackboxError) => void;
  /** The snapshots whose last try failed, the one that has waited longest first. */
  readonly #failed = new Set<string>();
  /** Those whose `ship` has not settled, or whose mark the disk refused. */
  readonly #skipped = new Set<string>();
  readonly #isOwn: (path: string) => boolean;
  #timer: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  #isBusy = false;
  #isStopped = false;

  /** `isOwn` leaves out the snapshots that are another's to ship. */
  constructor(
    disk: Disk,
    dir: string,
    ship: Ship,
    onError: (error: BlackboxError) => void,
    isOwn = (_path: string) => true,
  ) {
    this.#isOwn = isOwn;
    this.#disk = disk;
    this.#dir = dir;
    this.#ship = ship;
    this.#onError = onError;
  }

  /** Call when there may be a new snapshot. `ship` is called in a later tick, outside the bot's own call. */
  wake(): void {
    if (this.#isBusy) return;
    this.#isBusy = true;
    clearTimeout(this.#timer);
    setTimeout(() => void this.#shipWaiting(), 0);
  }

  /** What is under way or has never been tried goes on. Nothing is tried again. */
  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
  }

  async #shipWaiting(): Promise<void> {
    let hasFailed = false;
    for (let path; (path = this.#next(!hasFailed && !this.#isStopped));) {
      if (!(await this.#tryInTime(path))) hasFailed = true;
    }
    this.#isBusy = false;
    if (!hasFailed) this.#retryMs = FIRST_RETRY_MS;
    else this.#retryLater();
  }

  #retryLater(): void {
    if (this.#isStopped) return;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.wake(), this.#retryMs).unref();
    this.#retryMs = Math.min(2 * this.#retryMs, MAX_RETRY_MS);
  }

  /** A snapshot that has not been tried, or else one that has failed. */
  #next(mayRetry: boolean): string | undefined {
    let waiting = new Set<string>();
    quietly(() => (waiting = new Set(unshippedPaths(this.#disk, this.#dir).filter(this.#isOwn))));
    for (const path of this.#failed) if (!waiting.has(path)) this.#failed.delete(path);
    const untried = [...waiting].find((path) => !this.#failed.has(path) && !this.#skipped.has(path));
    return untried ?? (mayRetry ? this.#failed.values().next().value : undefined);
  }

  async #tryInTime(path: string): Promise<boolean> {
    let timer: NodeJS.Timeout | undefined;
    const tried = this.#try(path);
    const late = new Promise<undefined>(
      (resolve) => (timer = setTimeout(() => resolve(undefined), GIVE_WAY_MS).unref()),
    );
    const isShipped = await Promise.race([tried, late]);
    clearTimeout(timer);
    if (isShipped === undefined) void tried.then((isShippedLate) => isShippedLate || this.#retryLater());
    return isShipped ?? false;
  }

  async #try(path: string): Promise<boolean> {
    this.#failed.delete(path);
    this.#skipped.add(path);
    let header: Header | undefined;
    let verdict = '';
    let isRepeat = false;
    quietly(() => {
      header = readHeader(this.#disk, path);
      verdict = claimNews(this.#disk, path, header)?.verdict ?? '';
      isRepeat = !verdict && crashLoopIn(header) !== undefined;
    });
    try {
      // A folder that can count a crash loop outlives the bot, so the repeats are safe in it.
      if (!isRepeat) await asOwnTask(() => this.#ship({ path, reason: header?.reason ?? 'unknown', verdict }));
    } catch (cause) {
      this.#skipped.delete(path);
      this.#failed.add(path);
      const message = `${path} was not shipped, and will be tried again: ${messageOf(cause)}`;
      this.#onError(new BlackboxError('BLACKBOX_SHIP', message, { cause }));
      return false;
    }
    quietly(() => {
      markShipped(this.#disk, this.#dir, path);
      this.#skipped.delete(path);
    });
    return true;
  }
}
