import { BATCH_SECRETS } from '../echoes.js';
import { MAX_BATCH_CHARS } from '../masker.js';
import { isSensitive, type Verdict } from '../rules/names.js';
import { namingOf } from './neighbours.js';
import { Listing, ownField, standIn } from './stand-ins.js';
import { Walker } from './walker.js';

// Work is counted in values, and a text that is read counts as one for each 16 characters.
const USUAL_WORK = 600;
const BATCH_WORK = 40_000;
const CHARS_PER_VALUE = 16;
const MAX_DEPTH = 32;

/**
 * Collects the secrets in what a limit cuts from one value, since the call's error may still quote them.
 * It looks briefly, and at names only, until it has met a batch of secrets. If it cannot finish a batch, it says so.
 * Its output is whether it got to the end.
 */
export class UnwrittenSearch extends Walker<boolean> {
  private work = 0;
  private secretsBefore = 0;

  /** `isWhole` is false if the collection has more than was listed. `secretsBefore` were met before it. */
  items(list: unknown[], from: number, to: number, isWhole: boolean, outer: Verdict, secretsBefore: number): void {
    // A brief look would cover too little of a huge list to be worth its cost.
    if (to - from > USUAL_WORK && this.masker.echoes.count === secretsBefore) return;
    this.secretsBefore = secretsBefore;
    this.finish(this.inItems(list, from, to, outer) && isWhole);
  }

  fields(holder: object, names: string[], from: number, isWhole: boolean, outer: Verdict, secretsBefore: number): void {
    this.secretsBefore = secretsBefore;
    this.finish(this.inFields(holder, names, from, outer) && isWhole);
  }

  private get isBatch(): boolean {
    return this.masker.echoes.count - this.secretsBefore >= BATCH_SECRETS;
  }

  private finish(isDone: boolean): void {
    if (!isDone && this.isBatch) this.masker.echoes.giveUp();
  }

  private inItems(list: unknown[], from: number, to: number, outer: Verdict): boolean {
    for (let i = from, previous = ownField(list, from - 1); i < to; i++) {
      const item = ownField(list, i);
      if (!this.item(previous, item, list.length, outer)) return false;
      previous = item;
    }
    return true;
  }

  private inFields(holder: object, names: string[], from: number, outer: Verdict): boolean {
    for (let i = from; i < names.length; i++) {
      const key = namingOf(names[i]!, this.masker.scanner);
      if (!this.field(holder, key, ownField(holder, key.name), outer)) return false;
    }
    return true;
  }

  protected override value(value: unknown, verdict: Verdict): boolean {
    if (++this.work > USUAL_WORK && (!this.isBatch || this.work > BATCH_WORK)) return false;
    // Nothing is shown, so a number needs no look unless it has a name.
    if (typeof value === 'number') return !isSensitive(verdict) || this.value(String(value), verdict);
    return super.value(value, verdict);
  }

  protected override object(value: object, verdict: Verdict): boolean {
    try {
      return super.object(value, verdict, undefined);
    } catch {
      return true;
    }
  }

  protected text(text: string, verdict: Verdict): boolean {
    if (!isSensitive(verdict) && !this.isBatch) return true;
    this.work += text.length / CHARS_PER_VALUE;
    if (text.length > MAX_BATCH_CHARS) return false;
    this.masker.collect(text, verdict);
    return true;
  }

  protected again(): true | undefined {
    return this.ancestors.length >= MAX_DEPTH || undefined;
  }

  protected list(list: unknown[], verdict: Verdict): boolean {
    return this.inItems(list, 0, list.length, verdict);
  }

  protected record(record: object, verdict: Verdict): boolean {
    return this.inFields(record, Object.keys(record), 0, verdict);
  }

  protected instance(value: object, verdict: Verdict): boolean {
    const simple = standIn(value, 0);
    if (!(simple instanceof Listing)) return this.value(simple, 'plain');
    const { kind, members, size } = simple;
    const isDone =
      kind === 'array'
        ? this.list(members, verdict)
        : this.record(Object.fromEntries(members as [string, unknown][]), verdict);
    return isDone && members.length === size;
  }

  protected scalar = (): boolean => true;
  protected unread = this.scalar;
  protected wrapper = this.scalar;
  protected maskWhole = (isDone: boolean): boolean => isDone;
}
