// The bot of queues.ts. Each of its clients has few connections, so most calls wait in a queue.
const http = require('node:http');

const CONNECTIONS = 8;
const url = `${process.env.API}/v1/quotes`;

/** Each gives a function that makes one call. Redis is connected anew for a batch, which waits in its offline queue. */
const clients = {
  fetch() {
    const dispatcher = new (require('undici').Agent)({ connections: CONNECTIONS });
    return async () => (await fetch(url, { dispatcher })).json();
  },
  http() {
    const agent = new http.Agent({ maxSockets: CONNECTIONS, keepAlive: true });
    return () => new Promise((done) => http.get(url, { agent }, (response) => response.resume().on('end', done)));
  },
  pg() {
    const pool = new (require('pg').Pool)({ max: CONNECTIONS });
    return (index) => pool.query('select $1::int', [index]);
  },
  redis() {
    let redis;
    return (index) => {
      if (index === 0) {
        redis?.disconnect();
        redis = new (require('ioredis'))({ host: '127.0.0.1', port: Number(process.env.REDIS_PORT) });
      }
      return redis.incr('views');
    };
  },
};

const call = clients[process.argv[2]]();
process.on('message', async ({ calls, atOnce }) => {
  const before = process.cpuUsage();
  for (let made = 0; made < calls; made += atOnce)
    await Promise.all(Array.from({ length: atOnce }, (_, index) => call(index)));
  const { user, system } = process.cpuUsage(before);
  process.send(user + system);
});
process.on('disconnect', () => process.exit());
