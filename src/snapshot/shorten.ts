// A busy bot's ring holds far more lines than its capacity. Its snapshots do so only while the folder has room.
import { LF } from '../chain/encode.js';
import { type Contents, linesFrom } from '../ring/contents.js';

/** In all the snapshots of a folder. They take about 100 MB. */
const ROOMY_LINES = 300_000;

/** `savedLines` is asked only for contents that are longer than their ring's capacity. */
export function fitToFolder(contents: Contents, savedLines: () => number): Contents {
  const { body, firstN, lastN, capacity = Infinity } = contents;
  if (lastN - firstN < capacity || savedLines() < ROOMY_LINES) return contents;
  let start = body.length;
  for (let left = capacity; left > 0 && start > 1; left--) start = body.lastIndexOf(LF, start - 2) + 1;
  return linesFrom(contents, start);
}
