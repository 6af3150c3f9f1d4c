// A snapshot that has been shipped has an empty file of the same name in the folder `shipped`.
import { basename, dirname, join } from 'node:path';
import { quietly } from '../errors.js';
import { type Disk, unlessAbsent } from '../ring/disk.js';
import { SNAPSHOTS_FOLDER } from '../ring/folder.js';
import { isSnapshotName, snapshotFolderNames } from './list.js';

const SHIPPED_FOLDER = 'shipped';

export function shippedNames(disk: Disk, dir: string): Set<string> {
  return new Set(unlessAbsent(() => disk.list(join(dir, SHIPPED_FOLDER))));
}

/** A user's own folder of copies may have the same name, but its files are not empty. */
export function isShippedMark(disk: Disk, path: string): boolean {
  return basename(dirname(path)) === SHIPPED_FOLDER && disk.read(path, 1).length === 0;
}

/** The paths of the snapshots that are still to be shipped, oldest first. */
export function unshippedPaths(disk: Disk, dir: string): string[] {
  const shipped = shippedNames(disk, dir);
  const names = snapshotFolderNames(disk, dir).filter((name) => isSnapshotName(name) && !shipped.has(name));
  return names.sort().map((name) => join(dir, SNAPSHOTS_FOLDER, name));
}

/** The mark is not synced: after a power cut, a snapshot may be shipped once more. */
export function markShipped(disk: Disk, dir: string, path: string): void {
  const folder = join(dir, SHIPPED_FOLDER);
  const kept = new Set(snapshotFolderNames(disk, dir));
  for (const name of shippedNames(disk, dir)) if (!kept.has(name)) quietly(() => disk.remove(join(folder, name)));
  if (!kept.has(basename(path))) return;
  if (disk.makeFolder(folder)) quietly(() => disk.giveToFolderOwner(folder));
  disk.open(join(folder, basename(path))).close();
}
