import { types } from 'node:util';
import type { JsonText } from '../../chain/entry.js';
import { quote } from '../../chain/json.js';
import { cutNote, type Span } from '../marks.js';
import type { Masker } from '../masker.js';
import type { Limits } from '../options.js';
import { isSecretNumber } from '../rules/named.js';
import { inherit, isSensitive, type Verdict } from '../rules/names.js';
import { joinSorted, type Member, type MemberKey } from './members.js';
import { findInArgv, programBeside, roleOf, verdictAfter, verdictBeside, type Role } from './neighbours.js';
import { describePrimitive, Listing, ownField, standIn } from './stand-ins.js';

interface Key extends MemberKey {
  verdict: Verdict;
  role: Role | undefined;
}

/** The key under which an object says how many keys it left out. */
export const MORE_KEYS = '…';

const MAX_KEY_CHARS = 200;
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

  constructor(
    private readonly masker: Masker,
    private readonly limits: Required<Limits>,
  ) {}

  write(value: unknown): JsonText {
    // More than a line holds, so that fitting it later has something to choose from.
    this.charsLeft = 2 * this.limits.maxLineBytes;
    return this.value(value, 'plain') as JsonText;
  }

  forgetKeys(): void {
    this.keys.clear();
  }

  private value(value: unknown, verdict: Verdict, program?: unknown): string {
    this.charsLeft -= VALUE_COST_CHARS;
    if (typeof value === 'string') return this.string(value, verdict);
    if (typeof value === 'number' && Number.isFinite(value)) {
      const digits = String(value);
      const isSecret = isSecretNumber(value, verdict) || this.masker.scanner.known.mayBeIn(digits);
      return isSecret ? `"${this.masker.mask(digits)}"` : digits;
    }
    if (typeof value === 'boolean') return value ? 'true' : 'false';
    if (value === null || value === undefined) return 'null';
    if (typeof value === 'object') return this.object(value, verdict, program);
    return this.string(
      describePrimitive(value),
      typeof value === 'bigint' && isSecretNumber(value, verdict) ? verdict : 'plain',
    );
  }

  private string(text: string, verdict: Verdict, given?: Span[]): string {
    const { maxStringChars } = this.limits;
    const maxChars = this.charsLeft > 0 ? maxStringChars : Math.min(maxStringChars, SPARE_STRING_CHARS);
    this.charsLeft -= Math.min(text.length, 2 * maxChars);
    const masked = this.masker.text(text, verdict, maxChars, given);
    return quote(masked);
  }

  private object(value: object, verdict: Verdict, program: unknown): string {
    if (types.isProxy(value)) return '"[Proxy]"';
    if (this.ancestors.includes(value)) return '"[Circular]"';
    this.ancestors.push(value);
    try {
      const isKeyBytes = verdict === 'secret' && Array.isArray(value) && typeof ownField(value, 0) === 'number';
      const isWhole = verdict === 'private' || verdict === 'listed' || isKeyBytes;
      const json = this.content(value, verdict, program);
      return isWhole && json[0] !== '"' ? `"${this.masker.mask(json)}"` : json;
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
    if (Array.isArray(value)) {
      const items: unknown[] = [];
      for (let i = 0; i < value.length && i < maxItems; i++) items.push(ownField(value, i));
      return this.array(items, value.length, verdict, program);
    }
    const prototype: unknown = Object.getPrototypeOf(value);
    if (prototype === Object.prototype || prototype === null) {
      const names = Object.keys(value);
      this.charsLeft -= Math.min(names.length, this.limits.maxLineBytes);
      return this.fields(value, names, Math.min(names.length, maxItems), names.length, verdict);
    }
    const simple = standIn(value, maxItems || 1);
    if (!(simple instanceof Listing))
      return this.value(simple, typeof simple === 'string' && simple[0] === '[' ? 'plain' : verdict);
    if (simple.kind === 'object') this.charsLeft -= Math.min(simple.size, this.limits.maxLineBytes);
    const members = simple.members.slice(0, maxItems);
    if (simple.kind === 'array') return this.array(members, simple.size, verdict, program);
    const holder = Object.fromEntries(members as [string, unknown][]);
    return this.fields(holder, Object.keys(holder), members.length, simple.size, verdict);
  }

  /** Past its share a value still gets short strings and short lists, then only the scalars of open objects, then nothing. */
  private isOverdrawn(lines: number): boolean {
    return this.charsLeft < -lines * this.limits.maxLineBytes;
  }

  private array(items: unknown[], size: number, verdict: Verdict, program: unknown): string {
    const { scanner } = this.masker;
    const inArgv = findInArgv(items, program, scanner);
    let [json, count] = ['', 0];
    // A list's later items are more of the same, so it stops early and leaves the rest of the work to other fields.
    for (
      ;
      count < items.length && (count === 0 || this.charsLeft > 0 || (size <= SHORT_LIST_ITEMS && !this.isOverdrawn(2)));
      count++
    ) {
      const [previous, item, given] = [items[count - 1], items[count], inArgv?.[count]];
      const own = (typeof previous === 'string' && verdictAfter(previous, item, size === 2, scanner)) || verdict;
      json += (count > 0 ? ',' : '') + (given ? this.string(item as string, own, given) : this.value(item, own));
    }
    return count === size ? `[${json}]` : `[${json}${count > 0 ? ',' : ''}"${cutNote(size - count, 'items')}"]`;
  }

  private fields(holder: object, names: string[], most: number, size: number, outer: Verdict): string {
    const members: Member[] = [];
    let count = 0;
    for (; count < most && !this.isOverdrawn(8); count++) {
      const value = ownField(holder, names[count]!);
      if (value === undefined) continue;
      const key = this.key(names[count]!);
      this.charsLeft -= key.shown.length;
      const beside =
        key.role && key.verdict !== 'listed' && verdictBeside(holder, key.shown, key.role, this.masker.scanner);
      const verdict = beside || (isSensitive(outer) ? inherit(outer, key.verdict) : key.verdict);
      members.push({ key, json: this.value(value, verdict, key.role === 'argv' ? programBeside(holder) : undefined) });
    }
    if (count < size) members.push({ key: this.key(MORE_KEYS), json: `"${cutNote(size - count, 'keys')}"` });
    return joinSorted(members);
  }

  private key(name: string): Key {
    const cached = this.keys.get(name);
    if (cached && this.masker.echoes.length === 0) return cached;
    if (cached && !this.masker.echoes.some((echo) => name.includes(echo))) return cached;
    const shown = this.masker.text(name, 'plain', MAX_KEY_CHARS);
    // A key that is itself a token says nothing of its value, whatever letters it ends in.
    const verdict = /^•••\w+$/.test(shown) ? 'plain' : this.masker.scanner.verdictOn(name);
    const key = { shown, quoted: `${quote(shown)}:`, verdict, role: roleOf(shown) };
    if (this.keys.size >= MAX_CACHED_KEYS) this.keys.clear();
    if (shown === name) this.keys.set(name, key);
    return key;
  }
}
