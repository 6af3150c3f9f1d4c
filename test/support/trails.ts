import { decodePieces } from '../../src/chain/decode.js';
import { lineBody, mostLineBytes, writeLine } from '../../src/chain/encode.js';
import { GENESIS, sha256 } from '../../src/chain/hash.js';
import { canonicalJson } from '../../src/chain/json.js';
import { verifyPieces } from '../../src/chain/verify.js';

export const START_MS = Date.parse('2026-12-25T16:57:00.000Z');

/** The fields of a line, from an event written as a bot would, with no redaction. */
export function fieldsOf({ args = {}, meta, result, at, of, ...event }) {
  return {
    tool: 'tool',
    kind: 'read',
    ms: null,
    ok: event.code !== undefined || event.error !== undefined ? false : null,
    code: null,
    retry_after_ms: null,
    duplicate: null,
    note: null,
    ...event,
    args: canonicalJson(args),
    meta: meta === undefined ? undefined : canonicalJson(meta),
    result: result === undefined ? undefined : canonicalJson(result),
  };
}

/** One whole line as the ring writes it, without its LF. */
export function encodeLine(fields, place) {
  const body = lineBody(fields, place);
  const bytes = Buffer.allocUnsafe(mostLineBytes(body));
  return bytes.subarray(0, writeLine(bytes, 0, body) - 1);
}

/** Chained lines from `n` 1. An event's `at` is in ms from START_MS; by default it is 100 after the one before. */
export function linesOf(events) {
  let prev = GENESIS;
  let ms = -100;
  return events.map((event, index) => {
    ms = event.at ?? ms + 100;
    const at = new Date(START_MS + ms).toISOString();
    const line = encodeLine(fieldsOf(event), { n: index + 1, at, prev, of: event.of });
    prev = sha256(line);
    return line.toString();
  });
}

/** A snapshot's trail, made in memory. */
export function trailOf(events, overrides = {}) {
  const lines = linesOf(events);
  const head = lines.length > 0 ? sha256(lines.at(-1)) : GENESIS;
  const expected = { firstN: 1, lastN: lines.length, head, complete: true, isTorn: () => false };
  const verified = verifyPieces(decodePieces(Buffer.from(lines.join('\n'))), expected);
  const at = verified.entries.at(-1)?.at ?? new Date(START_MS).toISOString();
  return { session: 's1', reason: 'test', at, ...verified, ...overrides };
}
