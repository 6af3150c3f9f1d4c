import { createAgent, FakeToolCallingModel, tool } from 'langchain';
import { recordToolCalls } from '../../../dist/langchain.js';
import { MOVE, move } from './game.js';

export function agentOf(tools, turns, options) {
  return createAgent({ model: new FakeToolCallingModel({ toolCalls: [...turns, []] }), tools, ...options });
}

export const PROMPT = { messages: [{ role: 'user', content: 'play' }] };

/** Plays turns of calls, and returns all that the model was told. */
export async function play(recorder, turns, options, execute = move) {
  const agent = agentOf([tool(execute, { name: 'move', description: 'Moves', schema: MOVE })], turns);
  const { messages } = await agent.invoke(PROMPT, { callbacks: recorder ? [recordToolCalls(recorder, options)] : [] });
  // The message for bad input holds a stack, which names the caller's line.
  const answers = messages.filter(({ type }) => type === 'tool');
  return { told: answers.map(({ content, status }) => ({ status, content: content.replace(/\n +at .*/g, '') })) };
}
