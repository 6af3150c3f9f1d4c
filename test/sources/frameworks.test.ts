import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import * as ai from './bots/ai.js';
import { OUTPUT } from './bots/game.js';
import * as langchain from './bots/langchain.js';
import * as openaiAgents from './bots/openai-agents.js';
import { toolCallsIn, refusingRecorder, rootAfterKill, scratchRecorder } from './recorded.js';

const moveTo = (to, id = `call-${to}`) => ({ id, name: 'move', args: { to } });

describe.each([
  ['ai', ai],
  ['openai-agents', openaiAgents],
  ['langchain', langchain],
])('%s', (name, { play }) => {
  const turns = [
    [moveTo('e4'), moveTo('again')],
    [moveTo('throw')],
    [moveTo('refuse')],
    [moveTo(5)],
    [{ id: 'call-fly', name: 'fly', args: {} }],
  ];

  test('the model is told the same with the adapter as without', async () => {
    const plain = await play(undefined, turns);
    expect(JSON.stringify(plain)).toContain(OUTPUT);
    expect(await play(await scratchRecorder(), turns)).toEqual(plain);
  });

  test('each call is recorded once with its id and code, and its output is not', async () => {
    const recorder = await scratchRecorder();
    await play(recorder, turns, { writes: ['move'] });
    expect(toolCallsIn(recorder.trail())).toMatchObject([
      { tool: 'move', id: 'call-e4', kind: 'write', args: { to: 'e4' }, ok: true, code: null },
      { id: 'call-again', ok: true, duplicate: true },
      { id: 'call-throw', ok: false, code: 'RATE_LIMITED', retry_after_ms: 2000, error: 'slow down' },
      { id: 'call-refuse', ok: false, code: 'ILLEGAL_MOVE', error: 'not there' },
      { id: 'call-5', kind: 'write', args: name === 'openai-agents' ? {} : { to: 5 }, code: 'BAD_REQUEST' },
      { tool: 'fly', id: 'call-fly', code: 'UNKNOWN_TOOL' },
    ]);
    expect(JSON.stringify(recorder.trail())).not.toContain(OUTPUT);
  });

  test("a secret in refused input is not recorded, though the framework's message quotes it", async () => {
    const recorder = await scratchRecorder();
    const password = `pw${randomBytes(4).toString('hex')}`;
    await play(recorder, [[{ id: 'c1', name: 'move', args: { to: 5, password } }]]);
    expect(toolCallsIn(recorder.trail())).toMatchObject([{ code: 'BAD_REQUEST' }]);
    expect(JSON.stringify(recorder.trail())).not.toContain(password);
  });

  test('classify reads a failure that a tool reports in its own way', async () => {
    const recorder = await scratchRecorder();
    const classify = (value, tool) => (value === 'no mana' ? { code: `NO_MANA_${tool}` } : undefined);
    await play(recorder, [[moveTo('no mana')], [moveTo('fine')]], { classify }, ({ to }) => to);
    expect(toolCallsIn(recorder.trail())).toMatchObject([{ ok: false, code: 'NO_MANA_move' }, { ok: true }]);
  });

  test('a classify that throws changes nothing for the bot', async () => {
    const recorder = await scratchRecorder();
    const classify = () => JSON.parse('{');
    expect(await play(recorder, [[moveTo('e4')]], { classify })).toEqual(await play(undefined, [[moveTo('e4')]]));
    expect(toolCallsIn(recorder.trail())).toMatchObject([{ state: 'unknown', note: 'classify threw' }]);
  });

  test('a strict recorder that refuses the start line keeps the tool from running', async () => {
    let runs = 0;
    const { told } = await play(await refusingRecorder(), [[moveTo('e4')]], {}, () => ++runs);
    expect(runs).toBe(0);
    expect(JSON.stringify(told)).toMatch(/cannot write|were deleted|An error occurred/);
  });

  test('a forgotten await is refused where the adapter is set up', async () => {
    await expect(play(Promise.resolve(), [])).rejects.toThrow('recorder must be what openRecorder resolves to');
  });

  test('a kill -9 inside a tool leaves it in flight', async () => {
    const root = await rootAfterKill(`
      const { play } = await import('./test/sources/bots/${name}.js');
      await play(recorder, ${JSON.stringify([[moveTo('e4')], [moveTo('die')]])});`);
    expect(root).toMatchObject({ tool: 'move', code: 'IN_FLIGHT' });
  });
});
