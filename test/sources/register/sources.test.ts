import { randomBytes } from 'node:crypto';
import { expect, test } from 'vitest';
import { callsOfBot, DIST, WITH_SERVER } from './bots.js';

/** Each gives `send(url, body, timeoutMs)`, which reads the whole reply. */
const CLIENTS = {
  fetch: `const send = (url, body, ms) =>
    fetch(url, { body, method: body && 'POST', signal: ms && AbortSignal.timeout(ms) }).then((reply) => reply.text());`,
  undici: `import { request } from 'undici';
    const send = (url, body, ms) =>
      request(url, { body, method: body && 'POST', signal: ms && AbortSignal.timeout(ms) }).then((reply) => reply.body.text());`,
  axios: `import axios from 'axios';
    const send = (url, data, timeout) => axios(url, { data, method: data && 'POST', timeout, proxy: false });`,
  got: `import got from 'got';
    const send = (url, body, request) =>
      got(url, { body, method: body ? 'POST' : 'GET', timeout: { request }, retry: { limit: 0 } });`,
  'node:http': `import http from 'node:http';
    const send = (url, body, timeout) => new Promise((resolve, reject) => {
      const request = http.request(url, { method: body && 'POST', timeout }, async (response) => {
        try { for await (const _ of response); } finally { resolve(); return; }
      });
      request.on('timeout', request.destroy).on('error', reject).end(body);
    });`,
};

/** Kills the bot once it has `count` open calls. */
const killWhenOpen = (count) => `const { recorder } = await import('${DIST}/register.js');
  setInterval(() => recorder.trail().openCalls.length === ${count} && process.kill(process.pid, 'SIGKILL'), 50);`;

test.concurrent.for(Object.keys(CLIENTS))('%s: failures, model calls and a stalled body', async (client, context) => {
  const messages = [
    { role: 'assistant', tool_calls: [{ id: 'a', function: { name: 'search', arguments: '{}' } }] },
    { role: 'tool', tool_call_id: 'a', content: 'nothing' },
  ];
  const calls = await callsOfBot(
    context,
    `${WITH_SERVER} ${CLIENTS[client]}
    for (const path of ['/limited', '/cut']) await send(origin + path).catch(() => {});
    await send(origin + '/hang', undefined, 50).catch(() => {});
    await send(origin + '/gzip/chat/completions', '{}');
    await send(origin + '/v1/chat/completions', '${JSON.stringify({ stream: true, messages })}');
    void send(origin + '/stall');
    await new Promise((resolve) => setTimeout(resolve, 1000));
    ${killWhenOpen(1)}`,
  );
  expect(calls).toMatchObject([
    { tool: 'GET /limited', code: 'HTTP_429', fault: 'rate-limit', retry_after_ms: 7000 },
    { tool: 'GET /cut', ok: true },
    { tool: 'GET /cut', args: { part: 'body' }, fault: 'network' },
    { tool: 'GET /hang', fault: 'timeout' },
    { fault: 'truncated', model: { inputTokens: 9 } },
    { ok: true, model: { outputTokens: 20, calls: ['search'], results: [{ tool: 'search' }] } },
    { tool: 'GET /stall', ok: true },
    { tool: 'GET /stall', args: { part: 'body' }, state: 'open' },
  ]);
});

test.concurrent('a body that the bot has paused, or cancelled, is neither a hang nor a failure', async (context) => {
  const calls = await callsOfBot(
    context,
    `${WITH_SERVER} import http from 'node:http';
    http.get(origin + '/stall', () => {});
    http.get(origin + '/stall', (response) => response.once('data', () => response.pause()));
    http.get(origin + '/stall', (response) => response.on('data', () => response.destroy()));
    http.get(origin + '/stall', (response) => response.on('data', () => response.req.destroy()));
    setTimeout(() => process.kill(process.pid, 'SIGKILL'), 2000);`,
  );
  expect(calls).toMatchObject(Array(4).fill({ ok: true }));
});

test.concurrent("no call is recorded twice beside the bot's own recordFetch", async (context) => {
  const calls = await callsOfBot(
    context,
    `${WITH_SERVER} import undici from 'undici'; import nodeFetch from 'node-fetch';
    import { recordFetch } from '${DIST}/fetch.js'; import { recorder } from '${DIST}/register.js';
    const late = async (url) => (await null, fetch(url));
    const dispatcher = new undici.Agent({ connections: 1 });
    const queued = (url) => undici.fetch(url, { dispatcher });
    for (const [tool, given] of Object.entries({ fetch, late, queued, nodeFetch })) {
      const send = recordFetch(recorder, given, { tool });
      await Promise.all([1, 2].map(async () => (await send(origin + '/redirect')).text()));
    }
    await Promise.all([fetch(origin + '/redirect'), undici.request(origin + '/redirect')]);
    stop();`,
  );
  const tools = ['fetch', 'late', 'queued', 'nodeFetch', 'GET /redirect'];
  expect(calls.map(({ tool }) => tool)).toEqual(tools.flatMap((tool) => [tool, tool]));
});

