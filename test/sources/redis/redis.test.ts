import { randomBytes } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { openRecorder } from '../../../src/index.js';
import { tempFolder } from '../../support/bots.js';
import { ROOT } from '../../support/processes.js';
import { hasRedis, startRedis } from '../../support/redis.js';
import { runBot } from '../sockets/bots.js';

const CLIENTS = {
  'ioredis, RESP3': ioredis(3),
  'ioredis, RESP2': ioredis(2),
  'node-redis, RESP3': nodeRedis(3),
  'node-redis, RESP2': nodeRedis(2),
};

function ioredis(protocol) {
  return `import Redis from 'ioredis';
  async function connect(options) {
    const client = new Redis({ host, port, protocol: ${protocol}, ...options }).on('error', ignore);
    await once(client, 'ready');
    return Object.assign(client, { send: client.call });
  }`;
}

function nodeRedis(RESP) {
  return `import { createClient } from 'redis';
  async function connect(options) {
    const client = createClient({ socket: { host, port }, RESP: ${RESP}, ...options }).on('error', ignore);
    return Object.assign(await client.connect(), { send: (...words) => client.sendCommand(words) });
  }`;
}

async function withRedis(context, source, args) {
  const redis = await startRedis({ args });
  context.onTestFinished(redis.stop);
  const ended = await runBot(context, `const port = ${redis.port}, pid = ${redis.pid};\n${source}`);
  return { ...ended, commands: ended.told.filter((call) => call.startsWith('redis ')).map((call) => call.slice(6)) };
}

async function emptyRun(context) {
  let saved;
  const onSnapshot = ({ path }) => (saved = path);
  const recorder = await openRecorder({ dir: tempFolder(context), captureCrashes: false, onSnapshot });
  await recorder.run('job', () => Promise.reject(new Error('the end')), { results: true }).catch(() => {});
  await recorder.close();
  return saved;
}

