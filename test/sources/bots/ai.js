import { generateText, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { recordAgent } from '../../../dist/ai.js';
import { MOVE, move } from './game.js';

export const USAGE = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

export function callPart({ id, name, args }) {
  return { type: 'tool-call', toolCallId: id, toolName: name, input: JSON.stringify(args) };
}

export function modelOf(turns) {
  const left = [...turns];
  return new MockLanguageModelV3({
    async doGenerate() {
      const content = left.shift() ?? [{ type: 'text', text: 'done' }];
      const finishReason = { unified: content[0].type === 'text' ? 'stop' : 'tool-calls' };
      return { content, finishReason, usage: USAGE, warnings: [] };
    },
  });
}

/** Plays turns of calls, and returns all that the model was told. */
export async function play(recorder, turns, options, execute = move) {
  const tools = { move: tool({ description: 'Moves', inputSchema: MOVE, execute }) };
  const model = modelOf(turns.map((calls) => calls.map(callPart)));
  const settings = { model, prompt: 'play', stopWhen: stepCountIs(20), tools };
  const { text } = await generateText(recorder ? recordAgent(recorder, settings, options) : settings);
  return { text, told: model.doGenerateCalls.map(({ prompt, tools }) => ({ prompt, tools })) };
}
