import { createReadStream } from 'node:fs';
import { LF } from '../../chain/encode.js';
import { isObject } from '../../chain/json.js';

export interface Line {
  /** From 1, as an editor counts. */
  number: number;
  /** Absent if the line is no JSON object, or is too long. */
  record?: Record<string, unknown>;
}

/** Ten times the longest line that Claude Code is known to write. */
export const MAX_LINE_MIB = 64;

/** `node:readline` has no bound on a line, and newer versions also split at U+2028. `undefined` is a line too long. */
async function* textsOf(file: string, maxBytes: number): AsyncGenerator<string | undefined> {
  let parts: Buffer[] = [];
  let lineBytes = 0;
  function add(part: Buffer): void {
    if ((lineBytes += part.length) <= MAX_LINE_MIB * 2 ** 20) parts.push(part);
    else parts = [];
  }
  function take(): string | undefined {
    const text = lineBytes > 0 && parts.length === 0 ? undefined : Buffer.concat(parts).toString();
    [parts, lineBytes] = [[], 0];
    return text;
  }
  for await (const chunk of createReadStream(file, { end: maxBytes }) as AsyncIterable<Buffer>) {
    let start = 0;
    for (let end = chunk.indexOf(LF); end !== -1; start = end + 1, end = chunk.indexOf(LF, start)) {
      add(chunk.subarray(start, end));
      yield take();
    }
    add(chunk.subarray(start));
  }
  yield take();
}

function parse(text: string | undefined): Line['record'] {
  try {
    const value: unknown = JSON.parse(text ?? '');
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** The lines that are not blank, one in memory at a time. */
export async function* readLines(file: string, maxBytes = Infinity): AsyncGenerator<Line> {
  let number = 0;
  for await (const raw of textsOf(file, maxBytes)) {
    number++;
    // This takes a CR and a BOM too.
    const text = raw?.trim();
    if (text !== '') yield { number, record: parse(text) };
  }
}

const PEEKED_LINES = 50;
const PEEKED_BYTES = 16 * 2 ** 20;

/** The first answer that `read` gives for one of a file's opening lines. */
export async function peek<T>(
  file: string,
  read: (record: Record<string, unknown>) => T | undefined,
): Promise<T | undefined> {
  let seen = 0;
  for await (const { record } of readLines(file, PEEKED_BYTES)) {
    const answer = record && read(record);
    if (answer !== undefined || ++seen === PEEKED_LINES) return answer;
  }
  return undefined;
}
