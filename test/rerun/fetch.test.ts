import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import OpenAI from 'openai';
import { expect, onTestFinished, test } from 'vitest';
import { recordFetch } from '../../src/sources/fetch.js';
import { load } from '../../src/index.js';
import { rerun } from '../../src/rerun/index.js';
import { errorOf, mustNotRun, recordRun, testRecorder } from './support.js';

/** Records `bot(fetch, url)` against a server, which is then stopped. `again` reruns it, or another bot. */
async function recordAgainst(respond, bot) {
  const server = http.createServer(async (request, response) => respond(response, await text(request), request));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const recorded = await recordRun((recorder) => bot(recordFetch(recorder, fetch), url));
  server.close().closeAllConnections();
  const offline = recordFetch(await testRecorder(), mustNotRun);
  return { ...recorded, again: (changed = bot, options) => rerun(recorded.path, () => changed(offline, url), options) };
}

const event = (content) => `data: ${JSON.stringify({ id: 'c', choices: [{ index: 0, delta: { content } }] })}\n\n`;

async function dribble(response, pieces, end = () => response.end('data: [DONE]\n\n')) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const piece of pieces) await sleep(10, response.write(piece));
  end();
}

async function chat(fetch, url, seen = []) {
  const client = new OpenAI({ baseURL: `${url}/v1`, apiKey: randomBytes(8).toString('hex'), fetch, maxRetries: 1 });
  const stream = await client.chat.completions.create({ model: 'm', stream: true, messages: [] });
  for await (const chunk of stream) seen.push(chunk.choices[0].delta.content);
  return seen;
}

test('a response comes back with its status, headers, address and bytes', async () => {
  const bytes = Buffer.from([0, 255, 254, 10]);
  function respond(response, _body, { url }) {
    if (url === '/none') response.writeHead(204).end();
    else response.writeHead(418, 'Short and stout', { 'x-left': '3', 'set-cookie': 'session=Xk7mQ2vR9pLw' }).end(bytes);
  }
  async function bot(fetch, url) {
    const [response, none] = [await fetch(`${url}/tea`), await fetch(`${url}/none`)];
    const { status, statusText, ok, headers } = response;
    return [
      status,
      statusText,
      ok,
      response.url,
      headers.get('x-left'),
      Buffer.from(await response.arrayBuffer()),
      none.status,
      none.body,
    ];
  }
  const { value, again, path } = await recordAgainst(respond, bot);
  expect(value).toContainEqual(bytes);
  expect(await again()).toEqual(value);
  expect(fs.readFileSync(path, 'utf8')).not.toContain('Xk7mQ2vR9pLw');
});

test('a stream comes in its recorded pieces, in step with another', async () => {
  async function bot(fetch, url) {
    const seen = [];
    const read = async (name) => {
      for await (const bytes of (await fetch(`${url}/${name}`)).body) seen.push(`${name} ${Buffer.from(bytes)}`);
    };
    await Promise.all([read('a'), read('b')]);
    return seen;
  }
  const { value, again } = await recordAgainst((response) => dribble(response, [...'123456789']), bot);
  expect(value.length).toBeGreaterThan(2);
  expect(await again()).toEqual(value);
});

test("OpenAI's SDK retries a 429, reads a stream, and sees it break, as it did", async () => {
  let requests = 0;
  function respond(response) {
    if (requests++ === 0) response.writeHead(429, { 'retry-after-ms': '5' }).end('{"error":{"message":"slow down"}}');
    else void dribble(response, ['Hel', 'lo'].map(event), () => response.destroy());
  }
  const { error, again } = await recordAgainst(respond, chat);
  const seen = [];
  const errorAgain = await errorOf(again((fetch, url) => chat(fetch, url, seen)));
  expect([seen, errorAgain.name, errorAgain.message, errorAgain.cause.code]).toEqual([
    ['Hel', 'lo'],
    'TypeError',
    error.message,
    error.cause.code,
  ]);
});

test.for([
  ['chunks', (key) => event(`it is ${key} now`).match(/.{1,9}/gs)],
  ["a model's deltas", (key) => `it is ${key} now`.match(/.{1,7}/g).map(event)],
])('a secret that is split across %s is not stored', async ([, piecesOf]) => {
  const tail = randomBytes(18).toString('hex');
  const { value, again, path } = await recordAgainst(
    (response) => dribble(response, piecesOf(['ghp', tail].join('_'))),
    chat,
  );
  expect(value.join('')).toContain(tail);
  expect((await again()).join('')).toMatch(/^it is •••\w{8} now$/);
  expect(tail.match(/.{9}/g).filter((part) => fs.readFileSync(path, 'utf8').includes(part))).toEqual([]);
});

test("a secret of a request's headers is not stored when the answer quotes it", async () => {
  const key = `k${randomBytes(5).toString('hex')}7`;
  const { value, path } = await recordAgainst(
    (response, _body, { headers }) => response.end(`I do not know ${headers['x-api-key']}.`),
    async (fetch, url) => (await fetch(url, { headers: { 'x-api-key': key } })).text(),
  );
  expect(value).toContain(key);
  expect(fs.readFileSync(path, 'utf8')).not.toContain(key);
});

