import { types } from 'node:util';
import {
  classNames,
  functionName,
  isError,
  peek,
  peekWithClassGetters,
  platformPrototype,
} from '../../outcome/peek.js';

/** A collection's members, or the first of very many, and how many it has. */
export class Listing {
  constructor(
    readonly kind: 'array' | 'object',
    /** For an object, `[key, value]` pairs. */
    readonly members: unknown[],
    readonly size: number,
  ) {}
}

// Live things, whose fields are machinery and often hold raw headers or buffered data.
const MACHINERY =
  /^(?:Stream|ReadableStream|WritableStream|TransformStream|EventTarget|Agent|Dispatcher|Server|ChildProcess|Promise|WeakMap|WeakSet|WeakRef|Blob|KeyObject|CryptoKey|AbortController|Timeout|FileHandle)$/;
const ERROR_FIELDS = ['name', 'message', 'code', 'cause', 'errors'];
// A Set or a Map has no way to its end but through all its members.
const MAX_LISTED = 2000;
const MAX_BIGINT = 1n << 1024n;

export function describePrimitive(value: unknown): string {
  if (typeof value === 'function') return `[Function ${functionName(value)?.slice(0, 100) ?? 'anonymous'}]`;
  // Writing a huge number in decimal takes more than linear time.
  if (typeof value === 'bigint') return value < MAX_BIGINT && value > -MAX_BIGINT ? `${value}n` : '[BigInt]';
  return String(value);
}

/** Stands for a getter, which is not run. */
export const GETTER = Symbol('getter');

/** The value of an own property, or `GETTER`. */
export function ownField(holder: object, key: string | number): unknown {
  const property = Object.getOwnPropertyDescriptor(holder, key);
  return property?.get ? GETTER : property?.value;
}

export function isPlain(value: object): boolean {
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === Object.prototype || prototype === null;
}

/**
 * What is recorded for an object that is neither plain nor an array: a primitive or a Listing.
 * Built-in methods are borrowed from their prototypes, so that nothing a subclass overrides is run.
 */
export function standIn(value: object, mostItems: number): unknown {
  const maxItems = Math.max(mostItems, MAX_LISTED);
  if (types.isDate(value)) {
    return Number.isNaN(Date.prototype.getTime.call(value)) ? '[Invalid Date]' : Date.prototype.toISOString.call(value);
  }
  if (types.isMap(value))
    return pairs(Map.prototype.entries.call(value), maxItems, Reflect.get(Map.prototype, 'size', value));
  if (types.isSet(value)) {
    return new Listing(
      'array',
      take(Set.prototype.values.call(value), maxItems),
      Reflect.get(Set.prototype, 'size', value),
    );
  }
  if (types.isRegExp(value)) return `/${Reflect.get(RegExp.prototype, 'source', value)}/`;
  if (types.isBoxedPrimitive(value)) return unbox(value);

  const classes = classNames(value);
  const name = classes[0]?.slice(0, 100) ?? 'Object';
  if (ArrayBuffer.isView(value) || types.isAnyArrayBuffer(value)) return `[${name}: ${byteLength(value)} bytes]`;
  if (isError(value)) return fields(value, ERROR_FIELDS, maxItems);
  if (classes.some((each) => MACHINERY.test(each))) return `[${name}]`;
  const known = fromPlatform(value, classes, maxItems);
  if (known !== undefined) return known;
  const own = fields(value, [], maxItems);
  return own.size === 0 && name !== 'Object' ? `[${name}]` : own;
}

function fromPlatform(value: object, classes: string[], maxItems: number): unknown {
  // Another package's class of the same name is read as any other instance is.
  const is = (name: string): boolean =>
    classes.includes(name) && Object.prototype.isPrototypeOf.call(platformPrototype(name) ?? {}, value);
  if (is('URL')) return peek(value, 'href');
  if (is('URLSearchParams'))
    return pairs(
      URLSearchParams.prototype.entries.call(value),
      maxItems,
      Reflect.get(URLSearchParams.prototype, 'size', value),
    );
  if (is('Headers')) return pairs(Headers.prototype.entries.call(value), maxItems);
  if (is('FormData')) return pairs(FormData.prototype.entries.call(value), maxItems);
  if (is('Request')) return fields(value, ['method', 'url', 'headers'], maxItems);
  return is('Response') ? fields(value, ['status', 'url', 'headers'], maxItems) : undefined;
}

function take<Item>(items: Iterable<Item>, count: number): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

/** An object if its keys are distinct strings, and otherwise a list of pairs. */
function pairs(entries: Iterable<[unknown, unknown]>, maxItems: number, size?: number): Listing {
  const all = size === undefined ? [...entries] : take(entries, maxItems);
  const members = all.slice(0, maxItems);
  const names = new Set(members.map(([key]) => key).filter((key) => typeof key === 'string'));
  return new Listing(names.size === members.length ? 'object' : 'array', members, size ?? all.length);
}

function fields(value: object, inherited: string[], maxItems: number): Listing {
  const first = inherited
    .map((key) => [key, peekWithClassGetters(value, key)])
    .filter(([, found]) => found !== undefined);
  const keys = Object.keys(value).filter((key) => !inherited.includes(key));
  const own = keys.slice(0, maxItems).map((key) => [key, ownField(value, key)]);
  return new Listing('object', [...first, ...own].slice(0, maxItems), first.length + keys.length);
}

function unbox(value: object): unknown {
  if (types.isStringObject(value)) return String.prototype.valueOf.call(value);
  if (types.isNumberObject(value)) return Number.prototype.valueOf.call(value);
  if (types.isBooleanObject(value)) return Boolean.prototype.valueOf.call(value);
  return types.isSymbolObject(value) ? Symbol.prototype.valueOf.call(value) : BigInt.prototype.valueOf.call(value);
}

function byteLength(value: object): number {
  let kind: object = Object.getPrototypeOf(Uint8Array.prototype);
  if (types.isDataView(value)) kind = DataView.prototype;
  else if (types.isArrayBuffer(value)) kind = ArrayBuffer.prototype;
  else if (types.isSharedArrayBuffer(value)) kind = SharedArrayBuffer.prototype;
  return Reflect.get(kind, 'byteLength', value);
}
