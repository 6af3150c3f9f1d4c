import type { Command } from 'commander';

export function addReceipt(program: Command): void {
  program.command('receipt', { hidden: true });
}
