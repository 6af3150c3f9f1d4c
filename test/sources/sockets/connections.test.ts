import { expect, test } from 'vitest';
import { runBot } from './bots.js';

const BROKER = `
import mqtt from 'mqtt';
const sockets = [];
const broker = (code = 0, port) => listen((socket) => sockets.push(socket.unref().on('data', ([type]) => {
  if (type === 0x10) socket.write(Buffer.from([0x20, 2, 0, code]));
  if (type === 0xe0) socket.destroy();
})), port);`;

// A greeting, the answer to a login, and then to each query if it is to be answered.
const MYSQL = `
const packet = (number, ...bytes) => Buffer.from([bytes.length, 0, 0, number, ...bytes]);
async function mysql(login, onQuery) {
  const { port } = await listen((socket) => {
    socket.write(packet(0, 10, 56, 0));
    socket.on('data', (sent) => (sent[3] === 1 ? socket.write(packet(2, ...login)) : onQuery(socket)));
  });
  const client = net.connect(port, host);
  await next(client, 'data');
  client.write(packet(1, 0, 0));
  await next(client, 'data');
  return client;
}
async function sendAndBeCut(bytes) {
  const client = await mysql([0], (socket) => socket.end());
  client.write(bytes);
  await next(client, 'close');
}`;

test.concurrent('refusals are blamed, and the error that ends the bot is linked to the last', async (context) => {
  const { told, report, trail } = await runBot(
    context,
    `const port = await closedPort();
    for (let i = 0; i < 2; i++) await next(net.connect(port, host), 'error');
    recorder.run('job', () => void net.connect(port, host));`,
  );
  expect(told).toEqual(Array(3).fill('connect: ECONNREFUSED'));
  expect(report.cause.map(({ link }) => link)).toContain('same-error');
  const lines = trail.entries.filter(({ tool }) => tool.startsWith('connect'));
  expect(lines.map(({ role, run }) => [role, run])).toEqual(Array(3).fill(['connection', undefined]));
});

test.concurrent('a storm of refusals has a budget, and its end has the same name', async (context) => {
  const { told, calls, report } = await runBot(
    context,
    `${BROKER}
    const port = await closedPort();
    for (let i = 0; i < 300; i++) await next(net.connect(port, host), 'error');
    await broker(0, port);
    for (let i = 0; i < 20; i++) await (await mqtt.connectAsync({ host, port })).endAsync();`,
  );
  expect(told.length).toBeLessThan(20);
  expect(told.slice(-4)).toEqual(['connect: ECONNREFUSED', 'connect: ok', 'connect mqtt: ok', 'connect mqtt: ok']);
  expect(calls.find(({ ok }) => ok).note).toMatch(/2\d\d more/);
  expect(report.verdict.ok).toBe(true);
  expect(report.leads[0].text).toMatch(/back to normal/);
});

test.concurrent('a broker that refuses the login is blamed, and none of the bytes is stored', async (context) => {
  const { told, report, stored } = await runBot(
    context,
    `${BROKER}
    const { port } = await broker(5);
    await mqtt.connectAsync({ host, port, username: 'meter', password: 'porcupine' }, false).catch(ignore);
    await stop();`,
  );
  expect(told).toEqual(['connect mqtt: MQTT_5']);
  expect(report.verdict).toMatchObject({ ok: false, text: expect.stringContaining('connect mqtt') });
  expect(stored).not.toMatch(/meter|porcupine/);
});

test.concurrent('idle connections that the server closes are a lead, and never a verdict', async (context) => {
  const { told, report } = await runBot(
    context,
    `${BROKER}
    const { port } = await broker();
    for (let i = 0; i < 6; i++) {
      const client = await mqtt.connectAsync({ host, port, reconnectPeriod: 0 });
      await client.publishAsync('power', '400');
      sockets.at(-1).end();
      await next(client, 'close');
    }
    await stop();`,
  );
  expect(told).toEqual(Array(6).fill(['connect mqtt: ok', 'connect mqtt: ECONNRESET']).flat());
  expect(report.verdict.ok).toBe(true);
  expect(report.leads[0].text).toContain('the server closed the connection');
});

test.concurrent.for([
  ['refuses the login', `await mysql([0xff, 0x15, 4], ignore)`, ['MYSQL_1045'], false],
  ['cuts a query', `await sendAndBeCut(packet(0, 3, 49))`, ['ok', 'ECONNRESET'], false],
  ['closes after a goodbye', `await sendAndBeCut(packet(0, 1))`, ['ok'], true],
])('a database that %s', async ([, source, endings, ok], context) => {
  const { told, report } = await runBot(context, `${MYSQL}\n${source}; await stop();`);
  expect(told).toEqual(endings.map((ending) => `connect mysql: ${ending}`));
  expect(report.verdict.ok).toBe(ok);
});

