// A server on loopback for the bots that make requests. The path says how it answers.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { scriptedModel } from '../../sources/models/wire.js';

export async function startServer(script) {
  const model = scriptedModel(script);
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, 'http://x');
    if (pathname.startsWith('/v1')) return model(request, response);
    if (pathname === '/hang') return;
    if (pathname === '/redirect') return response.writeHead(302, { location: '/moved' }).end();
    if (pathname === '/limited') return response.writeHead(429, { 'retry-after': '7' }).end('slow down');
    if (pathname === '/cut') return response.write('part', () => setTimeout(() => response.destroy(), 30));
    if (pathname === '/stall') return response.write('part');
    if (pathname !== '/gzip/chat/completions') return response.end('whole');
    const reply = gzipSync(JSON.stringify({ choices: [{ finish_reason: 'length' }], usage: { prompt_tokens: 9 } }));
    request.resume().on('end', () => response.writeHead(200, { 'content-encoding': 'gzip' }).end(reply));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const stop = () => void server.close().closeAllConnections();
  return { server, origin: `http://127.0.0.1:${server.address().port}`, stop };
}
