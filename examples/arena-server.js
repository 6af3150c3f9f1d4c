// A tiny game server on this machine. It allows a few moves in a row, and then asks the player to wait.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const MOVES_PER_WINDOW = 4;
const WINDOW_MS = 10_000;

export async function startArena() {
  const moves = [];
  let windowStart = Date.now();
  let movesInWindow = 0;

  function move({ to }) {
    if (Date.now() - windowStart >= WINDOW_MS) [windowStart, movesInWindow] = [Date.now(), 0];
    if (++movesInWindow > MOVES_PER_WINDOW) {
      const retry_after_ms = Math.ceil((windowStart + WINDOW_MS - Date.now()) / 1000) * 1000;
      return [429, { code: 'RATE_LIMITED', message: 'Too many moves; slow down', retry_after_ms }];
    }
    return [200, { turn: moves.push(to) }];
  }

  const tools = { join: () => [200, { side: 'white' }], get_state: () => [200, { moves }], move };
  const server = createServer(async (request, response) => {
    const [status, body] = tools[request.url.slice(1)]?.(await json(request)) ?? [404, { code: 'BAD_REQUEST' }];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
