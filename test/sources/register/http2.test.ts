import { randomBytes } from 'node:crypto';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bedrock } from '../../../src/sources/models/bedrock.js';
import { ReplyReader } from '../../../src/sources/models/reply-reader.js';
import { STREAMS } from '../../differential/bots/bedrock-server.js';
import { tempFolder } from '../../support/bots.js';
import { makeCertificate } from '../../support/certificate.js';
import { ROOT } from '../../support/processes.js';
import { callsOfBot, DIST, runProject } from './bots.js';

const BOTS = `${pathToFileURL(ROOT)}test/differential/bots`;
const PRELUDE = `import { once } from 'node:events'; import { text } from 'node:stream/consumers';
  import { setTimeout as sleep } from 'node:timers/promises';
  const { recorder } = await import('${DIST}/register.js');
  const ignore = () => {};
  const closed = (stream) => new Promise((resolve) => stream.on('error', ignore).on('close', resolve).resume());
  async function until(isSo) { while (!isSo(recorder.trail().entries)) await sleep(20); }`;
const WITH_HTTP2 = `${PRELUDE} import http2 from 'node:http2'; import { startServer } from '${BOTS}/failing-server.js';
  const { server, origin, cut, stop } = await startServer({ isHttp2: true });
  const connect = () => http2.connect(origin).on('error', ignore);`;
const WITH_GRPC = `${PRELUDE} import { startGrpc } from '${BOTS}/grpc-server.js';
  const { server, ask, follow, chat } = await startGrpc();`;

const requestsOf = async (...args) => (await callsOfBot(...args)).filter(({ tool }) => /^(?:GET|POST) /.test(tool));

test.concurrent('a request fails as its stream or its session does', async (context) => {
  const calls = await requestsOf(
    context,
    `${WITH_HTTP2}
    let session = connect();
    const get = (path, options) => session.request({ ':path': path }, options);
    await text(get('/fine/orders/12'));
    await closed(get('/hang/timeout', { signal: AbortSignal.timeout(1) }));
    await closed(get('/hang/aborted', { signal: AbortSignal.abort() }));
    const idle = get('/hang/idle');
    idle.setTimeout(1, () => idle.close(8));
    await closed(idle);
    await text(get('/fine'));
    server.once('stream', (stream) => stream.on('error', ignore).close(7));
    await closed(get('/hang/reset'));
    const stalled = get('/fine/stall').resume();
    await once(stalled, 'response');
    server.once('stream', () => setImmediate(cut));
    await Promise.all([closed(get('/hang/cut')), closed(stalled)]);
    try { get('/destroyed'); } catch {}
    stop();
    session = connect();
    await closed(get('/refused'));`,
  );
  expect(calls.filter(({ args }) => !args.part)).toMatchObject([
    { tool: 'GET /fine/orders/:id', kind: 'read', ok: true },
    { fault: 'timeout' },
    { fault: 'cancelled' },
    { fault: 'timeout' },
    { ok: true },
    { fault: 'network', error: 'the server reset the stream with code 7' },
    { tool: 'GET /fine/stall', ok: true },
    { tool: 'GET /hang/cut', fault: 'network' },
    { code: 'ERR_HTTP2_INVALID_SESSION' },
    { code: 'ECONNREFUSED' },
  ]);
  expect(calls.filter(({ args, ok }) => args.part && !ok)).toMatchObject([{ fault: 'network' }]);
});

test.concurrent("under TLS each client's request is one call, and the recorder's own is none", async (context) => {
  const { key, cert } = makeCertificate(tempFolder(context));
  const calls = await callsOfBot(
    context,
    `${WITH_HTTP2} import undici from 'undici'; import got from 'got'; import tls from 'node:tls';
    import { Duplex } from 'node:stream'; import { openRecorder } from '${DIST}/index.js';
    const dispatcher = new undici.Agent({ allowH2: true });
    await (await undici.request(origin + '/refused', { dispatcher })).body.text();
    await (await fetch(origin + '/refused', { dispatcher })).text();
    await got(origin + '/refused/gzip', { http2: true, throwHttpErrors: false });
    const socket = tls.connect(new URL(origin).port, '127.0.0.1', { ALPNProtocols: ['h2'] });
    const createConnection = () => Duplex.from({ readable: socket, writable: socket });
    await text(http2.connect(origin, { createConnection }).request({ ':path': '/refused' }));
    const ship = () => text(connect().request({ ':path': '/ship' })).then(() => process.exit());
    (await openRecorder({ dir: 'own', ship })).snapshot('test');`,
    { env: { TLS_KEY: key, NODE_EXTRA_CA_CERTS: cert, NODE_NO_WARNINGS: '1' } },
  );
  expect(calls).toMatchObject(Array(4).fill({ code: 'HTTP_400', error: expect.stringContaining('enough rights') }));
});

