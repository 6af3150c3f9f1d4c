import { afterEach, describe, expect, test, vi } from 'vitest';
import { recordFetch } from '../../../src/sources/fetch.js';
import { eventually } from '../../support/processes.js';
import { serve } from '../http.js';
import { callsIn, scratchRecorder } from '../recorded.js';
import { scriptedModel, SDKS } from './wire.js';

const QUESTION = { role: 'user', content: 'a private question' };

afterEach(() => vi.unstubAllGlobals());

async function setUp(api, script, options) {
  const { origin } = await serve(scriptedModel(script));
  const recorder = await scratchRecorder({ durability: 'memory' });
  vi.stubGlobal('fetch', recordFetch(recorder, fetch));
  const sdk = await SDKS[api](origin, options);
  async function read(isStream) {
    const reply = await sdk.ask([QUESTION], isStream);
    if (isStream) for await (const part of reply) void part;
  }
  return { ...sdk, read, recorder, calls: () => callsIn(recorder.trail()) };
}

describe.for(Object.keys(SDKS))('%s', (api) => {
  describe.for([false, true])('streamed: %s', (isStream) => {
    test('a call has its model, tokens, sizes and tools, and nothing that was said', async () => {
      const tools = [
        ['search', { query: 'a private query' }],
        ['search', {}],
        ['open', {}],
      ];
      const { read, calls, recorder } = await setUp(api, () => ({ tools }));
      await read(isStream);
      expect(calls()).toMatchObject([{ ok: true }]);
      expect(calls()[0].model).toEqual({
        name: 'm-2025',
        inputTokens: 100,
        outputTokens: 20,
        finish: { chat: 'tool_calls', responses: 'completed', anthropic: 'tool_use', gemini: 'STOP' }[api],
        requestId: 'reply-1',
        calls: ['search', 'search', 'open'],
        messages: 1,
        requestBytes: expect.toSatisfy((bytes) => bytes > 50),
        responseBytes: expect.toSatisfy((bytes) => bytes > 200),
        conversation: expect.stringMatching(/^[\da-f]{8}$/),
      });
      expect(JSON.stringify(recorder.trail())).not.toContain('private');
    });

    test('an answer that is cut off or refused is a failure, with its tokens', async () => {
      const { read, calls } = await setUp(api, (turn) => ({ finish: ['length', 'refusal'][turn] }));
      await read(isStream);
      await read(isStream);
      expect(calls()).toMatchObject([
        { ok: false, code: 'TRUNCATED', fault: 'truncated', model: { outputTokens: 20 } },
        { ok: false, code: 'REFUSED', fault: 'refused' },
      ]);
    });
  });

  test.for([
    ['error', { fault: 'overloaded', error: expect.stringContaining('The server is overloaded') }],
    ['cut', { fault: 'network', code: 'UND_ERR_SOCKET' }],
    ['early', { fault: 'network', code: 'STREAM_INCOMPLETE' }],
  ])('a stream that breaks (%s) is a failure', async ([breaks, failure]) => {
    const { read, calls } = await setUp(api, () => ({ breaks }));
    await read(true).catch(() => {});
    expect(calls()).toMatchObject([{ ok: false, ...failure }]);
  });

  test('a stream that stalls is an open call', async () => {
    const { ask, calls } = await setUp(api, () => ({ breaks: 'stall' }));
    let parts = 0;
    const reading = async () => {
      for await (const part of await ask([QUESTION], true)) parts += part ? 1 : 0;
    };
    reading().catch(() => {});
    await eventually(() => parts > 0);
    expect(calls()).toMatchObject([{ state: 'open', model: { name: 'm' } }]);
  });

  test('a caller that breaks out of a stream has cancelled', async () => {
    const { ask, calls, recorder } = await setUp(api, () => ({ breaks: 'stall' }));
    for await (const part of await ask([QUESTION], true)) if (part) break;
    // Gemini's SDK only lets go of the body, which shows when the recorder closes.
    if (api === 'gemini') await recorder.close();
    expect(calls()).toMatchObject([{ code: 'CANCELLED', fault: 'cancelled' }]);
  });

  test('equal tool calls with equal results get equal digests', async () => {
    const queries = ['refunds', 'refunds', 'refunds', 'shipping', 'done'];
    const { ask, answer, calls, recorder } = await setUp(api, (turn) => ({
      tools: [['search', { q: queries[turn] }]],
    }));
    const history = [QUESTION];
    for (const result of ['private', 'private', 'found', 'found', ''])
      history.push(...answer(await ask(history), result));
    const [first, ...rest] = calls().map(({ model }) => model);
    expect(first.results).toBeUndefined();
    expect(rest.map(({ results }) => results)).toMatchObject(Array(4).fill([{ tool: 'search' }]));
    const digests = rest.map(({ results }) => results[0].digest);
    expect(digests.map((digest) => digests.indexOf(digest))).toEqual([0, 0, 2, 3]);
    expect(rest.map(({ conversation }) => conversation)).toEqual(Array(4).fill(first.conversation));
    expect(JSON.stringify(recorder.trail())).not.toMatch(/private|refunds/);
  });
});

test('a conversation that the server keeps has its digests too', async () => {
  const { ask, answer, calls } = await setUp('responses', () => ({ tools: [['search', { q: 'refunds' }]] }));
  let input = [QUESTION];
  for (let turn = 0; turn < 3; turn++) input = answer(await ask(input), 'nothing').slice(-1);
  const [first, second, third] = calls().map(({ model }) => model);
  expect(second).toMatchObject({ conversation: first.conversation, results: [{ tool: 'search' }] });
  expect(third).toMatchObject({ conversation: first.conversation, results: second.results });
});

test('a used-up quota is seen in each attempt, though the SDK reads only the last', async () => {
  const body = { error: { message: 'You exceeded your current quota', code: 'insufficient_quota' } };
  const headers = { 'retry-after-ms': '20', 'x-request-id': 'req-7' };
  const { read, calls } = await setUp('chat', () => ({ status: 429, body, headers }), { maxRetries: 2 });
  await expect(read()).rejects.toMatchObject({ code: 'insufficient_quota' });
  const failure = { code: 'HTTP_429', fault: 'quota', model: { name: 'm', requestId: 'req-7' } };
  expect(calls()).toMatchObject([failure, failure, failure]);
});

test.for([
  ['chat', { code: 'context_length_exceeded', message: "This model's maximum context length is 8192 tokens." }],
  ['responses', { code: 'context_length_exceeded', message: 'Your input exceeds the context window of this model.' }],
  ['anthropic', { type: 'invalid_request_error', message: 'prompt is too long: 210412 tokens > 200000 maximum' }],
  ['gemini', { code: 400, message: 'The input token count (9) exceeds the maximum number of tokens allowed (8).' }],
])('%s: a full context is named', async ([api, error]) => {
  const { read, calls } = await setUp(api, () => ({ status: 400, body: { error } }));
  await expect(read()).rejects.toMatchObject({ status: 400 });
  expect(calls()).toMatchObject([{ fault: 'context', status: 400, model: { messages: 1 } }]);
});
