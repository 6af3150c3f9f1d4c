import { type Command, InvalidArgumentError } from 'commander';
import { plural } from '../printable.js';
import { nodeDisk } from '../ring/node-disk.js';
import { chooseToPrune, DEFAULT_MAX_SNAPSHOTS } from '../snapshot/prune.js';
import { folderArgument, jsonOption, requireRecorderFolder, wholeNumber } from './arguments.js';
import { snapshotsWithSlots } from '../incidents/list.js';
import { print, printJson, tell } from './output.js';

interface Flags {
  keep?: number;
  olderThan?: number;
  dryRun?: boolean;
  json?: boolean;
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };

function parseAgeMs(text: string): number {
  const [, count, unit] = /^(\d+)([smhd])$/.exec(text) ?? [];
  if (unit) return Number(count) * UNIT_MS[unit]!;
  throw new InvalidArgumentError('It must be a whole number and s, m, h or d, such as 30d.');
}

function prune(dir: string, { keep, olderThan, dryRun, json }: Flags): void {
  requireRecorderFolder(dir);
  const listed = snapshotsWithSlots(dir);
  const since = olderThan === undefined ? Infinity : Date.now() - olderThan;
  const most = keep ?? (olderThan === undefined ? DEFAULT_MAX_SNAPSHOTS : 0);
  const removed = chooseToPrune(nodeDisk, listed, most, since);
  if (!dryRun) for (const path of removed) nodeDisk.remove(path);
  const kept = listed.length - removed.length;
  if (json) return printJson({ removed, kept });
  print(removed);
  tell(`${dryRun ? 'Would remove' : 'Removed'} ${plural(removed.length, 'snapshot')}, leaving ${kept}.`);
}

export function addPrune(program: Command): void {
  program
    .command('prune')
    .description(`remove the snapshots that matter least, by default all but ${DEFAULT_MAX_SNAPSHOTS}`)
    .addArgument(folderArgument())
    .option('--keep <count>', 'leave this many', wholeNumber(0))
    .option('--older-than <age>', 'remove only those older than, say, 12h or 30d', parseAgeMs)
    .option('--dry-run', 'name them, and remove nothing')
    .addOption(jsonOption())
    .action(prune);
}
