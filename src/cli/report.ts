import { inspect } from 'node:util';
import { type Command, Option } from 'commander';
import { STALE_MS } from '../chain/thresholds.js';
import { withUsedSlots } from '../incidents/list.js';
import { isSameWriter, type Picked, pickIncident, rankOf } from '../incidents/pick.js';
import { findRun } from '../incidents/runs.js';
import type { Analysis, AnalyzeOptions } from '../postmortem/analyze.js';
import { explainReport } from '../postmortem/explain.js';
import { narrate } from '../postmortem/narrate.js';
import { partsText } from '../postmortem/parts.js';
import { formatReport } from '../postmortem/report.js';
import { type Lang, PHRASES } from '../postmortem/words/index.js';
import { printable } from '../printable.js';
import { incidentMarkdown } from '../replay/markdown.js';
import { type SourceOptions, viewSource } from '../replay/source.js';
import { canBeRerun } from '../rerun/answerable.js';
import { readRecording } from '../rerun/recording.js';
import { revive } from '../rerun/revive.js';
import { hasRing } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readRing } from '../ring/read.js';
import { typeOfPath } from '../snapshot/load.js';
import { sourceReader } from '../snapshot/source-lines.js';
import { jsonOption, langOption, parseFile, pathArgument, ringOption, runOption } from './arguments.js';
import { chooseTrail } from './choose.js';
import { EXIT_CHECK_FAILED, print, printJson, tell } from './output.js';
import { isBotDownIn } from './status.js';

const RERUN_ENTRY = 'black-box-recorder/rerun';
const INPUT_FORMAT = { depth: 6, maxArrayLength: 20, maxStringLength: 500, breakLength: Infinity, compact: true };

type Loaded = Pick<Picked, 'path' | 'trail'>;

interface Flags {
  check?: boolean;
  ring?: boolean;
  run?: string;
  explain?: boolean;
  fixes?: string;
  json?: boolean;
  markdown?: boolean;
  lang: Lang;
}

function rerunHint({ path, trail }: Picked): string | undefined {
  if (!canBeRerun(path, trail)) return undefined;
  return `await rerun(${JSON.stringify(path)}, handler)`;
}

/** A trail of the run that the incident is in. A later turn with the same id is another run. */
async function runOf(folder: string, chosen: Picked, { run, root }: Analysis): Promise<Loaded | undefined> {
  if (chosen.trail.run !== undefined) return chosen;
  const line = chosen.trail.entries.find(({ n }) => n === root?.n);
  const found = run === undefined || !line ? [] : await findRun(folder, run, () => {}).catch(() => []);
  const same = found.filter(({ trail }) => trail.entries.some(({ n, at }) => n === line!.n && at === line!.at));
  return same.findLast(({ place }) => place === 'snapshot') ?? same[0];
}

/** It was redacted when it was stored. */
function inputOf({ path, trail }: Loaded): string | undefined {
  if (!trail.runFacts?.results) return undefined;
  try {
    const input = revive(readRecording(path).input, () => {});
    return input === undefined
      ? undefined
      : inspect(input, INPUT_FORMAT).replaceAll('[Function: standIn]', '[Function]');
  } catch {
    // The run is still open, or its results are damaged.
    return undefined;
  }
}

async function printMarkdown(folder: string, chosen: Picked, options: SourceOptions): Promise<Analysis> {
  const source = viewSource(chosen.trail, options);
  const [found, rerun] = [await runOf(folder, chosen, source.analysis), rerunHint(chosen)];
  const run = found && { trail: found.trail, input: inputOf(found) };
  print(incidentMarkdown(source, run).split('\n'));
  // An indented block stays code, whatever the path holds.
  const code = [`    import { rerun } from '${RERUN_ENTRY}';`, `    ${rerun};`];
  if (rerun) print(['', `${PHRASES[source.lang].markdown.rerun}:`, '', ...code]);
  return source.analysis;
}

/** Programs read the four lines through a pipe, so only a person gets the verdict above them. */
const isForPerson = ({ json }: Flags): boolean => process.stdout.isTTY && !json;

/** A person reads first of the process that went wrong, and not of the launcher that started it. */
async function worstFirst(folders: string[], { ring }: Flags): Promise<string[]> {
  const ranks = new Map<string, number>();
  for (const folder of folders) ranks.set(folder, rankOf((await pickIncident(folder, { ring })).trail));
  return folders.toSorted((a, b) => ranks.get(b)! - ranks.get(a)!);
}

async function printReport(
  source: string,
  chosen: Picked,
  flags: Flags,
  fixes: AnalyzeOptions['fixes'],
): Promise<Analysis> {
  const { json, markdown, explain, lang } = flags;
  const { path, trail, later } = chosen;
  if (markdown) return printMarkdown(source, chosen, { fixes, later, lang });
  const readSource = isForPerson(flags) ? sourceReader(trail) : undefined;
  const { analysis, verdict, parts } = narrate(trail, lang, { fixes, later, readSource });
  if (json) printJson({ ...analysis, path, rerun: rerunHint(chosen) });
  else {
    const rerun = rerunHint(chosen);
    const again = rerun ? `; to make it happen again: ${printable(rerun)} from ${RERUN_ENTRY}` : '';
    if (isForPerson(flags)) print([verdict.text, ...partsText(parts), '']);
    print(`${formatReport(analysis)}${again}`.split('\n'));
    if (explain) print(['', ...explainReport(analysis, trail).split('\n')]);
  }
  return analysis;
}

/** Whether the bot has left this incident behind: it is that of a child that has ended, or an earlier process's and old. */
async function isPast(dir: string, slot: string, { place, trail }: Picked): Promise<boolean> {
  if (!place || !hasRing(nodeDisk, slot)) return false;
  const { trail: ring, state } = await readRing(nodeDisk, slot);
  if (ring.writer !== 'live') return slot !== dir && !!state.childOf && !(await isBotDownIn(dir));
  return !isSameWriter(ring, trail) && Date.now() - Date.parse(trail.at) > STALE_MS;
}

async function report(path: string, flags: Flags): Promise<void> {
  const fixes = flags.fixes === undefined ? undefined : parseFile(flags.fixes, 'JSON', JSON.parse);
  const all = flags.run !== undefined || typeOfPath(nodeDisk, path) === 'file' ? [path] : await withUsedSlots(path);
  const sources = all.length > 1 && (flags.markdown || isForPerson(flags)) ? await worstFirst(all, flags) : all;
  for (const source of sources) {
    if (flags.markdown && source !== sources[0]) print('');
    const chosen = await chooseTrail(source, flags);
    const { verdict } = await printReport(source, chosen, flags, fixes);
    if (flags.check && verdict.ok === false && !(await isPast(path, source, chosen)))
      process.exitCode = EXIT_CHECK_FAILED;
  }
  if (flags.markdown) tell(PHRASES[flags.lang].markdown.readFirst);
}

export function addReport(program: Command): void {
  program
    .command('report')
    .description('say what went wrong, what the bot did next, and what to change')
    .addArgument(pathArgument())
    .addOption(ringOption())
    .addOption(runOption().conflicts('ring'))
    .option('--check', 'exit 1 if something is left wrong')
    .option('--explain', 'add the rule and the entries behind each conclusion')
    .option('--fixes <file>', 'a JSON object from your own codes to their fix lines')
    .addOption(jsonOption('print the analysis as JSON'))
    .addOption(new Option('--markdown', 'print the incident to paste into a bug report').conflicts(['json', 'explain']))
    .addOption(langOption())
    .action(report);
}
