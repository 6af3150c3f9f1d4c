// A gRPC server on loopback and a client of it. Messages are plain bytes.
import { promisify } from 'node:util';
import grpc from '@grpc/grpc-js';
import { tls } from './failing-server.js';

const bytes = (value) => value;
const METHODS = {
  Get: ['unary', ({ request }, answer) => answer(null, request)],
  Fail: ['unary', ({ request }, answer) => answer({ code: Number(request), details: 'No café left.' })],
  FailLate: [
    'unary',
    (call, answer) => (call.sendMetadata(new grpc.Metadata()), answer({ code: 8, details: 'Wait.' })),
  ],
  Quote: [
    'unary',
    ({ metadata }, answer) => answer({ code: 16, details: `${metadata.get('x-api-key')} is not known` }),
  ],
  Hang: ['unary', () => {}],
  Prices: ['serverStream', (call) => call.write(call.request)],
  WatchOrders: ['serverStream', () => {}],
  Chat: ['bidi', (call) => call.on('data', (data) => call.write(data)).on('end', () => call.end())],
};

export async function startGrpc() {
  const server = new grpc.Server();
  const pathOf = (method) => `/shop.v1.Shop/${method}`;
  for (const [name, [type, handle]] of Object.entries(METHODS))
    server.register(pathOf(name), handle, bytes, bytes, type);
  const own = tls
    ? grpc.ServerCredentials.createSsl(null, [{ private_key: tls.key, cert_chain: tls.cert }])
    : grpc.ServerCredentials.createInsecure();
  const port = await promisify(server.bindAsync).call(server, '127.0.0.1:0', own);
  const credentials = tls ? grpc.credentials.createSsl(tls.cert) : grpc.credentials.createInsecure();
  const options = { 'grpc.enable_http_proxy': 0, ...(tls && { 'grpc.ssl_target_name_override': 'localhost' }) };
  const client = new grpc.Client(`ipv4:127.0.0.1:${port}`, credentials, options);
  return {
    server,
    client,
    ask: (method, message = '', { headers = {}, ...options } = {}) =>
      promisify(client.makeUnaryRequest)
        .call(
          client,
          pathOf(method),
          bytes,
          bytes,
          Buffer.from(message),
          grpc.Metadata.fromHttp2Headers(headers),
          options,
        )
        .then(String),
    follow: (method) => client.makeServerStreamRequest(pathOf(method), bytes, bytes, Buffer.from('1')),
    chat: () => client.makeBidiStreamRequest(pathOf('Chat'), bytes, bytes),
  };
}
