import * as ai6 from 'ai';
import * as ai7 from 'ai-7';
import { generateText, simulateReadableStream, streamText, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { recordAgent, recordStep, recordTools } from '../../src/sources/ai.js';
import { analyze } from '../../src/index.js';
import { callPart, modelOf, USAGE } from './bots/ai.js';
import { MOVE } from './bots/game.js';
import { callsIn, scratchRecorder, toolCallsIn } from './recorded.js';

const CALL = callPart({ id: 'c1', name: 'move', args: { to: 'e4' } });

async function streamed(tools, onStepFinish) {
  const chunks = [
    CALL,
    { ...CALL, toolCallId: 'c2', input: '{' },
    { type: 'finish', finishReason: { unified: 'tool-calls' }, usage: USAGE },
  ];
  const model = new MockLanguageModelV3({ doStream: async () => ({ stream: simulateReadableStream({ chunks }) }) });
  const results = [];
  for await (const part of streamText({ model, tools, prompt: 'play', onStepFinish }).fullStream)
    if (part.type === 'tool-result') results.push([part.output, part.preliminary]);
  return results;
}

test('a streaming tool keeps its preliminary results, and ends with its last', async () => {
  const recorder = await scratchRecorder();
  async function* execute() {
    yield 'thinking';
    yield { ok: false, code: 'MATCH_OVER' };
  }
  const tools = { move: tool({ inputSchema: MOVE, execute }) };
  const plain = await streamed(tools);
  expect(plain).toHaveLength(3);
  expect(await streamed(recordTools(recorder, tools), (step) => recordStep(recorder, step))).toEqual(plain);
  expect(callsIn(recorder.trail())).toMatchObject([
    { id: 'c1', code: 'MATCH_OVER' },
    { id: 'c2', code: 'BAD_REQUEST' },
  ]);
});

test('a stream that throws or is left early ends its call, and is closed', async () => {
  const recorder = await scratchRecorder();
  const error = Object.assign(new Error('gone'), { code: 'EPIPE' });
  let closed = 0;
  async function* execute() {
    try {
      yield 1;
      throw error;
    } finally {
      closed++;
    }
  }
  const { move } = recordTools(recorder, { move: { execute } });
  for await (const item of move.execute()) if (item) break;
  const items = move.execute();
  await items.next();
  await expect(items.next()).rejects.toBe(error);
  expect(closed).toBe(2);
  expect(callsIn(recorder.trail())).toMatchObject([{ code: 'CANCELLED' }, { code: 'EPIPE' }]);
});

test('a synchronous tool stays synchronous, with its this, its schema and its parameter count', async () => {
  class Counter {
    #count = 0;
    inputSchema = MOVE;
    execute(_input, _options) {
      return ++this.#count;
    }
    toModelOutput() {
      return this.#count;
    }
  }
  const asked = { inputSchema: MOVE };
  const tools = recordTools(await scratchRecorder(), Object.freeze({ count: Object.freeze(new Counter()), asked }));
  expect([tools.count.execute(), tools.count.toModelOutput(), tools.count.execute.length]).toEqual([1, 1, 2]);
  expect(tools.count.inputSchema).toBe(MOVE);
  expect(tools.asked).toBe(asked);
});

test('a denied approval and a call that the provider ran are recorded', async () => {
  const recorder = await scratchRecorder();
  const tools = recordTools(recorder, { move: tool({ inputSchema: MOVE, needsApproval: true, execute: () => 1 }) });
  const onStepFinish = (step) => recordStep(recorder, step);
  const first = await generateText({ model: modelOf([[CALL]]), tools, prompt: 'play', onStepFinish });
  const { approvalId } = first.content.find(({ type }) => type === 'tool-approval-request');
  const denial = { type: 'tool-approval-response', approvalId, approved: false, reason: 'too risky' };
  const search = { toolCallId: 's1', toolName: 'search', providerExecuted: true, dynamic: true };
  await generateText({
    model: modelOf([
      [
        { type: 'tool-call', input: '{}', ...search },
        { type: 'tool-result', result: 'found', ...search },
      ],
    ]),
    tools,
    messages: [{ role: 'user', content: 'play' }, ...first.response.messages, { role: 'tool', content: [denial] }],
    onStepFinish,
  });
  expect(callsIn(recorder.trail())).toMatchObject([
    { tool: 'move', id: 'c1', code: 'DENIED', error: 'too risky' },
    { tool: 'search', id: 's1', ok: true },
  ]);
});

describe.each([
  [6, ai6],
  [7, ai7],
])(
  'recordAgent on version %i',
  (version, { customProvider, generateText, hasToolCall, stepCountIs, ToolLoopAgent }) => {
    const move = { inputSchema: MOVE, execute: () => 'moved' };

    test("a user's denial is recorded once, also by recordStep alone", async () => {
      const recorder = await scratchRecorder();
      const tools = { move: { ...move, needsApproval: true } };
      const first = await generateText(recordAgent(recorder, { model: modelOf([[CALL]]), tools, prompt: 'play' }));
      const { approvalId } = first.content.find(({ type }) => type === 'tool-approval-request');
      const denial = { type: 'tool-approval-response', approvalId, approved: false, reason: 'too risky' };
      const messages = [
        { role: 'user', content: 'play' },
        ...first.response.messages,
        { role: 'tool', content: [denial] },
      ];
      await generateText(recordAgent(recorder, { model: modelOf([]), tools, messages }));
      const onStepFinish = (step) => recordStep(recorder, step);
      await generateText({ model: modelOf([]), tools, messages, onStepFinish, include: { requestMessages: true } });
      const denied = { tool: 'move', id: 'c1', code: 'DENIED', error: 'too risky' };
      expect(toolCallsIn(recorder.trail())).toMatchObject([denied, denied]);
    });

    test('a model that is given by its id is recorded once it has answered', async () => {
      const recorder = await scratchRecorder();
      vi.stubGlobal('AI_SDK_DEFAULT_PROVIDER', customProvider({ languageModels: { m: modelOf([]) } }));
      onTestFinished(() => void vi.unstubAllGlobals());
      await generateText(recordAgent(recorder, { model: 'm', prompt: 'play' }));
      expect(callsIn(recorder.trail())).toMatchObject([
        { tool: 'model', ok: true, model: { name: 'm', inputTokens: 1 } },
      ]);
    });

    test.runIf(version === 7)("a policy's denial is recorded, also by recordStep alone", async () => {
      const recorder = await scratchRecorder();
      const settings = () => ({
        model: modelOf([[CALL]]),
        tools: { move },
        prompt: 'play',
        toolApproval: { move: 'denied' },
        stopWhen: stepCountIs(5),
      });
      await generateText(recordAgent(recorder, settings()));
      await generateText({ ...settings(), onStepEnd: (step) => recordStep(recorder, step) });
      const denied = { tool: 'move', id: 'c1', args: { to: 'e4' }, code: 'DENIED' };
      expect(toolCallsIn(recorder.trail())).toMatchObject([denied, denied]);
    });

    test("a stop at a tool that the bot waits for is no step limit, and the bot's callbacks still run", async () => {
      const recorder = await scratchRecorder();
      const seen = [];
      const model = modelOf([[CALL], [{ ...CALL, toolName: 'finish' }]]);
      const settings = {
        ...{ model, tools: { move, finish: move }, stopWhen: [stepCountIs(2), hasToolCall('finish')] },
        prepareStep: ({ model }) => (seen.push('prepare'), { model }),
        onStepFinish: () => void seen.push('finish'),
      };
      await new ToolLoopAgent(recordAgent(recorder, settings)).generate({ prompt: 'play' });
      expect(seen).toEqual(['prepare', 'finish', 'prepare', 'finish']);
      expect(callsIn(recorder.trail()).map(({ tool }) => tool)).toEqual(['model', 'move', 'model', 'finish']);
    });
  },
);

test('the same call in one turn after another is no loop, though no model call is recorded', async () => {
  const recorder = await scratchRecorder();
  const tools = recordTools(recorder, { move: tool({ inputSchema: MOVE, execute: () => 'moved' }) });
  for (let turn = 0; turn < 6; turn++) await generateText({ model: modelOf([[CALL]]), tools, prompt: 'play' });
  expect(analyze(recorder.trail()).root).toBeNull();
  const model = modelOf(Array(6).fill([CALL]));
  await generateText({ model, tools, prompt: 'play', stopWhen: ai6.stepCountIs(6) });
  expect(analyze(recorder.trail()).root).toMatchObject({ n: 13, tool: 'move', code: 'LOOP' });
});
