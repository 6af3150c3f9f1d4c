import fs from 'node:fs';
import type { Trail } from '../chain/trail.js';
import { systemCode } from '../errors.js';
import { narrate, partsText } from '../postmortem/narrate.js';
import { formatReport } from '../postmortem/report.js';

const STDERR = 2;
const FULL_PIPE_WAITS = 100;
const FULL_PIPE_WAIT_MS = 5;

/** Writes the verdict and the report to stderr before it returns, since the process may be about to die. */
export function printReport(trail: Trail): void {
  const { analysis, verdict, parts } = narrate(trail, 'en');
  let bytes = Buffer.from([verdict.text, ...partsText(parts, 'en'), '', formatReport(analysis), ''].join('\n'));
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
