// A bot's log files to a snapshot.
import { statSync } from 'node:fs';
import { parse } from 'node:path';
import type { Ending } from '../chain/process.js';
import { BlackboxError } from '../errors.js';
import { isCompressed } from './lines.js';
import { mergeByTime } from './merge.js';
import { type Numbered, numberRows } from './order.js';
import { eventsOfSpans, type Span } from './otlp.js';
import { type LogRecord, readRecords } from './records.js';
import { readRow, type Row } from './rows.js';
import { type ImportedEvent, importEvents } from './snapshot.js';
import { Starts } from './starts.js';
import { Tail } from './tail.js';
import { utcMs } from './time.js';
import { NOT_JSON, Warnings } from './warnings.js';

export interface Imported {
  path: string;
  warnings: string[];
}

/** Gives each row a time, in the order in which they are asked for. */
type Clock = (row: Row) => number;

/** Up to this size, a file's calls are all kept, as they may come in any order. */
const WHOLE_FILE_BYTES = 256 * 2 ** 20;
const MAX_WHOLE_FILES = 2;
const MAX_LINES_AFTER_ENDING = 10;

function fitsInMemory(files: string[]): boolean {
  const bytes = files.map((file) => (isCompressed(file) ? Infinity : statSync(file).size));
  const total = bytes.reduce((sum, each) => sum + each);
  return bytes.every((each) => each <= WHOLE_FILE_BYTES) && total <= MAX_WHOLE_FILES * WHOLE_FILE_BYTES;
}

async function readTail(files: string[], utcOffsetMs: number | undefined, warnings: Warnings): Promise<LogRecord[]> {
  const keepsCalls = fitsInMemory(files);
  const tail = new Tail(
    ({ type, json }) => keepsCalls && (type === 'call' || (type === 'logger' && json.includes('"ok":'))),
  );
  const streams = files.map((file) => readRecords(file, utcOffsetMs, warnings));
  for await (const batch of mergeByTime(streams)) for (const record of batch) tail.add(record);
  const records = tail.records();
  if (tail.dropped > 0) {
    warnings.add(
      `The log is larger than a snapshot holds. Kept ${records.length} entries, which are its end and the errors before that, and left out ${tail.dropped} older ones.`,
    );
  }
  return records;
}

/** winston's `error.log` repeats lines of its `combined.log`. */
function withoutCopies(records: LogRecord[], warnings: Warnings): LogRecord[] {
  const fileOf = new Map<string, string>();
  return records.filter((record) => {
    const key = `${record.at?.ms} ${record.json}`;
    if (record.type !== 'logger' || (fileOf.get(key) ?? record.file) === record.file)
      return fileOf.set(key, record.file);
    return warnings.skip(record, 'a copy of a line in another file');
  });
}

/** How the process ended, if the log ends with that. Node's own account beats the exit status that follows it. */
function endingOf(records: LogRecord[]): Ending | undefined {
  const isOwnAccount = ({ ending }: LogRecord): boolean => /uncaught|memory/.test(ending?.how ?? '');
  // Other services go on writing after the bot has crashed.
  const crashed = records.findLast(isOwnAccount)?.source;
  const last = records
    .filter(({ source, ending }) => ending || crashed === undefined || source === crashed)
    .slice(-MAX_LINES_AFTER_ENDING);
  const lastOfBot = last.findLastIndex(
    ({ type, level, ending }) => !ending && type !== 'bare' && (type !== 'text' || level === 'info'),
  );
  const ends = last.slice(lastOfBot + 1).filter(({ ending }) => ending);
  const { ending, at } = ends.find(isOwnAccount) ?? ends.at(-1) ?? {};
  return ending && { ...ending, ...(at && !at.zoneless && { at: new Date(at.ms).toISOString() }) };
}

/** Leaves out the lines that are noise beside the log's main kind of line. */
function selectRows(records: LogRecord[], isCallLog: boolean, warnings: Warnings): Row[] {
  const hasJson = records.some(({ type }) => type !== 'text' && type !== 'bare');
  const lastCall = records.findLastIndex(({ type }) => type === 'call');
  return records.flatMap((record, index) => {
    const { type, level, json } = record;
    // Between numbered calls, another line would shift their numbers.
    const isBetweenCalls =
      isCallLog && level && (index < lastCall || level !== 'error') && !/"(tool|ok|of)":/.test(json);
    if (type === 'span') return [];
    if (type === 'bare' && !hasJson)
      warnings.forMany(record, 'no level; judged by its words, so an error may be missed');
    if (!isBetweenCalls && !(type === 'bare' && hasJson)) return readRow(record, warnings) ?? [];
    warnings.skip(record, type === 'logger' ? 'no "tool"' : NOT_JSON, record.lines);
    return [];
  });
}

