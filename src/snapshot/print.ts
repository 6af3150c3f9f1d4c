import fs from 'node:fs';
import type { Trail } from '../chain/trail.js';
import { quietly, systemCode } from '../errors.js';
import { postMortem } from '../postmortem/on-demand.js';
import { sourceReader } from './source-lines.js';

const STDERR = 2;
const FULL_PIPE_WAITS = 100;
const FULL_PIPE_WAIT_MS = 5;

/** Returns only when it is written, since the process may be about to die. */
function writeNow(text: string): void {
  let bytes = Buffer.from(text);
  for (let waits = 0; bytes.length > 0 && waits < FULL_PIPE_WAITS;) {
    try {
      bytes = bytes.subarray(fs.writeSync(STDERR, bytes));
    } catch (error) {
      if (systemCode(error) !== 'EAGAIN') throw error;
      waits++;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, FULL_PIPE_WAIT_MS);
    }
  }
}

/** Writes what a person reads, and then the four lines, to stderr. Never throws. */
export function printReport(trail: Trail): void {
  quietly(() => writeNow(postMortem().reportText(trail, sourceReader(trail))));
}
