// Knows which run and which calls the bot's code is in now.
import type { AsyncLocalStorage } from 'node:async_hooks';
import type { RunScope } from '../../fields/redactor.js';
import type { Answerer } from '../../rerun/results/exchange.js';
import { currentRerun } from '../../rerun/slot.js';
import { Expecting } from './expecting.js';
import { labelsOf, type Scope } from './scope.js';
import type { Fits, OpenCall } from './types.js';

const NO_SCOPE: Scope = { runs: [], calls: [], logs: [] };

export class Context {
  /** Made by the first run, since on Node 20 it slows every `await` of the process. */
  #storage: AsyncLocalStorage<Scope> | undefined;
  /** Until then, a scope lasts only while its function is on the stack. */
  #onStack: Scope | undefined;
  readonly expecting = new Expecting();

  get scope(): Scope | undefined {
    return this.#storage?.getStore() ?? this.#onStack;
  }

  /** The rerun that the code is in. It answers calls, and nothing is written or saved. */
  get answerer(): Answerer | undefined {
    return currentRerun();
  }

  /** What a line that is written now says of its run. */
  labels(): RunScope | undefined {
    return labelsOf(this.scope);
  }

  /** The same for a guard's line. What a guard decides in an incoming request concerns the whole bot. */
  guardLabels(): RunScope | undefined {
    return this.scope?.runs.at(-1)?.request ? undefined : this.labels();
  }

  /** Puts the rest of this callback, and all that it starts, in `scope`. */
  enter(scope: Scope): void {
    this.#storage?.enterWith(scope);
  }

  /** `fn`, made to run in `scope`. It is bound, to add few frames to the bot's stack traces. */
  bind<Value>(scope: Scope, fn: () => Value): () => Value {
    if (this.#storage) return this.#storage.run.bind(this.#storage, scope, fn) as () => Value;
    return () => {
      const outer = this.#onStack;
      this.#onStack = scope;
      try {
        return fn();
      } finally {
        this.#onStack = outer;
      }
    };
  }

  /** Runs `fn` in `scope`, or outside any. */
  run<Value>(scope: Scope | undefined, fn: () => Value): Value {
    if (scope === this.scope) return fn();
    return this.#storage ? this.#storage.run(scope ?? NO_SCOPE, fn) : this.bind(scope ?? NO_SCOPE, fn)();
  }

  followAwaits(): void {
    this.#storage ??= new (process.getBuiltinModule('node:async_hooks').AsyncLocalStorage)();
  }

  close(): void {
    this.#storage?.disable();
    this.#storage = undefined;
  }

  /** The context is not enough: a framework's callback cannot set it, and a client's queue loses it. */
  enclosing(fits: Fits, groups: string[]): OpenCall | undefined {
    const { scope } = this;
    const found =
      scope?.calls.findLast(({ shared }) => shared && fits(shared, 'inside')) ??
      this.expecting.find(groups, fits, scope?.labels?.run);
    // A layer may do other work first, such as fetch a token. The call then goes on expecting.
    if (found && fits(found.shared!, 'beside')) this.expecting.delete(found);
    return found?.shared!.call;
  }
}
