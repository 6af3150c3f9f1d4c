// The file `told` lists the incidents that a person was told of lately, so that each is told once an hour at most.
// A folder's slots and its later writers share it. It has no lock and no sync: a lost row only tells something again.
import { join } from 'node:path';
import { isObject } from '../chain/json.js';
import { quietly } from '../errors.js';
import type { Bug } from '../postmortem/bug.js';
import { type Disk, uniqueName, writeWhole } from '../ring/disk.js';
import { topFolderOf } from '../ring/folder.js';

export interface Telling {
  incident: Bug;
  at: string;
  session: string;
  pid?: number;
  /** Names the snapshot that tells of it, also before that is saved. */
  snapshot: string;
  path?: string;
  verdict: string;
  /** The watchdog has seen it last for half a minute. */
  isLasting?: true;
}

const TOLD_FILE = 'told';
const MAX_TELLINGS = 100;

const pathOf = (disk: Disk, dir: string): string => join(topFolderOf(disk, dir), TOLD_FILE);

function isTelling(row: unknown): row is Telling {
  if (!isObject(row) || !isObject(row.incident)) return false;
  return [row.incident.kind, row.incident.wording, row.at, row.snapshot, row.verdict].every(
    (text) => typeof text === 'string',
  );
}

/** In the order in which they were added. */
export function readTellings(disk: Disk, dir: string): Telling[] {
  let tellings: Telling[] = [];
  quietly(() => (tellings = (JSON.parse(disk.read(pathOf(disk, dir)).toString()) as unknown[]).filter(isTelling)));
  return tellings;
}

/** Replaces any earlier row of the same incident and snapshot. Throws if the disk refuses. */
export function addTelling(disk: Disk, dir: string, telling: Telling): void {
  const others = readTellings(disk, dir).filter(
    ({ incident, snapshot }) => incident.kind !== telling.incident.kind || snapshot !== telling.snapshot,
  );
  const path = pathOf(disk, dir);
  const unfinished = `${path}.${uniqueName()}`;
  try {
    const file = disk.create(unfinished);
    try {
      writeWhole(file, Buffer.from(JSON.stringify([...others, telling].slice(-MAX_TELLINGS))));
    } finally {
      file.close();
    }
    quietly(() => disk.giveToFolderOwner(unfinished));
    disk.rename(unfinished, path);
  } finally {
    quietly(() => disk.remove(unfinished));
  }
}
