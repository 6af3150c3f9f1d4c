import { type Command, InvalidArgumentError, Option } from 'commander';
import { importTranscript, isTranscript } from '../claude-code/transcript/index.js';
import { BlackboxError } from '../errors.js';
import { type Imported, importLog } from '../import/log.js';
import { offsetMs } from '../import/time.js';
import { defaultDir } from '../ring/default-dir.js';
import { nodeDisk } from '../ring/node-disk.js';
import { jsonOption } from './arguments.js';
import { print, printJson, tell } from './output.js';

interface Flags {
  dir: string;
  utcOffset?: number;
  json?: boolean;
}

function parseOffsetMs(text: string): number {
  const ms = offsetMs(text);
  if (Number.isNaN(ms)) throw new InvalidArgumentError('It must be an offset such as +09:00, -05:00 or Z.');
  return ms;
}

// Another bot's pair of files may have the names of a ring's, which `typeOfPath` refuses.
function requireLog(path: string): void {
  const type = nodeDisk.stat(path)?.type;
  if (type === undefined) throw new BlackboxError('BLACKBOX_NOT_FOUND', `${path} does not exist.`);
  if (type !== 'file') throw new BlackboxError('BLACKBOX_UNREADABLE', `${path} is not a file. Give the log itself.`);
}

async function importByKind(files: string[], { dir, utcOffset }: Flags): Promise<Imported> {
  for (const file of files) {
    if (!(await isTranscript(file))) continue;
    if (files.length === 1) return importTranscript(file, dir);
    throw new BlackboxError(
      'BLACKBOX_BAD_OPTION',
      `${file} is a Claude Code transcript. Give it alone: its subagents' files are found beside it.`,
    );
  }
  return importLog(files, dir, utcOffset);
}

async function importFiles(file: string, others: string[], flags: Flags): Promise<void> {
  const files = [file, ...others];
  files.forEach(requireLog);
  const { path, warnings } = await importByKind(files, flags);
  for (const warning of warnings) tell(warning);
  if (flags.json) printJson({ path, warnings });
  else print(path);
}

export function addImport(program: Command): void {
  program
    .command('import')
    .description("make a snapshot of a bot's log, of OTLP spans, or of a Claude Code transcript")
    .argument('<file>', 'the log')
    .argument('[more...]', 'its other files, such as rotated ones, in any order')
    .addOption(
      new Option('--dir <folder>', 'where the snapshot goes').default(defaultDir(), 'BLACKBOX_DIR, else .blackbox'),
    )
    .option('--utc-offset <offset>', 'the zone of times that name none, such as +09:00', parseOffsetMs)
    .addOption(jsonOption())
    .action(importFiles);
}