/** A logger's `n` may be any number that the bot logged. It orders the lines only if every line has one, and they rise. */
function numberLoggerRows(rows: Row[], warnings: Warnings): Numbered[][] {
  if (rows.length === 0) return [];
  if (rows.every(({ fields }, index) => fields.n! > (rows[index - 1]?.fields.n ?? -1)))
    return numberRows([rows], warnings);
  return [rows.map((row) => ({ row }))];
}

function clockOf(rows: Row[], utcOffsetMs: number | undefined, warnings: Warnings): Clock {
  const first = rows.find(({ fields }) => fields.at)?.fields.at;
  const borrowedFrom = first ? "a neighbour's" : "the file's";
  let lastMs = first && utcMs(first, utcOffsetMs);
  return (row) => {
    const { at } = row.fields;
    if (!at) warnings.forMany(row, `no time; given ${borrowedFrom}, so do not trust the waits in a report`);
    if (at?.zoneless && utcOffsetMs === undefined)
      warnings.forMany(row, 'the time names no zone; read as UTC. Give --utc-offset if it is another');
    return (lastMs = at ? utcMs(at, utcOffsetMs) : (lastMs ?? Math.floor(statSync(row.file).mtimeMs)));
  };
}

function* eventsOf(sequences: Numbered[][], clock: Clock, warnings: Warnings): Generator<ImportedEvent> {
  for (const sequence of sequences) {
    const starts = new Starts();
    for (const { row, n } of sequence) {
      const { fields } = row;
      const event: ImportedEvent = { ...fields, n, atMs: clock(row), start: starts.take(fields) };
      if (fields.n !== undefined && fields.n !== n) {
        event.meta = { ...(fields.meta ?? (event.start?.meta as object | undefined)), source_n: fields.n };
        if (n) warnings.forMany(row, `renumbered, as a snapshot counts up from 1; the log's own n is in meta.source_n`);
      }
      if (fields.phase === 'start') starts.add(event, fields.n);
      yield event;
    }
  }
}

function nothingUsable(files: string[], warnings: Warnings): BlackboxError {
  return new BlackboxError(
    'BLACKBOX_UNREADABLE',
    `No line of ${files.join(' or ')} can be imported. ${warnings.list()[0] ?? 'It is empty.'} ` +
      'Looked for JSON lines with a "tool", JSON lines with a "level" and a "msg" or "message" (as pino and winston write), ' +
      'OTLP "resourceSpans" or "resourceLogs", and text with a time, a level or a stack trace, ' +
      'also inside the logs of Docker, Kubernetes, journald and CloudWatch.',
  );
}

/** `utcOffsetMs` is the zone of the times that name none. */
export async function importLog(files: string[], dir: string, utcOffsetMs?: number): Promise<Imported> {
  const warnings = new Warnings();
  let records = await readTail(files, utcOffsetMs, warnings);
  if (files.length > 1) records = withoutCopies(records, warnings);
  const countOf = (wanted: LogRecord['type']): number => records.filter(({ type }) => type === wanted).length;
  const isCallLog = countOf('call') > 0 && countOf('call') >= countOf('logger') + countOf('span');
  const spans = records.filter(({ type }) => type === 'span').map(({ json }) => JSON.parse(json) as Span);
  const selected = selectRows(records, isCallLog, warnings);
  if (selected.length + spans.length === 0) throw nothingUsable(files, warnings);

  const sequences = isCallLog
    ? numberRows(
        [...new Set(files)].map((file) => selected.filter((row) => row.file === file)),
        warnings,
      )
    : numberLoggerRows(selected, warnings);
  const rows = sequences.flat().map(({ row }) => row);
  let events: Iterable<ImportedEvent> = eventsOf(sequences, clockOf(rows, utcOffsetMs, warnings), warnings);
  if (spans.length > 0) {
    const unnumbered = Array.from(events, (event) => Object.assign(event, { n: undefined }));
    events = eventsOfSpans(spans)
      .concat(unnumbered)
      .sort((a, b) => a.atMs - b.atMs);
  }
  const named = rows.findLast(({ fields }) => typeof fields.meta?.session === 'string')?.fields.meta!.session;
  const session = (named as string | undefined) ?? parse((rows[0] ?? records[0]!).file).name;
  const format = spans.length > 0 ? 'otlp' : isCallLog ? 'jsonl' : 'log';
  const path = await importEvents(events, { session, format, files, ending: endingOf(records) }, dir);
  return { path, warnings: [...(isCallLog ? [] : warnings.skipTotals()), ...warnings.list()] };
}
