import { basename } from 'node:path';
import type { Command } from 'commander';
import type { Ending } from '../chain/process.js';
import { readPayload } from '../claude-code/payload.js';
import { sessionFolder, sessionsRoot } from '../claude-code/sessions/folders.js';
import { listSessions, ofProject } from '../claude-code/sessions/list.js';
import { problemIn, problemOf } from '../claude-code/sessions/problems.js';
import { sessionStatus } from '../claude-code/sessions/status.js';
import { isBadEnding } from '../chain/ending.js';
import { withUsedSlots } from '../incidents/list.js';
import { isFrozen } from '../incidents/live-ring.js';
import type { Lang } from '../replay/labels.js';
import { statusLine, type StatusView } from '../replay/status-line.js';
import { hasRing, slotFolders } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readRing } from '../ring/read.js';
import type { Identity } from '../ring/state.js';
import { requireRing } from '../snapshot/load.js';
import { folderArgument, jsonOption, langOption, requireFolder } from './arguments.js';
import { EXIT_CHECK_FAILED, printJson, wantsColor } from './output.js';

interface Flags {
  check?: boolean;
  claudeCode?: boolean;
  lang: Lang;
  json?: boolean;
}

interface Status extends StatusView, Pick<Identity, 'childOf' | 'isWorker' | 'isInCluster'> {
  dir: string;
  session?: string;
  pid?: number;
  ending?: Ending;
  /** When it ended, or was last known to be alive. */
  aliveAt?: string;
}

async function readStatus(dir: string, slot: string | undefined): Promise<Status> {
  if (!hasRing(nodeDisk, dir) && problemIn(dir)) return { dir, ...sessionStatus(dir) };
  requireRing(nodeDisk, dir);
  const { trail, state, totals } = await readRing(nodeDisk, dir);
  const { session, pid, startedAt, sinceN, childOf, isWorker, isInCluster } = state;
  const last = trail.entries.at(-1);
  const lastAt = last && last.n >= sinceN ? last.at : null;
  const writer = (await isFrozen(dir, trail)) ? 'frozen' : trail.writer!;
  const problem = state.client && problemOf(dir, startedAt);
  const { ending, aliveAt } = trail;
  return {
    dir,
    slot,
    session,
    pid,
    writer,
    startedAt,
    lastAt,
    totals: totals(),
    problem,
    ending,
    aliveAt,
    ...{ childOf, isWorker, isInCluster },
  };
}

/** The folder that Claude Code's sessions are kept in stands for the newest, of this project if it has one. */
function newestSessionIn(root: string): string | undefined {
  if (hasRing(nodeDisk, root) || slotFolders(nodeDisk, root).length > 0) return undefined;
  const sessions = listSessions(root);
  return (ofProject(sessions, process.cwd()).at(-1) ?? sessions.at(-1))?.path;
}

async function statusesOf(path: string): Promise<Status[]> {
  requireFolder(path);
  const dir = newestSessionIn(path) ?? path;
  return Promise.all(
    (await withUsedSlots(dir)).map((folder) => readStatus(folder, folder === dir ? undefined : basename(folder))),
  );
}

function statusOfPayload(): Status {
  const session = readPayload().session_id;
  const dir = sessionFolder(sessionsRoot(), session);
  return { dir, session, ...sessionStatus(dir) };
}

function isDown({ writer, ending }: Status): boolean {
  return writer === 'dead' || writer === 'frozen' || (ending !== undefined && isBadEnding(ending));
}

/** A child that went on after its bot had ended, as a bot's own restart does, has taken its place. */
function isSuccessor({ childOf, isWorker, writer, aliveAt = '' }: Status, statuses: Status[]): boolean {
  const parent = statuses.find(({ slot = '.' }) => slot === childOf);
  return !isWorker && parent?.writer === 'closed' && (writer === 'frozen' || aliveAt > (parent.aliveAt ?? ''));
}

/** A bot answers for its children, and not for what had ended before any of the running bots began. */
function isAnyBotDown(statuses: Status[]): boolean {
  const cluster = statuses.flatMap(({ childOf, isInCluster, writer }) => (childOf && isInCluster ? writer : []));
  if (cluster.includes('frozen') && !cluster.includes('live')) return true;
  const bots = statuses.filter((each) => !each.childOf || isSuccessor(each, statuses));
  const [firstStart] = bots.flatMap(({ writer, startedAt }) => (writer === 'live' && startedAt) || []).sort();
  const isPast = ({ writer, aliveAt, lastAt, startedAt }: Status): boolean =>
    writer !== 'frozen' && firstStart !== undefined && (aliveAt ?? lastAt ?? startedAt ?? '') < firstStart;
  return bots.some((bot) => isDown(bot) && !isPast(bot));
}

export async function isBotDownIn(path: string): Promise<boolean> {
  return isAnyBotDown(await statusesOf(path));
}

async function status(path: string, { check, claudeCode, lang, json }: Flags): Promise<void> {
  const statuses = claudeCode ? [statusOfPayload()] : await statusesOf(path);
  // Claude Code reads through a pipe, and draws the colours.
  const color = claudeCode ? !process.env.NO_COLOR : wantsColor();
  const columns = process.stdout.columns || Number(process.env.COLUMNS) || undefined;
  for (const view of statuses) {
    if (json) printJson(view);
    else process.stdout.write(`${statusLine(view, { lang, color, now: new Date(), columns })}\n`);
  }
  if (check && isAnyBotDown(statuses)) process.exitCode = EXIT_CHECK_FAILED;
}

export function addStatus(program: Command): void {
  program
    .command('status')
    .description('print the REC line, for a prompt or a status bar')
    .addArgument(folderArgument())
    .option('--check', 'exit 1 if the bot is dead or frozen, or ended badly')
    .option('--claude-code', "as Claude Code's statusLine: of the session that the JSON on stdin names")
    .addOption(langOption())
    .addOption(jsonOption())
    .action(status);
}
