import { readSync } from 'node:fs';
import { isObject } from '../chain/json.js';
import { BlackboxError, systemCode } from '../errors.js';
import type { Mention } from './calls.js';

/** What Claude Code gives a hook or a status line. Only the id is known to be there. */
export interface Payload extends Record<string, unknown>, Mention {
  session_id: string;
}

const MAX_PAYLOAD_MIB = 256;
const CHUNK_BYTES = 64 * 1024;
const EMPTY_PIPE_WAIT_MS = 2;

const unreadable = (why: string): BlackboxError => new BlackboxError('BLACKBOX_UNREADABLE', `The payload ${why}.`);

// `process.stdin` would load Node's streams, and `readFileSync` fails on a pipe that does not block.
function readChunk(): Buffer {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  for (;;) {
    try {
      return chunk.subarray(0, readSync(0, chunk));
    } catch (error) {
      if (systemCode(error) === 'EOF') return Buffer.alloc(0);
      if (systemCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, EMPTY_PIPE_WAIT_MS);
    }
  }
}

function readStdin(): string {
  const decoder = new TextDecoder();
  let text = '';
  for (let chunk = readChunk(), bytes = 0; chunk.length > 0; chunk = readChunk()) {
    if ((bytes += chunk.length) > MAX_PAYLOAD_MIB * 2 ** 20) throw unreadable(`is larger than ${MAX_PAYLOAD_MIB} MiB`);
    text += decoder.decode(chunk, { stream: true });
  }
  return text;
}

export function readPayload(): Payload {
  const text = readStdin();
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch {
    // The parser's own message quotes the text, which is not redacted.
    throw unreadable('on stdin is not JSON');
  }
  if (!isObject(payload) || typeof payload.session_id !== 'string' || payload.session_id === '')
    throw unreadable('on stdin has no session_id');
  return payload as Payload;
}
