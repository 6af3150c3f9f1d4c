import { join } from 'node:path';
import { contentEnd } from '../chain/decode.js';
import { quietly } from '../errors.js';
import { isSameClient } from './client.js';
import { type Disk, type DiskFile, isDiskFull } from './disk.js';
import { type FileIndex, RING_FILES, STATE_FILE, storeDigestKey, syncNames } from './folder.js';
import { readRingBytes, type RingBytes } from './inspect.js';
import { FACTS_BYTES } from './process-state.js';
import { recover, type UnclosedRing } from './recover.js';
import { reservedBytes, ReservedFile } from './reserved-file.js';
import { Ring } from './ring.js';
import { requireRoom } from './room.js';
import type { RunsFile } from './runs/file.js';
import { recoverOpenRuns } from './runs/read.js';
import type { RunRecord } from './runs/rows.js';
import { type Identity, isSameWriter, STATE_BYTES, StateWriter } from './state.js';
import { RingBuffer, type BufferImage } from './buffer.js';

export interface RingOptions {
  disk: Disk;
  dir: string;
  /** The topmost folder that was just made on the way to `dir`. */
  made?: string;
  identity: Identity;
  /** The lines of a writer that has had this folder open before. */
  buffer?: RingBuffer;
  /** The writer has held the lock ever since, so whatever the files say now, nobody else has added a line. */
  keptLock?: boolean;
  capacity?: number;
  durable: boolean;
  key: Uint8Array;
  /** Saves a dead writer's ring. If it throws, the ring is left as it is. */
  saveUnclosed(unclosed: UnclosedRing): void;
  /** Saves the runs that an earlier writer left open. If it throws, the folder is left as it is. */
  saveOpenRuns(runs: RunRecord[]): void;
  runsFile?: RunsFile;
  onFull(error: unknown): void;
}

interface Start {
  buffer: RingBuffer;
  identity: Identity;
}

/** A lower capacity also shortens the current file, since the length of a file bounds the lines that wait for a sync. */
function withCapacity(image: BufferImage, capacity: number): BufferImage {
  if (image.lastN === 0) return { ...image, capacity, fileLines: capacity / 2 };
  const heldLines = image.lastN - image.fileFirstN + 1;
  return { ...image, capacity, fileLines: Math.min(image.fileLines, Math.max(heldLines, capacity / 2)) };
}

function startFrom(bytes: RingBytes, { identity, buffer, keptLock, capacity, saveUnclosed }: RingOptions): Start {
  const { state } = bytes;
  // Our own files were deleted or replaced, and memory still has all that they held.
  if (buffer && (keptLock || !state || isSameWriter(state, identity))) return { buffer, identity };

  const continues = state?.session === identity.session && isSameClient(state.client, identity.client);
  const isAbandoned = state?.client !== undefined && !state.client.hasLeft && !continues;
  const isNextStep = state?.session === identity.session && !state.client && !state.childOf;
  const { image, unclosed } = recover(bytes, isAbandoned, isNextStep);
  // A killed hook is no crash of its session, which the next hook continues.
  if (unclosed && !continues) saveUnclosed(unclosed);
  const sized = withCapacity(image, capacity ?? image.capacity);
  const chainId = state?.chainId ?? identity.chainId;
  if (continues) {
    const { startedAt, sinceN, client } = state;
    return { buffer: new RingBuffer(sized), identity: { ...identity, chainId, startedAt, sinceN, client } };
  }
  const fresh = { ...sized, totals: { calls: 0, incidents: 0 }, openCalls: [], failingTools: undefined };
  return { buffer: new RingBuffer(fresh), identity: { ...identity, chainId, sinceN: image.lastN + 1 } };
}

/** Makes a file hold its segment and nothing else. Lines that are in place stay untouched, as they were promised. */
function layOut(
  file: DiskFile,
  { state, files }: RingBytes,
  buffer: RingBuffer,
  index: FileIndex,
  { disk, dir }: RingOptions,
): ReservedFile {
  const found = files[index];
  const { bytes, length } = buffer.current.file === index ? buffer.current : buffer.older;
  const end = contentEnd(found);
  const usedBytes = end === 0 ? 0 : Math.min(end + 1, found.length);
  const reserved = new ReservedFile(file, usedBytes, (bytes) => requireRoom(disk, dir, bytes));
  const isInPlace = (upTo: number): boolean => bytes.subarray(0, upTo).equals(found.subarray(0, upTo));
  if (!isInPlace(length)) reserved.write(bytes, isInPlace(length - 1) ? length - 1 : 0, length);
  reserved.blankFrom(length);
  reserved.blankedFrom(length);
  // Growing a file under a state that says "closed" would leave, after a power cut, what reads as tampering.
  if (!state || found.length === 0) reserved.reserve(reservedBytes(buffer.current.maxLines));
  return reserved;
}

/** Opens the ring of a folder whose lock is held, and carries its numbering and its chain on. */
export function openRing(options: RingOptions): Ring {
  const { disk, dir, durable, runsFile, onFull } = options;
  const bytes = readRingBytes(disk, dir);
  recoverOpenRuns(disk, dir, bytes, options.identity, options.saveOpenRuns);
  const { buffer, identity } = startFrom(bytes, options);
  const isNew = !bytes.state && bytes.files.every(({ length }) => length === 0);
  if (isNew) requireRoom(disk, dir, STATE_BYTES + FACTS_BYTES + 2 * reservedBytes(buffer.current.maxLines));
  const opened: DiskFile[] = [];
  const open = (name: string): DiskFile => opened[opened.push(disk.open(join(dir, name))) - 1]!;
  const ringFile = (index: FileIndex): ReservedFile => layOut(open(RING_FILES[index]), bytes, buffer, index, options);
  try {
    const state = new StateWriter(open(STATE_FILE), bytes.state);
    // Sync first: the dead writer's last state and lines may still be only in the page cache.
    if (durable) state.file.sync();
    const files: [ReservedFile, ReservedFile] = [ringFile(0), ringFile(1)];
    storeDigestKey(disk, dir, options.key, durable);
    if (durable) {
      for (const { file } of files) file.sync();
      syncNames(disk, dir, options.made ?? dir);
    }
    const ring = new Ring({ buffer, files, state, identity, durable, runsFile, onFull });
    // Before any line is written: one after a state that says "closed" would read as forged.
    ring.mark(true);
    runsFile?.attach(identity);
    return ring;
  } catch (error) {
    // Half a ring is of no use, and the bot may need its space.
    if (isNew && isDiskFull(error)) for (const file of opened) quietly(() => file.truncate(0));
    for (const file of opened) file.close();
    throw error;
  }
}
