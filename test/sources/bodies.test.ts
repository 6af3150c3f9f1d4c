// Every way to read a response gives the bot what it would get without us, and is seen.
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { inspect } from 'node:util';
import nodeFetch from 'node-fetch';
import { fetch as undiciFetch } from 'undici';
import { describe, expect, test } from 'vitest';
import { recordFetch } from '../../src/sources/fetch.js';
import { eventually } from '../support/processes.js';
import { serve } from './http.js';
import { callsIn, scratchRecorder } from './recorded.js';

const REPLY = '{"choices":[{"finish_reason":"stop"}],"usage":{"completion_tokens":7}}';
const MODEL = '/v1/chat/completions';

async function setUp(given = fetch) {
  const server = { closed: 0, sent: 0 };
  const { origin } = await serve((request, response) => {
    const how = request.url.split('?')[1];
    response.on('close', () => server.closed++);
    if (how === 'redirect') return response.writeHead(307, { location: MODEL }).end();
    response.sendDate = false;
    server.response = response;
    response.write(REPLY.slice(0, 20));
    if (how === 'cut') setTimeout(() => response.destroy(), 20);
    if (!how) setTimeout(() => response.end(REPLY.slice(20)), 2);
    if (how !== 'flood') return;
    const fill = () => {
      do server.sent += 2 ** 16;
      while (response.write(Buffer.alloc(2 ** 16)));
    };
    response.on('drain', fill);
    fill();
  });
  const recorder = await scratchRecorder({ durability: 'memory' });
  const sender = (send) => (path, init) => send(origin + path, { method: 'POST', body: '{}', ...init });
  const calls = () => callsIn(recorder.trail());
  return { server, recorder, bare: sender(given), recorded: sender(recordFetch(recorder, given)), calls };
}

async function readWith(reader, view) {
  const chunks = [];
  for (let read; !(read = await reader.read(view?.())).done;) chunks.push(Buffer.from(read.value));
  return Buffer.concat(chunks).toString();
}

const READERS = {
  text: (response) => response.text(),
  json: (response) => response.json(),
  blob: async (response) => (await response.blob()).text(),
  reader: ({ body }) => readWith(body.getReader()),
  'BYOB reader': ({ body }) => readWith(body.getReader({ mode: 'byob' }), () => new Uint8Array(16)),
  iteration: ({ body }) => text(body),
  pipeThrough: ({ body }) => text(body.pipeThrough(new TextDecoderStream())),
  async pipeTo({ body }) {
    let bytes = 0;
    await body.pipeTo(new WritableStream({ write: (chunk) => void (bytes += chunk.length) }));
    return [bytes, body.locked];
  },
  tee: ({ body }) => Promise.all(body.tee().map((branch) => text(branch))),
  'a clone and the original': (response) => Promise.all([response.clone().text(), response.json()]),
  'only a clone': (response) => response.clone().text(),
  'Readable.fromWeb': ({ body }) => text(Readable.fromWeb(body)),
  'a new Response': (response) => new Response(response.body, response).text(),
  async 'a second reader'({ body }) {
    const first = body.getReader();
    const { value } = await first.read();
    first.releaseLock();
    return Buffer.from(value) + (await readWith(body.getReader()));
  },
};
const CASES = [
  ...Object.entries(READERS).map(([name, read]) => [name, fetch, read]),
  ["undici's json", undiciFetch, READERS.json],
  ["undici's clone", undiciFetch, READERS['a clone and the original']],
  ["node-fetch's json", nodeFetch, READERS.json],
  ["node-fetch's clone", nodeFetch, READERS['a clone and the original']],
];

const settled = (promise) => promise.catch(({ name, message }) => ({ name, message }));

