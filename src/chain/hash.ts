import crypto from 'node:crypto';
import { BlackboxError, messageOf } from '../errors.js';
import binary from '../xxhash-binary.js';

/** The `prev` of line 1, and the head of an empty trail. */
export const GENESIS = '0'.repeat(64);

interface Hasher {
  mem: { buffer: ArrayBuffer; grow(pages: number): void };
  xxh64(offset: number, length: number, seed: bigint): bigint;
}

// Node's types leave it out.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object;
  Instance: new (module: object) => { exports: Hasher };
};

export const XXH64_DIGITS = 16;

const PAGE_BYTES = 65_536;
const HEX_DIGITS = '0123456789abcdef';

const checksum = new DataView(new ArrayBuffer(8));
const digits = Buffer.alloc(XXH64_DIGITS);
let hasher: Hasher | undefined;
let memory = new Uint8Array(0);

/** The first checksum does this by itself. Call it earlier where its failure would pass for a damaged file or disk. */
export function startHashing(): Hasher {
  try {
    return (hasher ??= new WebAssembly.Instance(new WebAssembly.Module(binary)).exports);
  } catch (cause) {
    const advice =
      cause instanceof RangeError
        ? 'It reserves about 10 GB of address space: raise `ulimit -v`, or start Node with --disable-wasm-trap-handler.'
        : 'It is off under --jitless.';
    const message = `The recorder needs WebAssembly, which could not start (${messageOf(cause)}). ${advice}`;
    throw new BlackboxError('BLACKBOX_UNSUPPORTED', message, { cause });
  }
}

function checksumOf(bytes: Uint8Array): bigint {
  const { mem, xxh64: hash } = startHashing();
  if (bytes.length > memory.length) {
    mem.grow(Math.max(0, Math.ceil((bytes.length - mem.buffer.byteLength) / PAGE_BYTES)));
    memory = new Uint8Array(mem.buffer);
  }
  memory.set(bytes);
  return hash(0, bytes.length, 0n);
}

/** Writes the checksum of `bytes` as hex digits. Making a string of them first would take longer than the hashing. */
export function writeXxh64(bytes: Uint8Array, target: Uint8Array, offset: number): void {
  checksum.setBigInt64(0, checksumOf(bytes));
  for (let at = 0; at < XXH64_DIGITS; at += 2) {
    const byte = checksum.getUint8(at >> 1);
    target[offset + at] = HEX_DIGITS.charCodeAt(byte >> 4);
    target[offset + at + 1] = HEX_DIGITS.charCodeAt(byte & 15);
  }
}

export function xxh64(bytes: Uint8Array): string {
  writeXxh64(bytes, digits, 0);
  return digits.toString('latin1');
}

/** Like `subarray`, but several times faster when `bytes` is a Buffer. */
export function viewOf(bytes: Uint8Array, start: number, end: number): Uint8Array {
  return new Uint8Array(bytes.buffer, bytes.byteOffset + start, end - start);
}

export function sha256(data: Uint8Array | string): string {
  return crypto.hash('sha256', data);
}
