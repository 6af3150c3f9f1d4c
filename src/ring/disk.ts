import { systemCode } from '../errors.js';
import type { Owner, OwnerState } from './lock-owner.js';

/** Work that yields each file to be synced before it goes on. */
export type Steps = Generator<DiskFile, void, void>;

export interface DiskFile {
  /** Writes all of `bytes` from `start` up to `end` at `position`, or throws. */
  write(bytes: Uint8Array, start: number, end: number, position: number): void;
  sync(): void;
  /** Syncs off the event loop. Only for a file from `Disk.open`. */
  syncInBackground(): Promise<void>;
  truncate(size: number): void;
  size(): number;
  /** Whether some file has the name that this one was opened by. */
  isNameInUse(): boolean;
  /**
   * Whether this file still has that name, and at least `minBytes`.
   * Avoid on the hot path: on Linux, a stat makes the file's next sync about 50% slower.
   */
  isInPlace(minBytes: number): boolean;
  close(): void;
}

export interface Listener {
  /** Set if listening failed. Node reports the failure at once, but its reason only later. */
  failure?: Promise<Error>;
  close(): void;
}

/** `silent`: the socket accepts a connection but gives no answer. `dead`: it refuses. `gone`: it does not exist. */
export type SocketState = 'alive' | 'silent' | 'dead' | 'gone';

/** All that the ring and the snapshots ask of the system, so that tests can put a faulty disk behind it. */
export interface Disk {
  /** Opens a file to write in place, and makes it if it is absent. */
  open(path: string): DiskFile;
  /** Makes a file that must not exist yet. */
  create(path: string): DiskFile;
  /** The result may be a view of `into`, for a caller that reads many chunks and keeps few. */
  read(path: string, maxBytes?: number, position?: number, into?: Buffer): Buffer;
  list(folder: string): string[];
  stat(path: string): { type: 'file' | 'folder' | 'other'; id: string } | undefined;
  /** What is free on the disk that holds `folder`. `Infinity` where the system does not tell. */
  freeBytes(folder: string): number;
  /** Makes a folder and its parents, and returns the topmost one that it made. */
  makeFolder(path: string): string | undefined;
  syncFolder(path: string): void;
  /** Fails with EEXIST rather than replace `to`. */
  link(from: string, to: string): void;
  rename(from: string, to: string): void;
  remove(path: string): void;
  /** If root has made `path` in another user's folder, gives it to that user. */
  giveToFolderOwner(path: string): void;
  /** Whether sockets are named pipes, which live outside the folder and vanish with their process. */
  readonly hasPipes: boolean;
  /** Whether a socket also refuses connections when its queue is full, as on macOS. */
  readonly refusesWhenBusy: boolean;
  listen(folder: string, name: string): Listener;
  /** Connects to a socket. With `answerMs`, also waits that long for its process to answer. */
  probe(folder: string, name: string, answerMs?: number): Promise<SocketState>;
  /** As `probe`, without letting the event loop run. It takes far longer. */
  probeNow(folder: string, name: string): SocketState;
  identifySelf(): Owner;
  stateOfOwner(owner: Owner): OwnerState;
}

export function writeWhole(file: DiskFile, bytes: Uint8Array, position = 0): void {
  file.write(bytes, 0, bytes.length, position);
}

/** The result of `action`, or `undefined` if its path does not exist. */
export function unlessAbsent<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

export function isDiskFull(error: unknown): boolean {
  return ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(systemCode(error) ?? '');
}

/** Places that lack hard links refuse one with many codes, EPERM, EBADF and ENOENT among them. These few mean something else. */
export function meansNoLinks(error: unknown): boolean {
  return !isDiskFull(error) && !['EEXIST', 'EIO', 'EROFS'].includes(systemCode(error) ?? '');
}

/** For names that only need to differ from those of other processes and threads. */
export function uniqueName(): string {
  return `${process.pid}-${Math.random().toString(36).slice(2, 8)}${process.hrtime()[1].toString(36)}`;
}
