// Servers of each kind, asked by their own process. It prints what both sides see, in order.
import { AsyncLocalStorage } from 'node:async_hooks';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import express from 'express';
import fastify from 'fastify';
import { say } from './route.js';

const tls = { key: readFileSync(process.env.KEY), cert: readFileSync(process.env.CERT) };
const storage = new AsyncLocalStorage();
const portOf = async (server) => (await once(server.listen(0, '127.0.0.1'), 'listening'), server.address().port);

async function ask(client, port, path, body) {
  const request = client.request({ host: '127.0.0.1', port, path, ca: tls.cert, method: body ? 'POST' : 'GET' });
  const [response] = await once(request.end(body), 'response');
  say(path, response.statusCode, Object.keys(response.headers), (await text(response)).slice(0, 80));
}

function handle(request, response) {
  say('keys', Object.keys(request).length, Object.keys(response).length, response.listenerCount('close'));
  storage.run(request.url, () => {
    for (const event of ['finish', 'close']) response.on(event, () => say(event, storage.getStore() ?? null));
    request.resume().on('end', () => {
      if (request.url === '/left') return void say('unanswered');
      response.statusCode = request.url === '/broken' ? 500 : 200;
      say('room', response.write('x'.repeat(100_000)), storage.getStore() ?? null);
      response.end();
    });
  });
}

async function askAll(client, server) {
  const port = await portOf(server);
  for (const [path, body] of [['/'], ['/upload', 'y'.repeat(200_000)], ['/broken']]) {
    const closed = new Promise((resolve) => server.once('request', (_, response) => response.on('close', resolve)));
    await Promise.all([ask(client, port, path, body), closed]);
  }
  return port;
}

const [plain, secure] = [http.createServer(handle), https.createServer(tls, handle)];
const port = await askAll(http, plain);
await askAll(https, secure);

const leaving = net.connect(port, '127.0.0.1');
leaving.write('GET /left HTTP/1.1\r\nhost: a\r\n\r\n');
const [, left] = await once(plain, 'request');
await once((leaving.destroy(), left), 'close');

const echo = http.createServer(({ url }, response) => setTimeout(() => response.end(url), url === '/first' ? 20 : 0));
const pipelined = net.connect(await portOf(echo), '127.0.0.1');
pipelined.write('GET /first HTTP/1.1\r\nhost: a\r\n\r\nGET /second HTTP/1.1\r\nhost: a\r\nconnection: close\r\n\r\n');
say((await text(pipelined)).match(/\/(first|second)/g));

const app = express().set('env', 'test').use(express.json());
const framework = http.createServer(app.post('/sum', ({ body }, reply) => reply.json(body.terms.length)));
await ask(http, await portOf(framework), '/sum', '{}');

const other = fastify().get('/thrown', () => Promise.reject(new Error('no such thing')));
await other.listen({ host: '127.0.0.1', port: 0 });
await ask(http, other.server.address().port, '/thrown');

const second = http2.createSecureServer({ ...tls, allowHTTP1: true }, ({ url }, response) => response.end(url));
const session = http2.connect(`https://127.0.0.1:${await portOf(second)}`, { ca: tls.cert });
say(await text(session.request({ ':path': '/two' })), second.listenerCount('stream'));
await ask(https, second.address().port, '/one');

// A handler that throws ends the bot.
const fatal = http.createServer(() => JSON.parse('{'));
await ask(http, await portOf(fatal), '/fatal');
