// Which snapshots `printReport` and `blackbox record` print.
import { STILL_FAILING, type Trail } from '../chain/trail.js';
import { say } from '../say.js';
import { crashLoopSentence } from './crash-loop.js';
import type { Header } from './header.js';
import { printReport } from './print.js';

export function isOnTerminal(): boolean {
  return process.getBuiltinModule('node:tty').isatty(2);
}

/** A process's own log must say how it ended, so an ending is printed even if it is no news. In a crash loop, briefly. */
export function printIfNews(trail: Trail, header: Header | undefined, isNews: boolean): void {
  // A report would garble what a running bot draws, or asks.
  if (header?.reason === STILL_FAILING && isOnTerminal()) return;
  const loop = crashLoopSentence(header);
  if (isNews || (trail.ending && (!loop || isOnTerminal()))) printReport(trail);
  if (loop) say(loop);
}
