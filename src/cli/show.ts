import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { type Entry, isFreeze, isIncident } from '../chain/entry.js';
import { typeOf } from '../chain/line-type.js';
import { linesOfRun } from '../chain/run.js';
import type { Trail } from '../chain/trail.js';
import { plural, shorten } from '../printable.js';
import { labelsOf, tokensText } from '../replay/labels.js';
import { tokensOf } from '../replay/tokens.js';
import { runLossSentences } from '../replay/verdict.js';
import { load } from '../snapshot/load.js';
import { jsonOption, pathArgument, requireFolder, wholeNumber, runOption } from './arguments.js';
import { loadLatest, tellUnreadable } from './choose.js';
import { print, table, tell } from './output.js';
import { findRun, storedIds } from '../incidents/runs.js';
import { describeBreak } from './verify.js';

interface Flags {
  follow?: boolean;
  errors?: boolean;
  tool?: string;
  run?: string;
  last?: number;
  json?: boolean;
}

const HEADINGS = ['n', 'at', 'tool', 'kind', 'ms', 'outcome', 'detail'];
const MAX_CELL_CHARS = 40;
const MAX_DETAIL_CHARS = 120;
const POLL_MS = 100;
const LABELS = labelsOf('en');

function outcomeOf(entry: Entry): string {
  if (entry.phase === 'start') return 'start';
  if (isFreeze(entry)) return 'freeze';
  return entry.ok === false ? String(entry.code ?? 'ERROR') : entry.ok ? 'ok' : '-';
}

function rowOf(entry: Entry): string[] {
  const { n, at, tool, kind, ms, args, error, note, run, model } = entry;
  const tokens = tokensOf(entry);
  const context = [
    run !== undefined && `run ${shorten(String(run), MAX_CELL_CHARS)}`,
    model?.name,
    tokens && tokensText(LABELS, tokens),
  ];
  const label = context.some(Boolean) ? `[${context.filter(Boolean).join(' · ')}] ` : '';
  // The arguments of a run's error are the recorder's own count.
  const shownArgs = typeOf(entry) === 'run-error' ? '{}' : JSON.stringify(args);
  const detail = [note, error, shownArgs !== '{}' && shownArgs].filter(Boolean).join(' ');
  const cells = [n, at, tool, kind, ms ?? '-', outcomeOf(entry)].map((cell) => shorten(String(cell), MAX_CELL_CHARS));
  return [...cells, label + shorten(detail, MAX_DETAIL_CHARS)];
}

/** Calls `onLines` with each later batch of lines and the ring that holds them, for ever. */
async function follow(dir: string, first: Trail, onLines: (entries: Entry[], ring: Trail) => void): Promise<never> {
  let lastN = first.entries.at(-1)?.n ?? 0;
  for (let waitMs = POLL_MS; ;) {
    await sleep(waitMs);
    const startMs = performance.now();
    const ring = await load(dir);
    const { entries } = ring;
    // A large ring is read less often, so that watching it leaves the bot its processor.
    waitMs = Math.max(POLL_MS, 4 * (performance.now() - startMs));
    const newestN = entries.at(-1)?.n ?? lastN;
    // A folder that was made anew counts from 1 again.
    if (newestN < lastN) lastN = 0;
    const fresh = entries.filter(({ n }) => n > lastN);
    const missed = (fresh[0]?.n ?? 0) - lastN - 1;
    if (missed > 0) tell(`${plural(missed, 'line')} left the ring before it could be read.`);
    onLines(fresh, ring);
    lastN = newestN;
  }
}

/** The lines of several trails of one run, each line once. A run's turns may be in its snapshots and in the ring. */
function mergedLines(trails: Trail[]): Entry[] {
  // Not by `prev`, since a run's snapshot has a chain of its own. Slots count apart, so `n` alone is not enough.
  const keyOf = ({ n, at, tool }: Entry): string => `${n} ${at} ${tool}`;
  const lines = new Map(trails.flatMap(({ entries }) => entries).map((line) => [keyOf(line), line]));
  return [...lines.values()].sort((a, b) => a.n - b.n);
}

async function show(path: string, flags: Flags): Promise<void> {
  const { run } = flags;
  if (flags.follow) requireFolder(path);
  // A run that is followed may be yet to come, so only the ring is searched for it.
  const isSearched = run !== undefined && !flags.follow;
  const trails = isSearched
    ? (await findRun(path, run, tellUnreadable)).map(({ trail }) => trail)
    : [await (flags.follow ? load : loadLatest)(path)];
  const gaps = trails.flatMap((trail) => [
    ...trail.chain.breaks.map((broken) => `chain broken: ${describeBreak(broken, trail)}`),
    ...runLossSentences(trail, LABELS),
  ]);
  for (const gap of new Set(gaps)) tell(gap);
  const followedIds = run !== undefined && flags.follow ? storedIds(path, run) : undefined;
  function ofFollowedRun(entries: Entry[], ring: Trail): Entry[] {
    const own = followedIds && new Set(followedIds.flatMap((id) => linesOfRun(ring, id)));
    return own ? entries.filter((line) => own.has(line)) : entries;
  }
  const isWanted = (entry: Entry): boolean =>
    (!flags.errors || isIncident(entry)) && (flags.tool ?? entry.tool) === entry.tool;
  const widths: number[] = [];
  const printLines = (entries: Entry[], headings: string[][] = []): void =>
    print(
      flags.json ? entries.map((entry) => JSON.stringify(entry)) : table([...headings, ...entries.map(rowOf)], widths),
    );

  const [first] = trails as [Trail];
  const wanted = (isSearched ? mergedLines(trails) : ofFollowedRun(first.entries, first)).filter(isWanted);
  printLines(wanted.slice(Math.max(0, wanted.length - (flags.last ?? Infinity))), [HEADINGS]);
  if (flags.follow)
    await follow(path, first, (entries, ring) => printLines(ofFollowedRun(entries, ring).filter(isWanted)));
}

export function addShow(program: Command): void {
  program
    .command('show')
    .description('print the lines as a table')
    .addArgument(pathArgument())
    .option('--follow', 'keep printing new lines of a ring')
    .option('--errors', 'only failed calls, failed digests and freezes')
    .option('--tool <name>', 'only the lines of this tool or guard')
    .addOption(runOption())
    .option('--last <count>', 'only the last lines', wholeNumber(0))
    .addOption(jsonOption('print JSON Lines'))
    .action(show);
}
