import { StructuredTool, tool } from '@langchain/core/tools';
import { expect, test } from 'vitest';
import { recordTools } from '../../src/sources/ai.js';
import { recordToolCalls } from '../../src/sources/langchain.js';
import { recordTransport } from '../../src/sources/mcp/index.js';
import { rerun } from '../../src/rerun/index.js';
import { MOVE, OUTPUT } from '../sources/bots/game.js';
import { callEach, gameServer, INFO, SDKS } from '../sources/bots/mcp.js';
import { errorOf, mustNotRun, recordRun, testRecorder } from './support.js';

const movesTo = (...places) => places.map((to) => [{ id: `call-${to}`, name: 'move', args: { to } }]);

test.for(['ai', 'openai-agents', 'langchain'])("a rerun answers %s's tools, and runs none", async (framework) => {
  const { play } = await import(`../sources/bots/${framework}.js`);
  const turns = movesTo('e4', 'refuse', 'throw');
  const { path, value } = await recordRun((recorder) => play(recorder, turns));
  expect(JSON.stringify(value)).toContain(OUTPUT);

  const recorder = await testRecorder();
  let runs = 0;
  const again = (moves) => rerun(path, () => play(recorder, moves, undefined, () => runs++));
  expect(await again(turns)).toEqual(value);
  expect(await errorOf(again(movesTo('d4')))).toMatchObject({ code: 'BLACKBOX_DIVERGED' });
  expect([runs, recorder.trail().entries]).toEqual([0, []]);
});

test('a LangChain tool that is a class, or has an artifact, is answered too, and works as before outside a rerun', async () => {
  let runs = 0;
  class Mover extends StructuredTool {
    name = 'move';
    description = 'Moves';
    schema = MOVE;
    _call = async () => ({ runs: ++runs });
  }
  const drawer = tool(() => ['drawn', { runs: ++runs }], {
    name: 'draw',
    schema: MOVE,
    responseFormat: 'content_and_artifact',
  });
  const mover = new Mover();
  async function bot(recorder) {
    const config = () => ({ callbacks: [recordToolCalls(recorder)] });
    const { content, artifact } = await drawer.invoke(
      { type: 'tool_call', id: 'c1', name: 'draw', args: { to: 'e4' } },
      config(),
    );
    return [content, artifact, await mover.invoke({ to: 'e4' }, config())];
  }
  const { path, value, recorder } = await recordRun(bot);
  expect(await rerun(path, () => bot(recorder))).toEqual(value);
  expect(await bot(recorder)).toEqual(['drawn', { runs: 3 }, { runs: 4 }]);
});

test('of a tool that streams, a rerun gives the last item', async () => {
  async function* execute() {
    yield* ['thinking', 'done'];
  }
  async function bot(recorder, run) {
    const result = await recordTools(recorder, { move: { execute: run } }).move.execute({}, {});
    let last = result;
    if (typeof result !== 'string') for await (last of result);
    return last;
  }
  const { path, value, recorder } = await recordRun((recorder) => bot(recorder, execute));
  expect([value, await rerun(path, () => bot(recorder, mustNotRun))]).toEqual(['done', 'done']);
});

test.for(['1', '2'])('an MCP client of SDK %s connects, lists and calls with no server', async (generation) => {
  const sdk = SDKS[generation];
  const calls = [...['e4', 'refuse', 'throw', 5].map((to) => ['move', { to }]), ['fly', {}]];
  async function bot(recorder, transport) {
    const client = new sdk.Client(INFO);
    await client.connect(recordTransport(recorder, transport));
    const endings = await callEach(client, calls);
    await client.close();
    return endings;
  }
  const [clientEnd, serverEnd] = sdk.InMemoryTransport.createLinkedPair();
  await gameServer(sdk).connect(serverEnd);
  const { path, value, recorder } = await recordRun((recorder) => bot(recorder, clientEnd));
  expect(value).toHaveLength(6);
  expect(await rerun(path, () => bot(recorder, new sdk.StdioClientTransport({ command: 'no-such-program' })))).toEqual(
    value,
  );
});
