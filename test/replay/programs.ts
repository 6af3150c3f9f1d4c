import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of a program on PATH. Without one, says which tests are skipped. */
export function findProgram(names, tests) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  // Vitest drops the console of a file whose tests are all skipped.
  if (!path) process.stderr.write(`Skipping the ${tests}: ${names[0]} is not on PATH.\n`);
  return path;
}
