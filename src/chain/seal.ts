// A sealed object is one line of JSON whose last key, `xxh`, is the checksum of the bytes before it.
// Lines, snapshot headers and state slots are all sealed.
import { xxh64 } from './hash.js';
import { canonicalJson } from './json.js';

export const SEAL_KEY = ',"xxh":"';
export const SEAL_BYTES = SEAL_KEY.length + 16 + '"}'.length;

/** Longer input is never hashed, since the hasher keeps the memory that it once needed. */
const MAX_SEALED_BYTES = 4 * 1024 * 1024;

/** What ends `body`: an object's JSON without its closing brace. */
export function sealOf(body: Uint8Array): string {
  return `${SEAL_KEY}${xxh64(body)}"}`;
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
