import { describe, expect, test } from 'vitest';
import { load } from '../../../src/index.js';
import { tempFolder } from '../../support/bots.js';
import { makeCertificate } from '../../support/certificate.js';
import { DIST, runProject } from '../register/bots.js';

/** On one line, so that a bot's own lines keep their numbers. `look` saves what keeps the bot alive. */
const OPENING = `import { execFile, fork, spawn } from 'node:child_process'; import dgram from 'node:dgram';
import { once } from 'node:events'; import fs from 'node:fs'; import http from 'node:http'; import net from 'node:net';
import timers from 'node:timers'; import promises, { setTimeout as sleep } from 'node:timers/promises';
import tls from 'node:tls'; import { promisify } from 'node:util'; import { Worker } from 'node:worker_threads';
import { recorder } from '${DIST}/register.js';
const [HOUR, host, idle] = [3_600_000, '127.0.0.1', () => {}];
const saving = [], look = () => saving.push(recorder.snapshot('look'));`.replaceAll('\n', ' ');

const LIBRARY = {
  'lib/node_modules/ticker/index.cjs': `exports.start = () => setInterval(() => {}, 70_000);
    exports.startLater = () => new Promise((resolve) => setImmediate(() => resolve(exports.start())));`,
};

function short({ kind, name, place, count, delayMs, isInterval }) {
  const line = place && `line ${/bot\.mjs:(\d+)/.exec(place)[1]}`;
  const words = [kind, name?.replace(/:\d+$/, ''), isInterval && 'every', delayMs, line, count > 1 && `x${count}`];
  return words.filter(Boolean).join(' ');
}

/** What the bot saw at each `look`. Its source begins on line 2. */
async function looksOf(context, source, { files, ...options } = {}) {
  const bot = `${OPENING}${source}\nfor (const { path } of await Promise.all(saving)) console.log(path); process.exit();`;
  const { status, stdout, stderr } = await runProject(context, { 'bot.mjs': bot, ...files }, options);
  expect([status, stderr]).toEqual([0, '']);
  const trails = await Promise.all(
    stdout
      .trim()
      .split('\n')
      .map((path) => load(path)),
  );
  return trails.map(({ waits = [] }) => waits.filter(({ kind }) => kind !== 'await').map(short));
}

