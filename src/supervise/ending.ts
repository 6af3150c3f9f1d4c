// What `blackbox record` does once its command has ended: it stores the ending, and reports a bad one.
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Ending } from '../chain/process.js';
import type { Trail } from '../chain/trail.js';
import { quietly } from '../errors.js';
import { pickSavedEnd } from '../incidents/saved-end.js';
import { analyze } from '../postmortem/analyze.js';
import { endedBadly, isBadEnding } from '../chain/ending.js';
import { openCore } from '../recorder/core.js';
import { slotFolders } from '../ring/folder.js';
import { probeLock } from '../ring/lock.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readState } from '../ring/state.js';
import { say } from '../say.js';
import { type ListedSnapshot, listSnapshots } from '../snapshot/list.js';
import { load } from '../snapshot/load.js';
import { claimNews, wasToldAsLasting } from '../snapshot/news.js';
import { saveEndedRing, storeEnding } from '../snapshot/observed-end.js';
import { printReport } from '../snapshot/print.js';
import { readHeader } from '../snapshot/read.js';
import { isOnTerminal, printIfNews } from '../snapshot/tell.js';
import type { Exit } from './child.js';
import type { MemoryWatch, Writer } from './memory.js';

/** A launcher may end a moment before its bot does, or before its bot has begun, as `pm2 start` does. */
const LINGER_MS = 2000;
const LINGER_POLL_MS = 25;
const MAX_OTHER_REPORTS = 3;

/** The folder and the slots that this command's processes wrote last, lowest first. */
export function writersOf(dir: string, session: string): Writer[] {
  return [dir, ...slotFolders(nodeDisk, dir)].flatMap((folder) => {
    const state = readState(nodeDisk, folder);
    return state?.session === session ? [{ dir: folder, state }] : [];
  });
}

function plainEnding({ status, signal }: Exit): Ending {
  return signal ? { how: 'signal', signal } : { how: 'exit', code: status! };
}

/** A shell exits with 128 plus the number of the signal that ended its child. */
function signalInStatus(status: number | null): string | undefined {
  return Object.entries(constants.signals).find(([, number]) => 128 + number === status)?.[0];
}

/** Joins what the bot knew of its end with what its parent saw. */
function endingOf({ ending: own, pid }: Trail, exit: Exit, memory: MemoryWatch): Ending {
  const isCommand = pid === exit.pid;
  if (own && ['exit', 'drained', 'uncaught'].includes(own.how)) {
    if (isCommand) return exit.signal ? plainEnding(exit) : { ...own, code: exit.status! };
    return exit.status === 0 || isBadEnding(own) ? own : plainEnding(exit);
  }
  const signal = exit.signal ?? signalInStatus(exit.status);
  // The script has not passed on the status, so the signal is unknown.
  if (!signal && own?.how === 'killed' && !isCommand && memory.wasFull(pid!))
    return { how: 'out-of-memory', likely: true };
  if (!signal) return own && own.how !== 'closed' && !isCommand ? own : plainEnding(exit);
  const ranOut = memory.ranOut(pid!, signal, own?.how === 'out-of-memory');
  return ranOut ? { how: 'out-of-memory', likely: true, signal } : { how: 'signal', signal };
}

/**
 * Whether a command that exits with 0 hides a crash. A script may kill a helper on purpose, or ask a step for its
 * status, so those alone are none.
 */
function isPlainCrash(ending: Ending, { entries, sinceN = 1 }: Trail): boolean {
  if (ending.how === 'uncaught' || ending.how === 'out-of-memory') return true;
  const last = entries.at(-1);
  return isBadEnding(ending) && last?.ok === false && last.n >= sinceN;
}

function crashSnapshotOf(dir: string, { session, pid }: Trail): ListedSnapshot | undefined {
  return listSnapshots(nodeDisk, dir).findLast(
    ({ header }) => header?.crashes && header.session === session && header.pid === pid,
  );
}

function printEnding(trail: Trail, saved: ListedSnapshot | undefined): void {
  let isNews = true;
  quietly(() => (isNews = !saved || claimNews(nodeDisk, saved.path) !== undefined));
  printIfNews(trail, saved?.header, isNews);
}

