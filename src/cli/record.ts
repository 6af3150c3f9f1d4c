import { type Command, Option } from 'commander';
import { defaultDir } from '../ring/default-dir.js';
import type { Inherited } from '../supervise/inherited.js';
import { record } from '../supervise/record.js';
import { wholeNumber } from './arguments.js';

// Within the 30 s that Kubernetes gives a pod to stop.
const DEFAULT_SHIP_WAIT_MS = 20_000;

export function addRecord(program: Command, inherited: Inherited): void {
  program
    .command('record')
    .description('run a bot with no change to its code, and say why if it ends badly')
    .usage('[options] -- <command> [args...]')
    .argument('<command>', 'the program, such as node or npm')
    .argument('[args...]', 'its arguments')
    .addOption(new Option('--dir <folder>', 'where to record').default(defaultDir(), 'BLACKBOX_DIR, else .blackbox'))
    .option(
      '--ship <shell command>',
      'run this for each snapshot, whose path is in BLACKBOX_SNAPSHOT, until it exits with 0',
    )
    .option(
      '--ship-wait-ms <ms>',
      'how long shipping may go on after the command has ended',
      wholeNumber(0),
      DEFAULT_SHIP_WAIT_MS,
    )
    .passThroughOptions()
    .action((file, args, flags) => record(file, args, flags, inherited));
}
