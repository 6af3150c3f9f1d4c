// Finds a call in a ring's bytes, decoding only the lines that hold its id.
import { join } from 'node:path';
import { contentEnd, decodeLine } from '../../chain/decode.js';
import { LF } from '../../chain/encode.js';
import type { Entry } from '../../chain/entry.js';
import { canonicalJson, isObject } from '../../chain/json.js';
import { unlessAbsent } from '../../ring/disk.js';
import { RING_FILES } from '../../ring/folder.js';
import { nodeDisk } from '../../ring/node-disk.js';
import { readState } from '../../ring/state.js';
import type { Payload } from '../payload.js';

export function lastLineOf(id: string | number, text: Buffer): Entry | undefined {
  const needle = Buffer.from(`"id":${canonicalJson(id)},"kind":`);
  for (let found = text.lastIndexOf(needle); found > 0; found = text.lastIndexOf(needle, found - 1)) {
    const entry = decodeLine(text, { start: text.lastIndexOf(LF, found) + 1, end: text.indexOf(LF, found) })?.entry;
    if (entry?.id === id) return entry;
  }
  return undefined;
}

/** Most batches repeat outcomes that are written already. An outcome is final, so seeing that needs no lock. */
export function isSettledBatch(dir: string, { hook_event_name, tool_calls }: Payload): boolean {
  if (hook_event_name !== 'PostToolBatch' || !Array.isArray(tool_calls)) return false;
  const state = readState(nodeDisk, dir);
  const file = state && unlessAbsent(() => nodeDisk.read(join(dir, RING_FILES[state.file])));
  if (!state || !file) return false;
  const text = file.subarray(0, contentEnd(file) + 1);
  return tool_calls.every((call) => {
    const line = isObject(call) && typeof call.tool_use_id === 'string' && lastLineOf(call.tool_use_id, text);
    return line && line.phase === undefined && line.n >= state.sinceN && line.n <= state.lastN;
  });
}
