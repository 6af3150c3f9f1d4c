import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { load } from '../../../src/index.js';
import { blackbox, eventually, ROOT } from '../../support/processes.js';
import { DIST } from './bots.js';
import { startServerBot } from './servers.js';

const JSON_BODY = { 'content-type': 'application/json' };
const post = (value) => ({ body: JSON.stringify(value), headers: JSON_BODY });

test('a request that succeeds is two lines, with no header, body, query or id, and no file', async () => {
  const bot = await startServerBot(`serve(express().post('/invoices/:id', (_, reply) => reply.sendStatus(201)));`);
  const files = bot.files();
  await bot.ask('/invoices/8812?who=damson', { body: 'quince', headers: { 'x-user': 'medlar' } });
  await bot.ask('//other.example/x');
  expect(await bot.calls()).toMatchObject([
    { tool: 'serve POST /invoices/:id', kind: 'write', run: 'serve:1', ok: true, result: { status: 201 } },
    { tool: 'serve GET //other.example/x', kind: 'read', run: 'serve:3', ok: true, result: { status: 404 } },
  ]);
  expect(JSON.stringify((await bot.trail()).entries)).not.toMatch(/damson|quince|medlar|\/8812/);
  expect([bot.files(), bot.report().verdict.ok]).toEqual([files, true]);
});

test('each of many requests at once has its own calls, also those made when its body has ended', async () => {
  const bot = await startServerBot(`serve(http.createServer((request, reply) => request.resume().on('end', async () => {
    await fetch(upstream + '/200', { method: request.method });
    reply.end();
  })));`);
  const methods = ['POST', 'PUT', 'PATCH', 'GET'];
  for (let round = 0; round < 3; round++) {
    const asked = methods.flatMap((method) => [0, 1, 2].map(() => ({ method, body: method === 'GET' ? '' : 'x' })));
    await Promise.all(asked.map((options) => bot.ask('/', options)));
  }
  const { entries } = await bot.trail();
  const inner = entries.filter(({ tool, phase }) => phase && !tool.startsWith('serve'));
  expect(inner).toHaveLength(36);
  for (const { tool, run, parent } of inner)
    expect(entries.find(({ n }) => n === parent)).toMatchObject({ run, tool: `serve ${tool.split(' ')[0]} /` });
});

test('a timer that the first request started is in no run once that is over', async () => {
  const bot = await startServerBot(`let timer;
    serve(http.createServer((_, reply) => reply.on('close', () => (timer ??= setInterval(() => fetch(upstream + '/200'), 20))).end()));`);
  await bot.ask('/');
  const call = await eventually(async () => (await bot.calls())[1]);
  expect(call.run).toBeUndefined();
});

const FRAMEWORKS = {
  Express: (handler) => `serve(express().use(express.json()).get('/ok', (_, reply) => reply.end())
    .post('/invoices', async (request, reply) => reply.json(await (${handler})(request))));`,
  Fastify: (handler) => `const app = (await import('fastify')).default({ logger: { level: 'error' } });
    await app.get('/ok', async () => '').post('/invoices', ${handler}).ready(); serve(app.server);`,
};

