import { types } from 'node:util';
import type { JsonText } from '../../chain/entry.js';
import { quote } from '../../chain/json.js';
import { cutNote, detach, type Span } from '../marks.js';
import type { Masker } from '../masker.js';
import type { Limits } from '../options.js';
import { isSecretNumber } from '../rules/named.js';
import type { Verdict } from '../rules/names.js';
import { joinSorted, type Member, type MemberKey } from './members.js';
import {
  findInArgv,
  isMaskedWhole,
  type Naming,
  namingOf,
  programBeside,
  verdictOnField,
  verdictOnItem,
} from './neighbours.js';
import { describePrimitive, isPlain, Listing, ownField, standIn } from './stand-ins.js';
import { UnwrittenSearch } from './unwritten.js';

interface Key extends MemberKey, Naming {}

/** The key under which an object says how many keys it left out. */
export const MORE_KEYS = '…';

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
export class JsonWriter {
  private readonly keys = new Map<string, Key>();
  private readonly ancestors: object[] = [];
  private charsLeft = 0;
  /** Made when the value being written is first cut. */
  private unwritten: UnwrittenSearch | undefined;

  constructor(
    private readonly masker: Masker,
    private readonly limits: Required<Limits>,
  ) {}

  write(value: unknown): JsonText {
    // More than a line holds, so that fitting it later has something to choose from.
    this.charsLeft = 2 * this.limits.maxLineBytes;
    this.unwritten = undefined;
    return detach(this.value(value, 'plain') as JsonText);
  }

  private value(value: unknown, verdict: Verdict, program?: unknown): string {
    this.charsLeft -= VALUE_COST_CHARS;
    if (typeof value === 'string') return this.string(value, verdict);
    if (typeof value === 'number' && Number.isFinite(value)) {
      const digits = String(value);
      return this.masker.isSecretNumber(digits, verdict) ? this.string(digits, 'listed') : digits;
    }
    if (typeof value === 'boolean') return value ? 'true' : 'false';
    if (value === null || value === undefined) return 'null';
    if (typeof value === 'object') return this.object(value, verdict, program);
    return this.string(
      describePrimitive(value),
      typeof value === 'bigint' && isSecretNumber(describePrimitive(value), verdict) ? 'listed' : 'plain',
    );
  }

  private string(text: string, verdict: Verdict, given?: Span[]): string {
    const { maxStringChars } = this.limits;
    const maxChars = this.charsLeft > 0 ? maxStringChars : Math.min(maxStringChars, SPARE_STRING_CHARS);
    this.charsLeft -= Math.min(text.length, 2 * maxChars, this.limits.maxLineBytes);
    const masked = this.masker.text(text, verdict, maxChars, given);
    return quote(masked);
  }

  private object(value: object, verdict: Verdict, program: unknown): string {
    if (types.isProxy(value)) return '"[Proxy]"';
    if (this.ancestors.includes(value)) return '"[Circular]"';
    this.ancestors.push(value);
    try {
      const json = this.content(value, verdict, program);
      return isMaskedWhole(value, verdict) && json[0] !== '"' ? `"${this.masker.mask(json)}"` : json;
    } catch {
      // Such as a module's export before its start, or an object that only poses as a URL.
      return '"[Unreadable]"';
    } finally {
      this.ancestors.pop();
    }
  }

  private content(value: object, verdict: Verdict, program: unknown): string {
    const isOpen = !this.isOverdrawn(2) && this.ancestors.length <= this.limits.maxDepth;
    const maxItems = isOpen ? this.limits.maxItems : 0;
    if (Array.isArray(value)) return this.array(value, maxItems, value.length, verdict, program);
    if (isPlain(value)) return this.fields(value, maxItems, undefined, verdict);
    const simple = standIn(value, maxItems);
    if (!(simple instanceof Listing))
      return this.value(simple, typeof simple === 'string' && simple[0] === '[' ? 'plain' : verdict);
    this.charsLeft -= simple.members.length;
    return simple.kind === 'array'
      ? this.array(simple.members, maxItems, simple.size, verdict, program)
      : this.fields(Object.fromEntries(simple.members as [string, unknown][]), maxItems, simple.size, verdict);
  }

  /** Past its share a value still gets short strings and short lists, then only the scalars of open objects, then nothing. */
  private isOverdrawn(lines: number): boolean {
    return this.charsLeft < -lines * this.limits.maxLineBytes;
  }

  /** `list` has fewer than `size` items if only the first of a huge collection were listed. */
  private array(list: unknown[], maxItems: number, size: number, outer: Verdict, program: unknown): string {
    const { scanner, echoes } = this.masker;
    const items = endsOf(list, maxItems);
    const inArgv = findInArgv(items, program, scanner);
    const secretsBefore = echoes.count;
    const hasEnd = list.length === size;
    const most = Math.min(list.length, hasEnd ? maxItems : maxItems >> 1);
    let [head, tail, headCount, tailCount] = ['', '', 0, 0];
    // From both ends inwards, the newest first. A long list stops early, and leaves the rest of the work to other fields.
    for (let count = 0; count < most; count++) {
      if (count > 1 && this.charsLeft <= 0 && (size > SHORT_LIST_ITEMS || this.isOverdrawn(2))) break;
      const isTail = hasEnd && count % 2 === 0;
      const at = isTail ? items.length - ++tailCount : headCount++;
      const [item, given] = [items[at], inArgv?.[at]];
      const verdict = verdictOnItem(at > 0 ? items[at - 1] : undefined, item, size, outer, scanner);
      const json = given ? this.string(item as string, verdict, given) : this.value(item, verdict);
      if (isTail) tail = tailCount > 1 ? `${json},${tail}` : json;
      else head += `${json},`;
    }
    const leftOut = size - headCount - tailCount;
    if (leftOut === 0) return `[${head}${tail}]`;
    this.searchUnwritten().items(list, headCount, list.length - tailCount, hasEnd, outer, secretsBefore);
    return `[${head}"${cutNote(leftOut, 'items')}"${tail && ','}${tail}]`;
  }

  private fields(holder: object, maxItems: number, listedSize: number | undefined, outer: Verdict): string {
    const { scanner, echoes } = this.masker;
    const names = Object.keys(holder);
    const size = listedSize ?? names.length;
    const secretsBefore = echoes.count;
    const members: Member[] = [];
    this.charsLeft -= Math.min(size, this.limits.maxLineBytes);
    let count = 0;
    for (; count < names.length && count < maxItems && !this.isOverdrawn(8); count++) {
      const value = ownField(holder, names[count]!);
      if (value === undefined) continue;
      const key = this.key(names[count]!);
      this.charsLeft -= key.shown.length;
      const program = key.role === 'argv' ? programBeside(holder) : undefined;
      members.push({ key, json: this.value(value, verdictOnField(holder, key, outer, scanner), program) });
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
