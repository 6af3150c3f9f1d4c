// Its arguments are a port, and the certificate if it is to use TLS.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { Queue, Worker } from 'bullmq';
import Redis from 'ioredis';
import { createClient } from 'redis';
import { say } from './route.js';

const [port, cert] = process.argv.slice(2);
const tls = cert ? { ca: fs.readFileSync(cert) } : undefined;
const address = { host: '127.0.0.1', port: Number(port) };
const key = (name) => `${process.pid}-${name}`;
const digest = (bytes) => createHash('sha1').update(bytes).digest('hex');
const large = Buffer.alloc(3_000_000, 'é\r\n*$');
const rejected = () => once(process, 'unhandledRejection').then(([error]) => say('unhandled', error.message));

for (const protocol of [2, 3]) {
  const [redis, listener] = [0, 1].map(() => new Redis({ ...address, tls, protocol }));
  const name = key(`io${protocol}`);
  say(await redis.set(name, large), digest(await redis.getBuffer(name)));
  const replies = await redis.pipeline().del(name).incr(name).lpush(name, 1).get(name).exec();
  say(replies.map(([error, value]) => error?.message ?? value));
  say(await redis.multi().incr(name).incr(name).exec());
  await listener.subscribe(name);
  const [[, message]] = await Promise.all([once(listener, 'message'), redis.publish(name, 'héllo')]);
  say(message, await redis.blpop(key('none'), 0.01));
  redis.lpush(name, 1);
  await rejected();
  say(Object.keys(redis.stream), redis.stream.eventNames().map(String));
  say(await redis.quit(), await listener.quit());
}

for (const RESP of [2, 3]) {
  const options = { socket: { ...address, ...tls, tls: Boolean(tls) }, RESP };
  const [redis, listener] = await Promise.all([0, 1].map(() => createClient(options).connect()));
  const name = key(`node${RESP}`);
  say(await redis.set(name, large), digest(await redis.get(name)));
  say(await Promise.all([redis.del(name), redis.incr(name), redis.lPush(name, '1').catch(({ message }) => message)]));
  say(await redis.multi().incr(name).incr(name).exec());
  say(await new Promise((resolve) => listener.subscribe(name, resolve).then(() => redis.publish(name, 'héllo'))));
  redis.lPush(name, '1');
  await rejected();
  await Promise.all([redis.close(), listener.close()]);
}

const connection = { ...address, tls };
const queue = new Queue(key('jobs'), { connection });
const worker = new Worker(queue.name, async ({ data }) => data.n * 2, { connection });
const [[, doubled]] = await Promise.all([once(worker, 'completed'), queue.add('double', { n: 21 })]);
say('job', doubled);
await Promise.all([worker.close(), queue.close()]);

new Redis(connection).call('NOPE');