test("a request is matched by its body, also a Request's, and `ignore` reaches into it", async () => {
  const post = (order, sentAt) => async (fetch, url) => {
    const init = (city) => ({ method: 'POST', body: JSON.stringify({ city, sentAt }) });
    const send = (city) => (city === 'Oslo' ? fetch(url, init(city)) : fetch(new Request(url, init(city))));
    return Promise.all(order.map(async (city) => (await (await send(city)).json()).city));
  };
  const { again } = await recordAgainst((response, body) => response.end(body), post(['Oslo', 'Rome', 'Bern'], 1));
  expect(await again(post(['Bern', 'Rome', 'Oslo'], 2), { ignore: ['sentAt'] })).toEqual(['Bern', 'Rome', 'Oslo']);
  expect((await errorOf(again(post(['Rome'], 2)))).message).toContain('body.sentAt: was 1, is now 2');
  const onMiss = ({ args }) => (args.body.city === 'Pisa' ? { city: 'JSON' } : Response.json({ city: 'Response' }));
  expect(await again(post(['Pisa', 'Riga'], 1), { onMiss })).toEqual(['JSON', 'Response']);
});

test('a timeout by a signal happens again', async () => {
  const { again } = await recordAgainst(
    () => {},
    (fetch, url) => fetch(url, { signal: AbortSignal.timeout(30) }),
  );
  expect((await errorOf(again())).name).toBe('TimeoutError');
});

test('a stream that stalled gives what had come, and then the end of the run', async () => {
  const seen = [];
  const giveUp = async (fetch, url) => {
    void chat(fetch, url, seen).catch(() => {});
    while (seen.length === 0) await sleep(5);
  };
  const { again } = await recordAgainst((response) => dribble(response, [event('Let me ')], () => {}), giveUp);
  const error = await errorOf(again((fetch, url) => chat(fetch, url, seen)));
  expect([seen, error.code]).toEqual([['Let me ', 'Let me '], 'BLACKBOX_END_OF_RUN']);
});

test('a streamed upload past the bound is sent whole, cuts the results, and is not read ahead any further', async () => {
  const MIB = 2 ** 20;
  let [pulled, readAhead] = [0, 0];
  async function slowFetch(request) {
    await sleep(500);
    readAhead = pulled;
    let bytes = 0;
    for await (const chunk of request.body) bytes += chunk.length;
    return Response.json(bytes);
  }
  const { value, path } = await recordRun(async (recorder) => {
    const pull = (stream) => (pulled++ < 60 ? stream.enqueue(new Uint8Array(MIB)) : stream.close());
    const request = new Request('http://127.0.0.1/up', {
      method: 'PUT',
      body: new ReadableStream({ pull }),
      duplex: 'half',
    });
    return (await recordFetch(recorder, slowFetch)(request)).json();
  });
  expect([value, (await load(path)).runFacts.results]).toEqual([60 * MIB, 'cut']);
  expect(readAhead).toBeLessThan(40);
});

// A time, a machine and a counter.
const objectId = (count) => `6765a1f0c3b2a1d4e5f60${count}`;

test('requests whose URLs are shortened are still told apart, and an id comes back whole', async () => {
  const [ids, cursor] = [[objectId('001'), objectId('002')], randomBytes(16).toString('hex')];
  function respond(response, _body, { url, headers }) {
    const id = url.split('/')[2];
    response.end(JSON.stringify(id ? { id, next: `http://${headers.host}/?after=${cursor}` } : 'the next page'));
  }
  const getOrders = (wanted) => async (fetch, url) => {
    const orders = await Promise.all(wanted.map(async (id) => (await fetch(`${url}/orders/${id}`)).json()));
    return [...orders.map(({ id }) => id), await (await fetch(new URL(orders[0].next))).json()];
  };
  const { path, again } = await recordAgainst(respond, getOrders(ids));
  expect(fs.readFileSync(path, 'utf8')).not.toContain(cursor);
  expect(await again()).toEqual([...ids, 'the next page']);
  expect(await again(getOrders(ids.toReversed()))).toEqual([...ids.toReversed(), 'the next page']);
  expect(await errorOf(again(getOrders([ids[0], objectId('003')])))).toMatchObject({
    code: 'BLACKBOX_DIVERGED',
  });
});

test('a key in a URL is not kept where a failed reply quotes it', async () => {
  const key = randomBytes(16).toString('hex');
  const bot = async (fetch, url) => (await fetch(`${url}/eth/${key}`)).json();
  const { path, again } = await recordAgainst(
    (response) => response.writeHead(401).end(JSON.stringify({ bad: key })),
    bot,
  );
  expect(fs.readFileSync(path, 'utf8')).not.toContain(key.slice(4, -3));
  expect((await again()).bad).toMatch(`${key.slice(0, 4)}•••`);
});

test('a call that is named after its URL is matched under another key', async () => {
  const tool = `GET /orders/${randomUUID()}`;
  const { path } = await recordRun((recorder) => recorder.call(tool, {}, () => 'shipped'));
  const recorder = await testRecorder();
  expect(await rerun(path, () => recorder.call(tool, {}, mustNotRun))).toBe('shipped');
});
