// Tells whether a file is still the one that a process loaded.
import fs from 'node:fs';
import { dirname } from 'node:path';
import { framesOf } from '../../chain/frames.js';
import { sha256 } from '../../chain/hash.js';

export interface Script {
  file?: string;
  hash: string;
}

/**
 * When `path` last came to hold what it holds. That is by `ctime`, since a copy or an archive keeps an old `mtime`.
 * A folder that was moved into place leaves its files as they were, and changes its own `ctime` alone.
 */
export function changedMs(path: string): number {
  let latest = fs.statSync(path, { bigint: true }).ctimeMs;
  for (let step = path; step !== dirname(step); step = dirname(step)) {
    const stats = fs.lstatSync(step, { bigint: true });
    if ((!stats.isDirectory() || stats.ctimeNs > stats.mtimeNs) && stats.ctimeMs > latest) latest = stats.ctimeMs;
  }
  return Number(latest);
}

/** The scripts that this thread has loaded, each with the SHA-256 of its text. V8 walks its heap to list them. */
export function loadedScripts(): Script[] {
  const scripts: Script[] = [];
  const session = new (process.getBuiltinModule('node:inspector').Session)();
  session.connect();
  try {
    session.on('Debugger.scriptParsed', ({ params: { url, hash } }) => {
      scripts.push({ file: framesOf(`at ${url}:1`)[0]?.file, hash });
    });
    session.post('Debugger.enable');
  } finally {
    session.disconnect();
  }
  return scripts;
}

/** Whether `file` was loaded with this text, and with no other. */
export function isLoadedAs(scripts: Script[], file: string, code: Buffer): boolean {
  // The loader of ES modules drops a byte order mark, and that of CommonJS keeps it.
  const hashes = [sha256(code), sha256(new TextDecoder().decode(code))];
  const loaded = scripts.filter((script) => script.file === file);
  return loaded.length > 0 && loaded.every(({ hash }) => hashes.includes(hash));
}
