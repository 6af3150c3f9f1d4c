import { inspect, types } from 'node:util';
import { classNames } from '../../outcome/peek.js';
import { maskAroundMasks, type Span } from '../marks.js';
import type { Masker } from '../masker.js';
import { isSensitive, type Verdict } from '../rules/names.js';
import { type Naming, namingOf } from '../values/neighbours.js';
import { GETTER, ownField } from '../values/stand-ins.js';
import { type Scalar, Walker } from '../values/walker.js';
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

interface Key {
  shown: string;
  naming: Naming;
}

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

/** Under all other verdicts, an object has the same copy. */
function placeOf(verdict: Verdict): Verdict {
  return isSensitive(verdict) || verdict === 'url' ? verdict : 'plain';
}

export class TooLargeError extends RangeError {}

/** Makes a deep copy of a value with its secrets masked and nothing cut. */
export class MaskedCopier extends Walker<unknown> {
  /** By verdict, since an object that is used twice may be secret in only one of its places. */
  private readonly copies = new Map<Verdict, Map<unknown, unknown>>();
  /** A list of records has the same few keys over and over. */
  private readonly keys = new Map<string, Key>();
  /** By holder and key: the masked pieces of texts that were streamed. */
  private replacements: Map<object, Record<string, unknown>> | undefined;

  constructor(
    masker: Masker,
    /** Not needed for what `JSON.parse` gave. */
    private readonly describe?: Describe,
    private charsLeft = Infinity,
    private readonly maskBytes = (bytes: Uint8Array): Uint8Array => bytes,
  ) {
    super(masker);
  }

  /** Throws a `TooLargeError`, or a plain RangeError if the value is too deep. */
  copy(value: unknown): unknown {
    return this.value(value, 'plain');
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

  protected override value(value: unknown, verdict: Verdict, program?: unknown): unknown {
    if (value !== GETTER) this.spend(VALUE_COST_CHARS);
    return super.value(value, verdict, program);
  }

  protected text(text: string, verdict: Verdict, given?: Span[]): string {
    this.spend(text.length);
    if (!given && this.masker.isUnremarkable(text, verdict)) return text;
    const edits = this.editsOf(text, verdict, given);
    return edits.length > 0 ? editPieces([text], edits)[0]! : text;
  }

  protected scalar(value: Scalar): Scalar {
    return value;
  }

  protected unread(value: unknown, verdict: Verdict): unknown {
    if (value === GETTER) return this.tagged(undefined, verdict);
    return this.again(value, verdict) ?? this.keep(value, verdict, this.tagged(value, verdict));
  }

  /** A copy keeps shared parts and cycles. */
  protected again(value: unknown, verdict: Verdict): unknown {
    return this.copies.get(placeOf(verdict))?.get(value);
  }

  protected override object(value: object, verdict: Verdict, program: unknown): unknown {
    if (this.ancestors.length >= MAX_DEPTH) throw new RangeError(`The value is more than ${MAX_DEPTH} levels deep.`);
    return this.keep(value, verdict, super.object(value, verdict, program));
  }

  protected list(list: unknown[], verdict: Verdict, program: unknown): unknown {
    if (!isOfClass(list, Array) || hasNamedKey(list)) return this.described(list, verdict);
    const copy = this.keep<unknown[]>(list, verdict, []);
    this.spend(list.length);
    const items: unknown[] = [];
    for (let i = 0; i < list.length; i++) items.push(ownField(list, i));
    if (isStreamed(items)) maskPieces(items, true, this);
    else if (items.length > 1 && items.every(types.isUint8Array)) this.maskChunks(items);
    const visit = this.itemVisitor(items, items.length, verdict, program);
    for (let i = 0; i < items.length; i++) {
      if (Object.hasOwn(list, i)) copy[i] = visit(i, this.replacementOf(items, i) ?? this.replacementOf(list, i));
    }
    copy.length = items.length;
    return copy;
  }

  protected record(record: object, verdict: Verdict): unknown {
    const names = Object.keys(record);
    // An SDK may add a field that is not enumerable, such as a request's id.
    if (this.describe && Object.getOwnPropertyNames(record).length > names.length)
      return this.described(record, verdict);
    const hasOddKey = names.includes('__proto__');
    const copy: Record<string, unknown> = Object.getPrototypeOf(record) && !hasOddKey ? {} : Object.create(null);
    this.keep(record, verdict, copy);
    for (const name of names) {
      // A key takes room each time, though it is masked only once.
      if (this.keys.has(name)) this.spend(name.length);
      copy[this.key(name).shown] = this.named(record, name, verdict);
    }
    // devalue refuses that key, which JSON.parse can make.
    return hasOddKey && this.describe ? new Tagged('entries', Object.entries(copy)) : copy;
  }

  protected instance(value: object, verdict: Verdict): unknown {
    if (types.isDate(value)) return new Date(Date.prototype.getTime.call(value));
    if (types.isSet(value) && isOfClass(value, Set)) {
      const copy = this.keep(value, verdict, new Set());
      for (const item of Set.prototype.values.call(value)) copy.add(this.value(item, verdict));
      return copy;
    }
    if (types.isMap(value) && isOfClass(value, Map)) {
      const [copy, entries] = [this.keep(value, verdict, new Map()), [...Map.prototype.entries.call(value)]];
      const record = Object.fromEntries(entries.filter(([key]) => typeof key === 'string')) as object;
      for (const [key, item] of entries) {
        copy.set(
          this.copy(key),
          typeof key === 'string' ? this.named(record, key, verdict) : this.value(item, verdict),
        );
      }
      return copy;
    }
    const isBytes = ArrayBuffer.isView(value) || types.isArrayBuffer(value);
    return isBytes ? this.bytes(value, verdict) : this.described(value, verdict);
  }

  protected wrapper(): string {
    return this.masker.mask('');
  }

  protected maskWhole(copy: unknown): string {
    return typeof copy === 'string' ? copy : this.masker.mask(inspect(copy));
  }

  /** A container is kept before it is filled, since it may hold itself. */
  private keep<Copy>(value: unknown, verdict: Verdict, copy: Copy): Copy {
    const place = placeOf(verdict);
    (this.copies.get(place) ?? this.copies.set(place, new Map()).get(place)!).set(value, copy);
    return copy;
  }

  /** For an object that is not plain data. */
  private described(value: object, verdict: Verdict): Tagged {
    this.keep(value, verdict, new Tagged('unkept', 'a cycle'));
    return this.tagged(value, verdict);
  }

  private tagged(value: unknown, verdict: Verdict): Tagged {
    const { tag, data } = this.describe!(value);
    return new Tagged(tag, this.value(data, verdict));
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

  private key(name: string): Key {
    let key = this.keys.get(name);
    if (!key)
      this.keys.set(name, (key = { shown: this.text(name, 'plain'), naming: namingOf(name, this.masker.scanner) }));
    return key;
  }

  private named(holder: object, name: string, outer: Verdict): unknown {
    return this.field(holder, this.key(name).naming, this.replacementOf(holder, name) ?? ownField(holder, name), outer);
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
