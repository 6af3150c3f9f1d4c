import type { Command } from 'commander';
import { createRedactor } from '../fields/redactor.js';
import { digestKey } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readRing } from '../ring/read.js';
import { requireRing } from '../snapshot/load.js';
import { saveSnapshot } from '../snapshot/save.js';
import { MAX_REASON_CHARS } from '../snapshot/write.js';
import { folderArgument, jsonOption, requireFolder } from './arguments.js';
import { print, printJson } from './output.js';

async function snapshot(givenReason: string, given: string, flags: { dir?: string; json?: boolean }): Promise<void> {
  const dir = flags.dir ?? given;
  requireFolder(dir);
  requireRing(nodeDisk, dir);
  const reason = createRedactor({ key: digestKey(nodeDisk, dir) }).text(givenReason, MAX_REASON_CHARS);
  const ring = await readRing(nodeDisk, dir);
  const path = saveSnapshot(nodeDisk, { dir }, ring.contents(), { reason, trigger: 'manual' })!;
  if (flags.json) printJson({ path });
  else print(path);
}

export function addSnapshot(program: Command): void {
  program
    .command('snapshot')
    .description("copy a folder's ring, even beside a live or frozen writer")
    .argument('<reason>', 'why, for its name and its report')
    .addArgument(folderArgument())
    .option('--dir <folder>', 'the same as [path]')
    .addOption(jsonOption())
    .action(snapshot);
}
