// The lines and results of the open runs, in memory and within their limits.
import type { Span } from '../../chain/decode.js';
import type { Entry } from '../../chain/entry.js';
import type { DroppedLines, RunFacts } from '../../chain/run-facts.js';
import { dropMiddle, type NumberedLine, type RunLimits } from './limits.js';
import type { Opening, RunRecord, RunWriter } from './rows.js';

/** A line with its LF. At first `bytes` is the ring's own buffer, since most runs end before a copy is needed. */
export interface KeptLine extends NumberedLine, Span {
  bytes: Buffer;
}

export const sizeOf = ({ start, end }: Span): number => end - start;

export class KeptRun {
  lines: KeptLine[] = [];
  lineBytes = 0;
  /** How many of its first lines have been copied out of the ring's buffers. */
  ownLines = 0;
  dropped: DroppedLines | undefined;
  results: string[] = [];
  resultBytes = 0;
  isCut = false;
  /** `overflow`: still running, but the oldest of too many. It keeps only a few lines, and those only in memory. */
  phase: 'open' | 'overflow' | 'ended' = 'open';

  constructor(readonly opening: Opening) {}

  /** Lets go of the buffers that hold its lines from index `from` on. */
  copyLines(from = this.ownLines): void {
    const lines = this.lines.slice(from);
    if (lines.length === 0) return;
    // Not from Node's pool, where a few bytes would hold on to a whole slab.
    const bytes = Buffer.allocUnsafeSlow(lines.reduce((sum, line) => sum + sizeOf(line), 0));
    let end = 0;
    for (const line of lines) {
      const start = end;
      end += line.bytes.copy(bytes, start, line.start, line.end);
      Object.assign(line, { bytes, start, end });
    }
    this.ownLines = this.lines.length;
  }

  /** `waiting` are its lines that an outage has kept from the ring. */
  record(state: RunFacts['state'], writer: RunWriter, ringN: number, waiting: Entry[]): RunRecord {
    const { id, seq, startedAt, hasResults } = this.opening;
    const results = hasResults && (this.isCut ? 'cut' : 'whole');
    const entries = this.lines.map(({ bytes, start, end }) => JSON.parse(bytes.toString('utf8', start, end)) as Entry);
    const facts: RunFacts = { seq, startedAt, state, results, dropped: this.dropped };
    return { id, facts, writer, entries: entries.concat(waiting), results: this.results, ringN };
  }
}

/** What the open runs tell the file that keeps them. */
interface RunsFile {
  add(run: KeptRun): void;
  defer(run: KeptRun): void;
  addLastResult(run: KeptRun): void;
  markCut(run: KeptRun): void;
  remove(run: KeptRun): void;
}

const OVERFLOW_LINE_BYTES = 64 * 1024;
/** Of the ring's past buffers, the open runs hold on to this much at most. */
const MAX_BORROWED_BYTES = 4 * 1024 * 1024;

export class OpenRuns {
  readonly #limits: RunLimits;
  readonly #file: RunsFile | undefined;
  /** Oldest first. */
  readonly #runs = new Set<KeptRun>();
  #lastSeq = 0;
  #lineBytes = 0;
  #resultBytes = 0;
  #lastBuffer: Buffer | undefined;
  #borrowedBytes = 0;
  /** The total at which lines are next dropped. It is above the limit only if first and last lines alone exceed that. */
  #crowdedBytes: number;

  /** Without a `file`, the runs are kept in memory alone. */
  constructor(limits: RunLimits, file: RunsFile | undefined) {
    this.#limits = limits;
    this.#file = file;
    this.#crowdedBytes = limits.totalBytes;
  }

