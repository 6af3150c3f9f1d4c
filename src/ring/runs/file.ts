// Writes runs.jsonl, which exists only while a run is open. The ring holds every line durably already, so a run's
// lines are copied here, and the file is synced, only when a ring file that holds them is about to be emptied.
import { join } from 'node:path';
import { SPACE, type Span } from '../../chain/decode.js';
import { quietly } from '../../errors.js';
import { type Disk, type DiskFile, type Steps, unlessAbsent, writeWhole } from '../disk.js';
import { requireRoom } from '../room.js';
import type { Identity } from '../state.js';
import { type KeptLine, type KeptRun, sizeOf } from './open-runs.js';
import { type Count, encodeResult, encodeRow, NEXT_RUNS_FILE, type Row, RUNS_FILE } from './rows.js';

/** What the file holds of one run. */
interface Stored {
  /** Where its opening and its results are. */
  spans: Span[];
  /** Its last line that was copied, or 0. */
  lastN: number;
}

interface Rewritten {
  stored: Map<KeptRun, Stored>;
  size: number;
}

export interface RunsFileOptions {
  disk: Disk;
  dir: string;
  durable: boolean;
  onFailure(error: unknown): void;
}

/** The file is written anew once it is this much larger than twice what the open runs take. */
const SLACK_BYTES = 4 * 1024 * 1024;
const RETRY_MS = 1000;
const ROOM_CHECK_BYTES = 16 * 1024;

function countOf({ opening, lines, dropped }: KeptRun): Count {
  return { seq: opening.seq, lastN: lines.at(-1)?.n ?? 0, lines: lines.length + (dropped?.lines ?? 0), dropped };
}

function encodeLines(lines: KeptLine[], lastRow: Row): Buffer {
  const row = encodeRow(lastRow);
  const buffer = Buffer.allocUnsafe(lines.reduce((length, line) => length + sizeOf(line), row.length));
  let offset = 0;
  for (const { bytes, start, end } of lines) offset += bytes.copy(buffer, offset, start, end);
  row.copy(buffer, offset);
  return buffer;
}

/** Nothing here throws. After a failure the runs are still whole in memory, and the file is written anew from there. */
export class RunsFile {
  readonly #options: RunsFileOptions;
  readonly #path: string;
  readonly #stored = new Map<KeptRun, Stored>();
  /** The runs that come into the file only if a line of theirs is about to leave the ring. */
  readonly #deferred = new Set<KeptRun>();
  /** Set while the ring is open, and so the folder is ours. */
  #identity: Identity | undefined;
  #writerRow: Buffer = Buffer.alloc(0);
  #file: DiskFile | undefined;
  #size = 0;
  #nextSizeCheck = SLACK_BYTES;
  #isPrepared = false;
  #hasUnsyncedLines = false;
  /** When a write last failed, unless the file has been written anew since. */
  #failedAtMs: number | undefined;

  constructor(options: RunsFileOptions) {
    this.#options = options;
    this.#path = join(options.dir, RUNS_FILE);
  }

