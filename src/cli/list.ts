import type { Command } from 'commander';
import { shorten } from '../printable.js';
import type { ListedSnapshot } from '../snapshot/list.js';
import { folderArgument, jsonOption, requireRecorderFolder } from './arguments.js';
import { snapshotsWithSlots } from '../incidents/list.js';
import { print, printJson, table, tell } from './output.js';

const MAX_CELL_CHARS = 40;

function jsonOf({ path, header }: ListedSnapshot): object {
  if (!header) return { path, unreadable: true };
  const { at, reason, trigger, session, lines, head, run, runFacts } = header;
  return { path, at, reason, trigger, session, lines, head, run, alike: runFacts?.alike };
}

function runOf({ header }: ListedSnapshot): string {
  if (header?.run === undefined) return '-';
  const alike = header.runFacts?.alike ?? 1;
  // The id is not cut, since `--run` needs it whole.
  return alike > 1 ? `${header.run} (${alike} alike)` : String(header.run);
}

function rowOf(snapshot: ListedSnapshot, hasRuns: boolean): string[] {
  const { path, header } = snapshot;
  const cells = header ? [header.at, header.reason, header.session, header.lines] : ['-', '(unreadable)', '-', '-'];
  return [...cells.map((cell) => shorten(String(cell), MAX_CELL_CHARS)), ...(hasRuns ? [runOf(snapshot)] : []), path];
}

function list(dir: string, flags: { json?: boolean }): void {
  requireRecorderFolder(dir);
  const listed = snapshotsWithSlots(dir);
  const hasRuns = listed.some(({ header }) => header?.run !== undefined);
  const headings = ['at', 'reason', 'session', 'lines', ...(hasRuns ? ['run'] : []), 'path'];
  if (flags.json) printJson(listed.map(jsonOf));
  else if (listed.length === 0) tell(`${dir} has no snapshots.`);
  else print(table([headings, ...listed.map((snapshot) => rowOf(snapshot, hasRuns))]));
}

export function addList(program: Command): void {
  program
    .command('list')
    .description("list a folder's snapshots, oldest first")
    .addArgument(folderArgument())
    .addOption(jsonOption())
    .action(list);
}
