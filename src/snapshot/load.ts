import { basename, dirname, join } from 'node:path';
import type { Trail } from '../chain/trail.js';
import { badOption, BlackboxError, messageOf, systemCode } from '../errors.js';
import type { Disk } from '../ring/disk.js';
import { hasRing, RING_FILES, SNAPSHOTS_FOLDER } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readRing } from '../ring/read.js';
import { readSnapshot } from './read.js';
import { mappedSitesOf } from './source-maps/table.js';

/** Whether `path` is a file or a folder. Anything else is an error. */
export function typeOfPath(disk: Disk, path: string): 'file' | 'folder' {
  const type = disk.stat(path)?.type;
  if (type === undefined) throw new BlackboxError('BLACKBOX_NOT_FOUND', `${path} does not exist.`);
  if (type === 'other') throw new BlackboxError('BLACKBOX_UNREADABLE', `${path} is neither a file nor a folder.`);
  if (type === 'file' && RING_FILES.some((name) => name === basename(path))) {
    throw new BlackboxError('BLACKBOX_UNREADABLE', `${path} is half of a ring. Give its folder, ${dirname(path)}.`);
  }
  return type;
}

export function requireRing(disk: Disk, dir: string): void {
  if (hasRing(disk, dir)) return;
  const snapshots = join(dir, SNAPSHOTS_FOLDER);
  const inner = disk
    .list(dir)
    .map((name) => join(dir, name))
    .find((path) => disk.stat(path)?.type === 'folder' && hasRing(disk, path));
  let advice = inner
    ? `Give a folder that does, such as ${inner}.`
    : 'Give a folder that a recorder wrote to, or a snapshot.';
  if (disk.stat(snapshots)) advice = `Give one of the files in ${snapshots}.`;
  throw new BlackboxError('BLACKBOX_NOT_FOUND', `${dir} holds no ring. ${advice}`);
}

export async function loadFrom(disk: Disk, path: string): Promise<Trail> {
  try {
    if (typeOfPath(disk, path) === 'file') return readSnapshot(disk, path).trail;
    requireRing(disk, path);
    const { trail, contents } = await readRing(disk, path);
    return { ...trail, ...mappedSitesOf(disk, path, contents()) };
  } catch (error) {
    if (error instanceof BlackboxError || !systemCode(error)) throw error;
    throw new BlackboxError('BLACKBOX_UNREADABLE', `${path} cannot be read: ${messageOf(error)}.`, { cause: error });
  }
}

/** Reads and verifies a snapshot file or a ring folder. It never writes, and is safe beside a live writer. */
export async function load(path: string): Promise<Trail> {
  if (typeof path !== 'string' || path === '') throw badOption('path', 'the path of a snapshot or a folder', path);
  return loadFrom(nodeDisk, path);
}
