// Whether a call gets dearer under `register` as its client's queue grows. Each bot makes the same number of calls, so
// many at once. Run `npm run build` first. Usage: npx tsx bench/queues.ts [fetch] [http] [pg] [redis]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgres } from '../test/support/postgres.js';
import { startRedis } from '../test/support/redis.js';
import { FLAGS, startBackend } from './sides.js';
import { printTable } from './speed/rounds.js';

const [AT_ONCE, CALLS, WARM_UP_CALLS] = [[1000, 4000, 16_000], 16_000, 8000];
const clients = process.argv.length > 2 ? process.argv.slice(2) : ['fetch', 'http', 'pg', 'redis'];

const cwd = mkdtempSync(join(tmpdir(), 'blackbox-bench-'));
const undo = [() => rmSync(cwd, { recursive: true })];

/** The CPU of a call, for each length of the queue. */
async function measure(client, execArgv, env) {
  const bot = fork(new URL('queue-bot.cjs', import.meta.url), [client], { cwd, env, execArgv });
  const exited = once(bot, 'exit');
  const died = exited.then(() => Promise.reject(new Error('A bot has ended.')));
  const ask = async (calls, atOnce) => (bot.send({ calls, atOnce }), await Promise.race([once(bot, 'message'), died]));
  await ask(WARM_UP_CALLS, AT_ONCE[0]);
  const usedUs = [];
  for (const atOnce of AT_ONCE) usedUs.push((await ask(CALLS, atOnce))[0] / CALLS);
  bot.disconnect();
  await exited;
  return usedUs;
}

try {
  const postgres = await startPostgres();
  undo.push(postgres.stop);
  const redis = await startRedis();
  undo.push(redis.stop);
  const backend = await startBackend(() => {});
  undo.push(() => backend.server.close());
  const env = { ...backend.env, ...postgres.env, REDIS_PORT: redis.port, API: backend.origin };
  const rows = [];
  for (const client of clients) {
    const [bare, ours] = [await measure(client, FLAGS.bare, env), await measure(client, FLAGS.ours, env)];
    rows.push([client, ...bare.map((us, at) => `${us.toFixed(0)} + ${(ours[at] - us).toFixed(0)} µs`)]);
  }
  printTable(['CPU of a call: bare + what register adds', ...AT_ONCE.map((count) => `${count} at once`)], rows);
} finally {
  for (const step of undo.reverse()) await step();
}
