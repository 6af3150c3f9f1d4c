// What a recorder's folder holds, and under which names.
import crypto from 'node:crypto';
import { basename, dirname, join, resolve } from 'node:path';
import { quietly, systemCode } from '../errors.js';
import { type Disk, unlessAbsent, writeWhole } from './disk.js';
import { BLOCK_BYTES, requireRoom } from './room.js';

export type FileIndex = 0 | 1;

export const STATE_FILE = 'state';
export const SNAPSHOTS_FOLDER = 'snapshots';
export const RING_FILES = ['ring-0.jsonl', 'ring-1.jsonl'] as const;

const KEY_FILE = 'digest.key';
const KEY_BYTES = 32;
const IGNORE_FILE = '.gitignore';
const SLOT = /^[1-9]\d{0,3}$/;

export function otherFile(file: FileIndex): FileIndex {
  return file === 0 ? 1 : 0;
}

export function hasRing(disk: Disk, dir: string): boolean {
  return [STATE_FILE, ...RING_FILES].some((name) => disk.stat(join(dir, name))?.type === 'file');
}

/** The folders that further writers took under `dir`, lowest first. */
export function slotFolders(disk: Disk, dir: string): string[] {
  return (unlessAbsent(() => disk.list(dir)) ?? [])
    .filter((name) => SLOT.test(name))
    .sort((a, b) => Number(a) - Number(b))
    .map((name) => join(dir, name))
    .filter((slot) => disk.stat(slot)?.type === 'folder' && hasRing(disk, slot));
}

/** The folder that `dir` is a slot of, or else `dir` itself. */
export function topFolderOf(disk: Disk, dir: string): string {
  return SLOT.test(basename(dir)) && hasRing(disk, dirname(dir)) ? dirname(dir) : dir;
}

/** Makes `dir` if it is absent, and returns the topmost folder that was made. */
export function prepareFolder(disk: Disk, dir: string): string | undefined {
  const made = disk.makeFolder(dir);
  // Only in an empty folder: elsewhere it would also hide the user's own files from git.
  if (disk.list(dir).length === 0) quietly(() => writeIgnoreFile(disk, dir));
  return made;
}

function writeIgnoreFile(disk: Disk, dir: string): void {
  requireRoom(disk, dir, BLOCK_BYTES);
  const file = disk.create(join(dir, IGNORE_FILE));
  try {
    writeWhole(file, Buffer.from('*\n'));
  } finally {
    file.close();
  }
}

/** Makes the names in `folder` durable, and the name of each folder from there up to `top`. */
export function syncNames(disk: Disk, folder: string, top: string): void {
  disk.syncFolder(folder);
  const topLength = resolve(top).length;
  for (let child = resolve(folder); child.length >= topLength && child !== dirname(child); child = dirname(child)) {
    try {
      disk.syncFolder(dirname(child));
    } catch (error) {
      // A parent that we may not read was not made by us.
      if (systemCode(error) !== 'EACCES') throw error;
    }
  }
}

function storedKey(disk: Disk, dir: string): Buffer | undefined {
  const key = unlessAbsent(() => disk.read(join(dir, KEY_FILE)));
  return key?.length === KEY_BYTES && key.some((byte) => byte !== 0) ? key : undefined;
}

/** The key for the digests in this folder's masks, or a new key if it has none. It is never put in a snapshot. */
export function digestKey(disk: Disk, dir: string): Buffer {
  let key: Buffer | undefined;
  quietly(() => (key = storedKey(disk, dir)));
  return key ?? crypto.randomBytes(KEY_BYTES);
}

/** Gives the folder this key, unless it has one. */
export function storeDigestKey(disk: Disk, dir: string, key: Uint8Array, durable: boolean): void {
  const file = disk.open(join(dir, KEY_FILE));
  try {
    if (!storedKey(disk, dir)) {
      file.truncate(0);
      writeWhole(file, key);
    }
    // Sync an existing key too: its writer may have died before syncing it.
    if (durable) file.sync();
  } finally {
    file.close();
  }
}
