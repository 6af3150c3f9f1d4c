// A hook may print nothing, so it leaves its last failure in a file for `status`.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quietly } from '../../errors.js';
import { prepareFolder } from '../../ring/folder.js';
import { FILE_MODE, nodeDisk } from '../../ring/node-disk.js';

const PROBLEM_FILE = 'hook.problem';

/** Leaves `message` in the first of `folders` that takes it. */
export function keepProblem(folders: string[], message: string): void {
  let isKept = false;
  for (const folder of folders) {
    quietly(() => {
      prepareFolder(nodeDisk, folder);
      writeFileSync(join(folder, PROBLEM_FILE), message, { mode: FILE_MODE });
      isKept = true;
    });
    if (isKept) return;
  }
}

export function problemIn(folder: string, sinceMs = 0): string | undefined {
  let problem: string | undefined;
  quietly(() => {
    const path = join(folder, PROBLEM_FILE);
    // On a full disk the file is created but stays empty.
    if (statSync(path).mtimeMs >= sinceMs)
      problem = readFileSync(path, 'utf8') || 'A hook could not write to the disk.';
  });
  return problem;
}

/** The last failure after `since` of this session's hooks, or of a hook that could not tell its session. */
export function problemOf(dir: string, since?: string): string | undefined {
  const sinceMs = Date.parse(since ?? '') || 0;
  return problemIn(dir, sinceMs) ?? problemIn(dirname(dir), sinceMs);
}
