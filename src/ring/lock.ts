// A writer holds its folder by listening on a socket, which the system closes when the writer dies.
// Replacing a dead writer's socket would race, so each writer adds the next generation, `lock.<g+1>`.
// Only one writer can make that name, and the highest generation is never deleted.
import { join } from 'node:path';
import { setTimeout } from '../clock.js';
import { quietly, systemCode } from '../errors.js';
import { type Disk, type Listener, meansNoLinks, uniqueName } from './disk.js';
import {
  findHolder,
  generationOf,
  highestGeneration,
  type Holder,
  holderByNotes,
  type HolderState,
  holderWithoutSocket,
  isForbidden,
  isSocket,
  lockName,
  PIPE,
  STAMP_LASTS_MS,
} from './lock-holder.js';
import { generationOfNote, leaveNote, type OwnNote } from './lock-note.js';

export interface Lock {
  /** False once the lock or its folder has been deleted under its holder. */
  isHeld(): boolean;
  release(): void;
}

const CLAIM = /^lock\.claim-\d+-[a-z0-9]+$/;
const STAMP_POLL_MS = 100;

const claimName = (): string => `lock.claim-${uniqueName()}`;

/** Makes the name `path`, or throws EEXIST. Returns whether a socket is behind it, and not a plain file. */
function placeLock(disk: Disk, path: string, socket: string | undefined, note: OwnNote): boolean {
  if (socket) {
    try {
      disk.link(socket, path);
      // This changes nothing, except on FUSE, where only the name that was bound or renamed accepts connections.
      quietly(() => disk.rename(socket, path));
      return true;
    } catch (error) {
      if (!meansNoLinks(error)) throw error;
    }
  }
  // A place that cannot link a socket is usually shared with another kernel, whose writers need the stamps.
  note.startStamping();
  disk.create(path).close();
  try {
    if (socket) disk.rename(socket, path);
    return socket !== undefined;
  } catch {
    return false;
  }
}

/** Removes what earlier writers and failed rivals have left. */
function sweep(disk: Disk, dir: string, names: string[], generation: number, note: OwnNote): void {
  for (const name of names) {
    const isLeftOver = CLAIM.test(name) || generationOf(name) < generation || generationOfNote(name) <= generation;
    if (isLeftOver && join(dir, name) !== note.path) quietly(() => disk.remove(join(dir, name)));
  }
}

function heldLock(disk: Disk, dir: string, path: string, witness: string, letGo: () => void): Lock {
  const id = disk.stat(witness)?.id;
  function isHeld(): boolean {
    try {
      return id !== undefined && disk.stat(witness)?.id === id;
    } catch (error) {
      // A process that has dropped its privileges can no longer look, but still writes to its open files.
      return systemCode(error) !== 'ENOTDIR';
    }
  }
  // Tools that copy a folder stumble over a socket, so a plain file replaces it. A dead socket would also do.
  function markReleased(): void {
    const marker = join(dir, claimName());
    disk.create(marker).close();
    disk.rename(marker, path);
  }
  let isReleased = false;
  return {
    isHeld,
    release() {
      if (isReleased) return;
      isReleased = true;
      quietly(() => isHeld() && markReleased());
      letGo();
    },
  };
}

/** Tries for one generation. `undefined`: a rival was first. */
function claim(disk: Disk, dir: string, generation: number): Lock | undefined {
  const path = join(dir, lockName(generation));
  const socketName = claimName();
  let listener: Listener | undefined;
  let note: OwnNote | undefined;
  function letGo(): void {
    note?.withdraw();
    listener?.close();
  }
  try {
    note = leaveNote(disk, dir, generation);
    quietly(() => (listener = disk.listen(dir, socketName)));
    const hasSocket = placeLock(disk, path, listener && !listener.failure ? join(dir, socketName) : undefined, note);
    // A slow claimant can make a generation that a later winner has already swept away.
    const names = disk.list(dir);
    if (highestGeneration(names) === generation) {
      sweep(disk, dir, names, generation, note);
      // A rival's plain file could reuse the id of ours, but not the name of our note.
      return heldLock(disk, dir, path, hasSocket ? path : note.path, letGo);
    }
  } catch (error) {
    if (systemCode(error) !== 'EEXIST') {
      letGo();
      throw error;
    }
  }
  letGo();
  return undefined;
}

/** A pipe has one listener and vanishes with it, so it needs no generations. */
function claimPipe(disk: Disk, dir: string): Lock | Promise<Error> {
  const listener = disk.listen(dir, PIPE);
  return listener.failure ?? { isHeld: () => true, release: () => listener.close() };
}

/** The lock, if it can be had without connecting to an earlier writer's socket. */
export function takeReleasedLock(disk: Disk, dir: string): Lock | undefined {
  if (disk.hasPipes) {
    const claimed = claimPipe(disk, dir);
    return claimed instanceof Promise ? undefined : claimed;
  }
  const generation = highestGeneration(disk.list(dir));
  if (isSocket(disk, dir, generation) || holderByNotes(disk, dir, generation).state !== 'dead') return undefined;
  return claim(disk, dir, generation + 1);
}

/** As `takeLock`, without letting the event loop run. A holder that is known only by a recent stamp counts as alive. */
export function takeLockNow(disk: Disk, dir: string): Lock | undefined {
  if (disk.hasPipes) return takeReleasedLock(disk, dir);
  for (;;) {
    const generation = highestGeneration(disk.list(dir));
    const hasSocket = isSocket(disk, dir, generation);
    // The notes come first here: a holder that they show to be alive is so whatever its socket says.
    if (holderByNotes(disk, dir, generation, hasSocket).state !== 'dead') return undefined;
    if (hasSocket && !['dead', 'gone'].includes(disk.probeNow(dir, lockName(generation)))) return undefined;
    const claimed = claim(disk, dir, generation + 1);
    if (claimed) return claimed;
  }
}

/** A stamp may be a dead writer's last. This waits until there is a newer one, or that one has expired. */
async function confirmHolder(disk: Disk, dir: string): Promise<Holder> {
  const first = await findHolder(disk, dir);
  let holder = first;
  for (let waitedMs = 0; holder.stampMs !== undefined && holder.stampMs === first.stampMs; waitedMs += STAMP_POLL_MS) {
    // A stamp from a clock that runs ahead would never expire.
    if (waitedMs > STAMP_LASTS_MS) return { ...holder, state: 'dead' };
    await new Promise((resolve) => setTimeout(resolve, STAMP_POLL_MS));
    holder = await findHolder(disk, dir);
  }
  return holder;
}

/** The lock, or `undefined` if the folder has a live writer. */
export async function takeLock(disk: Disk, dir: string): Promise<Lock | undefined> {
  for (;;) {
    const { generation, state } = await confirmHolder(disk, dir);
    if (state !== 'dead') return undefined;
    const claimed = disk.hasPipes ? claimPipe(disk, dir) : claim(disk, dir, generation + 1);
    if (claimed instanceof Promise) {
      const error = await claimed;
      if (systemCode(error) === 'EADDRINUSE') return undefined;
      throw error;
    }
    if (claimed) return claimed;
  }
}

/** Whether a process holds the folder. With `answerMs`, one that does not answer in time is `silent`. */
export async function probeLock(disk: Disk, dir: string, answerMs?: number): Promise<HolderState> {
  try {
    return (await findHolder(disk, dir, answerMs)).state;
  } catch (error) {
    if (!isForbidden(error)) throw error;
    return holderWithoutSocket(disk, dir);
  }
}
