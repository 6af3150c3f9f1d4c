import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import type { Trail } from '../chain/trail.js';
import { BlackboxError, messageOf } from '../errors.js';
import { linesOfMatch } from '../receipt/match.js';
import { verifyReceipt } from '../receipt/read.js';
import { toReceipt } from '../receipt/write.js';
import { jsonOption, pathArgument, ringOption } from './arguments.js';
import { chooseTrail } from './choose.js';
import { EXIT_CHECK_FAILED, print, printJson, tell } from './output.js';
import { countEntries, isReceiptFile, readReceiptFile, shortHead } from './receipt-file.js';
import { replaceFile } from './replace-file.js';

interface Flags {
  ring?: boolean;
  match?: string;
  append?: string;
  json?: boolean;
}

function replaceReceipt(file: string, before: Buffer, addition: string): void {
  // The bot may have added an entry meanwhile, which the replacement would lose.
  if (!readFileSync(file).equals(before))
    throw new BlackboxError('BLACKBOX_LOCKED', `${file} is being written. Append when the bot has closed it.`);
  try {
    replaceFile(file, Buffer.concat([before, Buffer.from(addition)]));
  } catch (cause) {
    throw new BlackboxError('BLACKBOX_DISK', `${file} cannot be written: ${messageOf(cause)}.`, { cause });
  }
}

function append(file: string, trail: Trail, { match, json }: Flags): void {
  const bytes = readReceiptFile(file);
  const after = bytes.toString();
  const { ok, brokenAt, problem, entries: old } = verifyReceipt(after);
  if (!ok) {
    if (!isReceiptFile(file)) throw new BlackboxError('BLACKBOX_UNREADABLE', `${file} is not a receipt: ${problem}.`);
    process.exitCode = EXIT_CHECK_FAILED;
    return tell(`blackbox: ${file} is broken at ${brokenAt}: ${problem}. It was left as it was.`);
  }
  const { entries, text, head } = toReceipt(trail, { match, after });
  if (entries.length > 0) replaceReceipt(file, bytes, text);
  const total = old.length + entries.length;
  if (json) printJson({ path: file, added: entries.length, entries: total, head });
  else print(`${file}: added ${countEntries(entries.length)}, ${total} in all, head ${shortHead(head)}`);
}

async function receipt(path: string, flags: Flags): Promise<void> {
  const { trail } = await chooseTrail(path, flags);
  if (!trail.chain.ok) tell(`The trail's chain is broken at ${trail.chain.brokenAt}, and each entry says so.`);
  if (flags.match && linesOfMatch(trail.entries, flags.match).length === 0) tell(`No line is of match ${flags.match}.`);
  if (flags.append !== undefined) return append(flags.append, trail, flags);
  const { entries, text, head } = toReceipt(trail, { match: flags.match });
  if (entries.length === 0) return tell('There is no failed call or digest check to tell of.');
  print(text.split('\n').slice(0, -1));
  tell(`${countEntries(entries.length)}, head ${shortHead(head)}`);
}

export function addReceipt(program: Command): void {
  program
    .command('receipt')
    .description('print failed calls and digest checks as Proof-of-Play Receipt entries')
    .addArgument(pathArgument())
    .addOption(ringOption())
    .option('--match <id>', 'only the lines of this match')
    .option('--append <receipt>', 'verify this receipt, and add the entries that it lacks')
    .addOption(jsonOption('with --append, print the result as JSON'))
    .action(receipt);
}
