// A bot's values as redacted JSON text: results with their types, and arguments in a form that can be compared.
import { types } from 'node:util';
import { stringify } from 'devalue';
import type { Fields } from '../../chain/entry.js';
import { sha256 } from '../../chain/hash.js';
import { MASKS } from '../../redact/marks.js';
import type { Redactor, ValueSource } from '../../fields/redactor.js';
import { isOpaque } from '../../redact/rules/looks.js';
import { Tagged, TooLargeError } from '../../redact/whole/copy.js';
import { describe, type KeptInstance } from './describe.js';

const REDUCERS = {
  Tagged: (value: unknown) => value instanceof Tagged && [value.tag, value.data],
  Buffer: (value: unknown) => Buffer.isBuffer(value) && value.toString('base64'),
};

/** Whether JSON holds a copy exactly. Most results are such, and JSON.stringify takes a third of devalue's time. */
function isJson(copy: unknown, seen = new Set<object>()): boolean {
  if (typeof copy === 'number') return Number.isFinite(copy) && !Object.is(copy, -0);
  if (typeof copy !== 'object' || copy === null)
    return copy === null || typeof copy === 'string' || typeof copy === 'boolean';
  if (seen.has(copy)) return false;
  seen.add(copy);
  if (!Array.isArray(copy) && Object.getPrototypeOf(copy) !== Object.prototype) return false;
  for (const member of Array.isArray(copy) ? copy : Object.values(copy)) if (!isJson(member, seen)) return false;
  return true;
}

/** Where a value came from. */
export interface Source extends ValueSource {
  /** A capture's name or a call's tool. */
  name: string;
}

/** Throws a RangeError if the value takes more than `maxChars`. */
export function encodeValue(redactor: Redactor, value: unknown, maxChars: number, source?: Source): string {
  const mask = (given: unknown): unknown => redactor.whole(given, describe, maxChars, source);
  try {
    // What `get_password` returns has no name but the tool's. What `reset_password` says in words is no secret.
    const isNamed = source && typeof value === 'string' && isOpaque(value);
    const copy = isNamed ? Object.values(mask({ [source.name]: value }) as object)[0] : mask(value);
    return isJson(copy) ? `{"json":${JSON.stringify(copy)}}` : stringify(copy, REDUCERS);
  } catch (error) {
    if (error instanceof TooLargeError) throw error;
    return stringify(new Tagged('unkept', 'a value that is too deep, or too full of secrets'), REDUCERS);
  }
}

function bytesOf(value: ArrayBufferView | ArrayBufferLike): Uint8Array {
  return ArrayBuffer.isView(value)
    ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
    : new Uint8Array(value);
}

function comparableOfTagged({ tag, data }: Tagged): unknown {
  if (tag === 'instance') {
    const { fields, hidden, builtIn, content } = data as KeptInstance;
    if (content) return comparable.call({ content }, 'content');
    return builtIn ? { ...fields, name: hidden.name, message: hidden.message } : fields;
  }
  return tag === 'URL' ? data : { [`$${tag}`]: data };
}

/** A replacer for JSON.stringify, which alone would make different values equal. */
function comparable(this: Record<string, unknown>, key: string): unknown {
  // Not the value that a replacer is given: that has been through `toJSON`.
  const value = this[key];
  if (typeof value === 'bigint') return { $BigInt: String(value) };
  if (typeof value === 'number' && !Number.isFinite(value)) return { $Number: String(value) };
  if (typeof value !== 'object' || value === null) return value;
  if (value instanceof Tagged) return comparableOfTagged(value);
  if (types.isDate(value)) return { $Date: value.toJSON() };
  if (types.isMap(value)) return { $Map: [...value] };
  if (types.isSet(value)) return { $Set: [...value] };
  return ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value) ? { $bytes: sha256(bytesOf(value)) } : value;
}

function stringifyComparable(copy: unknown, maxChars: number): string {
  if (isJson(copy)) return JSON.stringify(copy ?? {});
  const ancestors: unknown[] = [];
  const originals: unknown[] = [];
  let valuesLeft = maxChars;
  return JSON.stringify(copy ?? {}, function (this: Record<string, unknown>, key) {
    // An object that is shared many times over is small as a copy, and can be vast as text.
    if ((valuesLeft -= typeof this[key] === 'string' ? this[key].length : 8) < 0) throw new RangeError('too large');
    const value = comparable.call(this, key);
    if (typeof value !== 'object' || value === null) return value;
    ancestors.length = originals.length = ancestors.lastIndexOf(this) + 1;
    if (originals.includes(this[key])) return '[Circular]';
    ancestors.push(value);
    originals.push(this[key]);
    return value;
  });
}

/** Gives a call's arguments as JSON, or throws a RangeError if they take more than `maxChars`. */
export type ArgsEncoder = (maxChars: number) => string | Promise<string>;

export function argsEncoder(
  redactor: Redactor,
  read: { args: unknown } | { later: Promise<unknown> },
  start?: Fields,
): ArgsEncoder {
  function encode(args: unknown, maxChars: number): string {
    const json = stringifyComparable(redactor.whole(args, describe, maxChars, { start }), maxChars);
    if (redactor.options.redact?.args !== 'digest') return json;
    // A rerun's recorder has another key, so neither this digest nor the masks under it may depend on one.
    return JSON.stringify({ digest: sha256(json.replace(MASKS, '')) });
  }
  return (maxChars) =>
    'later' in read ? read.later.then((args) => encode(args, maxChars)) : encode(read.args, maxChars);
}
