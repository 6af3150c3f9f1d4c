import { inspect, types } from 'node:util';
import { classNames } from '../../outcome/peek.js';
import { maskAroundMasks, type Span } from '../marks.js';
import type { Masker } from '../masker.js';
import { isSensitive, type Verdict } from '../rules/names.js';
import {
  findInArgv,
  isMaskedWhole,
  type Naming,
  namingOf,
  programBeside,
  verdictOnField,
  verdictOnItem,
} from '../values/neighbours.js';
import { describePrimitive, isPlain, SECRET_WRAPPER } from '../values/stand-ins.js';
import { type Edit, editBetween, editChunks, editPieces } from './edits.js';
import { isStreamed, maskPieces } from './pieces.js';

/** In a copy, what stands for a value that is not plain data. */
export class Tagged {
  constructor(
    readonly tag: string,
    readonly data: unknown,
  ) {}
}

/** Says what a function, an error, an instance or the like is. A getter is given as `undefined`. */
export type Describe = (value: unknown) => { tag: string; data: unknown };

const MAX_DEPTH = 200;
const VALUE_COST_CHARS = 4;
const BYTES = Object.getPrototypeOf(Uint8Array.prototype) as object;

/** `undefined` unless the text is a JSON object or array. */
export function parseJson(text: string): object | undefined {
  try {
    return /^\s*[[{]/.test(text) ? (JSON.parse(text) as object) : undefined;
  } catch {
    return undefined;
  }
}

/** Of that very class, in any realm, and not of one that extends it. */
function isOfClass(value: object, { prototype, name }: { prototype: object; name: string }): boolean {
  return Object.getPrototypeOf(value) === prototype || classNames(value)[0] === name;
}

/** As a match has `groups`, and some databases' rows have `count`. Such keys come after the items. */
function hasNamedKey(list: unknown[]): boolean {
  return /\D/.test(Object.keys(list).at(-1) ?? '');
}

export class TooLargeError extends RangeError {}

/** Makes a deep copy of a value with its secrets masked and nothing cut, by the rules for a line's arguments. */
export class MaskedCopier {
  /** By verdict, since an object that is used twice may be secret in only one of its places. */
  private readonly copies = new Map<Verdict, Map<unknown, unknown>>();
  /** A list of records has the same few keys over and over. */
  private readonly keys = new Map<string, { shown: string; naming: Naming }>();
  /** By holder and key: the masked pieces of texts that were streamed. */
  private replacements: Map<object, Record<string, unknown>> | undefined;
  private depth = 0;

  constructor(
    readonly masker: Masker,
    /** Not needed for what `JSON.parse` gave. */
    private readonly describe?: Describe,
    private charsLeft = Infinity,
    private readonly maskBytes = (bytes: Uint8Array): Uint8Array => bytes,
  ) {}

  /** Throws a `TooLargeError`, or a plain RangeError if the value is too deep. */
  copy(value: unknown, verdict: Verdict = 'plain', program?: unknown): unknown {
    this.spend(VALUE_COST_CHARS);
    if (typeof value === 'string') return this.text(value, verdict);
    if (typeof value === 'number' || typeof value === 'bigint') {
      const digits = describePrimitive(value);
      return this.masker.isSecretNumber(digits, verdict) ? this.text(digits, 'listed') : value;
    }
    if (value === null || value === undefined || typeof value === 'boolean') return value;

    const place = isSensitive(verdict) || verdict === 'url' ? verdict : 'plain';
    const copies = this.copies.get(place) ?? this.copies.set(place, new Map()).get(place)!;
    if (copies.has(value)) return copies.get(value);
    if (++this.depth > MAX_DEPTH) throw new RangeError(`The value is more than ${MAX_DEPTH} levels deep.`);
    const isReadable = typeof value === 'object' && !types.isProxy(value);
    let copy = isReadable ? this.object(value, verdict, program, copies) : undefined;
    if (copy === undefined) {
      copies.set(value, new Tagged('unkept', 'a cycle'));
      copy = this.tagged(value, verdict);
    }
    if (isReadable && typeof copy !== 'string' && isMaskedWhole(value, verdict)) copy = this.masker.mask(inspect(copy));
    copies.set(value, copy);
    this.depth--;
    return copy;
  }

  replace(holder: object, key: string, piece: unknown): void {
    const pieces = (this.replacements ??= new Map()).get(holder) ?? Object.create(null);
    pieces[key] = piece;
    this.replacements.set(holder, pieces);
  }

  replacementOf(holder: object, key: string | number): unknown {
    return this.replacements?.get(holder)?.[key];
  }

  /** What masks a text. If it is JSON, it stays JSON. */
  editsOf(text: string, verdict: Verdict, given?: Span[]): Edit[] {
    const edits = this.masker
      .spansIn(text, verdict, given)
      .map(([start, end]) => ({ start, end, text: maskAroundMasks(text.slice(start, end), this.masker.mask) }));
    const json = edits.length > 0 && !isSensitive(verdict) ? parseJson(text) : undefined;
    if (json === undefined || parseJson(editPieces([text], edits)[0]!)) return edits;
    return [editBetween(text, JSON.stringify(new MaskedCopier(this.masker).copy(json)))];
  }

  private text(text: string, verdict: Verdict, given?: Span[]): string {
    this.spend(text.length);
    if (!given && this.masker.isUnremarkable(text, verdict)) return text;
    const edits = this.editsOf(text, verdict, given);
    return edits.length > 0 ? editPieces([text], edits)[0]! : text;
  }

  private tagged(value: unknown, verdict: Verdict): Tagged {
    const { tag, data } = this.describe!(value);
    return new Tagged(tag, this.copy(data, verdict));
  }

  /** `undefined` for an object that is not plain data. A container is put into `copies` before it is filled. */
  private object(value: object, verdict: Verdict, program: unknown, copies: Map<unknown, unknown>): unknown {
    const begin = <Copy>(copy: Copy): Copy => (copies.set(value, copy), copy);
    if (Array.isArray(value)) {
      return isOfClass(value, Array) && !hasNamedKey(value)
        ? this.items(value, begin([]), verdict, program)
        : undefined;
    }
    if (isPlain(value)) {
      const names = Object.keys(value);
      // An SDK may add a field that is not enumerable, such as a request's id.
      if (this.describe && Object.getOwnPropertyNames(value).length > names.length) return undefined;
      const hasOddKey = names.includes('__proto__');
      const copy: Record<string, unknown> = begin(
        Object.getPrototypeOf(value) && !hasOddKey ? {} : Object.create(null),
      );
      for (const name of names) {
        // A key takes room each time, though it is masked only once.
        if (this.keys.has(name)) this.spend(name.length);
        copy[this.key(name).shown] = this.field(value, name, verdict);
      }
      // devalue refuses that key, which JSON.parse can make.
      return hasOddKey && this.describe ? new Tagged('entries', Object.entries(copy)) : copy;
    }
    if (types.isDate(value)) return new Date(Date.prototype.getTime.call(value));
    if (types.isSet(value) && isOfClass(value, Set)) {
      const copy = begin(new Set());
      for (const item of Set.prototype.values.call(value)) copy.add(this.copy(item, verdict));
      return copy;
    }
    if (types.isMap(value) && isOfClass(value, Map)) {
      const [copy, entries] = [begin(new Map()), [...Map.prototype.entries.call(value)]];
      const named = Object.fromEntries(entries.filter(([key]) => typeof key === 'string')) as object;
      for (const [key, item] of entries) {
        copy.set(this.copy(key), typeof key === 'string' ? this.field(named, key, verdict) : this.copy(item, verdict));
      }
      return copy;
    }
    if (ArrayBuffer.isView(value) || types.isArrayBuffer(value)) return this.bytes(value, verdict);
    return SECRET_WRAPPER.test(classNames(value)[0] ?? '') ? this.masker.mask('') : undefined;
  }

  private items(list: unknown[], copy: unknown[], outer: Verdict, program: unknown): unknown[] {
    this.spend(list.length);
    const { scanner } = this.masker;
    const properties: (PropertyDescriptor | undefined)[] = [];
    for (let i = 0; i < list.length; i++) properties.push(Object.getOwnPropertyDescriptor(list, i));
    const items = properties.map((property): unknown => property?.value);
    if (isStreamed(items)) maskPieces(items, true, this);
    else if (items.length > 1 && items.every(types.isUint8Array)) this.maskChunks(items);
    const inArgv = findInArgv(items, program, scanner);
    for (let i = 0; i < items.length; i++) {
      const item = this.replacementOf(items, i) ?? this.replacementOf(list, i) ?? items[i];
      const verdict = verdictOnItem(i > 0 ? items[i - 1] : undefined, item, items.length, outer, scanner);
      if (properties[i]?.get) copy[i] = this.tagged(undefined, verdict);
      else if (inArgv?.[i]) copy[i] = this.text(items[i] as string, verdict, inArgv[i]);
      else if (properties[i]) copy[i] = this.copy(item, verdict);
    }
    copy.length = items.length;
    return copy;
  }

  /** A list of byte arrays is mostly one body, as it arrived. */
  private maskChunks(chunks: Uint8Array[]): void {
    if (chunks.reduce((sum, { length }) => sum + length, 0) > this.charsLeft) return;
    const bytes = Buffer.concat(chunks);
    const masked = Buffer.from(this.maskBytes(bytes));
    if (masked.equals(bytes)) return;
    const edited = editChunks(chunks, [editBetween(bytes.toString('latin1'), masked.toString('latin1'))]);
    edited.forEach((chunk, i) =>
      this.replace(chunks, String(i), Buffer.isBuffer(chunks[i]) ? Buffer.from(chunk) : chunk),
    );
  }

  private key(name: string): { shown: string; naming: Naming } {
    let key = this.keys.get(name);
    if (!key)
      this.keys.set(name, (key = { shown: this.text(name, 'plain'), naming: namingOf(name, this.masker.scanner) }));
    return key;
  }

  private field(holder: object, name: string, outer: Verdict): unknown {
    const { naming } = this.key(name);
    const verdict = verdictOnField(holder, naming, outer, this.masker.scanner);
    const property = Object.getOwnPropertyDescriptor(holder, name)!;
    if (property.get) return this.tagged(undefined, verdict);
    const value: unknown = this.replacementOf(holder, name) ?? property.value;
    return this.copy(value, verdict, naming.role === 'argv' ? programBeside(holder) : undefined);
  }

  private bytes(value: ArrayBufferView | ArrayBuffer, verdict: Verdict): unknown {
    const own = ArrayBuffer.isView(value)
      ? Buffer.from(value.buffer, value.byteOffset, value.byteLength)
      : Buffer.from(value);
    this.spend(own.length);
    if (isSensitive(verdict)) return this.masker.mask(own.toString('latin1'));
    const kind = Reflect.get(BYTES, Symbol.toStringTag, value) as string | undefined;
    // Wider items are numbers, and a mask among them would change how many there are.
    const bytes = new Uint8Array(kind === undefined || kind.includes('8') ? this.maskBytes(own) : own);
    if (Buffer.isBuffer(value)) return Buffer.from(bytes.buffer);
    if (kind === undefined) return types.isDataView(value) ? new DataView(bytes.buffer) : bytes.buffer;
    return new (globalThis as unknown as Record<string, typeof Uint8Array>)[kind]!(bytes.buffer);
  }

  private spend(chars: number): void {
    if ((this.charsLeft -= chars) < 0) throw new TooLargeError('The value is too large.');
  }
}
