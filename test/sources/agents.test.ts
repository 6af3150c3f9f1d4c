// The documented set-up of each framework, with its real OpenAI provider and a scripted server.
import { text } from 'node:stream/consumers';
import { createOpenAI } from '@ai-sdk/openai';
import { ChatOpenAI } from '@langchain/openai';
import * as agents from '@openai/agents';
import * as ai6 from 'ai';
import * as ai7 from 'ai-7';
import * as langchain from 'langchain';
import OpenAI from 'openai';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { recordAgent } from '../../src/sources/ai.js';
import { recordFetch } from '../../src/sources/fetch.js';
import { recordToolCalls } from '../../src/sources/langchain.js';
import { recordRunner, recordTool } from '../../src/sources/openai-agents.js';
import { analyze } from '../../src/index.js';
import { serve } from './http.js';
import { callsIn, scratchRecorder } from './recorded.js';

agents.setTracingDisabled(true);
globalThis.AI_SDK_LOG_WARNINGS = false;
// No framework may reach any host but the scripted server.
const nodeFetch = fetch;
vi.stubGlobal('fetch', (input, init) => {
  expect(new URL(input.url ?? input).hostname).toBe('127.0.0.1');
  return nodeFetch(input, init);
});

const STEPS = 6;
const QUERY = z.object({ query: z.string() });
const WORDS = ['refund', 'shipping', 'warranty', 'returns', 'billing', 'privacy', 'stock'];
const search = ({ query }) => `Nothing found for "${query}".`;

const withAi =
  ({ generateText, streamText, stepCountIs }) =>
  async (recorder, connection, stream) => {
    const settings = recordAgent(recorder, {
      ...{ model: createOpenAI(connection).chat('m'), prompt: 'Find it.', maxRetries: 0, stopWhen: stepCountIs(STEPS) },
      tools: { search: { inputSchema: QUERY, execute: search } },
    });
    await (stream ? streamText({ ...settings, onError() {} }).consumeStream() : generateText(settings));
  };

async function withOpenAiAgents(recorder, connection, stream) {
  const openAIClient = new OpenAI({ ...connection, maxRetries: 0 });
  const modelProvider = new agents.OpenAIProvider({ openAIClient, useResponses: false });
  const tool = recordTool(
    recorder,
    agents.tool,
  )({ name: 'search', description: 'Searches', parameters: QUERY, execute: search });
  const agent = new agents.Agent({ name: 'helper', model: 'm', tools: [tool] });
  const result = await recordRunner(recorder, new agents.Runner({ modelProvider })).run(agent, 'Find it.', {
    maxTurns: STEPS,
    stream,
  });
  await result.completed;
}

async function withLangChain(recorder, configuration, stream) {
  const model = new ChatOpenAI({ model: 'm', apiKey: 'none', maxRetries: 0, configuration });
  // Its own way of counting downloads a tokenizer.
  model.getNumTokens = async () => 1;
  const agent = langchain.createAgent({ model, tools: [langchain.tool(search, { name: 'search', schema: QUERY })] });
  const config = { callbacks: [recordToolCalls(recorder)], recursionLimit: 2 * STEPS };
  if (!stream) return agent.invoke({ messages: 'Find it.' }, config);
  const chunks = await agent.stream({ messages: 'Find it.' }, { ...config, streamMode: 'messages' });
  await chunks.pipeTo(new WritableStream());
}

/** `script(count)` gives each reply: `{ query }` calls the tool, `{ finish }` answers, `{ status, error }` fails. */
function chatServer(script) {
  let count = 0;
  return serve(async (request, response) => {
    const { stream } = JSON.parse(await text(request));
    const { query, finish = 'tool_calls', status = 200, error } = script(count++);
    const call = {
      index: 0,
      id: `call_${count}`,
      type: 'function',
      function: { name: 'search', arguments: JSON.stringify({ query }) },
    };
    const message = query
      ? { role: 'assistant', content: null, tool_calls: [call] }
      : { role: 'assistant', content: 'Here' };
    const usage = { prompt_tokens: 100 * count, completion_tokens: 20, total_tokens: 100 * count + 20 };
    const reply = (choice, more) =>
      JSON.stringify({ id: `reply_${count}`, created: 1, model: 'm', choices: [{ index: 0, ...choice }], ...more });
    response.writeHead(status, { 'content-type': stream && !error ? 'text/event-stream' : 'application/json' });
    if (error) return response.end(JSON.stringify({ error }));
    if (!stream) return response.end(reply({ message, finish_reason: finish }, { usage }));
    const events = [reply({ delta: message }), reply({ delta: {}, finish_reason: finish }, { usage }), '[DONE]'];
    response.end(events.map((data) => `data: ${data}\n\n`).join(''));
  });
}

const SETUPS = [
  ['ai 6', withAi(ai6)],
  ['ai 7', withAi(ai7)],
  ['OpenAI Agents', withOpenAiAgents],
  ['LangChain', withLangChain],
].flatMap(([name, run]) =>
  [false, true].flatMap((stream) => [false, true].map((withFetch) => ({ name, run, stream, withFetch }))),
);

describe.each(SETUPS)('$name, streamed: $stream, beside recordFetch: $withFetch', ({ run, stream, withFetch }) => {
  async function play(...scripts) {
    const recorder = await scratchRecorder({ durability: 'process' });
    for (const script of scripts) {
      const baseURL = `${(await chatServer(script)).origin}/v1`;
      await run(
        recorder,
        { baseURL, apiKey: 'none', fetch: withFetch ? recordFetch(recorder, fetch) : fetch },
        stream,
      ).catch(() => {});
    }
    return { calls: callsIn(recorder.trail()), ...analyze(recorder.trail()) };
  }
  const afterSearches = (searches, last) => (count) => (count < searches ? { query: WORDS[count] } : last);
  const answers = afterSearches(1, { finish: 'stop' });

  test('each call is recorded once, with its tokens', async () => {
    const { calls, root } = await play(answers);
    expect(calls).toMatchObject([
      { tool: 'model', ok: true, model: { name: 'm', inputTokens: 100, outputTokens: 20, calls: ['search'] } },
      { tool: 'search', ok: true },
      { tool: 'model', ok: true, model: { inputTokens: 200, finish: 'stop' } },
    ]);
    expect(root).toBeNull();
  });

  test.each([
    ['truncated', { finish: 'length' }],
    ['quota', { status: 429, error: { message: 'Pay.', type: 'insufficient_quota', code: 'insufficient_quota' } }],
    ['context', { status: 400, error: { message: 'No.', code: 'context_length_exceeded' } }],
  ])('the fault %s is the root', async (fault, last) => {
    expect((await play(afterSearches(2, last))).root).toMatchObject({ tool: 'model', fault, recovered: false });
  });

  test('a run that ends at its step limit is a failure, until another ends well', async () => {
    const wanders = afterSearches(WORDS.length);
    expect((await play(wanders)).root).toMatchObject({ tool: 'agent', code: 'STEP_LIMIT', recovered: false });
    expect((await play(wanders, answers)).root).toMatchObject({ code: 'STEP_LIMIT', recovered: true });
  });

  test('a loop with a counter in it is the root, and not the step limit that it ran into', async () => {
    const { root } = await play((count) => ({ query: `refund policy v${count}` }));
    expect(root).toMatchObject({ n: 3, tool: 'search', code: 'LOOP', recovered: false });
  });
});
