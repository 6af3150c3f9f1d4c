// Who made a call: in which run, and at which place in the bot's code.
import { placeAmong } from '../../chain/frames.js';
import { framesIn, type Stack, takeStack } from '../../stacks.js';
import type { Scope } from './scope.js';

export interface MadeBy {
  scope?: Scope;
  stack?: Stack;
  /** That of the caller for whom a client's queue was working. */
  queued?: Stack;
}

let working: MadeBy | undefined;

/** The code that called `above`. */
export function madeHere(above: (...args: never[]) => unknown, scope?: Scope): MadeBy {
  return { scope, stack: takeStack(above), queued: working?.stack };
}

/** A property's name outlives a minifier, and this one is looked for in stacks. */
export const queue = {
  workForCaller<Value>(caller: MadeBy | undefined, fn: () => Value): Value {
    const outer = working;
    working = caller;
    try {
      return fn();
    } finally {
      working = outer;
    }
  },
};

/** Not yet redacted. */
export function placeOf({ stack, queued }: MadeBy = {}): string | undefined {
  if (!stack) return undefined;
  // Whoever set the queue in motion is further down the stack, and did not make this call.
  return placeAmong(framesIn(stack, 'workForCaller')) ?? (queued && placeOf({ stack: queued }));
}
