import { readFileSync } from 'node:fs';
import { Argument, InvalidArgumentError, Option } from 'commander';
import { BlackboxError, messageOf } from '../errors.js';
import { requireTrails } from '../incidents/list.js';
import { LANGS, localeLang } from '../replay/labels.js';
import { defaultDir } from '../ring/default-dir.js';
import { nodeDisk } from '../ring/node-disk.js';
import { typeOfPath } from '../snapshot/load.js';

/** `[path]`, by default the library's folder. */
export function pathArgument(description = 'a snapshot or a folder'): Argument {
  return new Argument('[path]', description).default(defaultDir(), 'BLACKBOX_DIR, else .blackbox');
}

export function folderArgument(): Argument {
  return pathArgument("a recorder's folder");
}

export function jsonOption(description = 'print JSON'): Option {
  return new Option('--json', description);
}

export function runOption(): Option {
  return new Option('--run <id>', 'only the run with this id');
}

export function ringOption(): Option {
  return new Option('--ring', "read a folder's ring even if a snapshot would be chosen");
}

export function langOption(): Option {
  return new Option('--lang <lang>', 'the language to print in')
    .choices(LANGS)
    .default(localeLang(process.env), 'from the locale');
}

export function wholeNumber(least: number, most = Infinity): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`It must be a whole number from ${least}${most === Infinity ? '' : ` to ${most}`}.`);
  };
}

export function requireFolder(path: string): void {
  if (typeOfPath(nodeDisk, path) === 'file')
    throw new BlackboxError('BLACKBOX_UNREADABLE', `${path} is a file. Give a recorder's folder.`);
}

/** A folder with a ring, slots or snapshots. */
export function requireRecorderFolder(path: string): void {
  requireFolder(path);
  requireTrails(path);
}

/** Reads a text file that a flag names, and says what it should have been if `parse` throws. */
export function parseFile<Value>(path: string, expected: string, parse: (text: string) => Value): Value {
  typeOfPath(nodeDisk, path);
  try {
    return parse(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    throw new BlackboxError('BLACKBOX_UNREADABLE', `${path} is not ${expected}: ${messageOf(cause)}`, { cause });
  }
}
