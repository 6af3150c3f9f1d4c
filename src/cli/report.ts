import { type Command, Option } from 'commander';
import { withUsedSlots } from '../incidents/list.js';
import type { Picked } from '../incidents/pick.js';
import type { AnalyzeOptions } from '../postmortem/analyze.js';
import { explainReport } from '../postmortem/explain.js';
import { narrate, partsText } from '../postmortem/narrate.js';
import { formatReport } from '../postmortem/report.js';
import type { Lang } from '../postmortem/words/index.js';
import { printable } from '../printable.js';
import { incidentMarkdown } from '../replay/markdown.js';
import { canBeRerun } from '../rerun/answerable.js';
import { nodeDisk } from '../ring/node-disk.js';
import { typeOfPath } from '../snapshot/load.js';
import { jsonOption, langOption, parseFile, pathArgument, ringOption, runOption } from './arguments.js';
import { chooseTrail } from './choose.js';
import { print, printJson } from './output.js';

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

function rerunHint({ path, trail }: Picked): string | undefined {
  if (!canBeRerun(path, trail)) return undefined;
  return `await rerun(${JSON.stringify(path)}, handler)`;
}

function printReport(chosen: Picked, { json, markdown, explain, lang }: Flags, options: AnalyzeOptions): void {
  const { path, trail, later } = chosen;
  const rerun = rerunHint(chosen);
  if (markdown) {
    // An indented block stays code, whatever the path holds.
    const code = ['', `    import { rerun } from '${RERUN_ENTRY}';`, `    ${rerun};`];
    return print([
      ...incidentMarkdown(trail, { ...options, later, lang }).split('\n'),
      ...(rerun ? ['', 'To rerun it:', ...code] : []),
    ]);
  }
  const { analysis, verdict, parts } = narrate(trail, lang, { ...options, later });
  if (json) return printJson({ ...analysis, path, rerun });
  // Programs read the four lines through a pipe, so only a person gets the verdict above them.
  if (process.stdout.isTTY) print([verdict.text, ...partsText(parts, lang), '']);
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
    const chosen = await chooseTrail(source, flags);
    if (flags.markdown && source !== sources[0]) print('');
    printReport(chosen, flags, { fixes });
  }
}

export function addReport(program: Command): void {
  program
    .command('report')
    .description('say what went wrong, what the bot did next, and what to change')
    .addArgument(pathArgument())
    .addOption(ringOption())
    .addOption(runOption().conflicts('ring'))
    .option('--explain', 'add the rule and the lines behind each conclusion')
    .option('--fixes <file>', 'a JSON object from your own codes to their fix lines')
    .addOption(jsonOption('print the analysis as JSON'))
    .addOption(new Option('--markdown', 'print the incident to paste into a bug report').conflicts(['json', 'explain']))
    .addOption(langOption())
    .action(report);
}
