// A writer leaves a note beside its lock that says who it is. Where the lock is not a socket that all
// rivals can reach, it also stamps the note every second, for those who cannot see its process.
import { join } from 'node:path';
import { clearInterval, setInterval } from '../clock.js';
import { quietly } from '../errors.js';
import { type Disk, uniqueName, writeWhole } from './disk.js';
import type { Owner } from './lock-owner.js';

export interface Note extends Owner {
  /** The id of the folder, so that a copy of the folder does not seem to have a writer. */
  folder?: string;
  /** When the writer's event loop last ran, if it stamps the note. */
  stampMs?: number;
}

export interface OwnNote {
  path: string;
  /** Throws if the note cannot be written, as it is then the only sign of life. */
  startStamping(): void;
  withdraw(): void;
}

const NOTE = /^owner\.(\d+)-\d+-[a-z0-9]+$/;
const STAMP_EVERY_MS = 1000;

/** The generation of the lock that the file `name` is a note for. NaN if it is no note. */
export function generationOfNote(name: string): number {
  return Number(NOTE.exec(name)?.[1]);
}

export function leaveNote(disk: Disk, dir: string, generation: number): OwnNote {
  const path = join(dir, `owner.${generation}-${uniqueName()}`);
  const note: Note = { ...disk.identifySelf(), folder: disk.stat(dir)?.id };
  const file = disk.create(path);
  const write = (stampMs?: number): void => writeWhole(file, Buffer.from(`${JSON.stringify({ ...note, stampMs })}\n`));
  let timer: NodeJS.Timeout | undefined;
  // On a full disk the socket alone must do.
  quietly(write);
  return {
    path,
    startStamping() {
      write(Date.now());
      timer ??= setInterval(() => quietly(() => write(Date.now())), STAMP_EVERY_MS).unref();
    },
    withdraw() {
      clearInterval(timer);
      // Emptied through its descriptor, which works even if the process may no longer change the folder.
      quietly(() => file.truncate(0));
      file.close();
      quietly(() => disk.remove(path));
    },
  };
}

/**
 * The notes for `generation`, and the stamped notes for later ones, whose sockets may be invisible from here.
 * A note that is empty, garbled or unreadable names nobody.
 */
export function readNotes(disk: Disk, dir: string, names: string[], generation: number): Note[] {
  const notes: Note[] = [];
  for (const name of names.filter((name) => generationOfNote(name) >= generation)) {
    quietly(() => {
      const note = JSON.parse(disk.read(join(dir, name)).toString()) as Note;
      const counts = generationOfNote(name) === generation || note.stampMs !== undefined;
      if (counts && Number.isSafeInteger(note.pid) && note.pid > 0) notes.push(note);
    });
  }
  return notes;
}
