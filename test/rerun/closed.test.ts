// A rerun reaches nothing real. Each test counts what its own server has received.
import { exec, execSync, fork, spawn } from 'node:child_process';
import dgram from 'node:dgram';
import dns from 'node:dns';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import net from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls';
import { promisify } from 'node:util';
import { Worker } from 'node:worker_threads';
import axios from 'axios';
import got from 'got';
import { Agent, request } from 'undici';
import { expect, onTestFinished, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { rerun } from '../../src/rerun/index.js';
import { scratchFolder } from '../support/folders.js';
import { eventually } from '../support/processes.js';
import { errorOf, recordRun } from './support.js';

// Before `rerun` is imported.
const earlyFetch = vi.hoisted(() => fetch);
const emptyRun = async () => (await recordRun(() => {})).path;

async function listen(server) {
  const sockets = [];
  await once(server.on('connection', (socket) => sockets.push(socket)).listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.close(), sockets.forEach((socket) => socket.destroy())));
  const { port } = server.address();
  return { port, sockets, host: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}/pay` };
}

async function serve(create = http.createServer) {
  const seen = [];
  return { seen, ...(await listen(create((request, response) => (seen.push(request.url), response.end('paid'))))) };
}

const diverged = (entry) => ({ code: 'BLACKBOX_DIVERGED', message: expect.stringContaining(`allow: ["${entry}"]`) });

const CLIENTS = {
  fetch: async (url) => (await fetch(url, { method: 'POST', body: '1' })).text(),
  'a fetch that was taken before': async (url) => (await earlyFetch(url, { method: 'POST', body: '1' })).text(),
  axios: async (url) => (await axios.post(url, {}, { proxy: false })).data,
  got: (url) => got.post(url).text(),
  undici: async (url) => (await request(url, { method: 'POST', body: '1', dispatcher })).body.text(),
};
const dispatcher = new Agent();

test.for(Object.keys(CLIENTS))('%s is refused, also on a kept-alive connection, unless it is allowed', async (name) => {
  const [{ url, host, seen }, path, pay] = [await serve(), await emptyRun(), CLIENTS[name]];
  expect(await errorOf(rerun(path, () => pay(url).catch(() => 'caught')))).toMatchObject(diverged(host));
  expect(await rerun(path, () => pay(url), { allow: [host] })).toBe('paid');
  await sleep(20);
  expect(await errorOf(rerun(path, () => pay(url), { allow: ['127.0.0.1:1', 'git'] }))).toMatchObject(diverged(host));
  expect(await pay(`${url}/outside`)).toBe('paid');
  expect(seen).toEqual(['/pay', '/pay/outside']);
});

test.for([
  ['net', ({ port }) => net.connect(port, '127.0.0.1').write('pay')],
  ['tls', ({ port }) => tls.connect({ port, host: '127.0.0.1' }).write('pay')],
  ['http2', ({ url }) => once(http2.connect(url), 'connect')],
  ['ws', ({ url }) => once(new WebSocket(url), 'open')],
  ['a request that the bot does not wait for', ({ url }) => void http.get(url)],
])('no connection is made through %s', async ([, connect]) => {
  const server = await serve();
  expect(await errorOf(rerun(await emptyRun(), () => connect(server)))).toMatchObject(diverged(server.host));
  await sleep(50);
  expect(server.sockets).toEqual([]);
});

test('a socket that was open takes nothing from the rerun, and still works outside it', async () => {
  let received = '';
  const { port, host } = await listen(net.createServer((socket) => socket.on('data', (text) => (received += text))));
  const socket = net.connect(port, '127.0.0.1');
  await once(socket, 'connect');
  const path = await emptyRun();
  for (const method of ['write', 'end'])
    expect(await errorOf(rerun(path, () => socket[method]('pay')))).toMatchObject(diverged(host));
  await rerun(path, () => socket.write('allowed '), { allow: ['localhost'] });
  socket.end('outside');
  await eventually(() => received.endsWith('outside'));
  expect(received).toBe('allowed outside');
});

test('an HTTP/2 session that was open takes no request', async () => {
  const { url, host, seen } = await serve(http2.createServer);
  const session = http2.connect(url).on('error', () => {});
  const ask = (path) => once(session.request({ ':path': path }), 'response');
  await ask('/before');
  expect(await errorOf(rerun(await emptyRun(), () => ask('/pay')))).toMatchObject(diverged(host));
  await ask('/after');
  expect(seen).toEqual(['/before', '/after']);
});

test('an HTTP/2 stream that was open takes no data, and a session that is connecting or on a pipe no request', async () => {
  const [path, pipe, seen] = [await emptyRun(), join(scratchFolder(), 'h2'), []];
  const onStream = (stream, headers) => {
    seen.push(headers[':path']);
    stream.on('error', () => {}).on('data', (data) => seen.push(String(data)));
    stream.respond();
  };
  const { url, host } = await listen(http2.createServer().on('stream', onStream));
  const onPipe = http2.createServer().on('stream', onStream).listen(pipe);
  const open = http2
    .connect(url)
    .on('error', () => {})
    .request({ ':method': 'POST', ':path': '/open' });
  const piped = http2.connect('http://localhost', { createConnection: () => net.connect(pipe) });
  onTestFinished(() => (piped.destroy(), void onPipe.close()));
  await Promise.all([
    once(
      open.on('error', () => {}),
      'response',
    ),
    once(piped, 'connect'),
  ]);
  let connect;
  const lookup = (_name, _options, found) => (connect = () => found(null, '127.0.0.1', 4));
  const slowHost = host.replace('127.0.0.1', 'localhost');
  const slow = http2.connect(`http://${slowHost}`, { autoSelectFamily: false, lookup }).on('error', () => {});

  expect(await errorOf(rerun(path, () => open.write('pay')))).toMatchObject(diverged(host));
  expect(await errorOf(rerun(path, () => piped.request({ ':path': '/pay' })))).toMatchObject(diverged(pipe));
  expect(await errorOf(rerun(path, () => slow.request({ ':path': '/pay' })))).toMatchObject(diverged(slowHost));
  connect();
  await once(
    slow.request({ ':path': '/after' }).on('error', () => {}),
    'response',
  );
  expect(seen).toEqual(['/open', '/after']);
});

