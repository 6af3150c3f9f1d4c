// Its arguments are a key and a certificate.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { text } from 'node:stream/consumers';
import tls from 'node:tls';
import mqtt from 'mqtt';
import { say } from './route.js';

const [key, cert] = process.argv.slice(2).map((path) => fs.readFileSync(path));
const host = '127.0.0.1';
const portOf = async (server) => (await once(server.listen(0, host).unref(), 'listening'), server.address().port);

// It accepts any client, and sends back all that it publishes.
function broker(socket) {
  socket.once('data', () =>
    socket.on('error', () => {}).write(Buffer.from([0x20, 2, 0, 0]), () => socket.pipe(socket)),
  );
}

for (const [protocol, server] of [
  ['mqtt', net.createServer(broker)],
  ['mqtts', tls.createServer({ key, cert }, broker)],
]) {
  const client = await mqtt.connectAsync({ protocol, host, port: await portOf(server), ca: cert });
  client.publish('power', Buffer.alloc(500_000));
  const [topic, payload] = await once(client, 'message');
  say(protocol, topic, payload.length);
  await client.endAsync(true);
}

// It begins as Redis and goes on as something else, with a pause, other encodings and a wrong argument.
const echo = net.createServer({ allowHalfOpen: true }, (socket) => socket.pipe(socket));
const port = await portOf(echo);
const socket = net.connect(port, host).pause();
say(socket.write('*1\r\n$3\r\nGET\r\n'), socket.write('ff00', 'hex'), socket.write(new Uint8Array([1, 2])));
for (const args of [[7], ['a', 'no-such-encoding']])
  try {
    socket.write(...args);
  } catch (error) {
    say(error.code);
  }
await once(socket.end('last'), 'finish');
say(socket.readableFlowing, socket.eventNames().map(String), await text(socket));

echo.close();
net.connect('no-such.sock');
