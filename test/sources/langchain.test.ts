import { AIMessage, ToolMessage } from '@langchain/core/messages';
import { StructuredTool } from '@langchain/core/tools';
import { FakeStreamingChatModel } from '@langchain/core/utils/testing';
import { interrupt, MemorySaver } from '@langchain/langgraph';
import { tool } from 'langchain';
import { expect, test } from 'vitest';
import { recordToolCalls } from '../../src/sources/langchain.js';
import { MOVE } from './bots/game.js';
import { agentOf, PROMPT } from './bots/langchain.js';
import { toolCallsIn, scratchRecorder } from './recorded.js';

const TURNS = [[{ id: 'c1', name: 'move', args: { to: 'e4' } }]];
const toolOf = (execute) => tool(execute, { name: 'move', description: 'Moves', schema: MOVE });

async function recorded(run) {
  const recorder = await scratchRecorder();
  await run({ callbacks: [recordToolCalls(recorder)], configurable: { thread_id: 't1' } });
  return toolCallsIn(recorder.trail());
}

test('a tool written as a class is recorded under its own name', async () => {
  class Mover extends StructuredTool {
    name = 'move';
    description = 'Moves';
    schema = MOVE;
    _call = async () => 'moved';
  }
  const calls = await recorded((config) => agentOf([new Mover()], TURNS).invoke(PROMPT, config));
  expect(calls).toMatchObject([{ tool: 'move', ok: true }]);
});

test('a tool invoked without an agent is recorded, with its arguments as an object', async () => {
  const calls = await recorded((config) => toolOf(() => 'moved').invoke({ to: 'e4' }, config));
  expect(calls).toMatchObject([{ tool: 'move', args: { to: 'e4' }, ok: true }]);
});

test('a returned message with the error status is one failure', async () => {
  const failed = new ToolMessage({ tool_call_id: 'c1', status: 'error', content: 'ENOENT: no such board' });
  const calls = await recorded((config) => agentOf([toolOf(() => failed)], TURNS).invoke(PROMPT, config));
  expect(calls).toMatchObject([{ id: 'c1', code: 'ENOENT', error: 'ENOENT: no such board' }]);
});

test('a pause for a person is no failure', async () => {
  const agent = agentOf([toolOf(() => interrupt('sure?'))], TURNS, { checkpointer: new MemorySaver() });
  const calls = await recorded((config) => agent.invoke(PROMPT, config));
  expect(calls).toMatchObject([{ state: 'unknown', note: 'GraphInterrupt' }]);
});

test('arguments that are not JSON are recorded as bad input', async () => {
  const invalid_tool_calls = [{ id: 'c1', name: 'move', args: '{', error: 'Malformed args.' }];
  const message = new AIMessage({ content: '', invalid_tool_calls });
  const model = Object.assign(new FakeStreamingChatModel({}), {
    _generate: async () => ({ generations: [{ text: '', message }] }),
  });
  const calls = await recorded((config) => model.invoke('play', config));
  expect(calls).toMatchObject([{ tool: 'move', id: 'c1', code: 'BAD_REQUEST', error: 'Malformed args.' }]);
});