test('datagrams and name lookups are refused', async () => {
  const [path, server, client] = [await emptyRun(), dgram.createSocket('udp4'), dgram.createSocket('udp4')];
  onTestFinished(() => [server, client].forEach((socket) => socket.close()));
  await once(server.bind(0, '127.0.0.1'), 'listening');
  const [{ port }, first] = [server.address(), once(server, 'message')];
  const resolver = new dns.promises.Resolver();
  resolver.setServers([`127.0.0.1:${port}`]);
  expect(await errorOf(rerun(path, () => client.send('pay', port, '127.0.0.1')))).toMatchObject(
    diverged(`127.0.0.1:${port}`),
  );
  expect(await errorOf(rerun(path, () => resolver.resolve4('shop.test')))).toMatchObject(diverged('shop.test'));
  client.send('outside', port, '127.0.0.1');
  expect(String((await first)[0])).toBe('outside');
});

test.for([
  ['spawn', 'touch', (file) => once(spawn('touch', [file]), 'exit')],
  ['exec', 'touch', (file) => promisify(exec)(`A=1 touch '${file}'`)],
  ['execSync', 'touch', (file) => execSync(`touch ${file}`)],
  ['a shell with several commands', 'sh', (file) => execSync(`git --version && touch ${file}`)],
  ['a shell with a substitution', 'sh', (file) => execSync(`git --version "$(touch ${file})"; true`)],
  ['fork', 'node', (file) => once(fork('-e', [`fs.writeFileSync('${file}', '')`], { execArgv: [] }), 'exit')],
  [
    'a worker',
    'worker',
    (file) => once(new Worker(`require('fs').writeFileSync('${file}', '')`, { eval: true }), 'exit'),
  ],
])('%s starts nothing unless %s is allowed', async ([, name, start]) => {
  const [path, file] = [await emptyRun(), join(scratchFolder(), 'done')];
  expect(await errorOf(rerun(path, () => start(file), { allow: ['git'] }))).toMatchObject(diverged(name));
  await sleep(200);
  expect(fs.existsSync(file)).toBe(false);
  await rerun(path, () => start(file), { allow: [name] });
  expect(fs.existsSync(file)).toBe(true);
});

