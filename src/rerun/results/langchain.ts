// A LangChain tool in a run with results. A callback cannot stand in for a tool, so src/rerun/langchain.ts does that.
import { peek } from '../../outcome/peek.js';
import { rerunSlot } from '../slot.js';
import type { Codec } from './exchange.js';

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

/** In a rerun, the start of the call throws if the tool's own function would run. */
export function langChainCodec(tool: string): Codec {
  return {
    keep: keptOutput,
    answer(call) {
      // The tool takes it a moment later, or never.
      call.answer.catch(() => {});
      const toolCall = rerunSlot.langChainCalls?.getStore();
      if (toolCall) return (toolCall.answer = call.answer);
      throw call.refuse(
        `The tool ${JSON.stringify(tool)} is from a copy of @langchain/core that black-box-recorder cannot import. Wrap its function in recorder.wrap.`,
      );
    },
  };
}
