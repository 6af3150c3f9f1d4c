import { randomBytes } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import zlib from 'node:zlib';
import { expect, test } from 'vitest';
import { analyze, load } from '../../../src/index.js';
import { recordFetch } from '../../../src/sources/fetch.js';
import { eventually, ROOT } from '../../support/processes.js';
import { serve } from '../http.js';
import { callsIn, scratchRecorder } from '../recorded.js';
import { callsOfBot, runProject } from './bots.js';

const withServer = (
  isHttp2,
) => `import { startServer } from '${pathToFileURL(ROOT)}test/differential/bots/failing-server.js';
  const { origin, stop } = await startServer({ isHttp2: ${isHttp2} });`;
const REFUSED = { ok: false, code: 'HTTP_400', error: 'Bad Request: not enough rights to post here' };
const OUTAGE = { ok: false, code: 'service_unavailable', fault: 'overloaded' };

/** Each gives `send(url, body)`, which reads the whole reply. */
const CLIENTS = {
  fetch: `const send = async (url, body) => (await fetch(url, { method: 'POST', body })).text();`,
  'fetch with a Request': `const send = async (url, body) => (await fetch(new Request(url, { method: 'POST', body }))).text();`,
  'fetch, reading nothing': `const send = (url, body) => fetch(url, { method: 'POST', body });`,
  undici: `import { request } from 'undici';
    const send = async (url, body) => (await request(url, { method: 'POST', body })).body.text();`,
  axios: `import axios from 'axios';
    const send = (url, body) => axios.post(url, body, { proxy: false, validateStatus: null });`,
  got: `import got from 'got'; const send = (url, body) => got.post(url, { body, throwHttpErrors: false });`,
  'node-fetch': `import fetch from 'node-fetch';
    const send = async (url, body) => (await fetch(url, { method: 'POST', body })).text();`,
  'node:http, reading nothing': `import http from 'node:http';
    const send = (url, body) => new Promise((resolve) => http.request(url, { method: 'POST' }, resolve).end(body));`,
  'node:http2': `import http2 from 'node:http2'; import { text } from 'node:stream/consumers';
    const session = http2.connect(origin).on('error', () => {});
    const send = (url, body) => text(session.request({ ':method': 'POST', ':path': new URL(url).pathname }).end(body));`,
};

test.concurrent.for(Object.keys(CLIENTS))('%s: reasons, plain and compressed', async (client, context) => {
  const calls = await callsOfBot(
    context,
    `${withServer(client === 'node:http2')} ${CLIENTS[client]}
    for (const how of ['plain', 'gzip', 'deflate', 'br'])
      for (const name of ['refused', 'long', 'outage', 'fine']) await send([origin, name, how].join('/'));
    await send(origin + '/echo', '{"message":"private words"}');
    process.exit();`,
  );
  const each = [REFUSED, REFUSED, OUTAGE, { ok: true }];
  expect(calls).toMatchObject([...each, ...each, ...each, ...each, { error: 'Unprocessable Entity' }]);
  expect(JSON.stringify(calls)).not.toContain('private');
});

test.concurrent.for([
  ['axios', 'gzip', `(await (await import('axios')).default(url, { proxy: false })).data`],
  ['got', 'br', `await (await import('got')).default(url).json()`],
  ['node-fetch', 'deflate', `await (await (await import('node-fetch')).default(url)).json()`],
  ['fetch', 'gzip', `await (await fetch(url)).json()`],
])('%s: a bug follows right after an `ok: false` in %s', async ([, how, body], context) => {
  const source = `${withServer(false)} const url = origin + '/outage/${how}'; (${body}).channels.length;`;
  const { dir } = await runProject(context, { 'bot.mjs': source });
  expect(analyze(await load(dir))).toMatchObject({ root: { code: OUTAGE.code }, cause: [{ link: 'right-after' }] });
});

async function setUp(listener) {
  const [{ origin }, recorder] = [await serve(listener), await scratchRecorder({ durability: 'memory' })];
  return { origin, recorder, send: recordFetch(recorder, fetch), calls: () => callsIn(recorder.trail()) };
}

