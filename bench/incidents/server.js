// The other side of an incident, on loopback.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { WebSocketServer } from 'ws';
import { answerAsModel } from './model-apis.js';

async function startTcpServer(tcp) {
  const sockets = [];
  const server = createTcpServer((socket) => {
    socket.on('error', () => {});
    tcp?.({ socket, nth: sockets.push(socket) - 1, stop });
  });
  function stop() {
    server.close();
    for (const socket of sockets) socket.destroy();
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: server.address().port, stop };
}

/**
 * `http({ path, body, nth, response })` returns `[status, body, headers]`, nothing for a plain 200, or `'held'` if it
 * answers by itself or never. `model({ body, nth })` returns a reply of `model-apis.js`. `socket(ws, nth)` gets each
 * WebSocket. `nth` counts the earlier requests for the same path. `tcp({ socket, nth, stop })` gets each connection to
 * `port`, and `stop` ends that server.
 */
export async function startServer({ http, model, socket, tcp }) {
  const counts = new Map();
  const count = (path) => counts.set(path, (counts.get(path) ?? -1) + 1).get(path);
  const server = createServer(async (request, response) => {
    const { url: path } = request;
    const call = { path, body: await text(request).catch(() => ''), nth: count(path), response };
    if (model) return answerAsModel(call, model(call));
    const answer = await http?.(call);
    if (answer === 'held') return;
    const [status = 200, body = { ok: true, result: true }, headers] = answer ?? [];
    const isText = typeof body === 'string';
    response.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers });
    response.end(isText ? body : JSON.stringify(body));
  });
  const sockets = new WebSocketServer({ server }).on('connection', (ws, { url }) => {
    ws.on('error', () => {});
    socket?.(ws, count(url));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const plain = await startTcpServer(tcp);
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    port: plain.port,
    stop() {
      plain.stop();
      for (const ws of sockets.clients) ws.terminate();
      server.close().closeAllConnections();
    },
  };
}
