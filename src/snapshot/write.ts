import type { KeyObject } from 'node:crypto';
import { dirname, join } from 'node:path';
import { quietly, systemCode } from '../errors.js';
import type { Contents } from '../ring/contents.js';
import { type Disk, meansNoLinks, uniqueName, writeWhole } from '../ring/disk.js';
import { prepareFolder, SNAPSHOTS_FOLDER, syncNames } from '../ring/folder.js';
import { requireRoom } from '../ring/room.js';
import { encodeHeader, headerFor, type SnapshotCause } from './header.js';

export const MAX_REASON_CHARS = 200;
export const MAX_STACK_CHARS = 8192;

/** A snapshot that is being written, or whose writer died. The number is when it was begun. */
export const UNFINISHED = /^\.unfinished-(\d+)-/;

const MAX_SLUG_CHARS = 48;

/** Letters and digits only, so that no reason can name a path or upset a shell. */
function slugOf(reason: string): string {
  const words = reason.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['snapshot'];
  return Array.from(words.join('-')).slice(0, MAX_SLUG_CHARS).join('').replace(/-$/, '');
}

/** For a file system without hard links. A rename would replace a file, so the name is first reserved. */
function renameUnlessTaken(disk: Disk, from: string, to: string, reservation: string): boolean {
  try {
    disk.create(reservation).close();
  } catch (error) {
    if (systemCode(error) === 'EEXIST') return false;
    throw error;
  }
  try {
    if (disk.stat(to)) return false;
    disk.rename(from, to);
    return true;
  } finally {
    quietly(() => disk.remove(reservation));
  }
}

/** Gives the file `from` the first free name that begins with `stem`, and replaces no file. */
function publish(disk: Disk, from: string, stem: string, startMs: number): string {
  for (let copy = 1; ; copy++) {
    const name = copy === 1 ? `${stem}.jsonl` : `${stem}_${copy}.jsonl`;
    const path = join(dirname(from), name);
    try {
      disk.link(from, path);
      return path;
    } catch (error) {
      if (systemCode(error) === 'EEXIST') continue;
      if (!meansNoLinks(error)) throw error;
      const reservation = join(dirname(from), `.unfinished-${startMs}-${name}`);
      if (renameUnlessTaken(disk, from, path, reservation)) return path;
    }
  }
}

/** Node's permission model forbids every sync. An unsynced snapshot still survives all but a power cut. */
function unlessForbidden(sync: () => void): void {
  try {
    sync();
  } catch (error) {
    if (systemCode(error) !== 'ERR_ACCESS_DENIED') throw error;
  }
}

function writeDurably(disk: Disk, path: string, header: Buffer, body: Buffer): void {
  requireRoom(disk, dirname(path), header.length + body.length);
  const file = disk.create(path);
  try {
    writeWhole(file, header);
    writeWhole(file, body, header.length);
    // Sync before the file gets its name, or a power cut could leave a named snapshot that is incomplete.
    unlessForbidden(() => {
      file.sync();
    });
  } finally {
    file.close();
  }
}

/** Writes a snapshot under `dir`, whole or not at all, and returns its path. */
export function writeSnapshot(
  disk: Disk,
  dir: string,
  contents: Contents,
  cause: SnapshotCause,
  signingKey?: KeyObject,
): string {
  const now = new Date();
  const at = now.toISOString();
  const header = headerFor(contents, cause, at);
  // The reason of a run's own snapshot names the run already.
  const words = header.run === undefined || cause.trigger === 'run' ? cause.reason : `${cause.reason} ${header.run}`;
  const folder = join(dir, SNAPSHOTS_FOLDER);
  const made = prepareFolder(disk, dir);
  if (disk.makeFolder(folder)) quietly(() => disk.giveToFolderOwner(folder));
  const unfinished = join(folder, `.unfinished-${now.getTime()}-${uniqueName()}`);
  let path: string;
  try {
    writeDurably(disk, unfinished, Buffer.from(`${encodeHeader(header, signingKey)}\n`), contents.body);
    quietly(() => disk.giveToFolderOwner(unfinished));
    path = publish(disk, unfinished, `${at.replaceAll(':', '-')}-${slugOf(words)}`, now.getTime());
  } finally {
    quietly(() => disk.remove(unfinished));
  }
  unlessForbidden(() => {
    syncNames(disk, folder, made ?? dir);
  });
  return path;
}
