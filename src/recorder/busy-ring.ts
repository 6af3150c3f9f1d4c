// Lengthens the ring's files while lines come so fast that the ring would hold less than a few seconds.
import { monotonicMs } from '../clock.js';
import type { LineWriter } from '../ring/writer/line-writer.js';

/** A file that fills sooner than this is lengthened instead. */
const LEAST_MS = 10_000;
const GROWTH = 3;
/** Each line reserves 1 KiB, so the two files take 66 MB at most. */
const MAX_FILE_LINES = 32_000;

/** Returns the function to call after each line. */
export function lengthenWhenBusy(writer: LineWriter): () => void {
  let since = { firstN: 0, n: 0, ms: 0 };
  return () => {
    const { current, linesLeft, lastN } = writer.buffer;
    if (current.firstN !== since.firstN) since = { firstN: current.firstN, n: lastN, ms: monotonicMs() };
    if (linesLeft > 0 || current.maxLines >= MAX_FILE_LINES) return;
    // An earlier process may have filled most of the file.
    if (2 * (lastN - since.n) < current.maxLines || monotonicMs() - since.ms >= LEAST_MS) return;
    writer.lengthen(Math.min(MAX_FILE_LINES, GROWTH * current.maxLines));
  };
}
