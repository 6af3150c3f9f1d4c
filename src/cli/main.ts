import { Command, CommanderError } from 'commander';
import { description, version } from '../../package.json';
import { startHashing } from '../chain/hash.js';
import { BlackboxError, messageOf, systemCode } from '../errors.js';
import { addImport } from './import.js';
import { addSummary } from './summary.js';
import { addReceipt } from './receipt.js';
import { addMcp } from './mcp.js';
import { addHook } from './hook.js';
import { addSessions } from './sessions.js';
import { addList } from './list.js';
import { EXIT_BAD_INPUT, tell } from './output.js';
import { addPrune } from './prune.js';
import type { Inherited } from '../supervise/inherited.js';
import { addRecord } from './record.js';
import { addReplay } from './replay.js';
import { addReport } from './report.js';
import { addShow } from './show.js';
import { addSnapshot } from './snapshot.js';
import { addStatus } from './status.js';
import { addVerify } from './verify.js';

const COMMANDS = [
  addReport,
  addVerify,
  addShow,
  addReplay,
  addStatus,
  addList,
  addSnapshot,
  addPrune,
  addSummary,
  addReceipt,
  addImport,
  addMcp,
  addHook,
  addSessions,
];

const program = new Command('blackbox')
  .description(description)
  .version(version)
  .exitOverride()
  .enablePositionalOptions()
  // `record` starts it itself, since its command must run even if that fails.
  .hook('preAction', (_, command) => (command.name() === 'record' ? undefined : void startHashing()))
  .addHelpText('after', '\nExit status: 0 done, 1 a check failed, 2 bad usage or unreadable input.');

/** `inherited` is there if the command is `record`. */
export async function main(inherited: Inherited): Promise<void> {
  addRecord(program, inherited);
  for (const addCommand of COMMANDS) addCommand(program);

  // A reader such as `head` may leave early.
  process.stdout.on('error', (error) => {
    if (systemCode(error) !== 'EPIPE') throw error;
    if (program.args[0] !== 'mcp') process.exit();
  });

  try {
    await program.parseAsync();
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : EXIT_BAD_INPUT;
    } else {
      if (!(error instanceof BlackboxError) && !systemCode(error)) throw error;
      tell(`blackbox: ${messageOf(error)}`);
      process.exitCode = EXIT_BAD_INPUT;
    }
  }
}
