import { join } from 'node:path';
import { contentEnd } from '../chain/decode.js';
import { isSameClient } from './client.js';
import type { Disk, DiskFile } from './disk.js';
import { type FileIndex, RING_FILES, STATE_FILE, storeDigestKey, syncNames } from './folder.js';
import { readRingBytes, type RingBytes } from './inspect.js';
import { recover, type Wreck } from './recover.js';
import { reservedBytes, ReservedFile } from './reserved-file.js';
import { Ring } from './ring.js';
import { type Run, type State, StateWriter } from './state.js';
import { Window, type WindowImage } from './window.js';

export interface RingOptions {
  disk: Disk;
  dir: string;
  /** The topmost folder that was just made on the way to `dir`. */
  made?: string;
  /** Who writes. A run that has begun already comes with its window. */
  run: Run;
  window?: Window;
  capacity?: number;
  durable: boolean;
  key: Uint8Array;
  /** Saves a dead writer's ring. If it throws, the ring is left as it is. */
  saveWreck(wreck: Wreck): void;
  onFull(error: unknown): void;
}

interface Start {
  window: Window;
  run: Run;
}

function isSameRun(state: State, run: Run): boolean {
  return state.session === run.session && state.startedAt === run.startedAt && state.pid === run.pid;
}

function startFrom(bytes: RingBytes, { run, window, capacity, saveWreck }: RingOptions): Start {
  const { state } = bytes;
  // Our own files were deleted, and memory still has all that they held.
  if (window && (!state || isSameRun(state, run))) return { window, run };

  const continues = state?.session === run.session && isSameClient(state.client, run.client);
  const { image, wreck } = recover(bytes, state?.client !== undefined && !state.client.hasLeft && !continues);
  // One of a client's writers was killed, and the session itself goes on.
  if (wreck && !continues) saveWreck(wreck);
  const sized: WindowImage = { ...image, capacity: capacity ?? image.capacity };
  if (image.lastN === 0) sized.fileLines = sized.capacity / 2;
  if (continues) {
    const { startedAt, sinceN, client } = state;
    return { window: new Window(sized), run: { ...run, startedAt, sinceN, client } };
  }
  const fresh = { ...sized, totals: { calls: 0, incidents: 0 }, openCalls: [] };
  return { window: new Window(fresh), run: { ...run, sinceN: image.lastN + 1 } };
}

/** Makes a file hold its segment and nothing else. Lines that are in place stay untouched, as they were promised. */
function layOut(file: DiskFile, { state, files }: RingBytes, window: Window, index: FileIndex): ReservedFile {
  const found = files[index];
  const { bytes, length } = window.current.file === index ? window.current : window.older;
  const end = contentEnd(found);
  const reserved = new ReservedFile(file, end === 0 ? 0 : Math.min(end + 1, found.length));
  const isInPlace = (upTo: number): boolean => upTo <= found.length && bytes.compare(found, 0, upTo, 0, upTo) === 0;
  if (!isInPlace(length)) reserved.write(bytes, isInPlace(length - 1) ? length - 1 : 0, length);
  reserved.blankFrom(length);
  reserved.blankedFrom(length);
  // Growing a file under a state that says "closed" would leave, after a power cut, what reads as tampering.
  if (!state || found.length === 0) reserved.reserve(reservedBytes(window.current.maxLines));
  return reserved;
}

/** Opens the ring of a folder whose lock is held, and carries its numbering and its chain on. */
export function openRing(options: RingOptions): Ring {
  const { disk, dir, durable, onFull } = options;
  const bytes = readRingBytes(disk, dir);
  const { window, run } = startFrom(bytes, options);
  const opened: DiskFile[] = [];
  const open = (name: string): DiskFile => opened[opened.push(disk.open(join(dir, name))) - 1]!;
  const ringFile = (index: FileIndex): ReservedFile => layOut(open(RING_FILES[index]), bytes, window, index);
  try {
    const state = new StateWriter(open(STATE_FILE), bytes.state);
    // A dead writer may never have synced the state that we blank by, nor the lines that we chain onto.
    if (durable) state.file.sync();
    const files: [ReservedFile, ReservedFile] = [ringFile(0), ringFile(1)];
    storeDigestKey(disk, dir, options.key, durable);
    if (durable) {
      for (const { file } of files) file.sync();
      syncNames(disk, dir, options.made ?? dir);
    }
    const ring = new Ring({ window, files, state, run, durable, onFull });
    // A line after a state that says "closed" would read as forged.
    ring.mark(true);
    return ring;
  } catch (error) {
    for (const file of opened) file.close();
    throw error;
  }
}
