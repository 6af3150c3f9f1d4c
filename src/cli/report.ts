import type { Command } from 'commander';
import { analyze } from '../postmortem/analyze.js';
import { explainReport } from '../postmortem/explain.js';
import { formatReport } from '../postmortem/report.js';
import { nodeDisk } from '../ring/node-disk.js';
import { typeOfPath } from '../snapshot/load.js';
import { jsonOption, parseFile, pathArgument } from './arguments.js';
import { chooseTrail, withSlots } from './choose.js';
import { print, printJson } from './output.js';

interface Flags {
  ring?: boolean;
  explain?: boolean;
  fixes?: string;
  json?: boolean;
}

async function report(path: string, flags: Flags): Promise<void> {
  const fixes = flags.fixes === undefined ? undefined : parseFile(flags.fixes, 'JSON', JSON.parse);
  for (const source of typeOfPath(nodeDisk, path) === 'file' ? [path] : withSlots(path)) {
    const chosen = await chooseTrail(source, flags.ring);
    const analysis = analyze(chosen.trail, { fixes });
    if (flags.json) printJson({ ...analysis, path: chosen.path });
    else print(formatReport(analysis).split('\n'));
    if (flags.explain && !flags.json) print(['', ...explainReport(analysis, chosen.trail).split('\n')]);
  }
}

export function addReport(program: Command): void {
  program
    .command('report')
    .description('name the root fault, the reaction and the guard')
    .addArgument(pathArgument())
    .option('--ring', "read a folder's ring even if a snapshot would be chosen")
    .option('--explain', 'add the rule and the lines behind each conclusion')
    .option('--fixes <file>', 'a JSON object from your own codes to their fix lines')
    .addOption(jsonOption('print the analysis as JSON'))
    .action(report);
}