test.concurrent('a child is recorded with how it ended, and one that is meant to stay is no hang', async (context) => {
  const calls = await callsOfBot(
    context,
    `import { exec, execFile, execSync, spawn, spawnSync } from 'node:child_process'; import { once } from 'node:events';
    const ended = (child) => new Promise((resolve) => child.on('error', resolve).on('close', resolve));
    await ended(exec('LANG=C /bin/echo hi'));
    await ended(spawn('sh', ['-c', 'kill -SEGV $$']));
    await ended(spawn('no-such-program'));
    await ended(execFile('sleep', ['9'], { timeout: 20 }));
    spawnSync('false');
    try { execSync('ls no-such-file', { stdio: 'pipe' }); } catch {}
    const service = spawn('cat');
    service.stdin.write('ping');
    await once(service.stdout, 'data');
    service.kill();
    await ended(service);
    spawn('cat').unref();
    spawn('cat');
    process.kill(process.pid, 'SIGKILL');`,
  );
  expect(calls).toMatchObject([
    { tool: 'spawn echo', args: { command: 'LANG=C /bin/echo hi' }, ok: true },
    { code: 'SIGSEGV' },
    { tool: 'spawn no-such-program', code: 'ENOENT' },
    { tool: 'spawn sleep', args: { command: ['sleep', '9'] }, fault: 'timeout' },
    { tool: 'spawn false', code: 'EXIT_1' },
    { tool: 'spawn ls', code: 'EXIT_2' },
    { tool: 'spawn cat', ok: true },
    { tool: 'spawn cat', code: 'CANCELLED' },
    { tool: 'spawn cat', ok: true },
    { tool: 'spawn cat', state: 'open' },
  ]);
});

const SOCKETS = { ws: `(await import('ws')).WebSocket`, undici: `(await import('undici')).WebSocket` };
if (globalThis.WebSocket) SOCKETS.Node = 'WebSocket';

test.concurrent.for(Object.keys(SOCKETS))(
  "%s's WebSocket: opening and closing, and no message",
  async (name, context) => {
    const calls = await callsOfBot(
      context,
      `${WITH_SERVER} import { WebSocketServer } from 'ws';
    new WebSocketServer({ server, verifyClient: ({ req }, answer) => answer(req.url !== '/refused', 403) }).on('connection', (socket, { url }) =>
      socket.on('message', () => url === '/cut' ? socket.terminate() : url === '/kicked' ? socket.close(4004, 'bad key') : socket.send('hi')));
    for (const path of ['/refused', '/cut', '/kicked', '/leaves', '/stays']) {
      const socket = new (${SOCKETS[name]})(origin.replace('http', 'ws') + path);
      socket.onopen = () => socket.send('hello');
      socket.onmessage = () => path === '/leaves' ? socket.close(1000) : process.kill(process.pid, 'SIGKILL');
      await new Promise((resolve) => socket.onclose = socket.onerror = () => setImmediate(resolve));
    }`,
    );
    expect(calls).toMatchObject([
      { tool: 'WS /refused', status: 403 },
      { tool: 'WS /cut', ok: true },
      { tool: 'WS /cut', code: 'WS_1006', fault: 'network' },
      { tool: 'WS /kicked', ok: true },
      { tool: 'WS /kicked', code: 'WS_4004', error: 'bad key' },
      { tool: 'WS /leaves', ok: true },
      { tool: 'WS /leaves', ok: true, args: { closed: 1000 } },
      { tool: 'WS /stays', ok: true },
    ]);
  },
);

test.concurrent('no secret of a URL, a header or a command is recorded', async (context) => {
  const secret = `x9${randomBytes(24).toString('base64url').replace(/[-_]/g, 'Q')}`;
  const calls = await callsOfBot(
    context,
    `${WITH_SERVER} import axios from 'axios'; import undici from 'undici'; import Ws from 'ws';
    import { exec, execFile, execSync, spawnSync } from 'node:child_process';
    const secret = '${secret}', headers = { authorization: secret }, ignore = () => {};
    for (const path of ['/a?key=' + secret, '/api/webhooks/123456789012345678/' + secret + secret, '/bot123456789:AA' + secret.slice(0, 33) + '/getMe']) {
      await axios(origin.replace('//', '//me:' + secret + '@') + path, { headers, proxy: false });
      await undici.request(origin + path, { headers });
      await new Promise((resolve) => new Ws(origin.replace('http', 'ws') + path, { headers }).on('error', resolve));
    }
    await new Promise((resolve) => execFile('no-such-program', ['--password', 'Summer24'], resolve));
    await new Promise((resolve) => exec('PASSWORD="Summer24 Summer24" true --token=' + secret, resolve));
    spawnSync('true', ['-H', 'Authorization: Bearer ' + secret], { env: { A: secret }, input: secret });
    try { execSync('false postgres://me:Summer24@db/x'); } catch {}
    stop();`,
  );
  expect(calls).toHaveLength(13);
  expect(JSON.stringify(calls)).not.toMatch(new RegExp(`${secret.slice(4, 20)}|Summer24`));
});

test.concurrent('a node:http request is recorded while it still waits for a socket', async (context) => {
  const calls = await callsOfBot(
    context,
    `import http from 'node:http'; ${WITH_SERVER}
    const agent = new http.Agent({ maxSockets: 1 });
    for (const path of ['/first', '/queued']) http.get(origin + path, { agent });
    process.kill(process.pid, 'SIGKILL');`,
  );
  expect(calls.map(({ tool }) => tool)).toEqual(['GET /first', 'GET /queued']);
});
