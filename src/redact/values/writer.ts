import type { JsonText } from '../../chain/entry.js';
import { quote } from '../../chain/json.js';
import { cutNote, detach, MORE_KEYS, type Span } from '../marks.js';
import type { Masker } from '../masker.js';
import type { Limits } from '../options.js';
import type { Verdict } from '../rules/names.js';
import { joinSorted, type Member, type MemberKey } from './members.js';
import { type Naming, namingOf } from './neighbours.js';
import { describePrimitive, GETTER, Listing, ownField, standIn } from './stand-ins.js';
import { UnwrittenSearch } from './unwritten.js';
import { type Scalar, Walker } from './walker.js';

interface Key extends MemberKey, Naming {}

const MAX_KEY_CHARS = 200;
const MIN_TOKEN_CHARS = 20;
const MAX_CACHED_KEYS = 2000;
// Once a value has had its share of work, its remaining strings get this much.
const SPARE_STRING_CHARS = 96;
const SHORT_LIST_ITEMS = 16;
const VALUE_COST_CHARS = 8;

/**
 * Writes any value as masked JSON, in bounded time and without running its code.
 * The text is what `canonicalJson` gives, written in the same pass because a second one would double the cost.
 */
export class JsonWriter extends Walker<string> {
  private readonly keys = new Map<string, Key>();
  private charsLeft = 0;
  /** Made when the value being written is first cut. */
  private unwritten: UnwrittenSearch | undefined;

  constructor(
    masker: Masker,
    private readonly limits: Required<Limits>,
  ) {
    super(masker);
  }

  write(value: unknown): JsonText {
    // More than a line holds, so that fitting it later has something to choose from.
    this.charsLeft = 2 * this.limits.maxLineBytes;
    this.unwritten = undefined;
    return detach(this.value(value, 'plain') as JsonText);
  }

  protected override value(value: unknown, verdict: Verdict, program?: unknown): string {
    this.charsLeft -= VALUE_COST_CHARS;
    return super.value(value, verdict, program);
  }

  protected text(text: string, verdict: Verdict, given?: Span[]): string {
    const { maxStringChars } = this.limits;
    const maxChars = this.charsLeft > 0 ? maxStringChars : Math.min(maxStringChars, SPARE_STRING_CHARS);
    this.charsLeft -= Math.min(text.length, 2 * maxChars, this.limits.maxLineBytes);
    return quote(this.masker.text(text, verdict, maxChars, given));
  }

  protected scalar(value: Scalar): string {
    const isJson = typeof value === 'number' ? Number.isFinite(value) : typeof value !== 'bigint';
    return isJson ? String(value ?? null) : this.text(describePrimitive(value), 'plain');
  }

  protected unread(value: unknown, verdict: Verdict): string {
    if (value === GETTER) return this.text('[Getter]', verdict);
    return typeof value === 'object' ? '"[Proxy]"' : this.text(describePrimitive(value), 'plain');
  }

  protected again(value: object): string | undefined {
    return this.ancestors.includes(value) ? '"[Circular]"' : undefined;
  }

  protected override object(value: object, verdict: Verdict, program: unknown): string {
    try {
      return super.object(value, verdict, program);
    } catch {
      // Such as a module's export before its start, or an object that only poses as a URL.
      return '"[Unreadable]"';
    }
  }

  protected list(list: unknown[], verdict: Verdict, program: unknown): string {
    return this.array(list, this.maxItems(), list.length, verdict, program);
  }

  protected record(record: object, verdict: Verdict): string {
    return this.fields(record, this.maxItems(), undefined, verdict);
  }

  protected instance(value: object, verdict: Verdict, program: unknown): string {
    const maxItems = this.maxItems();
    const simple = standIn(value, maxItems);
    if (!(simple instanceof Listing))
      return this.value(simple, typeof simple === 'string' && simple[0] === '[' ? 'plain' : verdict);
    this.charsLeft -= simple.members.length;
    return simple.kind === 'array'
      ? this.array(simple.members, maxItems, simple.size, verdict, program)
      : this.fields(Object.fromEntries(simple.members as [string, unknown][]), maxItems, simple.size, verdict);
  }

  protected wrapper(className: string): string {
    return this.value(`[${className}]`, 'plain');
  }

