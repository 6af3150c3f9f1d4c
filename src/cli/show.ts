import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { type Entry, isFreeze, isIncident } from '../chain/entry.js';
import type { Trail } from '../chain/trail.js';
import { shorten } from '../printable.js';
import { load } from '../snapshot/load.js';
import { jsonOption, pathArgument, requireFolder, wholeNumber } from './arguments.js';
import { plural, print, table, tell } from './output.js';
import { describeBreak } from './verify.js';

interface Flags {
  follow?: boolean;
  errors?: boolean;
  tool?: string;
  last?: number;
  json?: boolean;
}

const HEADINGS = ['n', 'at', 'tool', 'kind', 'ms', 'outcome', 'detail'];
const MAX_CELL_CHARS = 40;
const MAX_DETAIL_CHARS = 120;
const POLL_MS = 100;

function outcomeOf(entry: Entry): string {
  if (entry.phase === 'start') return 'start';
  if (isFreeze(entry)) return 'freeze';
  return entry.ok === false ? String(entry.code ?? 'ERROR') : entry.ok ? 'ok' : '-';
}

function rowOf(entry: Entry): string[] {
  const { n, at, tool, kind, ms, args, error, note } = entry;
  const shownArgs = JSON.stringify(args);
  const detail = [note, error, shownArgs !== '{}' && shownArgs].filter(Boolean).join(' ');
  const cells = [n, at, tool, kind, ms ?? '-', outcomeOf(entry)].map((cell) => shorten(String(cell), MAX_CELL_CHARS));
  return [...cells, shorten(detail, MAX_DETAIL_CHARS)];
}

/** Calls `onLines` with each later batch of lines, for ever. */
async function follow(dir: string, first: Trail, onLines: (entries: Entry[]) => void): Promise<never> {
  let lastN = first.entries.at(-1)?.n ?? 0;
  for (let waitMs = POLL_MS; ;) {
    await sleep(waitMs);
    const startMs = performance.now();
    const { entries } = await load(dir);
    // A large ring is read less often, so that watching it leaves the bot its processor.
    waitMs = Math.max(POLL_MS, 4 * (performance.now() - startMs));
    const newestN = entries.at(-1)?.n ?? lastN;
    // A folder that was made anew counts from 1 again.
    if (newestN < lastN) lastN = 0;
    const fresh = entries.filter(({ n }) => n > lastN);
    const missed = (fresh[0]?.n ?? 0) - lastN - 1;
    if (missed > 0) tell(`${plural(missed, 'line')} left the ring before it could be read.`);
    onLines(fresh);
    lastN = newestN;
  }
}

async function show(path: string, flags: Flags): Promise<void> {
  if (flags.follow) requireFolder(path);
  const trail = await load(path);
  for (const broken of trail.chain.breaks) tell(`chain broken: ${describeBreak(broken)}`);
  const isWanted = (entry: Entry): boolean =>
    (!flags.errors || isIncident(entry)) && (flags.tool ?? entry.tool) === entry.tool;
  const widths: number[] = [];
  const printLines = (entries: Entry[], headings: string[][] = []): void =>
    print(
      flags.json ? entries.map((entry) => JSON.stringify(entry)) : table([...headings, ...entries.map(rowOf)], widths),
    );

  const wanted = trail.entries.filter(isWanted);
  printLines(wanted.slice(Math.max(0, wanted.length - (flags.last ?? Infinity))), [HEADINGS]);
  if (flags.follow) await follow(path, trail, (entries) => printLines(entries.filter(isWanted)));
}

export function addShow(program: Command): void {
  program
    .command('show')
    .description('print the lines as a table')
    .addArgument(pathArgument())
    .option('--follow', 'keep printing new lines of a ring')
    .option('--errors', 'only failed calls, failed digests and freezes')
    .option('--tool <name>', 'only the lines of this tool or guard')
    .option('--last <count>', 'only the last lines', wholeNumber(0))
    .addOption(jsonOption('print JSON Lines'))
    .action(show);
}