test.for(Object.keys(FRAMEWORKS))(
  '%s: a failed request is told with its error and its calls, long after',
  async (name) => {
    const bot = await startServerBot(
      FRAMEWORKS[name](`async ({ body }) => [(await fetch(upstream + '/200')).status, body.customer.country]`),
    );
    await bot.ask('/invoices', post({ customer: {} }));
    expect(await bot.ask('/invoices', post({}))).toBe(500);
    await bot.saved();
    await bot.ask('/invoices', post({ customer: {} }));
    await bot.flood('/ok', 300);
    const { verdict, path, root } = bot.report();
    expect(verdict).toMatchObject({
      ok: false,
      text: expect.stringMatching(
        /^serve POST \/invoices failed \(HTTP_500\) in run serve:5\. While.*'country'.*bot\.mjs:\d+/,
      ),
    });
    expect(root.tool).toBe('loggedError');
    const tools = (await load(join(bot.dir, '..', path))).entries.map(({ tool }) => tool.replace(/127.*\//, '/'));
    expect(new Set(tools)).toEqual(new Set(['serve POST /invoices', 'GET /:id', 'loggedError']));
    expect(bot.snapshots()).toHaveLength(1);
  },
);

test('each failed request has its error, though that is a repeat', async () => {
  const bot = await startServerBot(FRAMEWORKS.Express(`({ body }) => body.customer.country`));
  for (let count = 1; count <= 3; count++) await Promise.all([bot.ask('/invoices', post({})), bot.saved(count)]);
  expect(bot.report('--run', 'serve:7').verdict.text).toMatch(/serve:7, one of 3 such requests by then.*'country'/);
});

test('of many requests that fail alike three are saved, and all are counted', async () => {
  const bot = await startServerBot(`serve(express().get('/bad', ({ user }) => user.country));`);
  await bot.flood('/bad', 20);
  await bot.saved(3);
  await eventually(async () => (await bot.trail()).failedRequests?.[0].count === 20);
  expect(bot.snapshots()).toHaveLength(3);
  expect(bot.report().verdict.text).toMatch(/one of 20 such requests.*'country'/);
});

test('one outage on many routes is saved three times', async () => {
  const bot = await startServerBot(
    `serve(http.createServer(({ url }, reply) => reply.writeHead(url === '/ok' ? 200 : 502).end()));`,
  );
  for (const page of ['red', 'green', 'blue', 'white', 'black']) await bot.ask(`/blog/${page}`);
  await eventually(async () => (await bot.trail()).failedRequests?.length === 5);
  expect(bot.snapshots()).toHaveLength(3);
});

test("a key in a failed request's logged error is masked in the list of failed requests too", async () => {
  const key = randomBytes(16).toString('hex');
  const bot = await startServerBot(`serve(http.createServer(async ({ headers }, reply) => {
    await fetch(upstream + '/401/' + headers.project + '/blocks');
    console.error(new Error('project ' + headers.project + ' was rejected'));
    reply.writeHead(500).end();
  }));`);
  await bot.ask('/pay', { headers: { project: key } });
  const { error } = await eventually(async () => (await bot.trail()).failedRequests?.[0]);
  expect([error, error.includes(key)]).toEqual([expect.stringContaining('was rejected'), false]);
});

test('a 5xx with no error names the call that failed in it, and is over when the route works', async () => {
  const bot = await startServerBot(`serve(express().get('/rates', async ({ query }, reply) =>
    reply.sendStatus((await fetch(upstream + '/' + query.status)).ok ? 200 : 502)));`);
  await Promise.all([bot.ask('/rates?status=429'), bot.saved()]);
  expect(bot.report()).toMatchObject({
    verdict: { ok: false, text: expect.stringMatching(/HTTP_502.*While it was served, GET .*a rate limit/) },
    root: { code: 'HTTP_429' },
    cause: [{ link: 'right-after' }],
  });
  await bot.ask('/rates?status=200');
  const { verdict, leads } = bot.report();
  expect([verdict.ok, leads[0].text]).toEqual([true, expect.stringContaining('back to normal')]);
});

/** Sends a request, and leaves once the bot has it. */
async function giveUp(bot, path) {
  const count = (await bot.calls()).length;
  const request = bot.send(path);
  await eventually(async () => (await bot.calls()).length > count);
  request.destroy();
  await eventually(async () => (await bot.calls())[count].state !== 'open');
}

test('a route fails when three callers in a row give up, and the call that they waited for is named', async () => {
  const bot = await startServerBot(`serve(http.createServer(({ url }, reply) =>
    url.endsWith('now') ? reply.end() : reply.writeHead(200) && fetch(upstream + '/never')));`);
  for (const path of ['/hook', '/hook', '/hook?now', '/hook', '/hook'])
    await (path.endsWith('now') ? bot.ask(path) : giveUp(bot, path));
  expect([bot.snapshots(), bot.report().verdict.text]).toEqual([[], expect.not.stringContaining('GAVE_UP')]);
  await giveUp(bot, '/hook');
  await bot.saved();
  for (const flags of [[], ['--ring']]) {
    expect(bot.report(...flags)).toMatchObject({
      verdict: { ok: false, text: expect.stringMatching(/^serve GET \/hook failed.*3 callers in a row.*\/never/) },
      root: { code: 'IN_FLIGHT' },
    });
  }
});

test('open event streams, WebSockets, uploads and long polls are not stuck, and leaving them is no failure', async () => {
  const bot =
    await startServerBot(`import { WebSocketServer } from 'ws'; import { openRecorder } from '${DIST}/index.js';
    const recorder = await openRecorder({ watchdog: { stuckCallMs: 2000 } });
    new WebSocketServer({ server: serve(express()
      .get('/events', (_, reply) => reply.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders())
      .get('/poll', () => {})
      .put('/upload', (request, reply) => request.resume().on('end', () => reply.end()))
      .get('/last', () => {})) });`);
  const streams = [0, 1, 2].map(() => bot.send('/events'));
  const socket = new WebSocket(bot.origin).on('error', () => {});
  await Promise.all([once(socket, 'open'), ...streams.map((stream) => once(stream, 'response'))]);
  for (let count = 0; count < 3; count++) await giveUp(bot, '/poll?timeout=30');
  bot.send('/poll?timeout=30');
  const upload = http.request(`${bot.origin}/upload`, { method: 'PUT' }).on('error', () => {});
  const uploading = setInterval(() => upload.write('x'), 20);
  onTestFinished(() => clearInterval(uploading));
  await eventually(async () => (await bot.calls()).at(-1).tool === 'serve PUT /upload');
  // This one is stuck, so the others have had their time.
  bot.send('/last');
  await bot.saved();
  clearInterval(uploading);
  await once(upload.end(), 'response');
  for (const stream of streams) stream.destroy();
  const { verdict, leads } = bot.report('--ring');
  expect([verdict.text, leads, bot.snapshots().length]).toEqual([
    expect.stringMatching(/^serve GET \/last.*hung/),
    [],
    1,
  ]);
});

test('a busy bot gets a longer ring, and an unanswered request keeps its calls after it has left that', async () => {
  const bot = await startServerBot(`import { recorder } from '${DIST}/register.js';
    serve(express().get('/hang', async () => void (await fetch(upstream + '/204'))).get('/lines', ({ query }, reply) => {
      reply.sendStatus(+query.status);
      if (reply.statusCode === 200) reply.on('close', () => { for (let line = 0; line < 66_000; line++) recorder.record({ tool: 'tick', ok: true }); console.log('written'); });
    }));`);
  bot.send('/hang');
  await eventually(async () => (await bot.calls())[1]?.ok);
  await Promise.all([bot.ask('/lines?status=503'), bot.saved()]);
  await bot.ask('/lines?status=200');
  await bot.printed('written');
  await eventually(async () => (await bot.trail()).failedRequests?.[0].hasWorked);
  expect(bot.report().leads.map(({ text }) => text)).toContain(
    'serve GET /lines failed (HTTP_503) in run serve:4. That is over.',
  );
  await bot.kill();
  const { entries, chain, openCalls } = await bot.trail();
  expect([chain.ok, entries[0].n > 3, entries.length >= 32_000]).toEqual([true, true, true]);
  expect(openCalls).toMatchObject([{ tool: 'serve GET /hang', run: 'serve:1' }]);
  const bytes = bot.files().reduce((sum, name) => sum + statSync(join(bot.dir, name)).size, 0);
  expect(bytes).toBeLessThan(66e6);
  expect(blackbox(['show', bot.dir, '--run', 'serve:1']).stdout).toContain('/204');
  expect(bot.report('--run', 'serve:1').then).toContain('serve GET /hang open');
});

test("a busy child's ring stays small", async () => {
  const bot = await startServerBot(`import { execFileSync } from 'node:child_process';
    execFileSync(process.execPath, [...process.execArgv, '-e', \`const { recorder } = require(process.execArgv[1]);
      for (let line = 0; line < 3000; line++) recorder.record({ tool: 'tick', ok: true });\`]);
    serve(express());`);
  const { entries } = await load(join(bot.dir, '1'));
  expect([entries.at(-1).n, entries.length <= 500]).toEqual([3000, true]);
});

test("a guard in a request freezes the whole bot, and the bot's own run is saved once", async () => {
  const bot = await startServerBot(`import { recorder } from '${DIST}/register.js';
    serve(express()
      .get('/try', async (_, reply) => reply.sendStatus((await fetch(upstream + '/429')).ok ? 200 : 202))
      .get('/freeze', (_, reply) => reply.json(recorder.guard('pacing', 'RED')))
      .get('/job', () => recorder.run('job-1', () => { throw new Error('no such job'); })));`);
  for (const path of ['/try', '/freeze', '/freeze']) await bot.ask(path);
  expect(bot.report()).toMatchObject({ root: { code: 'HTTP_429' }, caughtBy: 'pacing' });
  await bot.ask('/job');
  await eventually(() => bot.output.stderr.includes('no such job'));
  await bot.ask('/try');
  const saved = await Promise.all(bot.snapshots().map((name) => load(join(bot.dir, name))));
  expect(saved.map(({ run }) => run ?? 'ring').sort()).toEqual(['job-1', 'ring']);
});

test.for([http2.constants.NGHTTP2_CANCEL, http2.constants.NGHTTP2_NO_ERROR])(
  'requests over HTTP/2 are runs too, and a caller may leave with the code %i',
  async (leavingCode) => {
    const bot = await startServerBot(`serve((await import('node:http2')).createServer(async ({ url }, reply) =>
    url === '/left' || reply.writeHead((await fetch(upstream + url)).status).end()));`);
    const session = http2.connect(bot.origin).on('error', () => {});
    for (const path of ['/200', '/503']) await once(session.request({ ':path': path }).resume(), 'close');
    const left = session.request({ ':path': '/left' });
    await eventually(async () => (await bot.calls()).length === 5);
    left.close(leavingCode);
    await eventually(async () => (await bot.calls())[4].code);
    expect((await bot.calls()).map(({ run, code, parent }) => [run, code, parent])).toEqual([
      ['serve:1', null, undefined],
      ['serve:1', null, 1],
      ['serve:5', 'HTTP_503', undefined],
      ['serve:5', 'HTTP_503', 5],
      ['serve:9', 'GAVE_UP', undefined],
    ]);
  },
);

test('callers have not given up on a WebSocket that a handler upgraded, or on a stream that the bot reset', async () => {
  const bot =
    await startServerBot(`import { WebSocketServer } from 'ws'; import http2 from 'node:http2'; import { once } from 'node:events';
    const sockets = new WebSocketServer({ noServer: true });
    const resetting = http2.createServer().on('stream', (stream) => stream.on('error', () => {}).close(2));
    await once(resetting.listen(0, '127.0.0.1'), 'listening');
    serve(http.createServer((request, reply) => request.headers.upgrade
      ? sockets.handleUpgrade(request, request.socket, Buffer.alloc(0), () => {})
      : reply.end(String(resetting.address().port))));`);
  const session = http2.connect(`http://127.0.0.1:${await (await fetch(bot.origin)).text()}`).on('error', () => {});
  for (let count = 0; count < 3; count++) {
    const socket = new WebSocket(`${bot.origin}/chat`);
    await once(
      socket.on('open', () => socket.close(1000)),
      'close',
    );
    await new Promise((resolve) => session.request({ ':path': '/pay' }).on('error', resolve));
  }
  const served = async () => (await bot.calls()).filter(({ tool, state }) => /chat|pay/.test(tool) && state !== 'open');
  await eventually(async () => (await served()).length === 6);
  expect((await served()).map(({ code }) => code)).toEqual(Array(6).fill(null));
});

test("a failed request's snapshot knows of a connection that is down", async () => {
  const bot = await startServerBot(`import net from 'node:net'; import { once } from 'node:events';
    const closed = net.createServer().listen(0, '127.0.0.1');
    await once(closed, 'listening');
    const { port } = closed.address();
    await once(closed.close(), 'close');
    await once(net.connect(port, '127.0.0.1'), 'error');
    serve(express().get('/', (_, reply) => reply.sendStatus(503)));`);
  await Promise.all([bot.ask('/'), bot.saved()]);
  expect(bot.report('--run', 'serve:2').leads).toMatchObject([
    { text: expect.stringMatching(/^connect .*ECONNREFUSED/) },
  ]);
});

test("a gRPC call fails with a status that is the server's fault, also one that follows the headers", async () => {
  const bot = await startServerBot(`import grpc from '@grpc/grpc-js';
    import { startGrpc } from '${pathToFileURL(ROOT)}test/differential/bots/grpc-server.js';
    const { server, ask, follow } = await startGrpc();
    const failLate = (call, answer) => (call.sendMetadata(new grpc.Metadata()), answer({ code: 15, details: 'Torn.' }));
    server.register('/shop.v1.Shop/Tear', failLate, String, String, 'unary');
    for (const call of [['Get'], ['Fail', '5'], ['FailLate'], ['Tear', 'x'], ['Fail', '13']]) await ask(...call).catch(() => {});
    follow('Prices');
    serve(express());`);
  const served = async () => (await bot.calls()).filter(({ tool }) => tool.startsWith('serve'));
  await Promise.all([eventually(async () => (await served())[5]?.ok), bot.saved(2)]);
  expect(await served()).toMatchObject([
    { tool: 'serve POST /shop.v1.Shop/Get', ok: true, result: { status: 'OK' } },
    { ok: true, result: { status: 'NOT_FOUND' } },
    { ok: true, result: { status: 'RESOURCE_EXHAUSTED' } },
    { ok: false, code: 'DATA_LOSS', error: 'Torn.' },
    { ok: false, code: 'INTERNAL', error: 'No café left.' },
    { tool: 'serve POST /shop.v1.Shop/Prices', ok: true },
  ]);
  expect(bot.report('--run', (await served())[4].run).verdict).toMatchObject({
    ok: false,
    text: expect.stringMatching(/^serve POST \/shop\.v1\.Shop\/Fail failed \(INTERNAL/),
  });
});

const FILLS_THE_RING = `import { recorder } from '${DIST}/register.js';
  const fill = (lines) => { for (let line = 0; line < lines; line++) recorder.record({ tool: 'tick', ok: true }); };`;

test('a request that failed with an error is still the incident after it has left the ring, and the bot was stopped', async () => {
  const bot = await startServerBot(`${FILLS_THE_RING}
    serve(express().get('/pay', ({ query }, reply) => { if (query.card) reply.end(); else throw new Error('no card'); })
      .get('/ready', ({ query }, reply) => reply.sendStatus(+query.status))
      .get('/lines', (_, reply) => reply.on('close', () => (fill(66_000), console.log('written'))).end()));`);
  await Promise.all([bot.ask('/pay'), bot.saved()]);
  await Promise.all([bot.ask('/ready?status=503'), bot.saved(2)]);
  for (const path of ['/pay?card=1', '/ready?status=200', '/lines']) await bot.ask(path);
  await bot.printed('written');
  await eventually(async () => (await bot.trail()).failedRequests?.every(({ hasWorked }) => hasWorked));
  const told = { ok: false, text: expect.stringMatching(/^serve GET \/pay failed.*no card.*bot\.mjs/) };
  expect(bot.report().verdict).toMatchObject(told);
  await bot.kill('SIGTERM');
  expect(bot.report().verdict).toMatchObject(told);
});

test('the snapshots of a long ring are whole until the folder holds many lines, and then have its capacity', async () => {
  const bot = await startServerBot(`${FILLS_THE_RING} fill(39_000);
    for (let count = 0; count < 9; count++) recorder.snapshot('look ' + count);
    serve(express());`);
  const [whole, short] = await Promise.all([7, 8].map((index) => load(join(bot.dir, bot.snapshots().sort()[index]))));
  expect([whole.entries.length, short.entries.length, short.chain.ok]).toEqual([39_000, 500, true]);
});

test('a 503 while the bot stops, and a socket that the bot closes, are no failures', async () => {
  const bot = await startServerBot(`let isStopping = false;
    process.on('SIGTERM', () => { isStopping = true; console.log('stopping'); });
    serve(express().get('/ready', (_, reply) => reply.sendStatus(isStopping ? 503 : 200))
      .get('/shut', (_, reply) => reply.destroy()));`);
  await once(bot.send('/shut'), 'error');
  bot.child.kill('SIGTERM');
  await bot.printed('stopping');
  expect(await bot.ask('/ready')).toBe(503);
  expect((await bot.calls()).filter(({ ok }) => ok === false)).toEqual([]);
});
