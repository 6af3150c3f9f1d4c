// Makes LangChain's tools give a rerun's answer in place of running. Outside a rerun they work as before.
import { AsyncLocalStorage } from 'node:async_hooks';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import type { KeptToolMessage } from './results/langchain.js';
import { currentRerun, rerunSlot } from './slot.js';

type Method = (this: Tool, ...args: unknown[]) => unknown;

interface Tool {
  call: Method;
  _call: Method;
  responseFormat?: string;
}

interface Core {
  StructuredTool: { prototype: Tool };
  ToolMessage: new (fields: object) => unknown;
}

// In a variable, so that no bundler looks for a package that the bot may not have.
const PACKAGE = '@langchain/core';
const PATCHED = Symbol.for('black-box-recorder.rerun.patched');

function valueOf(tool: Tool, answer: unknown, { ToolMessage }: Core): unknown {
  const { toolMessage } = Object(answer) as Partial<KeptToolMessage>;
  const value = toolMessage ? new ToolMessage(toolMessage) : answer;
  return tool.responseFormat === 'content_and_artifact' ? [value, toolMessage?.artifact] : value;
}

function isFirstTime(target: object): boolean {
  return !Object.hasOwn(target, PATCHED) && Reflect.defineProperty(target, PATCHED, {});
}

/** `call` checks the input and tells the callbacks, and our callback then leaves the answer for `_call`. */
function patch(core: Core): void {
  const { prototype } = core.StructuredTool;
  if (!isFirstTime(prototype)) return;
  const calls = (rerunSlot.langChainCalls ??= new AsyncLocalStorage());
  const { call } = prototype;
  prototype.call = function (...args) {
    if (!currentRerun()) return call.apply(this, args);
    // Each class of tool has a `_call` of its own.
    const { _call } = this;
    if (isFirstTime(this)) {
      this._call = (...inner) =>
        calls.getStore()?.answer?.then((answer) => valueOf(this, answer, core)) ?? _call.apply(this, inner);
    }
    return calls.run({}, () => call.apply(this, args));
  };
}

/** Patches the ES module, and the CommonJS one if the bot has loaded that. Either may be absent. */
export async function answerLangChainTools(): Promise<void> {
  const require = createRequire(join(process.cwd(), 'rerun.js'));
  const loaders = [
    (name: string): Promise<object> => import(/* @vite-ignore */ /* webpackIgnore: true */ name),
    (name: string): object => require.cache[require.resolve(`${PACKAGE}/tools`)] && require(name),
  ];
  await Promise.allSettled(
    loaders.map(async (load) =>
      patch({ ...(await load(`${PACKAGE}/tools`)), ...(await load(`${PACKAGE}/messages`)) } as Core),
    ),
  );
}
