// A file to records: the calls, log lines and spans in it, oldest first.
import { statSync } from 'node:fs';
import type { Ending } from '../chain/process.js';
import { isCall } from './fields.js';
import { type Level, levelOf } from './levels.js';
import { timeOf } from './logger.js';
import { isOtlp, logRecordsIn, spansIn } from './otlp.js';
import { type Paragraph, Paragraphs, untangled } from './plain-text.js';
import { type Printed, readPrinted } from './printed.js';
import { soundsLikeError } from './stacks.js';
import { bestTime, type Time, utcMs } from './time.js';
import { NOT_JSON, type Origin, Warnings } from './warnings.js';

/** How much of a log's end a snapshot holds. */
export const MAX_RECORDS = 100_000;
export const MAX_RECORD_CHARS = 32 * 2 ** 20;

export interface LogRecord extends Origin {
  /** `call`: the recorder's own keys. `logger`: a JSON logger's. `text`: plain text with a level or a stack. `bare`: other text with a time. */
  type: 'call' | 'logger' | 'text' | 'bare' | 'span';
  /** Kept as text, which takes a fraction of an object's memory. */
  json: string;
  level?: Level;
  at?: Time;
  /** For merging files: its own time, or else that of the record before. */
  atMs: number;
  source?: string;
  /** How many lines of the file it took. */
  lines?: number;
  ending?: Ending;
}

const SAMPLED_LINES = 200;

function recordOf(
  { file, line, source }: Printed,
  type: LogRecord['type'],
  json: string,
  at?: Time,
  level?: Level,
): LogRecord {
  return { file, line, source, type, json, at, level, atMs: NaN };
}

function addOtlp(records: LogRecord[], printed: Printed, warnings: Warnings): void {
  const object = printed.object!;
  if (object.resourceMetrics) warnings.skip(printed, 'OTLP metrics');
  for (const each of logRecordsIn(object))
    records.push(recordOf(printed, 'logger', JSON.stringify(each), timeOf(each), levelOf(each)));
  for (const span of spansIn(object)) {
    const at = span && { ms: span.endMs ?? span.startMs, zoneless: false };
    if (span) records.push(recordOf(printed, 'span', JSON.stringify(span), at, span.error && 'error'));
    else warnings.forMany(printed, 'a span with no start time was left out');
  }
}

function addObject(records: LogRecord[], printed: Printed, warnings: Warnings): void {
  const { object, text, at, level } = printed;
  if (level || isCall(object!)) records.push(recordOf(printed, level ? 'logger' : 'call', text, at, level));
  else if (isOtlp(object!)) addOtlp(records, printed, warnings);
  else warnings.skip(printed, 'no "tool", and no level with a message');
}

function addText(records: LogRecord[], { lines, object: read, ending }: Paragraph, warnings: Warnings): void {
  const first = lines[0]!;
  const at = bestTime(read && timeOf(read), first.at);
  const hasLevel = read !== undefined || first.level !== undefined;
  if (!hasLevel && (!at || first.text[0] === '{')) return warnings.skip(first, NOT_JSON);
  const object = read ?? { level: first.level ?? (soundsLikeError(first.text) ? 'error' : 'info'), msg: first.text };
  const record = recordOf(first, hasLevel ? 'text' : 'bare', JSON.stringify(object), at, levelOf(object));
  records.push({ ...record, lines: lines.length, ending });
}

/** Those of a file's first lines that have a time. */
async function openingOf(file: string): Promise<Printed[]> {
  const opening: Printed[] = [];
  for await (const batch of readPrinted(file, new Warnings())) {
    opening.push(...batch.slice(0, SAMPLED_LINES));
    if (opening.length >= SAMPLED_LINES) break;
  }
  return opening.filter(({ at }) => at);
}

/** The cloud providers' consoles export the newest line first. Calls are ordered by their own numbers. */
function isNewestFirst(opening: Printed[]): boolean {
  const times = opening.flatMap(({ at, object, level }) => (object && !level ? [] : [at!.ms]));
  const steps = times.slice(1).map((ms, index) => Math.sign(ms - times[index]!));
  return steps.filter((step) => step < 0).length > 4 * steps.filter((step) => step > 0).length;
}

async function* reversed(file: string, warnings: Warnings): AsyncGenerator<Printed[]> {
  const newest: Printed[] = [];
  let chars = 0;
  for await (const batch of readPrinted(file, warnings)) {
    for (const printed of batch) {
      if (newest.length >= MAX_RECORDS || chars >= MAX_RECORD_CHARS)
        warnings.skip(printed, 'older than a snapshot holds');
      else newest.push(printed);
      chars += printed.text.length;
    }
  }
  // The parts of one entry, such as a stack, are still in their own order.
  for (let to = newest.length, from = to - 1; to > 0; to = from--) {
    while (from > 0 && isSameEntry(newest[from - 1]!, newest[from]!)) from--;
    yield newest.slice(from, to);
  }
}

function isSameEntry(a: Printed, b: Printed): boolean {
  return !a.object && !b.object && a.line === b.line && a.at === b.at;
}

/** A file's records, a batch at a time. */
export async function* readRecords(
  file: string,
  utcOffsetMs: number | undefined,
  warnings: Warnings,
): AsyncGenerator<LogRecord[]> {
  const opening = await openingOf(file);
  const isReversed = isNewestFirst(opening);
  const firstTime = opening[0]?.at;
  let atMs = isReversed ? 0 : firstTime ? utcMs(firstTime, utcOffsetMs) : statSync(file).mtimeMs;
  function withTimes(records: LogRecord[]): LogRecord[] {
    for (const record of records) record.atMs = atMs = record.at ? utcMs(record.at, utcOffsetMs) : atMs;
    return records;
  }
  const paragraphs = new Paragraphs();
  for await (const batch of (isReversed ? reversed : readPrinted)(file, warnings)) {
    const records: LogRecord[] = [];
    for (const printed of untangled(batch)) {
      const { object } = printed;
      for (const paragraph of object ? paragraphs.end() : paragraphs.add(printed))
        addText(records, paragraph, warnings);
      if (object) addObject(records, printed, warnings);
    }
    yield withTimes(records);
  }
  const records: LogRecord[] = [];
  for (const paragraph of paragraphs.end()) addText(records, paragraph, warnings);
  yield withTimes(records);
}
