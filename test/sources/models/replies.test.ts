// Replies that no SDK is needed for: odd forms, odd readers, and other layers that see the same call.
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { tapOf } from '../../../src/recorder/tap/tap.js';
import { startModelCall } from '../../../src/sources/agent.js';
import { recordFetch } from '../../../src/sources/fetch.js';
import { openAiChat } from '../../../src/sources/models/openai-chat.js';
import { ReplyReader } from '../../../src/sources/models/reply-reader.js';
import { eventually } from '../../support/processes.js';
import { callsIn, scratchRecorder } from '../recorded.js';

const URL = 'http://127.0.0.1:9/v1/chat/completions';
const INIT = { method: 'POST', body: '{"model":"m"}' };
const SSE = { headers: { 'content-type': 'text/event-stream' } };
const chunk = (delta, finish_reason = null) => `data: ${JSON.stringify({ choices: [{ delta, finish_reason }] })}\n\n`;
const [PIECE, LAST] = [chunk({ content: 'é"name"' }), chunk({}, 'length')];

/** Each request is answered by `reply()`, with no network. */
async function setUp(reply, options) {
  const snapshots = [];
  const recorder = await scratchRecorder({ onSnapshot: ({ reason }) => snapshots.push(reason), ...options });
  const send = recordFetch(recorder, async () => reply());
  return {
    recorder,
    snapshots,
    ask: (url = URL, init = INIT) => send(url, init),
    calls: () => callsIn(recorder.trail()),
  };
}

/** A stream that gives what the test writes to it. */
function scriptedStream() {
  const { readable, writable } = new TextEncoderStream();
  const writer = writable.getWriter();
  return { response: new Response(readable, SSE), write: (text) => void writer.write(text).catch(() => {}), writer };
}

test('a stream reads the same wherever its chunks are cut, and with any line ending', () => {
  const call = chunk({ tool_calls: [{ index: 0, id: 'a', function: { name: 'süche' } }] });
  const stream = `\ufeff: hello\n\n${PIECE}${call}${call}${LAST}`.trimEnd();
  const cuts = fc.array(fc.nat(400));
  const property = fc.property(cuts, fc.constantFrom('\n', '\r\n', '\r'), (places, ending) => {
    const bytes = Buffer.from(stream.replaceAll('\n', ending));
    const reader = new ReplyReader(openAiChat, '');
    [0, ...places.sort((a, b) => a - b)].forEach((from, at, all) => reader.feed(bytes.subarray(from, all[at + 1])));
    reader.finish();
    expect(reader.reply).toMatchObject({ calls: [{ name: 'süche' }], finish: 'length', isComplete: true });
  });
  fc.assert(property, { seed: 1 });
});

test.for([
  ['text', 'hello', {}],
  ['broken JSON', '{"choices":[{', {}],
  ['JSON of other types', '{"choices":7,"usage":{"prompt_tokens":"x"},"model":{}}', {}],
  ['null', '[null]', {}],
  ['events of another API', 'data: {"token":"a"}\n\n', SSE],
  ['an event that is no JSON', 'data: {oops\n\n', SSE],
  ['a huge reply', JSON.stringify({ choices: [{ finish_reason: 'length' }], more: 'x'.repeat(5e6) }), {}],
])('a body that cannot be read passes unchanged and accuses nobody: %s', async ([, body, init]) => {
  const { ask, calls } = await setUp(() => new Response(body, init));
  expect((await (await ask()).text()) === body).toBe(true);
  expect(calls()).toMatchObject([{ ok: true, model: { name: 'm' } }]);
});

test('an endless event takes bounded memory, and the events after it are read', () => {
  const reader = new ReplyReader(openAiChat, 'text/event-stream');
  const megabyte = Buffer.alloc(2 ** 20, 'x');
  reader.feed(Buffer.from(`${PIECE}data: `));
  // More than the longest string that there can be.
  for (let count = 0; count < 600; count++) reader.feed(megabyte);
  reader.feed(Buffer.from(`\n\n${LAST}`));
  expect(reader.reply.finish).toBe('length');
});

test.for([
  ['an empty stream', '', SSE, 'STREAM_INCOMPLETE'],
  ['a stream that ends inside an event', PIECE + LAST.slice(0, -8), SSE, 'STREAM_INCOMPLETE'],
  ['an error with status 200', '{"error":{"code":"no_route","message":"No provider"}}', {}, 'no_route'],
  ["a compatible server's own finish", chunk({}, 'insufficient_system_resource'), SSE, 'INSUFFICIENT_SYSTEM_RESOURCE'],
  ['a stream that stops for no tool call', PIECE + chunk({}, 'tool_calls'), SSE, 'NO_TOOL_CALL'],
  ['a call with no name', chunk({ tool_calls: [{ index: 0, function: {} }] }, 'tool_calls'), SSE, 'NO_TOOL_CALL'],
  ['a reply that stops for no tool call', '{"choices":[{"finish_reason":"function_call"}]}', {}, 'NO_TOOL_CALL'],
  ['a refusal that stops as usual', chunk({ refusal: 'No.' }) + chunk({}, 'stop'), SSE, 'REFUSED'],
])('%s is a failure', async ([, body, init, code]) => {
  const { ask, calls } = await setUp(() => new Response(body, init));
  await (await ask()).text();
  expect(calls()).toMatchObject([{ ok: false, code }]);
});

