import type { Command } from 'commander';

export function addSummary(program: Command): void {
  program.command('summary', { hidden: true });
}