  /** The ring has been opened, perhaps again after its folder was deleted. */
  attach(identity: Identity): void {
    const { session, startedAt, sinceN, pid, host, chainId } = (this.#identity = identity);
    this.#writerRow = encodeRow({ writer: { session, startedAt, sinceN, pid, host, chainId } });
    if (this.#stored.size > 0) this.#rewrite();
    else if (this.#failedAtMs !== undefined) this.#attempt(() => this.#delete());
  }

  /** The ring has been closed. The runs that are still open stay in the file, for the next writer to save. */
  detach(): void {
    this.#identity = undefined;
    this.#close();
  }

  add(run: KeptRun): void {
    const stored: Stored = { spans: [], lastN: 0 };
    this.#stored.set(run, stored);
    this.#append(() => encodeRow({ open: run.opening }), stored);
  }

  defer(run: KeptRun): void {
    this.#deferred.add(run);
  }

  addLastResult(run: KeptRun): void {
    const { results, opening } = run;
    this.#append(() => encodeResult(results.at(-1)!, results.length - 1, opening.seq), this.#stored.get(run));
  }

  markCut(run: KeptRun): void {
    if (this.#stored.has(run)) this.#append(() => encodeRow({ cut: run.opening.seq }));
  }

  /** Needs no sync: after a power cut, a run that had just ended may read as open, and nothing is lost. */
  remove(run: KeptRun): void {
    if (this.#deferred.delete(run)) return;
    const { spans } = this.#stored.get(run)!;
    this.#stored.delete(run);
    if (!this.#identity) return void (this.#failedAtMs = Date.now());
    this.#attempt(() => {
      if (this.#stored.size === 0) return this.#delete();
      // The opening goes first, so a kill in between leaves no open run with some results gone. Each LF stays.
      const spaces = Buffer.alloc(
        spans.reduce((most, { start, end }) => Math.max(most, end - start), 0),
        SPACE,
      );
      for (const { start, end } of spans) this.#file?.write(spaces, 0, end - start - 1, start);
    });
  }

  /** Makes the open runs' lines below `floor` durable here, before the ring lets them go. */
  *keepLinesBelow(floor: number): Steps {
    for (const run of this.#deferred)
      if (run.lines[0] && run.lines[0].n < floor && this.#deferred.delete(run)) this.add(run);
    if (this.#stored.size === 0) return;
    if (this.#failedAtMs === undefined) this.#copyLines(floor);
    if (this.#failedAtMs !== undefined) this.#rewrite();
    if (!this.#hasUnsyncedLines || !this.#file) return;
    yield this.#file;
    this.#hasUnsyncedLines = false;
  }

  /** Call when the steps have failed. A retried sync can report success with the data gone. */
  assumeWritesLost(): void {
    if (this.#hasUnsyncedLines) this.#failedAtMs = Date.now();
  }

  #copyLines(floor: number): void {
    const [lines, counts]: [KeptLine[], Count[]] = [[], []];
    for (const [run, stored] of this.#stored) {
      const first = run.lines.findLastIndex(({ n }) => n <= stored.lastN) + 1;
      if (!(run.lines[first] && run.lines[first].n < floor)) continue;
      // Its newer lines come along, so that it needs no copy at the next switch.
      for (let index = first; index < run.lines.length; index++) lines.push(run.lines[index]!);
      counts.push(countOf(run));
      stored.lastN = run.lines.at(-1)!.n;
    }
    if (counts.length === 0) return;
    this.#hasUnsyncedLines = true;
    this.#append(() => encodeLines(lines, { counts }));
    this.#attempt(() => {
      if (this.#file?.isInPlace(this.#size) === false) this.#rewrite();
      else if (this.#file) this.#prepareToSync();
    });
  }

  /** The row must be in memory already, since a file that is written anew takes it from there. */
  #append(encode: () => Buffer, owner?: Stored): void {
    if (!this.#identity) return;
    if (this.#failedAtMs !== undefined) {
      if (Math.abs(Date.now() - this.#failedAtMs) >= RETRY_MS) this.#rewrite();
      return;
    }
    if (this.#isMostlyUnused()) return this.#rewrite();
    this.#attempt(() => {
      const span = this.#write(encode());
      const last = owner?.spans.at(-1);
      if (last?.end === span.start) last.end = span.end;
      else owner?.spans.push(span);
    });
  }

  #isMostlyUnused(): boolean {
    if (this.#size < this.#nextSizeCheck) return false;
    let usedBytes = 0;
    for (const run of this.#stored.keys()) usedBytes += run.lineBytes + run.resultBytes;
    this.#nextSizeCheck = this.#size + SLACK_BYTES / 4;
    return this.#size > 2 * usedBytes + SLACK_BYTES;
  }

  #write(row: Buffer): Span {
    const bytes = this.#file ? row : Buffer.concat([this.#writerRow, row]);
    this.#requireRoom(this.#size, bytes.length);
    writeWhole((this.#file ??= this.#options.disk.create(this.#path)), bytes, this.#size);
    this.#size += bytes.length;
    return { start: this.#size - row.length, end: this.#size };
  }

  /** Asking the disk costs as much as a small write, so it is asked only as the file passes each step of its size. */
  #requireRoom(size: number, moreBytes: number): void {
    if ((size % ROOM_CHECK_BYTES) + moreBytes < ROOM_CHECK_BYTES) return;
    requireRoom(this.#options.disk, this.#options.dir, moreBytes + ROOM_CHECK_BYTES);
  }

  /** Most of these files are gone before they need a sync, so they are made in the cheapest way, and reopened here. */
  #prepareToSync(): void {
    const { disk, dir, durable } = this.#options;
    if (this.#isPrepared) return;
    const file = disk.open(this.#path);
    this.#file?.close();
    this.#file = file;
    if (durable) disk.syncFolder(dir);
    this.#isPrepared = true;
  }

  #rewrite(): void {
    const { disk, dir } = this.#options;
    const nextPath = join(dir, NEXT_RUNS_FILE);
    this.#attempt(() => {
      try {
        const { stored, size } = this.#writeNext(nextPath);
        this.#close();
        disk.rename(nextPath, this.#path);
        for (const [run, ofRun] of stored) this.#stored.set(run, ofRun);
        this.#size = size;
      } catch (error) {
        quietly(() => disk.remove(nextPath));
        throw error;
      }
      this.#nextSizeCheck = 2 * this.#size + SLACK_BYTES;
      this.#prepareToSync();
      this.#recover();
    });
  }

  #writeNext(path: string): Rewritten {
    const { disk, durable } = this.#options;
    unlessAbsent(() => disk.remove(path));
    const file = disk.create(path);
    try {
      const written = this.#writeAll(file);
      // The new file must be durable before it replaces the old one, whose lines have left the ring.
      if (durable) file.sync();
      return written;
    } finally {
      file.close();
    }
  }

  #writeAll(file: DiskFile): Rewritten {
    const stored = new Map<KeptRun, Stored>();
    let size = 0;
    const write = (rows: Buffer[]): Span => {
      const bytes = Buffer.concat(rows);
      this.#requireRoom(size, bytes.length);
      writeWhole(file, bytes, size);
      return { start: size, end: (size += bytes.length) };
    };
    write([this.#writerRow]);
    for (const run of this.#stored.keys()) {
      const { opening, results, lines, isCut } = run;
      const count = countOf(run);
      const span = write([
        encodeRow({ open: opening }),
        ...results.map((json, row) => encodeResult(json, row, opening.seq)),
      ]);
      write([encodeLines(lines, { counts: [count], cut: isCut ? opening.seq : undefined })]);
      stored.set(run, { spans: [span], lastN: count.lastN });
    }
    return { stored, size };
  }

  #delete(): void {
    this.#close();
    unlessAbsent(() => this.#options.disk.remove(this.#path));
    this.#nextSizeCheck = SLACK_BYTES;
    this.#recover();
  }

  #close(): void {
    this.#file?.close();
    this.#file = undefined;
    this.#size = 0;
    this.#isPrepared = false;
  }

  #recover(): void {
    this.#failedAtMs = undefined;
    this.#hasUnsyncedLines = false;
    delete this.#identity!.runLinesLost;
  }

  #attempt(action: () => void): void {
    try {
      action();
    } catch (error) {
      this.#failedAtMs = Date.now();
      this.#hasUnsyncedLines = false;
      // The state has its space reserved, and is stored before any line leaves the ring.
      this.#identity!.runLinesLost = true;
      this.#options.onFailure(error);
    }
  }
}