describe.concurrent('what keeps a bot alive', () => {
  test('timers, however they were set, until they are cleared or unreferenced', async (context) => {
    const looks = await looksOf(
      context,
      `
      const first = setTimeout(idle, HOUR);
      const all = [1, 2, 3].map(() => timers.setInterval(idle, 60_000));
      const quiet = setTimeout(idle, 2 * HOUR).unref(), stop = new AbortController(), { signal } = stop;
      sleep(HOUR, 0, { signal }).catch(idle); sleep(HOUR, 0, { ref: false });
      promisify(setTimeout)(HOUR, 0, { signal }).catch(idle);
      promises.scheduler.wait(HOUR, { signal }).catch(idle);
      promises.setInterval(HOUR, 0, { signal }).next().catch(idle); promises.setInterval(HOUR);
      look(); clearTimeout(+first); all.pop().close(); quiet.ref(); stop.abort();
      look(); quiet.unref(); all.forEach(clearInterval);
      await sleep(20); for await (const _ of promises.setInterval(1)) break;
      let fired; await new Promise((resolve) => (fired = setTimeout(resolve, 5))); await promises.setImmediate();
      look(); fired.refresh(); look();`,
    );
    expect(looks).toEqual([
      [
        'timer 3600000 line 2',
        'timer every 60000 line 3 x3',
        'timer 3600000 line 5',
        'timer 3600000 line 6',
        'timer 3600000 line 7',
        'timer every 3600000 line 8',
      ],
      ['timer every 60000 line 3 x2', 'timer 7200000 line 4'],
      [],
      ['timer 5 line 13'],
    ]);
  });

  test("a library's timer has the bot's line below it, or else the library's name", async (context) => {
    const source = `
      const { default: ticker } = await import('./lib/node_modules/ticker/index.cjs'); await new Promise((resolve) => ticker.startLater().then(resolve));
      ticker.start();
      setTimeout(idle, HOUR); look();`;
    expect(await looksOf(context, source, { files: LIBRARY })).toEqual([
      ['timer 3600000 line 4', 'timer every 70000 line 3', 'timer ticker every 70000'],
    ]);
  });

  test('servers and both ends of their sockets, while they are open, referenced and reading', async (context) => {
    const { key, cert } = makeCertificate(tempFolder(context));
    const looks = await looksOf(
      context,
      `
      const web = http.createServer().listen(0, host); await once(web, 'listening');
      const request = http.get({ host, port: web.address().port, path: '/?key=1', auth: 'a:b' }).on('error', idle);
      const [{ socket }] = await once(web, 'request'); look(); web.close(); look();
      request.destroy(); await once(socket, 'close');
      const safe = tls.createServer({ key: fs.readFileSync('${key}'), cert: fs.readFileSync('${cert}') }).listen(0, host); await once(safe, 'listening');
      const client = tls.connect({ host, port: safe.address().port, rejectUnauthorized: false });
      const [accepted] = await once(safe, 'secureConnection'); look(); safe.unref(); accepted.unref(); client.unref();
      const udp = dgram.createSocket('udp4'); look(); udp.bind(0, host); await once(udp, 'listening'); look(); udp.close();
      const plain = net.createServer({ pauseOnConnect: true }).listen('a.sock').unref();
      net.connect('a.sock'); await once(plain, 'connection'); await promises.setImmediate(); look();`,
    );
    expect(looks).toEqual([
      ['server 127.0.0.1 line 2', 'socket 127.0.0.1 line 3', 'socket incoming 127.0.0.1 line 2'],
      ['socket 127.0.0.1 line 3', 'socket incoming 127.0.0.1 line 2'],
      ['server 127.0.0.1 line 6', 'socket 127.0.0.1 line 7', 'socket incoming 127.0.0.1 line 6'],
      [],
      ['server udp 127.0.0.1 line 9'],
      ['socket a.sock line 11'],
    ]);
  });

  test('children by their program alone, also where only their pipes are referenced, and workers', async (context) => {
    const looks = await looksOf(
      context,
      `
      const cat = spawn('cat', ['-u']);
      const shell = spawn('PLUM=1 cat -u', { shell: true, stdio: ['pipe', 'ignore', 'ignore'] });
      const worker = new Worker('setInterval(() => {}, 1000)', { eval: true });
      look(); cat.unref(); shell.unref(); worker.unref(); look();
      shell.stdin.end(); cat.ref(); cat.stdin.end(); await once(cat, 'close'); await worker.terminate(); look();`,
    );
    expect(looks).toEqual([
      ['child cat line 2', 'child cat line 3', 'child worker thread line 4'],
      ['child cat line 2'],
      [],
    ]);
  });

  test('a child is not listed from the moment that it ends, by itself or by a signal', async (context) => {
    const looks = await looksOf(
      context,
      `
      await once(spawn('true', { stdio: 'ignore' }), 'exit'); look();
      const killed = spawn('sleep', ['60'], { stdio: 'ignore' }); killed.kill(); await once(killed, 'exit'); look();`,
    );
    expect(looks).toEqual([[], []]);
  });

  test("stdin while it is read, and a parent's channel while it is heard", async (context) => {
    const files = {
      'parent.cjs': `require('node:child_process').fork('bot.mjs', { stdio: ['pipe', 1, 2, 'ipc'] });`,
    };
    const source = `
      process.stdin.isTTY; process.stdout.write(''); look();
      process.stdin.on('data', idle);
      process.on('message', idle); await promises.setImmediate(); look();
      process.stdin.pause(); process.off('message', idle); await promises.setImmediate(); look();`;
    const command = [process.execPath, 'parent.cjs'];
    expect(await looksOf(context, source, { files, command })).toEqual([
      [],
      ['stdin line 3', 'socket IPC to the parent'],
      [],
    ]);
  });

  test('a flood of timers hides neither another timer nor another kind, and is counted', async (context) => {
    const [flood, crowd] = await looksOf(
      context,
      `
      const flood = Array.from({ length: 20_000 }, () => setTimeout(idle, 30_000));
      setInterval(idle, HOUR); look(); flood.forEach(clearTimeout);
      ${'setTimeout(idle, HOUR);'.repeat(10)}
      net.createServer().listen('a.sock'); look();`,
    );
    expect(flood).toEqual(['timer 30000 line 2 x64', 'timer every 3600000 line 3', 'timer x19936']);
    expect(crowd).toEqual([
      'timer every 3600000 line 3',
      ...Array(6).fill('timer 3600000 line 4'),
      'server a.sock line 5',
    ]);
  });

  test('no timer, callback or socket is kept alive, nor the object that made one', async (context) => {
    const source = `
      const held = [], hold = (value) => (held.push(new WeakRef(value)), value);
      class Maker { make() { setTimeout(idle, HOUR); net.createServer().listen('a.sock'); } }
      await (async () => {
        hold(new Maker()).make(); clearTimeout(hold(setTimeout(hold(() => {}), HOUR)));
        await new Promise((resolve) => hold(setTimeout(hold(() => resolve()), 1)));
        await hold(sleep(1, hold({})));
        await once(hold(net.connect('a.sock')).end(), 'close');
      })();
      while (held.some((each) => each.deref())) { await sleep(20); gc(); }
      look();`;
    const command = [process.execPath, '--expose-gc', 'bot.mjs'];
    expect(await looksOf(context, source, { command })).toEqual([['timer 3600000 line 3', 'server a.sock line 3']]);
  });

  test("the timers of a recorder that the bot opens are not the bot's", async (context) => {
    const source = `
      const { openRecorder } = await import('${DIST}/index.js');
      const own = await openRecorder({ dir: 'own', watchdog: true, ship: () => sleep(HOUR) });
      own.record({ tool: 'move' }); await own.snapshot('look'); look(); await sleep(20); look();`;
    expect(await looksOf(context, source)).toEqual([[], []]);
  });

  test('a bot that has run out of work has none', async (context) => {
    const bot = `${OPENING} await sleep(5); await promisify(execFile)('true'); setInterval(idle, 10).unref();`;
    const { waits = [] } = await load((await runProject(context, { 'bot.mjs': bot })).dir);
    expect(waits).toEqual([]);
  });

  test('BLACKBOX_SKIP=handles wraps nothing and lists nothing', async (context) => {
    const source = `
      const { types } = await import('node:util');
      if ([setTimeout, setInterval, sleep].some(types.isProxy)) process.exit(1);
      setTimeout(idle, HOUR); net.createServer().listen('a.sock'); look();`;
    expect(await looksOf(context, source, { env: { BLACKBOX_SKIP: 'handles' } })).toEqual([[]]);
  });
});
