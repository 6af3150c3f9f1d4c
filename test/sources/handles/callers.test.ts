// A client's queue sends one caller's command in another's turn. Its place must be its own caller's, or absent.
import { afterAll, describe, expect, test } from 'vitest';
import { load } from '../../../src/index.js';
import { lacksPostgres, usePostgres } from '../../support/postgres.js';
import { hasRedis, startRedis } from '../../support/redis.js';
import { DIST, runProject } from '../register/bots.js';

const OPENING =
  `import { recorder } from '${DIST}/register.js'; import { setTimeout as sleep } from 'node:timers/promises';
const ignore = () => {}, all = Promise.allSettled.bind(Promise);
const until = async (isTrue) => { while (!isTrue(recorder.trail())) await sleep(50); };`.replaceAll('\n', ' ');

const lineOf = ({ place }) => place && Number(/bot\.mjs:(\d+)/.exec(place)[1]);

/** The bot's source begins on line 2. `failed` has the tool and the line of each failure. */
async function record(context, source, env) {
  const { status, stderr, dir } = await runProject(
    context,
    { 'bot.mjs': `${OPENING}${source}\nprocess.exit();` },
    { env },
  );
  expect([status, stderr]).toEqual([0, '']);
  const trail = await load(dir);
  const failures = trail.entries.filter(({ ok }) => ok === false);
  return { ...trail, failed: failures.map((entry) => [entry.tool.split(' ').at(-1), lineOf(entry)]) };
}

describe.skipIf(lacksPostgres).concurrent('with PostgreSQL', () => {
  const env = usePostgres();

  test("each statement that waited for pg's pool or client has its own line", async (context) => {
    const source = `
      import pg from 'pg'; const pool = new pg.Pool({ max: 1 });
      await all([pool.query('select from t3'),
        pool.query('select from t4'),
        new Promise((resolve) => pool.query('select from t5', () =>
          pool.query('select from t6', resolve)))]);
      const client = await pool.connect(); process.noDeprecation = true;
      const later = new Promise((resolve) => pool.connect((_, next) =>
        next.query('select from t9', resolve)));
      await all([client.query('select from t10'),
        client.query('select from t11')]);
      client.release(); await later;`;
    const { failed } = await record(context, source, env);
    expect(failed).toEqual([3, 4, 5, 6, 10, 11, 9].map((line) => [`t${line}`, line]));
  });

  test("postgres.js's pipelined statements have their own lines or none", async (context) => {
    const source = `
      import postgres from 'postgres'; const sql = postgres({ max: 1 });
      await all([(async () => await sql\`select from t3\`)(),
        (async () => await sql\`select from t4\`)(),
        sql\`select from t5\`.execute()]);`;
    const { failed } = await record(context, source, env);
    expect(failed).toHaveLength(3);
    for (const [table, line] of failed) expect([Number(table.slice(1)), undefined]).toContain(line);
  });

  test('a full pool is a wait at the lines of its waiters, and the statement that fills it has its own', async (context) => {
    const source = `
      import pg from 'pg'; const pool = new pg.Pool({ max: 1 });
      await pool.query('select 1'); pool.query('select 2');
      pool.query('select pg_sleep(600)');
      for (let count = 0; count < 3; count++) pool.query('select 1');
      pool.connect();
      await until(({ watchedCalls }) => watchedCalls?.filter(({ place }) => place).length === 5);`;
    const { waits, watchedCalls } = await record(context, source, env);
    const pools = waits.filter(({ kind }) => kind === 'pool');
    expect(pools.map((wait) => [wait.name, lineOf(wait), wait.count])).toEqual([
      ['postgres', 5, 3],
      ['postgres', 6, 1],
    ]);
    expect(watchedCalls.map(lineOf).sort()).toEqual([4, 5, 5, 5, 6]);
  });

  test("postgres.js's pool is a wait until its connection is free", async (context) => {
    const source = `
      import postgres from 'postgres'; const sql = postgres({ max: 1 }), reserved = await sql.reserve();
      const waiting = sql\`select 1\`.execute();
      await until(({ waits }) => waits?.some(({ kind }) => kind === 'pool'));
      reserved.release(); await waiting;
      await until(({ waits }) => !waits?.some(({ kind }) => kind === 'pool'));`;
    const { waits } = await record(context, source, env);
    expect(waits.map(({ kind }) => kind)).not.toContain('pool');
  });
});

describe.skipIf(!hasRedis).concurrent('with Redis', async () => {
  const redis = hasRedis ? await startRedis() : undefined;
  const address = `{ host: '127.0.0.1', port: ${redis?.port} }`;
  afterAll(() => redis?.stop());

  test("ioredis's offline queue and pipelines keep each caller, and a shared pipeline has none", async (context) => {
    const source = `
      import Redis from 'ioredis'; const client = new Redis(${address});
      await all([client.call('c3'),
        client.call('c4')]);
      await all([client.pipeline().call('c5').exec(),
        client.call('c6')]);
      const shared = new Redis({ ...${address}, enableAutoPipelining: true }); await shared.set('io', 'x');
      await all([shared.incr('io'),
        shared.decr('io')]);`;
    const { failed } = await record(context, source);
    expect(failed).toEqual([
      ...[3, 4, 5, 6].map((line) => [`C${line}`, line]),
      ['INCR', undefined],
      ['DECR', undefined],
    ]);
  });

  test("node-redis's commands with one name and key are told apart, or have no line", async (context) => {
    // Only the second client is refused with NOPERM, which shows whose command each failure is.
    const source = `
      import { createClient } from 'redis'; const [one, two] = [1, 2].map(() => createClient({ socket: ${address} }));
      one.on('ready', () => one.sendCommand(['offline']).catch(ignore));
      await all([one.connect(), one.sendCommand(['offline']), two.connect()]); await one.set('k', 'x');
      await all([one.ping(), one.multi().incr('k').execAsPipeline(),
        one.incr('k')]);
      await two.sendCommand(['acl', 'setuser', 'reader', 'on', 'nopass', '+@read']); await two.sendCommand(['auth', 'reader', 'x']);
      await all([one.ping(), two.decr('k'),
        one.decr('k')]);`;
    const { failed, entries } = await record(context, source);
    expect(failed.slice(0, 4)).toEqual([
      ['OFFLINE', undefined],
      ['OFFLINE', expect.toBeOneOf([3, undefined])],
      ['INCR', 5],
      ['INCR', 6],
    ]);
    const decrements = entries.filter(({ tool, ok }) => tool === 'redis DECR' && ok === false);
    expect(decrements.map((entry) => [entry.code === 'NOPERM', lineOf(entry)]).sort()).toEqual([
      [false, 9],
      [true, 8],
    ]);
  });

  test('a command that hangs behind another has its own line', async (context) => {
    const source = `
      import Redis from 'ioredis'; const client = new Redis(${address});
      client.blpop('empty', 600);
      client.set('behind', 1);
      await until(({ watchedCalls }) => watchedCalls?.filter(({ place }) => place).length === 2);`;
    expect((await record(context, source)).watchedCalls.map(lineOf)).toEqual([3, 4]);
  });
});
