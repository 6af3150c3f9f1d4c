// While the command of `blackbox record` runs, prints each incident that its watchdog has seen last.
import { quietly } from '../errors.js';
import { nodeDisk } from '../ring/node-disk.js';
import { say } from '../say.js';
import { TOLD_BYTES } from '../snapshot/news.js';
import { printReport } from '../snapshot/print.js';
import { readSnapshot } from '../snapshot/read.js';
import { isOnTerminal } from '../snapshot/tell.js';
import { readTellings } from '../snapshot/told.js';

const POLL_MS = 1000;

/** Returns the function that ends it. The bot does not print these itself, since another program may read its stderr. */
export function printLasting(dir: string, session: string): () => void {
  if (isOnTerminal()) return () => {};
  const printed = new Set<string>();
  const timer = setInterval(() => {
    for (const { path, ...telling } of readTellings(nodeDisk, dir)) {
      if (!telling.isLasting || telling.session !== session || !path || printed.has(path)) continue;
      printed.add(path);
      quietly(() => {
        printReport(readSnapshot(nodeDisk, path, TOLD_BYTES).trail);
        say(`The bot is still running. The trail is in ${path}.`);
      });
    }
  }, POLL_MS);
  return () => clearInterval(timer);
}
