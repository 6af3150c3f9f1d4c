import { basename, dirname, resolve } from 'node:path';
import type { Command } from 'commander';
import type { Trail } from '../chain/trail.js';
import { BlackboxError, messageOf } from '../errors.js';
import { snapshotsBelow } from '../incidents/list.js';
import { quote } from '../postmortem/words/text.js';
import { plural, shorten } from '../printable.js';
import { SNAPSHOTS_FOLDER } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readSnapshot } from '../snapshot/read.js';
import { isShippedMark } from '../snapshot/shipped.js';
import { jsonOption, requireFolder } from './arguments.js';
import { print, printJson, table, tell } from './output.js';
import { type Group, Summary } from './summary-groups.js';

const HEADINGS = ['tool', 'code', 'count', 'recovered', 'bots', 'first', 'last'];
/** Each of these columns is there only if some group has a value for it. */
const OPTIONAL_COLUMNS: Record<string, (group: Group) => string | number | undefined> = {
  error: ({ error }) => error && shorten(error.replace(/\s+/g, ' '), MAX_ERROR_CHARS),
  place: ({ site }) => site && basename(site),
  runs: ({ runs }) => runs,
  endings: ({ endings }) =>
    endings &&
    Object.entries(endings)
      .sort()
      .map(([how, count]) => `${how}:${count}`)
      .join(','),
  tokens: ({ tokens }) => tokens && tokens.input + tokens.output,
};
const MAX_CELL_CHARS = 40;
const MAX_ERROR_CHARS = 80;
const PROGRESS_EVERY_MS = 100;

/** One line on a terminal, drawn over itself. */
class Progress {
  readonly #isShown = process.stderr.isTTY && process.env.TERM !== 'dumb';
  #drawnAtMs = -Infinity;

  draw(count: number): void {
    if (!this.#isShown || performance.now() - this.#drawnAtMs < PROGRESS_EVERY_MS) return;
    this.#drawnAtMs = performance.now();
    process.stderr.write(`\rRead ${plural(count, 'snapshot')}`);
  }

  erase(): void {
    if (this.#isShown) process.stderr.write('\r\x1b[K');
  }
}

/** A bot is its folder, which outlasts its sessions. A snapshot that was shipped or imported has only a session. */
function botOf(path: string, { host, session, imported }: Trail): string {
  const folder = dirname(resolve(path));
  if (imported) return JSON.stringify([folder, host, session]);
  return JSON.stringify(basename(folder) === SNAPSHOTS_FOLDER ? [folder, host, null] : [null, host, session]);
}

function tableOf(groups: Group[]): string[] {
  const optional = Object.entries(OPTIONAL_COLUMNS).filter(([, cellOf]) =>
    groups.some((group) => cellOf(group) !== undefined),
  );
  const rows = groups.map((group) => {
    const { tool, code, count, recovered, bots, first, last, example } = group;
    const cells = [tool ?? '(none)', code ?? '-', count, recovered, bots, first, last];
    const more = optional.map(([, cellOf]) => String(cellOf(group) ?? '-'));
    return [...cells.map((cell) => shorten(String(cell), MAX_CELL_CHARS)), ...more, example];
  });
  return table([[...HEADINGS, ...optional.map(([heading]) => heading), 'example'], ...rows]);
}

function crashLoopLines({ crashLoop, tool, code, error, site }: Group): string[] {
  if (!crashLoop) return [];
  const { count, since, first } = crashLoop;
  const bug = error ? quote(error) : tool && `${tool} ${code}`;
  const what = [`${count} crashes since ${since}`, bug && `of ${bug}`, site && `at ${site}`].filter(Boolean).join(', ');
  return ['', `Crash loop: ${what}.${first ? ` The first crash is in ${first}` : ''}`];
}

function summarize(folder: string, flags: { json?: boolean }): void {
  requireFolder(folder);
  const summary = new Summary();
  const progress = new Progress();
  const totals = { snapshots: 0, broken: 0, skipped: 0 };

  function skip(path: string, error: unknown): void {
    totals.skipped++;
    progress.erase();
    tell(`Skipped: ${error instanceof BlackboxError ? error.message : `${path} cannot be read: ${messageOf(error)}.`}`);
  }

  for (const path of snapshotsBelow(folder, skip)) {
    try {
      if (isShippedMark(nodeDisk, path)) continue;
      const snapshot = readSnapshot(nodeDisk, path);
      const { trail } = snapshot;
      summary.add(snapshot, path, botOf(path, trail));
      progress.draw(++totals.snapshots);
      if (trail.chain.ok) continue;
      totals.broken++;
      progress.erase();
      tell(`Counted, with its chain broken at ${trail.chain.brokenAt}: ${path}`);
    } catch (error) {
      skip(path, error);
    }
  }
  progress.erase();

  const groups = summary.groups();
  if (flags.json) return printJson({ ...totals, groups });
  if (groups.length > 0) print([...tableOf(groups), ...groups.flatMap(crashLoopLines)]);
  tell(`${plural(totals.snapshots, 'snapshot')} below ${folder}; ${totals.broken} broken, ${totals.skipped} skipped.`);
}

export function addSummary(program: Command): void {
  program
    .command('summary')
    .description('group every snapshot below a folder by its bug')
    .argument('<folder>', "a folder above the bots' folders, or one of shipped snapshots")
    .addOption(jsonOption())
    .action(summarize);
}
