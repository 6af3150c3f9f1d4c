import type { Command } from 'commander';

export function addHook(program: Command): void {
  program.command('hook', { hidden: true });
}
