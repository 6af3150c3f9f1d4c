import type { Fields } from './entry.js';
import { quote } from './json.js';
import { SEAL_BYTES, writeSeal } from './seal.js';

export const LF = 0x0a;

/** A line's place in its chain. */
export interface Place {
  n: number;
  at: string;
  prev: string;
  of?: number;
  unsynced?: number;
}

/** The most bytes that a line's keys, numbers, time and hashes take, beside its texts and JSON values. */
export const MAX_FRAME_BYTES = 512;

function scalar(value: string | number | null): string {
  return typeof value === 'string' ? quote(value) : String(value);
}

/** A line up to its checksum. The keys are fixed, so they are written in order and never sorted. */
export function lineBody(fields: Fields, place: Place): string {
  let body = fields.after === undefined ? '{' : `{"after":${fields.after},`;
  if (fields.agent !== undefined) body += `"agent":${quote(fields.agent)},`;
  body += `"args":${fields.args},"at":"${place.at}","code":${scalar(fields.code)}`;
  if (fields.digest !== undefined) body += `,"digest":${quote(fields.digest)}`;
  body += `,"duplicate":${fields.duplicate}`;
  if (fields.error !== undefined) body += `,"error":${quote(fields.error)}`;
  if (fields.fault !== undefined) body += `,"fault":"${fields.fault}"`;
  if (fields.id !== undefined) body += `,"id":${scalar(fields.id)}`;
  body += `,"kind":"${fields.kind}"`;
  if (fields.meta !== undefined) body += `,"meta":${fields.meta}`;
  if (fields.model !== undefined) body += `,"model":${fields.model}`;
  body += `,"ms":${fields.ms},"n":${place.n},"note":${scalar(fields.note)}`;
  if (place.of !== undefined) body += `,"of":${place.of}`;
  body += `,"ok":${fields.ok}`;
  if (fields.parent !== undefined) body += `,"parent":${fields.parent}`;
  if (fields.phase !== undefined) body += ',"phase":"start"';
  if (fields.place !== undefined) body += `,"place":${quote(fields.place)}`;
  body += `,"prev":"${place.prev}"`;
  if (fields.result !== undefined) body += `,"result":${fields.result}`;
  body += `,"retry_after_ms":${fields.retry_after_ms}`;
  if (fields.role !== undefined) body += `,"role":"${fields.role}"`;
  if (fields.run !== undefined) body += `,"run":${quote(fields.run)}`;
  if (fields.runSeq !== undefined) body += `,"runSeq":[${fields.runSeq.join()}]`;
  if (fields.sameError !== undefined) body += `,"sameError":${fields.sameError}`;
  if (fields.stack !== undefined) body += `,"stack":${quote(fields.stack)}`;
  if (fields.status !== undefined) body += `,"status":${fields.status}`;
  if (fields.stub) body += ',"stub":true';
  body += `,"tool":${quote(fields.tool)}`;
  if (place.unsynced) body += `,"unsynced":${place.unsynced}`;
  return body;
}

/** The room that `writeLine` may need for `body`. */
export function mostLineBytes(body: string): number {
  return 3 * body.length + SEAL_BYTES + 1;
}

/** Writes `body`, its checksum and an LF at `offset`, and returns the offset after the LF. */
export function writeLine(target: Buffer, offset: number, body: string): number {
  const bodyEnd = offset + target.write(body, offset);
  writeSeal(target, offset, bodyEnd);
  target[bodyEnd + SEAL_BYTES] = LF;
  return bodyEnd + SEAL_BYTES + 1;
}
