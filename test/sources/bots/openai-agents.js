import { Agent, Runner, setTracingDisabled, tool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { recordRunner, recordTool } from '../../../dist/openai-agents.js';
import { MOVE, move } from './game.js';

setTracingDisabled(true);

export function agentOf(tools, turns) {
  const replies = turns.map((calls) => calls.map(({ id, name, args }) => functionCall(name, args, { callId: id })));
  return new Agent({ name: 'player', tools, model: new ScriptedModel([...replies, [assistantMessage('done')]]) });
}

/** Plays turns of calls, and returns all that the model was told. */
export async function play(recorder, turns, options, execute = move) {
  const makeTool = recorder ? recordTool(recorder, tool, options) : tool;
  const agent = agentOf([makeTool({ name: 'move', description: 'Moves', parameters: MOVE, execute })], turns);
  const runner = new Runner({ toolNotFoundBehavior: 'return_error_to_model' });
  const { finalOutput } = await (recorder ? recordRunner(recorder, runner) : runner).run(agent, 'play');
  return { text: finalOutput, told: agent.model.calls.map(({ request: { input, tools } }) => ({ input, tools })) };
}
