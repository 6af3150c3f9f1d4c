import { type Dirent, opendirSync, realpathSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** `path` and every folder above it. */
function* upFrom(path: string): Generator<string> {
  yield path;
  if (dirname(path) !== path) yield* upFrom(dirname(path));
}

/**
 * Every file below `root`, once, holding no list of them. A link is followed only to what the walk
 * does not reach in another way, and never to a folder above itself.
 */
export function* filesBelow(root: string, onError: (path: string, error: unknown) => void): Generator<string> {
  const realRoot = realpathSync(root);
  const entered = new Set([realRoot]);

  function* visit(entry: Dirent, path: string, realPath: string): Generator<string> {
    if (entered.has(realPath)) return;
    if (entry.isFile()) yield path;
    else if (entry.isDirectory()) yield* walk(path, realPath);
    else if (entry.isSymbolicLink()) yield* follow(path, realPath);
  }

  function* follow(path: string, realPath: string): Generator<string> {
    const target = realpathSync(path);
    const isAbove = [...upFrom(realPath), ...upFrom(realRoot)].includes(target);
    if (isAbove || [...upFrom(target)].some((folder) => entered.has(folder))) return;
    entered.add(target);
    const stats = statSync(target);
    if (stats.isFile()) yield path;
    else if (stats.isDirectory()) yield* walk(path, target);
  }

  function* walk(folder: string, realFolder: string): Generator<string> {
    const dir = opendirSync(folder);
    try {
      for (let entry = dir.readSync(); entry; entry = dir.readSync()) {
        const path = join(folder, entry.name);
        try {
          yield* visit(entry, path, join(realFolder, entry.name));
        } catch (error) {
          onError(path, error);
        }
      }
    } finally {
      dir.closeSync();
    }
  }

  yield* walk(root, realRoot);
}
