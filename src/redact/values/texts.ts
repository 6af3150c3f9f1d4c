import type { Masker } from '../masker.js';
import type { Verdict } from '../rules/names.js';
import { namingOf } from './neighbours.js';
import { ownField } from './stand-ins.js';
import { type Scalar, Walker } from './walker.js';

/** Lists the strings, numbers and keys that a line could show of what `JSON.parse` gave. They are not masked. */
export class TextLister extends Walker<unknown> {
  private readonly texts: string[] = [];
  private readonly keys = new Set<string>();

  constructor(
    masker: Masker,
    private readonly maxDepth: number,
  ) {
    super(masker);
  }

  /** The keys come last, since they seldom hold a secret. */
  textsIn(values: unknown[]): string[] {
    for (const value of values) this.value(value, 'plain');
    return [...this.texts, ...this.keys];
  }

  protected text(text: string): void {
    this.texts.push(text);
  }

  protected scalar(value: Scalar): void {
    if (typeof value === 'number') this.text(String(value));
  }

  protected again(): true | undefined {
    return this.ancestors.length >= this.maxDepth || undefined;
  }

  protected list(list: unknown[], verdict: Verdict): void {
    for (let i = 0; i < list.length; i++) this.value(ownField(list, i), verdict);
  }

  protected record(record: object, verdict: Verdict): void {
    for (const name of Object.keys(record)) {
      this.keys.add(name);
      this.field(record, namingOf(name, this.masker.scanner), ownField(record, name), verdict);
    }
  }

  protected unread(): void {}
  protected instance(): void {}
  protected wrapper(): void {}
  protected maskWhole(): void {}
}
