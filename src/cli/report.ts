import { type Command, Option } from 'commander';
import { analyze, type AnalyzeOptions } from '../postmortem/analyze.js';
import { explainReport } from '../postmortem/explain.js';
import { narrate } from '../postmortem/narrate.js';
import { formatReport } from '../postmortem/report.js';
import type { Lang } from '../postmortem/words.js';
import { printable } from '../printable.js';
import { incidentMarkdown } from '../replay/markdown.js';
import { canBeRerun } from '../rerun/answerable.js';
import { nodeDisk } from '../ring/node-disk.js';
import { typeOfPath } from '../snapshot/load.js';
import { jsonOption, langOption, parseFile, pathArgument } from './arguments.js';
import { type Chosen, chooseTrail, withUsedSlots } from '../incidents/choose.js';
import { print, printJson } from './output.js';
import { loadRun, runOption } from './select-run.js';

const RERUN_ENTRY = 'black-box-recorder/rerun';

interface Flags {
  ring?: boolean;
  run?: string;
  explain?: boolean;
  fixes?: string;
  json?: boolean;
  markdown?: boolean;
  lang: Lang;
}

function rerunHint({ path, trail }: Chosen): string | undefined {
  if (!canBeRerun(path, trail)) return undefined;
  return `await rerun(${JSON.stringify(path)}, handler)`;
}

function printReport(chosen: Chosen, { json, markdown, explain, lang }: Flags, options: AnalyzeOptions): void {
  const { path, trail } = chosen;
  const rerun = rerunHint(chosen);
  if (markdown) {
    // An indented block stays code, whatever the path holds.
    const code = ['', `    import { rerun } from '${RERUN_ENTRY}';`, `    ${rerun};`];
    return print([
      ...incidentMarkdown(trail, { ...options, lang }).split('\n'),
      ...(rerun ? ['', 'To rerun it:', ...code] : []),
    ]);
  }
  const analysis = analyze(trail, options);
  if (json) return printJson({ ...analysis, path, rerun });
  // Programs read the four lines through a pipe, so only a person gets the verdict above them.
  if (process.stdout.isTTY) print([narrate(trail, lang).verdict.text, '']);
  print(
    `${formatReport(analysis)}${rerun ? `; to make it happen again: ${printable(rerun)} from ${RERUN_ENTRY}` : ''}`.split(
      '\n',
    ),
  );
  if (explain) print(['', ...explainReport(analysis, trail).split('\n')]);
}

async function report(path: string, flags: Flags): Promise<void> {
  const fixes = flags.fixes === undefined ? undefined : parseFile(flags.fixes, 'JSON', JSON.parse);
  const sources = flags.run !== undefined || typeOfPath(nodeDisk, path) === 'file' ? [path] : await withUsedSlots(path);
  for (const source of sources) {
    const chosen = await (flags.run === undefined ? chooseTrail(source, flags.ring) : loadRun(source, flags.run));
    if (flags.markdown && source !== sources[0]) print('');
    printReport(chosen, flags, { fixes });
  }
}

export function addReport(program: Command): void {
  program
    .command('report')
    .description('say what went wrong, what the bot did next, and what to change')
    .addArgument(pathArgument())
    .option('--ring', "read a folder's ring even if a snapshot would be chosen")
    .addOption(runOption().conflicts('ring'))
    .option('--explain', 'add the rule and the lines behind each conclusion')
    .option('--fixes <file>', 'a JSON object from your own codes to their fix lines')
    .addOption(jsonOption('print the analysis as JSON'))
    .addOption(new Option('--markdown', 'print the incident to paste into a bug report').conflicts(['json', 'explain']))
    .addOption(langOption())
    .action(report);
}