test.concurrent('an unanswered question is an open call, and one-way or waiting traffic is none', async (context) => {
  const { told, report } = await runBot(
    context,
    `${BROKER}${MYSQL}
    (await mqtt.connectAsync({ host, port: (await broker()).port })).publish('power', '400');
    net.connect((await listen((socket) => socket.resume())).port, host).write('metric:1|c');
    const message = (flags, text) => {
      const bytes = Buffer.concat([Buffer.alloc(21), Buffer.from(text)]);
      [[bytes.length, 0], [2013, 12], [flags, 16]].forEach(([value, at]) => bytes.writeInt32LE(value, at));
      return bytes;
    };
    const monitor = net.connect((await listen((socket) => socket.once('data', () => socket.write('hi')))).port, host);
    monitor.write(message(0, 'ismaster'));
    await next(monitor, 'data');
    monitor.write(message(1 << 16, 'hello'));

    const client = await mysql([0], ignore);
    client.write(packet(0, 3, 49));
    await untilOpen('connect mysql');
    client.destroy();
    await stop();`,
  );
  const worked = ['connect mqtt: ok', 'connect: ok', 'connect mongodb: ok', 'connect mysql: ok'];
  expect(told.toSorted()).toEqual([...worked, 'connect mysql: ETIMEDOUT'].sort());
  expect(report.verdict).toMatchObject({ ok: false, text: expect.stringMatching(/6 bytes sent, and no answer/) });
});

test.concurrent('a server that answers once and closes has not failed', async (context) => {
  const { told } = await runBot(
    context,
    `const client = net.connect((await listen((socket) => socket.on('data', () => socket.end('clean')))).port, host);
    client.resume().write('scan');`,
  );
  expect(told).toEqual(['connect: ok']);
});

test.concurrent('the sockets of HTTP, of WebSockets and of a server get no line, refused or not', async (context) => {
  const { told, stdout } = await runBot(
    context,
    `import http from 'node:http';
    import http2 from 'node:http2';
    import https from 'node:https';
    import { WebSocket, WebSocketServer } from 'ws';
    const web = http.createServer((_, response) => response.setHeader('connection', 'close').end()).listen(0, host);
    const h2 = http2.createServer((_, response) => response.end()).listen(0, host);
    new WebSocketServer({ server: web }).on('connection', (socket) => socket.terminate());
    await once(h2, 'listening');
    const closed = await closedPort();
    for (const [port, h2Port] of [[web.address().port, h2.address().port], [closed, closed]])
      for (const s of ['', 's']) {
        await fetch('http' + s + '://' + host + ':' + port).then((reply) => reply.text(), ignore);
        await next((s ? https : http).get({ host, port }, (reply) => reply.resume()).on('error', ignore), 'close');
        await next(new WebSocket('ws' + s + '://' + host + ':' + port).on('error', ignore), 'close');
        const session = http2.connect('http' + s + '://' + host + ':' + h2Port).on('error', ignore);
        await next(session.request().on('error', ignore).resume(), 'close');
        session.destroy();
        const tunnel = net.connect(port, host).on('error', ignore).resume();
        tunnel.write('CONNECT localhost:1 HTTP/1.1\\r\\nHost: localhost\\r\\n\\r\\n');
        await next(tunnel, 'close');
      }
    console.log('done');
    process.exit();`,
  );
  expect(stdout).toBe('done\n');
  expect(told).toEqual([]);
});

test.concurrent('a refused gRPC channel is seen to get back, and has no line otherwise', async (context) => {
  const { told } = await runBot(
    context,
    `import grpc from '@grpc/grpc-js';
    const port = await closedPort();
    const client = new grpc.Client(host + ':' + port, grpc.credentials.createInsecure(), { 'grpc.enable_http_proxy': 0, 'grpc.initial_reconnect_backoff_ms': 20 });
    const ready = new Promise((resolve) => client.waitForReady(Infinity, resolve));
    await untilTrail(({ entries }) => entries.length > 0);
    await new Promise((resolve) => new grpc.Server().bindAsync(host + ':' + port, grpc.ServerCredentials.createInsecure(), resolve));
    await ready;
    await untilTrail(({ entries }) => entries.at(-1).ok);
    process.exit();`,
  );
  expect([...new Set(told)]).toEqual(['connect: ECONNREFUSED', 'connect: ok']);
});

test.concurrent('a bot that makes sure that its port is free, and then listens there, is healthy', async (context) => {
  const { report, told } = await runBot(
    context,
    `const port = await closedPort();
    await next(net.connect(port, host), 'error');
    await listen(ignore, port);
    await stop();`,
  );
  expect(told).toEqual(['connect: ECONNREFUSED', 'connect: ok']);
  expect(report.verdict.ok).toBe(true);
});
