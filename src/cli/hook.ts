import type { Command } from 'commander';
import { runHook } from '../claude-code/hook/run.js';

export function addHook(program: Command): void {
  program
    .command('hook')
    .description('record one Claude Code hook payload from stdin; prints nothing and exits 0')
    // Exit status 2 would block the model's call, so a slip in the settings is no usage error.
    .allowUnknownOption()
    .allowExcessArguments()
    .action(runHook);
}
