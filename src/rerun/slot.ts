// Where `rerun` meets the bot's recorder, which may come from another copy of this package.
import type { AsyncLocalStorage } from 'node:async_hooks';
import type { Answerer } from './results/exchange.js';

interface RerunSlot {
  /** Made by the first rerun, so that a bot in production does not pay for it. */
  storage?: AsyncLocalStorage<Answerer>;
  /** The LangChain adapter has been loaded. */
  usesLangChain?: true;
  /** The call of a LangChain tool that is under way, in which the adapter leaves the answer. */
  langChainCalls?: AsyncLocalStorage<{ answer?: Promise<unknown> }>;
}

const SLOT = Symbol.for('black-box-recorder.rerun');

// Sealed, since Jest empties the objects on its global after each test file, and a rerun's guards outlive that.
export const rerunSlot: RerunSlot = ((globalThis as { [SLOT]?: RerunSlot })[SLOT] ??= Object.seal({
  storage: undefined,
  usesLangChain: undefined,
  langChainCalls: undefined,
}));

export function currentRerun(): Answerer | undefined {
  return rerunSlot.storage?.getStore();
}
