import { type Command, Option } from 'commander';
import { defaultDir } from '../ring/default-dir.js';
import { proxy } from '../supervise/mcp-proxy.js';
import { wholeNumber } from './arguments.js';

// Below the 60 s after which the official clients cancel a call, which ends it.
const DEFAULT_STUCK_CALL_MS = 30_000;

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
    .action(proxy);
}
