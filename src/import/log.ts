// A bot's own JSON Lines, to a snapshot.
import { statSync } from 'node:fs';
import { parse } from 'node:path';
import { BlackboxError } from '../errors.js';
import { type ImportedEvent, importEvents } from './events.js';
import type { LogFields } from './fields.js';
import { type Numbered, numberRows } from './order.js';
import { Remarks } from './remarks.js';
import { readRows, type Row } from './rows.js';
import { Starts } from './starts.js';

export interface Imported {
  path: string;
  warnings: string[];
}

/** Gives each row a time, in the order in which they are asked for. */
type Clock = (row: Row) => number;

function clockOf(rows: Row[], utcOffsetMs: number | undefined, remarks: Remarks): Clock {
  const msOf = ({ ms, zoneless }: NonNullable<LogFields['at']>): number => ms - (zoneless ? (utcOffsetMs ?? 0) : 0);
  const first = rows.find(({ fields }) => fields.at)?.fields.at;
  const standIn = first ? "a neighbour's" : "the file's";
  let lastMs = first ? msOf(first) : Math.floor(statSync(rows[0]!.file).mtimeMs);
  return (row) => {
    const { at } = row.fields;
    if (!at) remarks.count(row, `no time; given ${standIn}, so do not trust the waits in a report`);
    if (at?.zoneless && utcOffsetMs === undefined)
      remarks.count(row, 'the time names no zone; read as UTC. Give --utc-offset if it is another');
    return (lastMs = at ? msOf(at) : lastMs);
  };
}

function* eventsOf(runs: Numbered[][], clock: Clock, remarks: Remarks): Generator<ImportedEvent> {
  for (const run of runs) {
    const starts = new Starts();
    for (const { row, n } of run) {
      const { fields } = row;
      const event: ImportedEvent = { ...fields, n, atMs: clock(row), start: starts.take(fields) };
      if (fields.n !== undefined && fields.n !== n) {
        event.meta = { ...(fields.meta ?? (event.start?.meta as object | undefined)), source_n: fields.n };
        remarks.count(row, `renumbered, as a snapshot counts up from 1; the log's own n is in meta.source_n`);
      }
      if (fields.phase === 'start') starts.add(event, fields.n);
      yield event;
    }
  }
}

function nothingReadable(files: string[], remarks: Remarks): BlackboxError {
  const why = remarks.list()[0] ?? 'It is empty.';
  return new BlackboxError(
    'BLACKBOX_UNREADABLE',
    `No line of ${files.join(' or ')} can be imported. ${why} A log is UTF-8, with one JSON object a line.`,
  );
}

/** Imports one file, or the two of a ring. `utcOffsetMs` is the zone of the times that name none. */
export async function importLog(files: string[], dir: string, utcOffsetMs?: number): Promise<Imported> {
  const remarks = new Remarks();
  const rowsByFile = files.map((file) => readRows(file, remarks));
  if (rowsByFile.every((rows) => rows.length === 0)) throw nothingReadable(files, remarks);
  const runs = numberRows(rowsByFile, remarks);
  const rows = runs.flat().map(({ row }) => row);
  const named = rows.findLast(({ fields }) => typeof fields.meta?.session === 'string')?.fields.meta!.session;
  const session = (named as string | undefined) ?? parse(rows[0]!.file).name;
  const events = eventsOf(runs, clockOf(rows, utcOffsetMs, remarks), remarks);
  const path = await importEvents(events, { session, format: 'jsonl', files }, dir);
  return { path, warnings: remarks.list() };
}
