// Just enough of some servers' protocols for their real clients. Each takes a connection of `server.js`'s `tcp`.
import { createServer } from 'node:http2';

function postgresMessage(type, body) {
  const head = Buffer.from(`${type}0000`);
  head.writeUInt32BE(Buffer.byteLength(body) + 4, 1);
  return Buffer.concat([head, Buffer.from(body)]);
}

const postgresError = (severity, [code, text]) => postgresMessage('E', `S${severity}\0C${code}\0M${text}\0\0`);

/** Answers queries that have no parameters. `errorOf(sql)` gives `[code, message]` for one that fails. */
export function asPostgres(socket, errorOf) {
  const send = (message) => socket.write(Buffer.concat([message, postgresMessage('Z', 'I')]));
  socket.once('data', () => {
    send(postgresMessage('R', '\0\0\0\0'));
    socket.on('data', (bytes) => {
      if (bytes.toString('latin1', 0, 1) !== 'Q') return;
      const error = errorOf?.(bytes.toString('utf8', 5));
      send(error ? postgresError('ERROR', error) : postgresMessage('C', 'SELECT 0\0'));
    });
  });
}

/** Ends a connection as PostgreSQL does when it restarts. */
export function endAsPostgres(socket) {
  socket.end(postgresError('FATAL', ['57P01', 'terminating connection due to administrator command']));
}

const REDIS_INFO = 'redis_version:7.2.0\r\nmaxmemory_policy:noeviction\r\n';
const REDIS_REPLIES = { INFO: `$${REDIS_INFO.length}\r\n${REDIS_INFO}`, HELLO: '%1\r\n+proto\r\n:3' };

/** `replyTo(command)` gives a reply as it is on the wire, or nothing for OK. */
export function asRedis(socket, replyTo) {
  socket.on('data', (bytes) => {
    for (const [, name] of bytes.toString('latin1').matchAll(/\*\d+\r\n\$\d+\r\n(\w+)/g)) {
      const command = name.toUpperCase();
      socket.write(`${REDIS_REPLIES[command] ?? replyTo(command) ?? '+OK'}\r\n`);
    }
  });
}

/** Answers a gRPC call with an empty message if `answers()`, and otherwise never. */
export function asGrpc(socket, answers) {
  const server = createServer().on('stream', (stream) => {
    stream.on('error', () => {}).resume();
    if (!answers()) return;
    stream.respond({ ':status': 200, 'content-type': 'application/grpc' }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' })).end(Buffer.alloc(5));
  });
  server.emit('connection', socket);
}

/** The answer of an MCP server without a stream of its own, for `server.js`'s `http`. */
export function asMcp(body) {
  if (!body) return [405, { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'Method not allowed.' } }];
  const { id, method, params } = JSON.parse(body);
  if (id === undefined) return [202, ''];
  const result =
    method === 'initialize'
      ? {
          protocolVersion: params.protocolVersion,
          capabilities: { tools: {} },
          serverInfo: { name: 'docs', version: '1' },
        }
      : { content: [{ type: 'text', text: `Page ${id}` }] };
  return [200, { jsonrpc: '2.0', id, result }, { 'mcp-session-id': 'first' }];
}