describe.for(CASES)('%s', ([name, given, read]) => {
  test('gives the same, and the model call is read', async () => {
    const { bare, recorded, calls } = await setUp(given);
    expect(await read(await recorded(MODEL))).toEqual(await read(await bare(MODEL)));
    expect(calls()).toMatchObject([{ ok: true, model: { outputTokens: 7, responseBytes: REPLY.length } }]);
  });

  // A clone of node-fetch's never hears of its original's error.
  test.skipIf(name === "node-fetch's clone")('fails the same, and the body gets a call of its own', async () => {
    const { bare, recorded, calls } = await setUp(given);
    expect(await settled(read(await recorded('/file?cut')))).toEqual(await settled(read(await bare('/file?cut'))));
    const [request, body] = calls();
    expect(calls()).toHaveLength(2);
    expect(request.ok).toBe(true);
    expect(body).toMatchObject({ tool: request.tool, args: { part: 'body' }, ok: false, fault: 'network' });
  });
});

test('a response looks the same, and refuses the same misuses', async () => {
  const { bare, recorded } = await setUp();
  async function examine(response) {
    const { url, type, redirected, body } = response;
    const seen = [
      url,
      type,
      redirected,
      Object.keys(body),
      Object.getPrototypeOf(body) === ReadableStream.prototype,
      inspect(response),
    ];
    const attempt = async (action) => seen.push(await settled((async () => action())()));
    await attempt(() => response.headers.set('a', 'b'));
    await attempt(() => body.pipeTo({}));
    await attempt(() => body.pipeThrough({}));
    await attempt(() => body.pipeTo(new WritableStream(), { signal: 1 }));
    await attempt(() => body.pipeThrough(new TransformStream(), { signal: 1 }));
    const reader = body.getReader();
    await attempt(() => response.clone());
    await attempt(() => body.cancel());
    reader.releaseLock();
    await attempt(() => reader.read());
    await attempt(() => [response.bodyUsed, response.text()][1]);
    await attempt(() => response.text());
    return seen;
  }
  for (const path of [`${MODEL}?redirect`, '/file?redirect'])
    expect(await examine(await recorded(path))).toEqual(await examine(await bare(path)));
});

test.for([
  ['cancel', ({ body }) => body.cancel()],
  ["a reader's cancel", ({ body }) => body.getReader().cancel()],
  ["a pipe's cancel", ({ body }) => body.pipeThrough(new TextDecoderStream()).cancel()],
  ['both clones', (response) => Promise.all([response.clone().body.cancel(), response.body.cancel()])],
  ['abort', (response, controller) => Promise.all([response.text().catch(() => {}), controller.abort()])],
])('%s closes the connection, and leaves no failure and no open call', async ([, stop]) => {
  const { server, recorded, calls } = await setUp();
  for (const path of [MODEL, '/file']) {
    const controller = new AbortController();
    await stop(await recorded(`${path}?stall`, { signal: controller.signal }), controller);
  }
  await eventually(() => server.closed === 2);
  expect(calls()).toMatchObject([{ ok: true }, { ok: true }]);
});

test('nothing is read ahead of the bot', async () => {
  const { server, recorded, calls, recorder } = await setUp();
  const { value } = await (await recorded(`${MODEL}?flood`)).body.getReader().read();
  let sent;
  await eventually(async () => sent === (sent = server.sent) && new Promise((done) => setTimeout(done, 100, true)));
  expect(server.sent).toBeLessThan(2 ** 25);
  await recorder.close();
  expect(calls()).toMatchObject([{ model: { responseBytes: value.length } }]);
});

test('a body that the bot waits on is an open call, and one that it ignores is not', async () => {
  const { server, recorded, calls } = await setUp();
  await recorded('/ignored?stall');
  const reading = (await recorded('/awaited?stall')).text();
  await eventually(() => calls().length > 2);
  expect(calls().slice(2)).toMatchObject([{ tool: expect.stringContaining('awaited'), state: 'open' }]);
  server.response.end();
  await reading;
  expect(calls().slice(2)).toMatchObject([{ ok: true }]);
});

test('a fetch that is wrapped twice is recorded once in each trail, and equal requests are two calls', async () => {
  const { origin } = await serve((_request, response) => response.end());
  const [first, second] = [await scratchRecorder(), await scratchRecorder()];
  const send = recordFetch(first, recordFetch(second, recordFetch(first, fetch)));
  await Promise.all([send(origin), send(origin)]);
  expect([first, second].map((recorder) => recorder.trail().entries.length)).toEqual([4, 4]);
});