/** Returns the ending, if it was worth a report. */
async function reportSavedEnd(path: string, exit: Exit, memory: MemoryWatch): Promise<Ending | undefined> {
  const signal = exit.signal ?? signalInStatus(exit.status);
  // A launcher that is stopped on request has restarted its bot after any crash, as nodemon does.
  if (signal && !isBadEnding({ how: 'signal', signal })) return undefined;
  const trail = await load(path);
  const ending = endingOf(trail, exit, memory);
  if (exit.status === 0 && !isPlainCrash(ending, trail)) return undefined;
  printEnding({ ...trail, ending, reason: 'crash' }, { path, header: readHeader(nodeDisk, path) });
  say(`The trail is in ${path}. \`blackbox replay\` shows it.`);
  return ending;
}

/** For a command in which no Node process recorded: a session with no lines, to hold the ending. */
async function openEmptySession(dir: string, session: string): Promise<string> {
  const { writer, store } = await openCore(nodeDisk, { dir, session, slots: true, strict: true });
  writer.close();
  return store.dir;
}

async function lingerUntil(isDone: () => boolean | Promise<boolean>): Promise<void> {
  for (let waitedMs = 0; waitedMs < LINGER_MS && !(await isDone());) {
    waitedMs += await sleep(LINGER_POLL_MS, LINGER_POLL_MS);
  }
}

async function storeAndReport(dir: string, ending: Ending, exit: Exit): Promise<void> {
  await storeEnding(nodeDisk, dir, ending);
  if (exit.status === 0 && !isBadEnding(ending)) return;
  const trail = await load(dir);
  if (exit.status === 0 && !isPlainCrash(ending, trail)) return;
  // Stopping a healthy bot, as with Ctrl-C, is no bad end.
  if (!endedBadly(trail) && analyze(trail).verdict.ok !== false) return;
  if (!isBadEnding(ending) && !isOnTerminal() && wasToldAsLasting(nodeDisk, dir, trail)) return;
  try {
    await saveEndedRing(nodeDisk, { dir });
  } finally {
    // Under its snapshot's reason, and also if the disk refused the snapshot.
    printEnding({ ...trail, reason: 'crash' }, crashSnapshotOf(dir, trail));
  }
  say(`The trail is in ${dir}. \`blackbox replay\` shows it.`);
}

export async function concludeRecording(dir: string, session: string, exit: Exit, memory: MemoryWatch): Promise<void> {
  let writers = writersOf(dir, session);
  if (exit.status === 0 && writers.length === 0) {
    await lingerUntil(() => writersOf(dir, session).length > 0);
    writers = writersOf(dir, session);
  }
  const saved = pickSavedEnd(
    dir,
    session,
    writers.map(({ state }) => state.pid),
  );
  const told = saved === undefined ? undefined : await reportSavedEnd(saved, exit, memory);
  if (writers.length === 0) {
    if (saved) return;
    const empty = await openEmptySession(dir, session);
    say('No Node process of the command had a recorder, so its calls were not recorded, only its ending.');
    return storeAndReport(empty, plainEnding(exit), exit);
  }
  if (exit.status !== 0 && !writers.some(({ state }) => state.pid === exit.pid))
    await lingerUntil(async () => (await probeLock(nodeDisk, writers[0]!.dir)) === 'dead');
  const rings = await Promise.all(writers.map(async (writer) => ({ ...writer, trail: await load(writer.dir) })));
  const bots = rings.filter(({ state }) => !state.childOf);
  const bot =
    bots.find(({ trail }) => trail.pid === exit.pid) ??
    bots.find(({ trail }) => endedBadly(trail)) ??
    bots[0] ??
    rings[0]!;
  // That report accounts for the command's status, unless it has another one.
  if (told && (told.code ?? exit.status) === exit.status && !endedBadly(bot.trail)) return;
  if (bot.trail.writer === 'live') {
    if (exit.status !== 0) say(`The command has ended, but process ${bot.trail.pid} still records in ${bot.dir}.`);
    return;
  }
  await storeAndReport(bot.dir, endingOf(bot.trail, exit, memory), exit);
  if (exit.status === 0) return;
  const others = rings.filter(({ trail }) => trail.pid !== bot.trail.pid && endedBadly(trail));
  for (const { dir, trail } of others.slice(0, MAX_OTHER_REPORTS)) {
    say(`Process ${trail.pid}, recorded in ${dir}, also ended badly:`);
    printReport(trail);
  }
}