test('files are really written, and a URL that needs no network is read', async () => {
  const file = join(scratchFolder(), 'state');
  await rerun(await emptyRun(), async () => fs.writeFileSync(file, await (await fetch('data:,kept')).text()));
  expect(fs.readFileSync(file, 'utf8')).toBe('kept');
});

/** Each starts working before the rerun, and returns how to give it a job. */
const QUEUES = {
  'an interval': (jobs, signal) => {
    const timer = setInterval(() => jobs.shift()?.(), 30);
    signal.onabort = () => clearInterval(timer);
    return (job) => jobs.push(job);
  },
  'a loop that sleeps': (jobs, signal) => {
    void (async () => {
      for (; !signal.aborted; await sleep(30)) jobs.shift()?.();
    })();
    return (job) => jobs.push(job);
  },
  'a loop that is woken': (jobs) => {
    const bell = new EventEmitter();
    void (async () => {
      for (;;) for (await once(bell, 'job'); jobs.length > 0;) await jobs.shift()();
    })();
    return (job) => (jobs.push(job), bell.emit('job'));
  },
};

test.for(Object.keys(QUEUES))("a module's queue, served by %s, sends nothing, even after the rerun", async (name) => {
  const [{ url, host, seen }, path, stop] = [await serve(), await emptyRun(), new AbortController()];
  onTestFinished(() => stop.abort());
  const enqueue = QUEUES[name]([], stop.signal);
  const errors = [];
  const pay = () => fetch(url, { method: 'POST' }).catch(({ cause }) => errors.push(cause.code));
  const awaited = () => new Promise((resolve) => enqueue(() => pay().then(resolve)));
  expect(await errorOf(rerun(path, awaited))).toMatchObject(diverged(host));
  await rerun(path, () => [pay, pay, pay].forEach(enqueue)).catch(() => {});
  await eventually(() => errors.length + seen.length === 4);
  expect([errors, seen]).toEqual([Array(4).fill('BLACKBOX_DIVERGED'), []]);
  await rerun(path, () => enqueue(() => fs.promises.stat('.').then(pay))).catch(() => {});
  await awaited();
  expect([errors.length, seen]).toEqual([5, ['/pay']]);
});

test("a slow timer's next turn is refused after the rerun has ended", async () => {
  const [{ url, seen }, path] = [await serve(), await emptyRun()];
  const paid = new Promise((resolve) => setTimeout(() => resolve(errorOf(fetch(url))), 500));
  await rerun(path, () => {}).catch(() => {});
  expect([(await paid).cause.code, seen]).toEqual(['BLACKBOX_DIVERGED', []]);
});

test('requests that had begun before the rerun are left to finish', async () => {
  const [{ url }, path] = [await serve(), await emptyRun()];
  const begun = [once(http.get(url), 'response'), request(url)];
  await rerun(path, () => sleep(100));
  expect(await Promise.all(begun)).toMatchObject([[{ statusCode: 200 }], { statusCode: 200 }]);
});

test('the test that called rerun goes on making real calls meanwhile', async () => {
  const [{ url }, path, bell] = [await serve(), await emptyRun(), new EventEmitter()];
  const done = once(bell, 'done');
  const running = rerun(path, () => done);
  for (const pay of Object.values(CLIENTS)) expect(await pay(url)).toBe('paid');
  expect(String(execSync('echo real'))).toBe('real\n');
  bell.emit('done', 'finished');
  expect(await running).toEqual(['finished']);
});

test('allow takes no URL', async () => {
  const error = await errorOf(rerun(await emptyRun(), () => {}, { allow: ['postgres://user:word@db/shop'] }));
  expect([error.code, error.message.includes('word')]).toEqual(['BLACKBOX_BAD_OPTION', false]);
});
