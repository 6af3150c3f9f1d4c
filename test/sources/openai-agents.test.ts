import { Runner, tool } from '@openai/agents';
import { expect, test } from 'vitest';
import { recordRunner, recordTool } from '../../src/sources/openai-agents.js';
import { MOVE, move } from './bots/game.js';
import { agentOf } from './bots/openai-agents.js';
import { toolCallsIn, scratchRecorder } from './recorded.js';

const TURNS = [[{ id: 'c1', name: 'move', args: { to: 'e4' } }]];
const DEFINITION = { description: 'Moves', parameters: MOVE, execute: move };

test('a tool without a name is still named after its function', async () => {
  const recorder = await scratchRecorder();
  await new Runner().run(agentOf([recordTool(recorder, tool)(DEFINITION)], TURNS), 'play');
  expect(toolCallsIn(recorder.trail())).toMatchObject([{ tool: 'move', id: 'c1', ok: true }]);
});

test('a timeout ends the call of a tool that never returns', async () => {
  const recorder = await scratchRecorder();
  const hangs = { ...DEFINITION, name: 'move', timeoutMs: 20, execute: () => new Promise(() => {}) };
  await recordRunner(recorder, new Runner()).run(agentOf([recordTool(recorder, tool)(hangs)], TURNS), 'play');
  expect(toolCallsIn(recorder.trail())).toMatchObject([{ id: 'c1', code: 'TIMEOUT' }]);
});

test("a rejected approval is a denial, and the runner's own formatter still words it", async () => {
  const recorder = await scratchRecorder();
  const runner = recordRunner(recorder, new Runner({ toolErrorFormatter: () => 'not today' }));
  const agent = agentOf([recordTool(recorder, tool)({ ...DEFINITION, needsApproval: true })], TURNS);
  const { state, interruptions } = await runner.run(agent, 'play');
  state.reject(interruptions[0]);
  const { history } = await runner.run(agent, state);
  expect(JSON.stringify(history)).toContain('not today');
  expect(toolCallsIn(recorder.trail())).toMatchObject([{ tool: 'move', id: 'c1', code: 'DENIED' }]);
});

test('a tool that was not made for recording is not taken for a refused one', async () => {
  const recorder = await scratchRecorder();
  const { finalOutput } = await recordRunner(recorder, new Runner()).run(agentOf([tool(DEFINITION)], TURNS), 'play');
  expect(finalOutput).toBe('done');
  expect(toolCallsIn(recorder.trail())).toEqual([]);
});

test('a streamed run is recorded too', async () => {
  const recorder = await scratchRecorder();
  const agent = agentOf([recordTool(recorder, tool)(DEFINITION)], TURNS);
  const result = await recordRunner(recorder, new Runner()).run(agent, 'play', { stream: true });
  for await (const event of result) expect(event.type).toMatch(/_event$/);
  expect(toolCallsIn(recorder.trail())).toMatchObject([{ id: 'c1', ok: true }]);
});
