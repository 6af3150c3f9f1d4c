// A LangChain tool in a run with results. A callback cannot stand in for a tool, so src/rerun/langchain.ts does that.
import { peek } from '../../outcome/peek.js';
import { internalsOf } from '../../recorder/internals.js';
import type { KeptCall } from '../../recorder/results/exchange.js';
import { rerunSlot } from '../../recorder/results/rerun-slot.js';
import type { CallRecorder } from '../calls.js';

rerunSlot.usesLangChain = true;

/** The fields of the message that LangChain made of a tool's value. */
export interface KeptToolMessage {
  toolMessage: Record<'content' | 'artifact' | 'status' | 'name' | 'tool_call_id', unknown>;
}

function keptOutput(output: unknown): unknown {
  if (peek(output, 'tool_call_id') === undefined) return output;
  const keys = ['content', 'artifact', 'status', 'name', 'tool_call_id'];
  return { toolMessage: Object.fromEntries(keys.map((key) => [key, peek(output, key)])) };
}

/** Call when a tool starts. In a rerun it throws if the tool's own function would run. */
export function keepToolCall(
  recorder: CallRecorder,
  tool: string,
  args: unknown,
): Pick<KeptCall, 'resolve' | 'reject'> | undefined {
  const exchange = internalsOf(recorder).exchange?.(tool, () => ({ args }));
  if (!exchange) return undefined;
  if (!exchange.answer) return { resolve: (output) => exchange.resolve(keptOutput(output)), reject: exchange.reject };
  // The tool takes it a moment later, or never.
  exchange.answer.catch(() => {});
  const toolCall = rerunSlot.langChainCalls?.getStore();
  if (toolCall) return void (toolCall.answer = exchange.answer);
  throw exchange.refuse(
    `The tool ${JSON.stringify(tool)} is from a copy of @langchain/core that black-box-recorder cannot import. Wrap its function in recorder.wrap.`,
  );
}