test.concurrent("gRPC's status is the outcome, and no key is stored", async (context) => {
  const key = `Autumn${randomBytes(3).toString('hex')}`;
  const calls = await callsOfBot(
    context,
    `${WITH_GRPC}
    await ask('Get', 'private');
    for (const call of [['Fail', '5'], ['Fail', '10'], ['FailLate'], ['Quote', '', { headers: { 'x-api-key': '${key}' } }], ['Gone']])
      await ask(...call).catch(ignore);
    await ask('Hang', '', { deadline: Date.now() + 700 }).catch(ignore);
    process.exit();`,
  );
  expect(calls).toMatchObject([
    { tool: 'POST /shop.v1.Shop/Get', ok: true },
    { code: 'NOT_FOUND', fault: 'not-found', error: 'No café left.' },
    { code: 'ABORTED', fault: 'conflict' },
    { code: 'RESOURCE_EXHAUSTED', fault: 'rate-limit' },
    { code: 'UNAUTHENTICATED', fault: 'auth' },
    { code: 'UNIMPLEMENTED' },
    { code: 'DEADLINE_EXCEEDED', fault: 'timeout' },
  ]);
  expect(JSON.stringify(calls)).not.toMatch(new RegExp(`private|${key}`));
});

test.concurrent('a gRPC stream is no open call, a unary call that hangs is, and both fail later', async (context) => {
  const { stdout, calls } = await runProject(context, {
    'bot.mjs': `${WITH_GRPC}
    const hung = ask('Hang').catch(ignore);
    const streams = [follow('Prices'), follow('WatchOrders'), chat()].map(closed);
    const left = follow('Prices').on('error', ignore);
    await until((entries) => entries.filter(({ note }) => note === 'the stream stays open').length === 3);
    const { entries } = recorder.trail();
    const open = entries.filter(({ phase, n }) => phase && !entries.some(({ of }) => of === n));
    console.log(open.map(({ tool, role }) => [tool.split('/').pop(), role]).join(' '));
    left.cancel();
    await ask('Get');
    server.forceShutdown();
    await Promise.all([hung, ...streams]);
    process.exit();`,
  });
  expect(stdout).toBe('Hang, WatchOrders,wait\n');
  const failed = (await calls()).filter(({ ok }) => ok === false);
  expect(failed.map(({ tool, fault }) => `${tool.split('/').pop()} ${fault}`).sort()).toEqual(
    ['Chat', 'Hang', 'Prices', 'WatchOrders'].map((method) => `${method} network`),
  );
});

test.concurrent('Bedrock is read as a model', async (context) => {
  const calls = await callsOfBot(context, `await (await import('${BOTS}/bedrock-server.js')).askBedrock();`, {
    env: { NODE_NO_WARNINGS: '1' },
  });
  const model = { name: 'tool', messages: 1, inputTokens: 9, outputTokens: 4, calls: ['search'] };
  expect(calls).toMatchObject([
    { tool: 'POST /model/locked/converse', fault: 'permission', error: 'You have no access to this model.' },
    { ok: true, model },
    { ok: true, model },
    { code: 'NO_TOOL_CALL' },
    { code: 'throttlingException', fault: 'rate-limit', error: 'Too many tokens' },
    { fault: 'truncated', model: { name: 'anthropic.claude', outputTokens: 4 } },
  ]);
  expect(JSON.stringify(calls)).not.toContain('private');
});

test("Bedrock's frames read the same wherever they are cut, and damage never throws", () => {
  const bytes = Buffer.concat(STREAMS.tool);
  function read(...chunks) {
    const reader = new ReplyReader(bedrock, 'application/vnd.amazon.eventstream');
    for (const chunk of chunks) reader.feed(chunk);
    reader.finish();
    return reader.reply;
  }
  const property = fc.property(fc.nat(bytes.length), fc.uint8Array(), (cut, noise) => {
    expect(read(bytes.subarray(0, cut), bytes.subarray(cut))).toEqual(read(bytes));
    read(bytes.subarray(0, cut), noise, bytes);
  });
  fc.assert(property, { seed: 1 });
});

test.concurrent('a rerun refuses these calls on sessions that are open, and writes no line', async (context) => {
  const { stdout, stderr, calls } = await runProject(context, {
    'bot.mjs': `${WITH_HTTP2} import { startGrpc } from '${BOTS}/grpc-server.js';
    const [session, { ask }, seen] = [connect(), await startGrpc(), []];
    server.on('request', ({ url }) => seen.push(url));
    const sends = [(path) => text(session.request({ ':path': path })), () => ask('Get', '', { deadline: Date.now() + 20000 })];
    for (const send of sends) await send('/before');
    const saved = new Promise((resolve) => recorder.run('job', () => Promise.reject(new Error('no')), { results: true }).catch(resolve));
    await saved;
    const { readdirSync } = await import('node:fs');
    const path = '.blackbox/' + readdirSync('.blackbox', { recursive: true }).find((name) => /snapshots.*jsonl$/.test(name) && !/results/.test(name));
    const { rerun } = await import('${DIST}/rerun.js');
    for (const send of sends) console.log(await rerun(path, () => send('/pay')).catch(({ code }) => code));
    console.log(seen.join());
    process.exit();`,
  });
  expect(stdout + stderr).toBe('BLACKBOX_DIVERGED\nBLACKBOX_DIVERGED\n/before\n');
  expect((await calls()).filter(({ tool }) => /^(?:GET|POST) /.test(tool))).toHaveLength(2);
});