test("Anthropic's stop for a tool fails if it has none, unless a part could not be read", async () => {
  const stop = 'data: {"type":"message_delta","delta":{"stop_reason":"tool_use"}}\n\ndata: {"type":"message_stop"}\n\n';
  const bodies = ['{"type":"message","content":[],"stop_reason":"tool_use"}', stop, `data: {"tool_use"\n\n${stop}`];
  const { ask, calls } = await setUp(() => new Response(bodies.shift()));
  while (bodies.length > 0) await (await ask('http://127.0.0.1:9/v1/messages')).text();
  expect(calls().map(({ code }) => code)).toEqual(['NO_TOOL_CALL', 'NO_TOOL_CALL', null]);
});

test("a chat service's messages are no model call, and a model's are", async () => {
  const { ask, calls } = await setUp(() => new Response('{}'));
  await ask('http://127.0.0.1:9/v1/messages', { method: 'POST', body: '{"text":"hi"}' });
  await ask('http://127.0.0.1:9/channels/1/messages', { method: 'POST', body: new FormData() });
  await ask(URL, {});
  await (await ask(new Request('http://127.0.0.1:9/v1/messages', INIT), {})).text();
  await (await ask('http://127.0.0.1:9/gateway/messages')).text();
  expect(calls().map(({ ok, model }) => [ok, Boolean(model)])).toEqual(
    [0, 0, 0, 1, 1].map((is) => [true, Boolean(is)]),
  );
});

test('a failure whose body is not read is recorded before its retry ends', async () => {
  let status = 429;
  const { ask, recorder } = await setUp(() => sleep(20, new Response('{}', { status })));
  await ask();
  status = 200;
  await (await ask()).json();
  const results = recorder.trail().entries.filter(({ of }) => of);
  expect(results).toMatchObject([{ fault: 'rate-limit' }, { ok: true }]);
});

test('a failure is recorded though the bot stops at once', async () => {
  const { ask, recorder } = await setUp(() => new Response('{}', { status: 401 }));
  if (!(await ask()).ok) recorder.guard('pacing', 'RED');
  expect(recorder.trail().entries).toMatchObject([{ phase: 'start' }, { fault: 'auth' }, { kind: 'guard' }]);
});

test('an abort is a cancellation, but not one by a timeout', async () => {
  for (const [reason, fault] of [
    ['the user left', 'cancelled'],
    [new DOMException('late', 'TimeoutError'), 'timeout'],
  ]) {
    const { response, writer } = scriptedStream();
    const { ask, calls } = await setUp(() => response);
    const text = (await ask(URL, { ...INIT, signal: AbortSignal.abort(reason) })).text();
    await writer.abort(reason);
    await expect(text).rejects.toBe(reason);
    expect(calls()).toMatchObject([{ fault }]);
  }
});

test.concurrent('the watchdog judges a stream by its last chunk, and only while the bot waits', async () => {
  const { response, write } = scriptedStream();
  const { ask, snapshots } = await setUp(() => response, { watchdog: { stuckCallMs: 400, blockedMs: Infinity } });
  const reader = (await ask()).body.getReader();
  for (let count = 0; count < 30; count++) await Promise.all([reader.read(), sleep(20).then(() => write(PIECE))]);
  await sleep(700);
  expect(snapshots).toEqual([]);
  void reader.read();
  await eventually(() => snapshots.length > 0);
  expect(snapshots).toEqual([expect.stringMatching(/^stuck .*completions/)]);
});

test.concurrent('a stream that is let go is cancelled, and the rest is a new call if the bot comes back', async () => {
  const { response, write, writer } = scriptedStream();
  const { ask, calls } = await setUp(() => response);
  const reader = (await ask()).body.getReader();
  write(PIECE);
  await reader.read();
  await eventually(() => calls()[0].fault === 'cancelled');
  write(LAST);
  void writer.close();
  while (!(await reader.read()).done);
  expect(calls()).toMatchObject([{ code: 'CANCELLED' }, { args: { part: 'body' }, fault: 'truncated' }]);
});

test("a framework's call is taken over, and so are its retries", async () => {
  const statuses = [503, 200, 200];
  const { ask, calls, recorder } = await setUp(() => new Response(LAST, { status: statuses.shift() }));
  const [other, offered] = ['mock', 'm'].map((name) => startModelCall(tapOf(recorder), name));
  for (let attempt = 0; attempt < 2; attempt++) await (await ask()).text();
  for (const call of [other, offered]) call.end({ ok: true });
  await (await ask()).text();
  expect(calls()).toMatchObject([
    { tool: 'model', args: { model: 'mock' }, ok: true },
    { tool: 'model', args: { model: 'm' }, fault: 'overloaded' },
    { tool: 'model', args: { model: 'm' }, fault: 'truncated' },
    { tool: expect.stringContaining('completions') },
  ]);
});

test("a request takes the framework's call of its own run", async () => {
  const statuses = { first: 200, second: 500 };
  let status;
  const { ask, calls, recorder } = await setUp(() => new Response('{}', { status }));
  const turn = (id, delayMs) =>
    recorder.run(id, async () => {
      const offered = startModelCall(tapOf(recorder), 'm');
      await sleep(delayMs);
      status = statuses[id];
      await (await ask()).text();
      offered.end({ ok: true });
    });
  await Promise.all([turn('first', 30), turn('second', 0)]);
  expect(calls().filter(({ tool }) => tool === 'model')).toMatchObject([
    { run: 'first', ok: true },
    { run: 'second', status: 500 },
  ]);
});