  /** With `isDeferred`, it is in the file only once the ring cannot hold it. */
  open(id: string, startedAt: string, hasResults: boolean, isDeferred = false): KeptRun {
    // The oldest gives way, or runs that never end would in time take every place.
    if (this.#runs.size >= this.#limits.openRuns) this.#overflow(this.#runs.values().next().value!);
    const run = new KeptRun({ seq: ++this.#lastSeq, id, startedAt, hasResults: hasResults || undefined });
    this.#runs.add(run);
    if (isDeferred) this.#file?.defer(run);
    else this.#file?.add(run);
    return run;
  }

  addLine(run: KeptRun, line: KeptLine): void {
    if (run.phase === 'ended') return;
    run.lines.push(line);
    run.lineBytes += sizeOf(line);
    if (run.phase === 'overflow') return this.#fitOverflow(run);
    this.#lineBytes += sizeOf(line);
    if (line.bytes !== this.#lastBuffer) this.#borrow(line.bytes);
    this.#fit(run, this.#limits.lineBytes);
    if (this.#lineBytes > this.#crowdedBytes) this.#shareOut();
  }

  /** How many more characters of results `run` may keep. */
  roomForResults(run: KeptRun): number {
    if (run.isCut || run.phase !== 'open') return 0;
    return Math.min(this.#limits.resultBytes - run.resultBytes, this.#limits.totalBytes - this.#resultBytes);
  }

  /** Keeps a JSON text, or cuts the run's results here if it has no room for that. */
  addResult(run: KeptRun, json: string): void {
    if (json.length > this.roomForResults(run)) return this.cutResults(run);
    run.results.push(json);
    this.countResultBytes(run, json.length);
    this.#file?.addLastResult(run);
  }

  /** Also for what waits to become a result. Negative `bytes` give the room back. */
  countResultBytes(run: KeptRun, bytes: number): void {
    if (run.phase !== 'open') return;
    run.resultBytes += bytes;
    this.#resultBytes += bytes;
  }

  cutResults(run: KeptRun): void {
    if (run.isCut) return;
    run.isCut = true;
    this.#file?.markCut(run);
  }

  end(run: KeptRun): void {
    this.#forget(run);
    // A timer or a socket that was made inside the run can hold on to it for ever.
    Object.assign(run, { phase: 'ended', lines: [], results: [] });
  }

  #forget(run: KeptRun): void {
    if (!this.#runs.delete(run)) return;
    this.#lineBytes -= run.lineBytes;
    this.#resultBytes -= run.resultBytes;
    this.#file?.remove(run);
  }

  #overflow(run: KeptRun): void {
    this.#forget(run);
    Object.assign(run, { phase: 'overflow', results: [], isCut: true });
    this.#fitOverflow(run);
  }

  #fitOverflow(run: KeptRun): void {
    this.#fit(run, OVERFLOW_LINE_BYTES);
    run.copyLines();
  }

  #borrow(buffer: Buffer): void {
    this.#lastBuffer = buffer;
    if ((this.#borrowedBytes += buffer.length) <= MAX_BORROWED_BYTES) return;
    for (const run of this.#runs) run.copyLines();
    this.#borrowedBytes = buffer.length;
  }

  #fit(run: KeptRun, maxBytes: number): void {
    if (run.lineBytes <= maxBytes && run.lines.length <= this.#limits.lines) return;
    Object.assign(run, dropMiddle(run, this.#limits.lines, maxBytes, sizeOf));
    run.copyLines(0);
    const lineBytes = run.lines.reduce((sum, line) => sum + sizeOf(line), 0);
    if (run.phase === 'open') this.#lineBytes -= run.lineBytes - lineBytes;
    run.lineBytes = lineBytes;
  }

  /** Shortens the largest runs, and leaves those whole that take less than an even share of what the smaller left. */
  #shareOut(): void {
    const runs = [...this.#runs].sort((a, b) => a.lineBytes - b.lineBytes);
    let bytesLeft = 0.75 * this.#limits.totalBytes;
    runs.forEach((run, index) => {
      this.#fit(run, bytesLeft / (runs.length - index));
      bytesLeft -= run.lineBytes;
    });
    this.#crowdedBytes = Math.max(this.#limits.totalBytes, 1.25 * this.#lineBytes);
  }
}
