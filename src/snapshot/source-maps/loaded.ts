// Tells whether a file is still the one that a process loaded.
import fs from 'node:fs';
import { dirname, isAbsolute } from 'node:path';
import { isOwnFile, pathOf } from '../../chain/frames.js';
import { sha256 } from '../../chain/hash.js';
import { mapSites } from '../../chain/mapped-sites.js';
import type { ProcessFacts } from '../../chain/process.js';
import { quietly } from '../../errors.js';
import { MARK, readRegular } from './read.js';

interface Script {
  file: string;
  hash: string;
}

// Read before the clock. A stall between the two must not put the start before the saving of the bot's own files.
const UPTIME_MS = 1000 * process.uptime();
export const PROCESS_START_MS = Date.now() - UPTIME_MS;
/** A bot may build a file as it starts. Asking V8 about it is too slow to do after every deploy. */
export const STARTING_MS = 60_000;
const MAX_CHECKED_FILES = 1000;
const MAX_BUILT_FILES = 8;
const MAX_BUILT_BYTES = 16 * 2 ** 20;

/** Each file that was looked at, with the time of its build if this process has loaded that. */
const checked = new Map<string, number | undefined>();
let scripts: Script[] = [];
let builtCount = 0;

/** Libraries need no map, and one of theirs could make a frame look like the bot's. `//` and `\\` open another host. */
export function isLoadable(file: string): boolean {
  return isOwnFile(file) && isAbsolute(file) && !/^[\\/]{2}/.test(file);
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
function listScripts(): void {
  scripts = [];
  const session = new (process.getBuiltinModule('node:inspector').Session)();
  session.connect();
  try {
    session.on('Debugger.scriptParsed', ({ params: { url, hash } }) => {
      scripts.push({ file: pathOf(url), hash });
    });
    session.post('Debugger.enable');
  } finally {
    session.disconnect();
  }
}

/** Whether `file` was loaded with this text, and with no other. */
function isLoadedAs(file: string, code: Buffer): boolean {
  if (!scripts.some((script) => script.file === file)) listScripts();
  // The loader of ES modules drops a byte order mark, and that of CommonJS keeps it.
  const hashes = [sha256(code), sha256(new TextDecoder().decode(code))];
  const loaded = scripts.filter((script) => script.file === file);
  return loaded.length > 0 && loaded.every(({ hash }) => hashes.includes(hash));
}

/** The time of `file`, if it was built as this process began, has a map, and was loaded as it then was. */
export function builtAtStart(file: string): number | undefined {
  if (checked.has(file) || checked.size >= MAX_CHECKED_FILES) return checked.get(file);
  checked.set(file, undefined);
  quietly(() => {
    const ms = changedMs(file);
    if (ms <= PROCESS_START_MS || ms >= PROCESS_START_MS + STARTING_MS || builtCount >= MAX_BUILT_FILES) return;
    const code = readRegular(file, MAX_BUILT_BYTES);
    if (code.includes(MARK) && ++builtCount && isLoadedAs(file, code)) checked.set(file, ms);
  });
  return checked.get(file);
}

/** Only the process itself can vouch for such files, so it does that for those who read its ring. */
export function builtFilesIn(facts: object): Pick<ProcessFacts, 'builtFiles'> {
  mapSites(facts, (site) => void (isLoadable(site) && builtAtStart(site.replace(/:\d+:\d+$/, ''))));
  const built = [...checked].filter((entry): entry is [string, number] => entry[1] !== undefined);
  return built.length > 0 ? { builtFiles: Object.fromEntries(built) } : {};
}
