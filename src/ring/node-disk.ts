import nodeFs from 'node:fs';
import { dirname } from 'node:path';
import { quietly, systemCode } from '../errors.js';
import { type Disk, type DiskFile } from './disk.js';
import { identifySelf, stateOfOwner } from './lock-owner.js';
import { listen, probe, probeNow } from './sockets.js';

type Fs = typeof nodeFs;

export const FILE_MODE = 0o600;
const FOLDER_MODE = 0o700;
const ANTIVIRUS_WAITS_MS = [5, 20, 75, 200];

class NodeFile implements DiskFile {
  readonly #fs: Fs;
  readonly #path: string;
  readonly #fd: number;
  // Linux reports a failed write-back only once for each descriptor. If the two kinds of sync shared one,
  // a background sync could consume the error, and a foreground sync would then promise lost lines.
  readonly #backgroundFd: number | undefined;
  #backgroundSync: Promise<unknown> | undefined;

  constructor(fs: Fs, path: string, fd: number, backgroundFd?: number) {
    this.#fs = fs;
    this.#path = path;
    this.#fd = fd;
    this.#backgroundFd = backgroundFd;
  }

  write(bytes: Uint8Array, start: number, end: number, position: number): void {
    for (let next = start; next < end;) {
      next += this.#fs.writeSync(this.#fd, bytes, next, end - next, position + next - start);
    }
  }

  sync(): void {
    this.#fs.fdatasyncSync(this.#fd);
  }

  syncInBackground(): Promise<void> {
    const sync = new Promise<void>((resolve, reject) => {
      this.#fs.fdatasync(this.#backgroundFd!, (error) => {
        this.#backgroundSync = undefined;
        if (error) reject(error);
        else resolve();
      });
    });
    this.#backgroundSync = sync;
    return sync;
  }

  truncate(size: number): void {
    this.#fs.ftruncateSync(this.#fd, size);
  }

  size(): number {
    return this.#fs.fstatSync(this.#fd).size;
  }

  isNameInUse(): boolean {
    return this.#fs.existsSync(this.#path);
  }

  isInPlace(minBytes: number): boolean {
    const own = this.#fs.fstatSync(this.#fd, { bigint: true });
    try {
      return own.size >= minBytes && this.#fs.statSync(this.#path, { bigint: true }).ino === own.ino;
    } catch (error) {
      // A process that has given up its rights can no longer look, and still writes to its open files.
      return !['ENOENT', 'ENOTDIR'].includes(systemCode(error) ?? '');
    }
  }

  close(): void {
    const closeBackground = (): void => quietly(() => this.#fs.closeSync(this.#backgroundFd!));
    if (this.#backgroundSync) this.#backgroundSync.then(closeBackground, closeBackground);
    else if (this.#backgroundFd !== undefined) closeBackground();
    quietly(() => this.#fs.closeSync(this.#fd));
  }
}

/** On Windows, a virus scanner briefly keeps a new file from being linked, renamed or removed. */
function retryWhileScanned(action: () => void): void {
  for (const waitMs of ANTIVIRUS_WAITS_MS) {
    try {
      return action();
    } catch (error) {
      if (!['EPERM', 'EBUSY'].includes(systemCode(error) ?? '')) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, waitMs);
    }
  }
  action();
}

export function createNodeDisk(platform: NodeJS.Platform, fs: Fs): Disk {
  const isWindows = platform === 'win32';
  const changeName = isWindows ? retryWhileScanned : (action: () => void): void => action();

  function withDescriptor<T>(path: string, use: (fd: number) => T): T {
    const fd = fs.openSync(path, 'r');
    try {
      return use(fd);
    } finally {
      fs.closeSync(fd);
    }
  }

  return {
    open(path) {
      // Windows truncates no file opened for append, and syncs no read-only handle.
      const fd = fs.openSync(path, fs.constants.O_RDWR | fs.constants.O_CREAT, FILE_MODE);
      try {
        return new NodeFile(fs, path, fd, fs.openSync(path, 'r+'));
      } catch (error) {
        fs.closeSync(fd);
        throw error;
      }
    },
    create: (path) => new NodeFile(fs, path, fs.openSync(path, 'wx', FILE_MODE)),
    read(path, maxBytes, position = 0, into) {
      if (maxBytes === undefined) return fs.readFileSync(path);
      const bytes = into ?? Buffer.allocUnsafe(maxBytes);
      return withDescriptor(path, (fd) => bytes.subarray(0, fs.readSync(fd, bytes, 0, maxBytes, position)));
    },
    list: (folder) => fs.readdirSync(folder),
    stat(path) {
      // Without `bigint`, a stat of a socket or a FIFO stays in a buffer that Node's module loader reads,
      // and the bot's next import then resolves no symbolic link.
      const stats = fs.statSync(path, { throwIfNoEntry: false, bigint: true });
      return stats && { type: stats.isFile() ? 'file' : stats.isDirectory() ? 'folder' : 'other', id: `${stats.ino}` };
    },
    freeBytes(folder) {
      try {
        const { blocks, bavail, bsize } = fs.statfsSync(folder);
        // Some FUSE file systems say that they have no blocks at all.
        return blocks > 0 ? bavail * bsize : Infinity;
      } catch {
        return Infinity;
      }
    },
    makeFolder: (path) => fs.mkdirSync(path, { recursive: true, mode: FOLDER_MODE }),
    syncFolder(path) {
      // Windows refuses to sync a folder, with EPERM.
      if (isWindows) return;
      try {
        withDescriptor(path, (fd) => fs.fsyncSync(fd));
      } catch (error) {
        // So do some shared and FUSE file systems, in these ways.
        if (!['EINVAL', 'ENOTSUP', 'ENOSYS'].includes(systemCode(error) ?? '')) throw error;
      }
    },
    link: (from, to) => changeName(() => fs.linkSync(from, to)),
    rename: (from, to) => changeName(() => fs.renameSync(from, to)),
    remove: (path) => changeName(() => fs.unlinkSync(path)),
    giveToFolderOwner(path) {
      if (process.geteuid?.() !== 0) return;
      const { uid, gid } = fs.statSync(dirname(path));
      if (uid !== 0) fs.lchownSync(path, uid, gid);
    },
    hasPipes: isWindows,
    refusesWhenBusy: platform !== 'linux',
    listen: (folder, name) => listen(platform, folder, name),
    probe: (folder, name, answerMs) => probe(platform, folder, name, answerMs),
    probeNow: (folder, name) => probeNow(platform, folder, name),
    identifySelf,
    stateOfOwner,
  };
}

export const nodeDisk = createNodeDisk(process.platform, nodeFs);