describe.skipIf(!hasRedis).concurrent('Redis', () => {
  test.for(Object.keys(CLIENTS))('%s: commands and errors are stored, and no value', async (client, context) => {
    const password = randomBytes(12).toString('hex');
    const { commands, calls, stored, stderr, trail } = await withRedis(
      context,
      `${CLIENTS[client]}
      const [redis, listener] = [await connect({ password: '${password}' }), await connect({ password: '${password}' })];
      await redis.send('SET', 'private-key', 'private-value'.repeat(200_000));
      await redis.send('GET', 'private-key');
      for (const words of [['LPUSH', 'private-key', 'a'], ['NOPE', "private's", 'private'], ['EXPIRE', 'a', '1', 'private'],
        ['EVALSHA', 'f'.repeat(40), '0'], ['EVAL', 'return redis.error_reply("BAD " .. ARGV[1])', '0', 'private'.repeat(20)]])
        await redis.send(...words).catch(ignore);
      await redis.multi().set('a', 'private').incr('a').exec().catch(ignore);
      let heard = 0;
      if (listener.call) await listener.on('message', () => heard++).subscribe('one', 'two');
      else await listener.subscribe(['one', 'two'], () => heard++);
      await redis.send('PUBLISH', 'two', 'private');
      await until(() => heard);
      await listener.unsubscribe();
      await listener.send('PING');
      await redis.send('BLPOP', 'jobs', '0.01');
      recorder.record({ tool: 'note', note: 'it was ${password}' });
      await stop();`,
      ['--requirepass', password],
    );
    expect(stderr).toBe('');
    // A brief read's line stands where it ended, so the order is not that of the commands.
    expect(commands.toSorted()).toEqual(
      [
        ...['SET: ok', 'GET: ok', 'LPUSH: WRONGTYPE', 'NOPE: ERR', 'EXPIRE: ERR', 'EVALSHA: unknown', 'EVAL: BAD'],
        ...['MULTI: ok', 'SET: ok', 'INCR: ok', 'EXEC: ERR'],
        ...['SUBSCRIBE: ok', 'subscription: unknown', 'PUBLISH: ok', 'UNSUBSCRIBE: ok', 'PING: ok', 'BLPOP: ok'],
      ].sort(),
    );
    expect(calls.find(({ tool }) => tool === 'redis EXEC')).toMatchObject({ note: 'in INCR', error: /not an integer/ });
    expect(trail.entries.find(({ tool }) => tool === 'redis SET')).toMatchObject({ phase: 'start', kind: 'write' });
    expect(stored).not.toMatch(new RegExp(`private|${password}|AUTH`));
  });

  test.for(['ioredis, RESP3', 'node-redis, RESP3'])('%s: a command has its own run', async (client, context) => {
    const { calls } = await withRedis(
      context,
      `${CLIENTS[client]}
      const redis = await recorder.run('opener', connect);
      const names = ['INCR', 'DECR', 'DEL'];
      await Promise.all(Array.from({ length: 30 }, (_, i) => recorder.run(names[i % 3], () => redis.send(names[i % 3], 'k'))));
      await redis.send('UNLINK', 'k');
      await stop();`,
    );
    const own = calls.filter(({ tool }) => tool.startsWith('redis'));
    expect(own.map(({ run }) => run)).toEqual([...own.slice(0, 30).map(({ tool }) => tool.slice(6)), undefined]);
  });

  test('a queued command keeps its run, and one that shares a pipeline or waits for a pool gets no wrong one', async (context) => {
    const { calls } = await withRedis(
      context,
      `import Redis from 'ioredis';
      import { createClientPool } from 'redis';
      const pool = await createClientPool({ socket: { host, port } }, { maximum: 1 }).connect();
      for (const client of [new Redis({ host, port }), new Redis({ host, port, enableAutoPipelining: true }), pool])
        await Promise.all(['incr', 'decr'].map((name) => recorder.run(name, () => client[name]('k'))));
      await stop();`,
    );
    const runs = calls.filter(({ tool }) => tool.startsWith('redis')).map(({ run }) => run);
    expect(runs).toEqual(['incr', 'decr', undefined, undefined, 'incr', 'decr']);
  });

  test.for([
    ['ioredis, RESP3', `redis.send('GET', 'a'), redis.send('LPUSH', 'a', '1'), redis.send('GET', 'a')`, 'same-error'],
    ['node-redis, RESP3', `redis.send('LPUSH', 'a', '1')`, 'right-after'],
  ])('%s: an unhandled rejection is linked to its command', async ([client, commands, link], context) => {
    const { report } = await withRedis(
      context,
      `${CLIENTS[client]}
      const redis = await connect();
      await redis.send('SET', 'a', '1');
      ${commands};`,
    );
    expect(report.root).toMatchObject({ tool: 'redis LPUSH', code: 'WRONGTYPE' });
    expect(report.cause.map((step) => step.link)).toContain(link);
  });

  test.for(Object.keys(CLIENTS))('%s: a wrong password is a refused connection', async (client, context) => {
    const { told, calls } = await withRedis(
      context,
      `${CLIENTS[client]}
      connect({ password: 'not the one' }).catch(ignore);
      await untilTrail(({ entries }) => entries.length > 0);
      await stop();`,
      ['--requirepass', randomBytes(12).toString('hex')],
    );
    expect([...new Set(told)]).toEqual(['connect redis: WRONGPASS']);
    expect(calls[0].fault).toBe('auth');
  });

  test.for(['ioredis, RESP3', 'node-redis, RESP3'])('%s: a huge pipeline is a few lines', async (client, context) => {
    const { trail, commands, stderr } = await withRedis(
      context,
      `${CLIENTS[client]}
      const redis = await connect();
      const pipeline = redis.pipeline?.() ?? redis.multi();
      for (let i = 0; i < 100_000; i++) i === 99_998 ? pipeline.append('n', 'x') : pipeline.incr('n');
      await (pipeline.execAsPipeline?.() ?? pipeline.exec()).catch(ignore);
      await redis.send('GET', 'n');
      await stop();`,
    );
    expect(stderr).toBe('');
    expect(trail.entries.at(-1).n).toBeLessThan(client.startsWith('io') ? 600 : 10_000);
    expect(commands).toContainEqual(expect.stringMatching(/^(pipeline|INCR): ERR/));
    expect(commands).toContain('GET: ok');
  });

  test('a monitor and commands without replies do not put the reader out of step', async (context) => {
    const { commands } = await withRedis(
      context,
      `const socket = net.connect(port, host);
      let heard = '';
      socket.on('data', (text) => (heard += text));
      const send = (text) => socket.write('*' + text.split(' ').length + '\\r\\n' + text.split(' ').map((word) => '$' + word.length + '\\r\\n' + word + '\\r\\n').join(''));
      ['CLIENT REPLY SKIP', 'SET a b', 'CLIENT REPLY OFF', 'DEL c', 'CLIENT REPLY ON', 'INCR a', 'MONITOR', 'PING', 'QUIT'].forEach(send);
      await next(socket, 'close');`,
    );
    expect(commands).toEqual([
      ...['SET: unknown', 'CLIENT: unknown', 'DEL: unknown', 'CLIENT: ok', 'INCR: ERR', 'MONITOR: ok'],
      ...['PING: ok', 'QUIT: ok'],
    ]);
  });

  test('an idle worker, a subscriber and what waits behind a blocking read are healthy', async (context) => {
    const { report, calls } = await withRedis(
      context,
      `${CLIENTS['ioredis, RESP3']}
      import { Queue, Worker } from 'bullmq';
      const worker = new Worker('jobs', async () => {}, { connection: { host, port } });
      await Promise.all([new Queue('jobs', { connection: { host, port } }).add('job', {}), once(worker, 'completed')]);
      await (await connect()).subscribe('news');
      const redis = await connect();
      for (let i = 0; i < 5; i++) await redis.get('a');
      redis.blpop('never', 0), redis.get('a');
      await untilTrail(({ watchedCalls }) => watchedCalls?.some(({ note }) => note?.includes('BLPOP')));
      await stop();`,
    );
    expect(report).toMatchObject({ verdict: { ok: true }, leads: [] });
    const open = calls.filter(({ state }) => state === 'open');
    expect(open.map(({ tool }) => tool)).toEqual(
      expect.arrayContaining(['redis subscription', 'redis BLPOP', 'redis GET']),
    );
    expect(open.find(({ tool }) => tool === 'redis GET').role).toBe('wait');
  });

  test('a server that stops answering is a hang', async (context) => {
    const { report } = await withRedis(
      context,
      `${CLIENTS['ioredis, RESP3']}
      const redis = await connect();
      for (let i = 0; i < 40; i++) await redis.incr('a');
      process.kill(pid, 'SIGSTOP');
      redis.incr('a');
      await untilTrail((trail) => analyze(trail).verdict.ok === false);
      await stop();`,
    );
    expect(report.root).toMatchObject({ tool: 'redis INCR', code: 'IN_FLIGHT' });
  });

  test('a client that is cut gets back, and one whose server is gone does not', async (context) => {
    const { told, report } = await withRedis(
      context,
      `${CLIENTS['ioredis, RESP3']}
      let tries = 0;
      const redis = await connect({ retryStrategy: () => (tries++, 1) });
      await redis.send('CLIENT', 'KILL', 'TYPE', 'normal', 'SKIPME', 'no');
      await until(() => tries > 0 && redis.status === 'ready');
      await redis.incr('a');
      process.kill(pid, 'SIGKILL');
      await until(() => tries > 6);
      await stop();`,
    );
    const back = ['connect redis: ECONNRESET', 'connect redis: ok', 'redis INCR: ok'];
    expect(told.slice(0, 5)).toEqual(['connect redis: ok', 'redis CLIENT: ok', ...back]);
    expect(report.verdict).toMatchObject({ ok: false, text: expect.stringMatching(/connect redis.*did not recover/) });
  });

  test.for(['ioredis, RESP3', 'node-redis, RESP3'])('%s: a rerun is refused', async (client, context) => {
    const path = await emptyRun(context);
    const { stdout, stderr, told } = await withRedis(
      context,
      `${CLIENTS[client]}
      import { rerun } from '${ROOT}dist/rerun.js';
      const [earlier, judge] = [await connect(), await connect()];
      for (const bot of [() => earlier.send('SET', 'a', '1'), async () => (await connect({ retryStrategy: null })).send('SET', 'a', '1')])
        console.log(await rerun('${path}', bot).catch(({ code }) => code));
      console.log(await judge.send('GET', 'a'));
      await stop();`,
    );
    expect(stdout + stderr).toMatch(/^(BLACKBOX_(DIVERGED|END_OF_RUN)\n){2}null\n$/);
    expect(told).toEqual(['connect redis: ok', 'connect redis: ok', 'redis GET: ok']);
  });

  test.for(Object.keys(CLIENTS))('%s: a command that a rerun refused is never sent later', async (client, context) => {
    const { stdout } = await withRedis(
      context,
      `${CLIENTS[client]}
      import { rerun } from '${ROOT}dist/rerun.js';
      const [redis, judge] = [await connect(), await connect()];
      const id = String(await redis.send('CLIENT', 'ID'));
      let refused;
      await rerun('${await emptyRun(context)}', () => (refused = redis.multi().incr('paid').exec().catch(ignore))).catch(ignore);
      await refused;
      console.log(await redis.send('ECHO', 'its own reply'));
      await Promise.all([next(redis, 'ready'), judge.send('CLIENT', 'KILL', 'ID', id)]);
      console.log(await redis.send('GET', 'paid'));
      await stop();`,
    );
    expect(stdout).toBe('its own reply\nnull\n');
  });

  test('a logged error has no value, nor the password after a flood of values', async (context) => {
    const [value, password] = [0, 1].map(() => randomBytes(5).toString('hex'));
    const { stored, commands } = await withRedis(
      context,
      `${CLIENTS['ioredis, RESP3']}
      const redis = await connect({ password: '${password}' });
      for (let n = 0; n < 4200; n++) await redis.send('NOPE', 'value' + n).catch(ignore);
      await redis.send('NOPE', '${value}').catch(console.error);
      await redis.send('XREADGROUP', 'GROUP', 'g', 'c', 'STREAMS', '${value}', '>').catch(console.error);
      console.error(new Error('tried ${password} in vain'));
      await stop();`,
      ['--requirepass', password],
    );
    expect(commands.at(-1)).toBe('XREADGROUP: NOGROUP');
    expect(stored).toContain('in vain');
    expect(stored).not.toMatch(new RegExp(`${value}|${password}`));
  });
});
