// The one walk over a bot's value. It decides what is secret, and runs none of the value's code.
// A subclass builds one kind of output: it chooses how much to visit, and how to show what it is handed.
import { types } from 'node:util';
import { classNames } from '../../outcome/peek.js';
import type { Span } from '../marks.js';
import type { Masker } from '../masker.js';
import type { Verdict } from '../rules/names.js';
import { findInArgv, isMaskedWhole, type Naming, programBeside, verdictOnField, verdictOnItem } from './neighbours.js';
import { describePrimitive, isPlain } from './stand-ins.js';

export type Scalar = number | bigint | boolean | null | undefined;

/** Classes that exist to keep their content out of logs. */
const SECRET_WRAPPER = /^(?:Secret|Redacted|Sensitive)(?:String|Str|Value)?$/;

export abstract class Walker<Out> {
  /** The objects that are open, the outermost first. */
  protected readonly ancestors: object[] = [];

  constructor(readonly masker: Masker) {}

  /** `given` are spans that are secret whatever the text says. */
  protected abstract text(text: string, verdict: Verdict, given?: Span[]): Out;
  /** One that is no secret. */
  protected abstract scalar(value: Scalar): Out;
  /** What is never looked into: a function, a symbol, a proxy or `GETTER`. */
  protected abstract unread(value: unknown, verdict: Verdict): Out;
  /** Visits its items through `itemVisitor`. */
  protected abstract list(list: unknown[], verdict: Verdict, program: unknown): Out;
  /** A plain object. Visits its fields through `field`. */
  protected abstract record(record: object, verdict: Verdict): Out;
  /** An object of any other class. */
  protected abstract instance(value: object, verdict: Verdict, program: unknown): Out;
  /** What stands for an object that is not to be opened, such as one that holds itself. */
  protected abstract again(value: object, verdict: Verdict): Out | undefined;
  /** Stands for an object whose class says that it is a secret. */
  protected abstract wrapper(className: string): Out;
  /** One mask for what was built of an object. */
  protected abstract maskWhole(built: Out): Out;

  /** `program` is the one that the value is the arguments of. */
  protected value(value: unknown, verdict: Verdict, program?: unknown): Out {
    if (typeof value === 'string') return this.text(value, verdict);
    if (typeof value === 'number' || typeof value === 'bigint') {
      const digits = describePrimitive(value);
      return this.masker.isSecretNumber(digits, verdict) ? this.text(digits, 'listed') : this.scalar(value);
    }
    if (typeof value === 'boolean' || value === null || value === undefined) return this.scalar(value);
    if (typeof value !== 'object' || types.isProxy(value)) return this.unread(value, verdict);
    return this.again(value, verdict) ?? this.object(value, verdict, program);
  }

  protected object(value: object, verdict: Verdict, program: unknown): Out {
    this.ancestors.push(value);
    try {
      const built = this.content(value, verdict, program);
      return isMaskedWhole(value, verdict) ? this.maskWhole(built) : built;
    } finally {
      this.ancestors.pop();
    }
  }

  private content(value: object, verdict: Verdict, program: unknown): Out {
    if (Array.isArray(value)) return this.list(value, verdict, program);
    if (isPlain(value)) return this.record(value, verdict);
    const [name = '', ...extended] = classNames(value);
    if (!SECRET_WRAPPER.test(name)) return this.instance(value, verdict, program);
    // One that extends a class such as String or Map is not shown either, but its call may quote what it holds.
    if (extended.length > 1) this.instance(value, verdict, program);
    return this.wrapper(name);
  }

  /** Visits a field of `holder`, which itself stands under `outer`. */
  protected field(holder: object, key: Naming, value: unknown, outer: Verdict): Out {
    const program = key.role === 'argv' ? programBeside(holder) : undefined;
    return this.value(value, verdictOnField(holder, key, outer, this.masker.scanner), program);
  }

  /** Visits an item of a list of `size` items. `given` is only for a string. */
  protected item(previous: unknown, item: unknown, size: number, outer: Verdict, given?: Span[]): Out {
    const verdict = verdictOnItem(previous, item, size, outer, this.masker.scanner);
    return given ? this.text(item as string, verdict, given) : this.value(item, verdict);
  }

  /** A function that visits one of `items`, which may be the words of a command, or else something in its place. */
  protected itemVisitor(
    items: unknown[],
    size: number,
    outer: Verdict,
    program: unknown,
  ): (at: number, replacement?: unknown) => Out {
    const inArgv = findInArgv(items, program, this.masker.scanner);
    return (at, replacement) => {
      const given = inArgv?.[at];
      return this.item(
        at > 0 ? items[at - 1] : undefined,
        given ? items[at] : (replacement ?? items[at]),
        size,
        outer,
        given,
      );
    };
  }
}