  protected maskWhole(json: string): string {
    return json[0] === '"' ? json : `"${this.masker.mask(json)}"`;
  }

  /** Of the object that has just been opened. */
  private maxItems(): number {
    return !this.isOverdrawn(2) && this.ancestors.length <= this.limits.maxDepth ? this.limits.maxItems : 0;
  }

  /** Past its share a value still gets short strings and short lists, then only the scalars of open objects, then nothing. */
  private isOverdrawn(lines: number): boolean {
    return this.charsLeft < -lines * this.limits.maxLineBytes;
  }

  /** `list` has fewer than `size` items if only the first of a huge collection were listed. */
  private array(list: unknown[], maxItems: number, size: number, outer: Verdict, program: unknown): string {
    const items = endsOf(list, maxItems);
    const visit = this.itemVisitor(items, size, outer, program);
    const secretsBefore = this.masker.echoes.count;
    const hasEnd = list.length === size;
    const most = Math.min(list.length, hasEnd ? maxItems : maxItems >> 1);
    let [head, tail, headCount, tailCount] = ['', '', 0, 0];
    // From both ends inwards, the newest first. A long list stops early, and leaves the rest of the work to other fields.
    for (let count = 0; count < most; count++) {
      if (count > 1 && this.charsLeft <= 0 && (size > SHORT_LIST_ITEMS || this.isOverdrawn(2))) break;
      const isTail = hasEnd && count % 2 === 0;
      const json = visit(isTail ? items.length - ++tailCount : headCount++);
      if (isTail) tail = tailCount > 1 ? `${json},${tail}` : json;
      else head += `${json},`;
    }
    const leftOut = size - headCount - tailCount;
    if (leftOut === 0) return `[${head}${tail}]`;
    this.searchUnwritten().items(list, headCount, list.length - tailCount, hasEnd, outer, secretsBefore);
    return `[${head}"${cutNote(leftOut, 'items')}"${tail && ','}${tail}]`;
  }

  private fields(holder: object, maxItems: number, listedSize: number | undefined, outer: Verdict): string {
    const names = Object.keys(holder);
    const size = listedSize ?? names.length;
    const secretsBefore = this.masker.echoes.count;
    const members: Member[] = [];
    this.charsLeft -= Math.min(size, this.limits.maxLineBytes);
    let count = 0;
    for (; count < names.length && count < maxItems && !this.isOverdrawn(8); count++) {
      const value = ownField(holder, names[count]!);
      if (value === undefined) continue;
      const key = this.key(names[count]!);
      this.charsLeft -= key.shown.length;
      members.push({ key, json: this.field(holder, key, value, outer) });
    }
    if (count < size) {
      this.searchUnwritten().fields(holder, names, count, names.length === size, outer, secretsBefore);
      members.push({ key: this.key(MORE_KEYS), json: `"${cutNote(size - count, 'keys')}"` });
    }
    return joinSorted(members);
  }

  private searchUnwritten(): UnwrittenSearch {
    return (this.unwritten ??= new UnwrittenSearch(this.masker));
  }

  private key(name: string): Key {
    const cached = this.keys.get(name);
    if (cached && !this.masker.holdsKnown(name)) return cached;
    const shown = this.masker.text(name, 'plain', MAX_KEY_CHARS);
    // A key that is itself a token says nothing of its value, whatever letters it ends in.
    const isToken = name.length >= MIN_TOKEN_CHARS && /^•••\w+$/.test(shown);
    const key = { shown, quoted: `${quote(shown)}:`, ...namingOf(isToken ? '' : name, this.masker.scanner) };
    if (this.keys.size >= MAX_CACHED_KEYS) this.keys.clear();
    if (shown === name) this.keys.set(name, key);
    return key;
  }
}

/** The items that may be written. Each end has one more, since an item's meaning can depend on the one before it. */
function endsOf(list: unknown[], maxItems: number): unknown[] {
  const reach = Math.ceil(maxItems / 2) + 1;
  const items: unknown[] = [];
  for (let i = 0; i < list.length; i++) {
    if (i === reach) i = Math.max(i, list.length - reach);
    items.push(ownField(list, i));
  }
  return items;
}
