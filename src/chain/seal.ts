// A sealed object is one line of JSON whose last key, `xxh`, is the checksum of the bytes before it.
// Lines, snapshot headers and state slots are all sealed.
import { viewOf, writeXxh64, xxh64, XXH64_DIGITS } from './hash.js';
import { canonicalJson } from './json.js';

export const SEAL_KEY = ',"xxh":"';
const BLANK_SEAL = Buffer.from(`${SEAL_KEY}${'0'.repeat(XXH64_DIGITS)}"}`);
export const SEAL_BYTES = BLANK_SEAL.length;

/** Longer input is never hashed, since the hasher keeps the memory that it once needed. */
const MAX_SEALED_BYTES = 4 * 1024 * 1024;

/** What ends `body`: an object's JSON without its closing brace. */
function sealOf(body: Uint8Array): string {
  return `${SEAL_KEY}${xxh64(body)}"}`;
}

/** The same for the body from `start` to `end`, written after it. */
export function writeSeal(target: Uint8Array, start: number, end: number): void {
  target.set(BLANK_SEAL, end);
  writeXxh64(viewOf(target, start, end), target, end + SEAL_KEY.length);
}

export function seal(value: object): string {
  const body = canonicalJson(value).slice(0, -1);
  return body + sealOf(Buffer.from(body));
}

/** The object in `bytes`, if its checksum holds. */
export function unseal(bytes: Buffer): Record<string, unknown> | undefined {
  const bodyBytes = bytes.length - SEAL_BYTES;
  if (bodyBytes < 1 || bytes.length > MAX_SEALED_BYTES) return undefined;
  if (bytes.toString('latin1', bodyBytes) !== sealOf(bytes.subarray(0, bodyBytes))) return undefined;
  try {
    return JSON.parse(bytes.toString()) as Record<string, unknown>;
  } catch {
    return undefined;
  }
}
