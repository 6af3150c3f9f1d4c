// Records to rows: the same lines, in the recorder's own fields.
import { type LogFields, readFields, statesOutcome } from './fields.js';
import { type JsonObject, parseJson } from './json.js';
import { readLoggerLine } from './logger.js';
import type { LogRecord } from './records.js';
import type { Origin, Warnings } from './warnings.js';

export interface Row extends Origin {
  text: string;
  fields: LogFields;
}

/** `undefined` if the record was left out. */
export function readRow(record: LogRecord, warnings: Warnings): Row | void {
  const { file, line, json: text, level, at, source } = record;
  const object = parseJson(text) as JsonObject;
  const { fields, unread } = level && !statesOutcome(object) ? readLoggerLine(object, level) : readFields(object);
  if ([fields.tool, fields.args, fields.ok, fields.of].every((value) => value === undefined))
    return warnings.skip(record, 'no "tool"');
  if (fields.tool === undefined && fields.of === undefined) warnings.forMany(record, 'no "tool"; named unknown');
  if (text.includes('\ufffd')) warnings.forMany(record, 'bytes that are not UTF-8 read as \ufffd');
  for (const name of unread) {
    const why = name === 'at' ? 'is no time, or could be two; write it as 2026-03-01T10:00:00Z' : 'cannot be read';
    warnings.forLine(record, `"${name}" ${why}. Kept as meta.source_${name}`);
  }
  fields.at = level ? at : (fields.at ?? (unread.includes('at') ? undefined : at));
  if (source !== undefined) fields.meta = { source, ...fields.meta };
  return { file, line, text, fields };
}
