import { type Command, Option } from 'commander';
import { proxy } from '../supervise/mcp-proxy.js';
import { messageOf } from '../errors.js';
import { openRecorder } from '../recorder/open.js';
import { defaultDir } from '../ring/default-dir.js';
import { wholeNumber } from './arguments.js';
import { tell } from './output.js';

interface Flags {
  dir: string;
  stuckCallMs: number;
}

// Below the 60 s after which the official clients cancel a call, which ends it.
const DEFAULT_STUCK_CALL_MS = 30_000;

async function mcp(command: string, args: string[], { dir, stuckCallMs }: Flags): Promise<void> {
  let hasWarned = false;
  function warn(failure: unknown): undefined {
    if (!hasWarned) tell(`blackbox: ${messageOf(failure)} Calls pass unrecorded; --dir chooses another folder.`);
    hasWarned = true;
  }
  const watchdog = { blockedMs: Infinity, stuckCallMs: stuckCallMs || Infinity };
  const recorder = await openRecorder({ dir, slots: true, watchdog, onError: warn }).catch(warn);
  await proxy(recorder, [command, ...args], stuckCallMs, warn);
}

export function addMcp(program: Command): void {
  program
    .command('mcp')
    .description('run an MCP server over stdio, and record its tool calls')
    .usage('[options] -- <command> [args...]')
    .argument('<command>', "the server's program")
    .argument('[args...]', 'its arguments')
    .addOption(new Option('--dir <folder>', 'where to record').default(defaultDir(), 'BLACKBOX_DIR, else .blackbox'))
    .option(
      '--stuck-call-ms <ms>',
      'take a snapshot when a call has been open this long; 0 for never',
      wholeNumber(0),
      DEFAULT_STUCK_CALL_MS,
    )
    .passThroughOptions()
    .action(mcp);
}
