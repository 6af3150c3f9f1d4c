import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A server on loopback that is closed when the test ends. */
export async function serve(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const close = () => void server.close().closeAllConnections();
  onTestFinished(close);
  const host = `127.0.0.1:${server.address().port}`;
  return { host, origin: `http://${host}`, close };
}
