import { quietly } from '../../errors.js';
import type { Disk } from '../disk.js';
import { prepareFolder } from '../folder.js';
import { type Lock, takeReleasedLock } from '../lock.js';
import { type Claim, lockedError, tryClaim } from './claim.js';

/** A recorder's lock on its folder. It can be lost, as when the folder is deleted, and taken again. */
export class FolderLock {
  /** The topmost folder that had to be made. */
  made: string | undefined;
  readonly #disk: Disk;
  readonly #dir: string;
  #lock: Lock | undefined;
  /** Why the last try for the lock failed. */
  #failure: unknown;

  constructor(disk: Disk, claim: Claim) {
    this.#disk = disk;
    this.#dir = claim.dir;
    this.#accept(claim);
  }

  isHeld(): boolean {
    return this.#lock?.isHeld() ?? false;
  }

  /** Takes the lock without waiting, or throws the reason why it cannot. */
  takeNow(): void {
    if (this.isHeld()) return;
    this.release();
    const made = prepareFolder(this.#disk, this.#dir);
    this.made ??= made;
    this.#lock = takeReleasedLock(this.#disk, this.#dir);
    if (!this.#lock) throw this.#failure ?? lockedError(this.#disk, this.#dir);
  }

  /** Also takes the lock of a dead writer. `takeNow` cannot, since only a connection shows that a writer is dead. */
  async takeLater(): Promise<void> {
    if (this.#lock) return;
    const claim = await tryClaim(this.#disk, this.#dir);
    if (this.#lock) claim?.lock?.release();
    else this.#accept(claim ?? { dir: this.#dir, failure: lockedError(this.#disk, this.#dir) });
  }

  release(): void {
    quietly(() => this.#lock?.release());
    this.#lock = undefined;
  }

  #accept({ lock, made, failure }: Claim): void {
    this.#lock = lock;
    this.made ??= made;
    this.#failure = failure;
  }
}
