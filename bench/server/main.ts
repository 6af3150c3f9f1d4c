// What `register` adds to an Express server that makes one PostgreSQL read, one Redis write and one fetch for each
// request, beside OpenTelemetry's automatic instrumentation. Run `npm run build` and `npm --prefix bench ci` first.
// Usage: npx tsx bench/server/main.ts [--requests <in all, for each server>] [--memory | --places]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { Agent, get } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import pg from 'pg';
import { load } from '../../dist/index.js';
import { startPostgres } from '../../test/support/postgres.js';
import { startRedis } from '../../test/support/redis.js';
import { FLAGS, forEachSide, row, startBackend } from '../sides.js';
import { interleave, median, printTable } from '../speed/rounds.js';

const [CALLERS, ITEMS, ROUNDS, WARM_UP_ROUNDS] = [32, 1000, 20, 5];
const TOOLS = [/^serve GET \/items/, /^postgres select/, /^redis INCR/, /^GET .*\/v1\/quotes/];
const INSTRUMENTATIONS = ['http', 'express', 'pg', 'ioredis', 'undici'];

const { values: options } = parseArgs({
  options: { requests: { type: 'string' }, memory: { type: 'boolean' }, places: { type: 'boolean' } },
});
const requests = Number(options.requests ?? (options.memory ? 1_000_000 : 40_000));
const cwd = fs.mkdtempSync(join(tmpdir(), 'blackbox-bench-'));
const dir = join(cwd, '.blackbox');
const undo = [() => fs.rmSync(cwd, { recursive: true })];
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(1)} MB`;

const exported = { instrumentations: new Set(), queries: 0 };
/** Names are plain text in the protocol's bytes. */
function countSpans(bytes) {
  const text = bytes.toString('latin1');
  for (const name of INSTRUMENTATIONS)
    if (text.includes(`@opentelemetry/instrumentation-${name}`)) exported.instrumentations.add(name);
  exported.queries += text.split('pg.query:SELECT').length - 1;
}

/** Returns the environment of the measured servers. */
async function startServices() {
  const postgres = await startPostgres();
  undo.push(postgres.stop);
  const redis = await startRedis();
  undo.push(redis.stop);
  const { server, origin, env } = await startBackend(countSpans);
  undo.push(() => server.close());
  Object.assign(process.env, postgres.env);
  const client = new pg.Client();
  await client.connect();
  await client.query(`create table items (id int primary key, name text);
    insert into items select id, 'item ' || id from generate_series(0, ${ITEMS}) as id`);
  await client.end();
  return { ...env, ...postgres.env, REDIS_PORT: redis.port, API: origin };
}

async function startApp(execArgv, env) {
  const child = fork(new URL('app.cjs', import.meta.url), { cwd, env, execArgv });
  const exited = once(child, 'exit');
  const stop = () => (child.connected && child.disconnect(), exited);
  undo.push(stop);
  const died = exited.then(() => Promise.reject(new Error('A server has ended.')));
  const answer = async () => (await Promise.race([once(child, 'message'), died]))[0];
  const address = { host: '127.0.0.1', port: await answer(), agent: new Agent({ keepAlive: true }) };

  async function call(id) {
    const [response] = await once(get({ ...address, path: `/items/${id % ITEMS}` }), 'response');
    if (response.statusCode !== 200) throw new Error(`The server answered ${response.statusCode}.`);
    await once(response.resume(), 'end');
  }
  async function drive(count) {
    const caller = async () => {
      while (count-- > 0) await call(count);
    };
    await Promise.all(Array.from({ length: CALLERS }, caller));
  }
  return { drive, stop, ask: (question) => (child.send(question), answer()) };
}

/** The server has been under load, with no pause, since `startedAt`. */
async function describeRing(app, startedAt) {
  await app.stop();
  const { entries } = await load(dir);
  const missing = TOOLS.filter((tool) => !entries.some((line) => line.ok && tool.test(line.tool)));
  if (missing.length > 0) throw new Error(`The trail has no ${missing.join(' and no ')}.`);
  const lines = entries.filter(({ at }) => Date.parse(at) >= startedAt);
  const seconds = (Date.parse(lines.at(-1).at) - Date.parse(lines[0].at)) / 1000;
  const files = fs.readdirSync(dir).filter((name) => name.startsWith('ring-'));
  const bytes = files.reduce((sum, name) => sum + fs.statSync(join(dir, name)).size, 0);
  const held = `${lines.length < entries.length ? 'all ' : ''}${seconds.toFixed(1)} s of steady load`;
  return `The ring held ${held}, in ${entries.length} lines and ${megabytes(bytes)} on disk.`;
}

const perRound = Math.ceil(requests / ROUNDS);

/** The servers take short turns, so that they meet the same machine. Work that one puts off is still counted. */
async function measureCpu(apps) {
  for (const side in apps) apps[side] = await apps[side];
  const [contenders, usedUs] = [{}, {}];
  for (const [side, app] of Object.entries(apps)) {
    contenders[side] = async (round) => {
      if (round === 1) usedUs[side] = await app.ask('cpu');
      await app.drive(round === 0 ? WARM_UP_ROUNDS * perRound : perRound);
    };
  }
  const times = await interleave(contenders, ROUNDS);
  for (const side in apps) usedUs[side] = ((await apps[side].ask('cpu')) - usedUs[side]) / (ROUNDS * perRound);
  return { times, usedUs };
}

/** What the places of calls add to a request, and what following awaits, handles and the heap adds to that. */
async function comparePlaces(env) {
  const BLACKBOX_SKIP = 'awaits,handles,heap';
  const noStacks = ['--require', join(import.meta.dirname, 'no-stacks.cjs'), ...FLAGS.ours];
  const { usedUs } = await measureCpu({
    neither: startApp(noStacks, { ...env, BLACKBOX_SKIP, BLACKBOX_DIR: 'neither' }),
    places: startApp(FLAGS.ours, { ...env, BLACKBOX_SKIP, BLACKBOX_DIR: 'places' }),
    both: startApp(FLAGS.ours, env),
  });
  const { neither, places, both } = usedUs;
  const figures = [neither, places - neither, both - places].map((us) => `${us.toFixed(0)} µs`);
  printTable(['Case', 'With neither', 'Places add', 'Waits add'], [['CPU of a request under register', ...figures]]);
}

async function compareCpu(env) {
  const apps = forEachSide((flags) => startApp(flags, env));
  const { times, usedUs } = await measureCpu(apps);

  // It exports its last spans as it ends. If it had dropped some, it would seem cheaper than it is.
  await apps.peer.stop();
  const missing = INSTRUMENTATIONS.filter((name) => !exported.instrumentations.has(name));
  if (missing.length > 0) throw new Error(`OpenTelemetry made no spans for ${missing.join(' and ')}.`);
  const share = exported.queries / ((WARM_UP_ROUNDS + ROUNDS) * perRound);
  const startedAt = Date.now();
  await apps.ours.drive(requests);
  const ring = await describeRing(apps.ours, startedAt);

  const { bare, ours, peer } = usedUs;
  printTable(
    ['Case', 'Bare', 'register adds', 'OpenTelemetry adds', 'Ratio', 'Goal'],
    [row('CPU of a request', [bare, ours - bare, peer - bare], (us) => `${us.toFixed(0)} µs`, 0.75)],
  );
  const rates = Object.values(times).map(({ roundMs }) => ((1000 * perRound) / median(roundMs)).toFixed(0));
  printTable(['Case', 'Bare', 'register', 'OpenTelemetry'], [[`Requests a second, from ${CALLERS} callers`, ...rates]]);
  console.log(`\n${ring}\nOpenTelemetry exported the spans of ${(100 * share).toFixed(1)}% of its queries.`);
}

async function followMemory(env) {
  const app = await startApp(['--expose-gc', ...FLAGS.ours], env);
  const [tenth, startedAt] = [Math.ceil(requests / 10), Date.now()];
  printTable(['Requests', 'Heap after gc', 'Buffers', 'RSS'], []);
  for (let done = tenth; done <= 10 * tenth; done += tenth) {
    await app.drive(tenth);
    const { heapUsed, arrayBuffers, rss } = await app.ask('memory');
    console.log(`| ${[done, ...[heapUsed, arrayBuffers, rss].map(megabytes)].join(' | ')} |`);
  }
  console.log(`\n${await describeRing(app, startedAt)}`);
}

try {
  await (options.memory ? followMemory : options.places ? comparePlaces : compareCpu)(await startServices());
} finally {
  for (const step of undo.reverse()) await step();
}
