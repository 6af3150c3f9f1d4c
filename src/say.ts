import { writeSync } from 'node:fs';
import { quietly } from './errors.js';
import { printable } from './printable.js';

/**
 * One line on stderr. Not a process warning, which the bot's own listeners would hear. Nor through `process.stderr`:
 * opening that would make a pipe non-blocking, also for the other processes that share it.
 */
export function say(line: string): void {
  quietly(() => writeSync(2, `blackbox: ${printable(line)}\n`));
}