test('a stalled body keeps the status, and one that is not read holds no call open', async () => {
  const { origin, send, calls } = await setUp(({ url }, response) =>
    response.writeHead(Number(url.slice(1)), { 'content-type': 'application/json' }).flushHeaders(),
  );
  for (const status of [503, 200]) await send(`${origin}/${status}`);
  await new Promise(setImmediate);
  expect(calls()).toMatchObject([{ error: 'Service Unavailable' }, { ok: true }]);
  (await send(`${origin}/503`)).text().catch(() => {});
  await eventually(() => calls().length === 4);
  expect(calls().slice(2)).toMatchObject([{ code: 'HTTP_503' }, { args: { part: 'body' }, state: 'open' }]);
});

test('a body that comes after its headers is read with the bot, also through a redirect or a wrapper', async () => {
  let held;
  const { origin, recorder, send, calls } = await setUp(({ url }, response) => {
    if (url === '/moved') return response.writeHead(302, { location: '/' }).end();
    if (url === '/first') return response.writeHead(400).end('an earlier attempt');
    (held = response.writeHead(400)).flushHeaders();
  });
  const retrying = recordFetch(recorder, async (url) => (await (await fetch(`${url}/first`)).text(), fetch(url)));
  for (const ask of [() => send(origin), () => send(`${origin}/moved`), () => retrying(origin)]) {
    const reading = (await ask()).text();
    held.end('no such chat');
    await reading;
  }
  expect(calls().map(({ error }) => error)).toEqual(Array(3).fill('no such chat'));
});

test('a bomb is given up, and the status stays', async () => {
  const params = { [zlib.constants.BROTLI_PARAM_QUALITY]: 3 };
  const zeros = Buffer.alloc(2 ** 25, 'a ');
  const bombs = { gzip: zlib.gzipSync(zeros), br: zlib.brotliCompressSync(zeros, { params }), zstd: 'unknown' };
  const { origin, send, calls } = await setUp(({ url }, response) =>
    response.writeHead(500, { 'content-encoding': url.slice(1) }).end(bombs[url.slice(1)]),
  );
  for (const encoding of Object.keys(bombs)) await (await send(`${origin}/${encoding}`)).body.cancel();
  expect(calls().map(({ error }) => error)).toEqual(Array(3).fill('Internal Server Error'));
});

test('a reason shows no secret that was sent in a body, nor a key that was never seen', async () => {
  const [password, key] = [`Summer${randomBytes(2).readUInt16BE()}!x`, `9f${randomBytes(15).toString('hex')}`];
  const { origin, send, calls } = await setUp((request, response) =>
    request.resume().on('end', () => response.writeHead(401).end(`${password} does not open ${key}.`)),
  );
  for (const body of [new URLSearchParams({ user: 'bot', password }), JSON.stringify({ password })])
    await (await send(origin, { method: 'POST', body })).text();
  expect(calls().map(({ error }) => error)).toEqual(Array(2).fill(expect.stringMatching(/^•••\w* does not open •••$/)));
});

test("a model's failure has its reason though the bot does not read it", async () => {
  const { origin, send, calls } = await setUp((_, response) => response.writeHead(401).end('{"error":"It expired"}'));
  await send(`${origin}/v1/chat/completions`, { method: 'POST', body: '{}' });
  await new Promise(setImmediate);
  expect(calls()).toMatchObject([{ fault: 'auth', error: 'It expired' }]);
});

test('an error that is thrown before a late body has come still follows right after the failure', async () => {
  const { origin, recorder, send } = await setUp((_, response) => response.writeHead(503).flushHeaders());
  async function job() {
    if (!(await send(origin)).ok) throw new Error('no prices');
  }
  await recorder.run('job', job).catch(() => {});
  const { entries } = recorder.trail();
  expect(entries.find(({ error }) => error === 'no prices').after).toBe(
    entries.find(({ status }) => status === 503)?.n ?? 0,
  );
});
