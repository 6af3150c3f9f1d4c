// A server on loopback whose replies fail in the way that their path says, over HTTP/1.1 or HTTP/2.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import http2 from 'node:http2';
import https from 'node:https';
import { text } from 'node:stream/consumers';
import zlib from 'node:zlib';

const { TLS_KEY, NODE_EXTRA_CA_CERTS } = process.env;
export const tls = TLS_KEY && { key: readFileSync(TLS_KEY), cert: readFileSync(NODE_EXTRA_CA_CERTS) };

const PACKERS = { gzip: zlib.gzipSync, deflate: zlib.deflateSync, br: zlib.brotliCompressSync };
const REFUSAL = { ok: false, error_code: 400, description: 'Bad Request: not enough rights to post here' };
const REPLIES = {
  refused: [400, REFUSAL],
  long: [400, { ...REFUSAL, rows: Array.from({ length: 2000 }, (_, index) => `private ${index}`) }],
  outage: [200, { ok: false, error: 'service_unavailable' }],
  fine: [200, { ok: true, result: { ok: false, message: 'private' } }],
};

/** `/refused/gzip` is compressed, and `/refused/stall` sends only its headers. */
async function answer(request, response) {
  const [name, how] = request.url.split('/').slice(1);
  const sent = await text(request).catch(() => '');
  if (name === 'hang') return;
  if (name === 'echo') return response.writeHead(422).end(sent);
  if (name === 'quote') return response.writeHead(401).end(`${request.headers['x-api-key']} is not known`);
  const [status, value] = REPLIES[name] ?? REPLIES.fine;
  const pack = PACKERS[how];
  response.writeHead(status, { 'content-type': 'application/json', ...(pack && { 'content-encoding': how }) });
  if (how === 'stall') response.flushHeaders();
  else response.end((pack ?? String)(JSON.stringify(value)));
}

export async function startServer({ isHttp2, listener = answer } = {}) {
  const create = isHttp2 ? http2[tls ? 'createSecureServer' : 'createServer'] : (tls ? https : http).createServer;
  const server = create({ ...tls }, listener);
  const sockets = [];
  await once(server.on('connection', (socket) => sockets.push(socket)).listen(0, '127.0.0.1'), 'listening');
  const cut = () => sockets.splice(0).forEach((socket) => socket.destroy());
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`;
  return { server, origin, cut, stop: () => (server.close(), cut()) };
}
