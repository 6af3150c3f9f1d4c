import type { Command } from 'commander';

export function addSessions(program: Command): void {
  program.command('sessions', { hidden: true });
}
