import type { Command } from 'commander';
import { pathArgument } from './arguments.js';

export function addReplay(program: Command): void {
  program.command('replay').description('step through the incidents').addArgument(pathArgument());
}
