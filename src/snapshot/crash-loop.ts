// Counts the crashes of a bot that keeps being restarted. Each snapshot carries the count, so the others may be removed.
import { join } from 'node:path';
import { FAILURES_IN_A_ROW, STALE_MS } from '../chain/thresholds.js';
import { quietly } from '../errors.js';
import { printable } from '../printable.js';
import type { Disk } from '../ring/disk.js';
import { SNAPSHOTS_FOLDER } from '../ring/folder.js';
import type { Crashes, Header } from './header.js';
import { snapshotFolderNames } from './list.js';
import { readHeader } from './read.js';

/** A dying process reads no more headers than this. */
const MAX_READ = 8;
const CRASH_NAME = /Z-crash(?:_\d+)?\.jsonl$/;

type Crash = Pick<Header, 'likeness' | 'process'>;

/** A kill or a full heap comes in the middle of any work, so its last line says nothing. */
function causeOf({ likeness, process }: Crash): string {
  const { how, signal } = process?.ending ?? {};
  return String(['uncaught', 'exit', 'drained'].includes(how!) ? likeness : [how, signal]);
}

/** This crash, and those before it that had the same cause, each within an hour of the next. */
export function countCrash(disk: Disk, dir: string, crash: Crash, at: string): Crashes {
  let crashes = { count: 1, since: at };
  quietly(() => {
    const names = snapshotFolderNames(disk, dir).filter((name) => CRASH_NAME.test(name));
    for (const name of names.sort().slice(-MAX_READ).reverse()) {
      const last = readHeader(disk, join(dir, SNAPSHOTS_FOLDER, name));
      if (!last?.crashes || causeOf(last) !== causeOf(crash)) continue;
      const isRecent = Date.parse(at) - Date.parse(last.process?.aliveAt ?? last.at) < STALE_MS;
      return void (isRecent && (crashes = { ...last.crashes, count: last.crashes.count + 1 }));
    }
  });
  return crashes;
}

/** Absent until there have been enough crashes to call it a loop. */
export function crashLoopIn(header: Header | undefined): Crashes | undefined {
  const { count = 0, since } = header?.crashes ?? {};
  return Number.isSafeInteger(count) && count >= FAILURES_IN_A_ROW && typeof since === 'string'
    ? { count, since }
    : undefined;
}

export function crashLoopSentence(header: Header | undefined): string | undefined {
  const loop = crashLoopIn(header);
  return loop && `This is a crash loop: ${loop.count} crashes since ${printable(loop.since)}.`;
}
