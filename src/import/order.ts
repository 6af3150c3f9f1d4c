// Puts a log's rows in order and numbers them, keeping the log's own `n` wherever a snapshot can.
import type { Remarks } from './remarks.js';
import type { Row } from './rows.js';

export interface Numbered {
  row: Row;
  /** Its `n` in the snapshot. */
  n: number;
}

/** The rows from one start of the log's count to the next. */
type Run = Slot[];

interface Slot {
  row: Row;
  /** The log's own `n`; for a row that cannot use its own, that of the row before it. */
  sortN: number;
  /** `repeated`: an earlier row of the run has the same `n`. */
  own: 'usable' | 'absent' | 'repeated';
}

/** The rows of each run, numbered. `files` may come in either order. */
export function numberRows(files: Row[][], remarks: Remarks): Numbered[][] {
  const rows = withoutCopies(files.toSorted(olderFirst).flat(), remarks);
  let lastN = 0;
  return splitIntoRuns(rows, remarks).map((run) => {
    const numbered = numberRun(run, lastN, remarks);
    lastN = numbered.at(-1)!.n;
    return numbered;
  });
}

function olderFirst(a: Row[], b: Row[]): number {
  const firstMs = (rows: Row[]): number => rows.find(({ fields }) => fields.at)?.fields.at!.ms ?? NaN;
  const firstN = (rows: Row[]): number => rows.find(({ fields }) => fields.n !== undefined)?.fields.n ?? NaN;
  return firstMs(a) - firstMs(b) || firstN(a) - firstN(b) || 0;
}

/** Two files may overlap. Without a number and a time, two equal lines can be two calls. */
function withoutCopies(rows: Row[], remarks: Remarks): Row[] {
  const seen = new Set<string>();
  return rows.filter((row) => {
    if (row.fields.n === undefined || !row.fields.at) return true;
    if (!seen.has(row.text)) return seen.add(row.text);
    remarks.name(row, 'left out: an exact copy of another line');
    return false;
  });
}

/** Whether the numbers are one count with no gap or repeat, whatever their order and the clock say. */
function isOneCount(rows: Row[]): boolean {
  const numbers = rows.flatMap(({ fields }) => fields.n ?? []).sort((a, b) => a - b);
  return numbers.every((n, index) => n === numbers[0]! + index);
}

function splitIntoRuns(rows: Row[], remarks: Remarks): Run[] {
  const mayRestart = !isOneCount(rows);
  const runs: Run[] = [[]];
  const seen = new Set<number>();
  let lastN = -1;
  let latestMs = -Infinity;

  function restartsAt({ n, at }: Row['fields'], nextN: number | undefined): boolean {
    if (!mayRestart || n === undefined || n >= lastN) return false;
    // One repeated number is a slip. Two in a row are a new count.
    if (seen.has(n)) return n <= 1 || (nextN !== undefined && seen.has(nextN));
    return n <= 1 && !seen.has(n + 1) && at !== undefined && at.ms > latestMs;
  }

  rows.forEach((row, index) => {
    const { n, at } = row.fields;
    if (restartsAt(row.fields, rows[index + 1]?.fields.n)) {
      remarks.name(row, `n starts again at ${n}, after ${lastN}`);
      runs.push([]);
      seen.clear();
    }
    const own = n === undefined ? 'absent' : seen.has(n) ? 'repeated' : 'usable';
    if (own === 'usable') seen.add((lastN = n!));
    else remarks.count(row, `${own === 'absent' ? 'no n' : 'the same n as an earlier line'}; kept in the file's order`);
    latestMs = Math.max(latestMs, at?.ms ?? -Infinity);
    runs.at(-1)!.push({ row, sortN: lastN, own });
  });
  return runs.map((run) => run.sort((a, b) => a.sortN - b.sortN));
}

function numberRun(run: Run, afterN: number, remarks: Remarks): Numbered[] {
  const firstUsable = run.findIndex(({ own }) => own === 'usable');
  const firstOwnN = firstUsable === -1 ? 1 : run[firstUsable]!.sortN - firstUsable;
  // A first run may begin anywhere, as a ring does. A later one carries on from the run before.
  let lastN = afterN > 0 ? afterN : Math.max(0, firstOwnN - 1);
  let shift = lastN + 1 - firstOwnN;
  return run.map(({ row, sortN, own }) => {
    // A row with no number may be the one that a gap lacks. A repeat is not, and must not hide the gap.
    if (own === 'repeated') shift++;
    if (own === 'usable') shift = Math.max(shift, lastN + 1 - sortN);
    const n = own === 'usable' ? sortN + shift : lastN + 1;
    if (n > lastN + 1) remarks.add(describeGap(row, lastN + 1 - shift, sortN - 1));
    lastN = n;
    return { row, n };
  });
}

function describeGap({ file, line }: Row, fromN: number, toN: number): string {
  return `gap: ${fromN === toN ? `n ${fromN} is` : `n ${fromN} to ${toN} are`} missing, before ${file} line ${line}.`;
}
