import { basename } from 'node:path';
import type { Command } from 'commander';
import type { Lang } from '../replay/labels.js';
import { statusLine, type StatusView } from '../replay/status-line.js';
import { probeLock } from '../ring/lock.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readRing } from '../ring/read.js';
import { requireRing } from '../snapshot/load.js';
import { folderArgument, jsonOption, langOption, requireFolder } from './arguments.js';
import { withSlots } from './choose.js';
import { EXIT_CHECK_FAILED, printJson, wantsColor } from './output.js';

interface Flags {
  check?: boolean;
  lang: Lang;
  json?: boolean;
}

interface Status extends StatusView {
  dir: string;
  session: string;
  pid: number;
}

/** A writer whose lock accepts a connection and gives no answer within this time is frozen. */
const FROZEN_AFTER_MS = 2000;

async function readStatus(dir: string, slot: string | undefined): Promise<Status> {
  requireRing(nodeDisk, dir);
  const { trail, state, totals } = await readRing(nodeDisk, dir);
  const isFrozen = trail.writer === 'live' && (await probeLock(nodeDisk, dir, FROZEN_AFTER_MS)) === 'silent';
  const { session, pid, startedAt, sinceN } = state;
  const last = trail.entries.at(-1);
  const lastAt = last && last.n >= sinceN ? last.at : null;
  return { dir, slot, session, pid, writer: isFrozen ? 'frozen' : trail.writer!, startedAt, lastAt, totals: totals() };
}

async function status(dir: string, { check, lang, json }: Flags): Promise<void> {
  requireFolder(dir);
  const statuses = await Promise.all(
    withSlots(dir).map((folder) => readStatus(folder, folder === dir ? undefined : basename(folder))),
  );
  const columns = process.stdout.columns ?? (Number(process.env.COLUMNS) || undefined);
  for (const view of statuses) {
    if (json) printJson(view);
    else process.stdout.write(`${statusLine(view, { lang, color: wantsColor(), now: new Date(), columns })}\n`);
  }
  if (check && statuses.some(({ writer }) => writer === 'dead' || writer === 'frozen'))
    process.exitCode = EXIT_CHECK_FAILED;
}

export function addStatus(program: Command): void {
  program
    .command('status')
    .description('print the REC line, for a prompt or a status bar')
    .addArgument(folderArgument())
    .option('--check', 'exit 1 if a writer is dead or frozen')
    .addOption(langOption())
    .addOption(jsonOption())
    .action(status);
}
