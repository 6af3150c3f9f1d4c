// A verdict must stay bad for half a minute of real time, so these bots all run side by side.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { BIN } from '../support/processes.js';
import { makeProject, NODE } from '../support/project.js';
import { snapshotPaths } from '../support/recorders.js';
import { ageTellings, SHIP_TO_FILE, shippedIn } from '../support/told.js';

vi.setConfig({ maxConcurrency: 20, testTimeout: 240_000 });

const RECORD = [NODE, BIN, 'record', '--ship', SHIP_TO_FILE, '--', NODE, 'bot.mjs'];
const POLL = `for (;;) {
  await (await fetch(process.env.API + '/orders')).text();
  console.log('polled');
  await new Promise((resolve) => setTimeout(resolve, 250));
}`;
const inCode = (options) => `import fs from 'node:fs';
import { openRecorder } from 'black-box-recorder';
const ship = ({ verdict }) => fs.appendFileSync('shipped.txt', verdict + '\\n');
const recorder = await openRecorder({ ship, printReport: true, ...${options} });
setInterval(() => recorder.record({ tool: 'pay', ok: false, status: 401, error: 'bad key' }), 250);`;
/** Two more looks, either of which would tell again. */
const AFTERWARDS_MS = 11_000;

const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 100 });

/** `api.status` is what the bot's service answers. With none, it never does. */
async function startBot(context, source, [program, ...args] = RECORD) {
  const api = { status: 401 };
  const server = http.createServer((_, response) => api.status && response.writeHead(api.status).end());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const project = makeProject(context, { 'bot.mjs': source });
  const env = { ...project.env, API: `http://127.0.0.1:${server.address().port}`, NODE, BIN };
  const child = spawn(program, args, { cwd: project.cwd, env });
  const [output, closed] = [{ stdout: '', stderr: '' }, once(child, 'close')];
  for (const stream of ['stdout', 'stderr']) child[stream].on('data', (text) => (output[stream] += text));
  const stop = () => (child.kill(), closed);
  context.onTestFinished(() => stop().then(() => server.close().closeAllConnections()));
  return {
    ...{ ...project, api, output, stop },
    shipped: () => shippedIn(project.cwd),
    snapshots: () => snapshotPaths(project.dir),
    reports: () => output.stderr.match(/BLACKBOX v1 root/g)?.length ?? 0,
    polls: (count) => until(() => output.stdout.split('polled').length > count),
  };
}

describe.concurrent('a running bot', () => {
  test('is told of once when its key keeps being refused, and again after an hour', async (context) => {
    const startMs = Date.now();
    const bot = await startBot(context, POLL);
    await until(() => bot.shipped().length > 0 && bot.reports() > 0);
    expect(Date.now() - startMs).toBeGreaterThan(30_000);
    const { verdict } = JSON.parse((await bot.blackbox('report', '--json', bot.snapshots()[0])).stdout);
    expect(verdict).toEqual({ ok: false, text: bot.shipped()[0] });
    expect(verdict.text).toMatch(/failed \d+ times with rejected credentials/);

    ageTellings(bot.dir);
    await until(() => bot.shipped().length > 1 && bot.reports() > 1);
    const [first, second] = bot.shipped().map((text) => Number(/failed (\d+) times/.exec(text)[1]));
    expect(second).toBeGreaterThan(first);
    await bot.stop();
    expect([bot.snapshots().length, bot.shipped().length, bot.reports()]).toEqual([2, 2, 2]);
  });

  test('saves one snapshot under register, prints nothing, and reads as well once it has recovered', async (context) => {
    const bot = await startBot(context, POLL, [NODE, '--require', 'black-box-recorder/register', 'bot.mjs']);
    await until(() => bot.snapshots().some((path) => path.endsWith('-still-failing.jsonl')));
    await sleep(AFTERWARDS_MS);
    expect((await bot.blackbox('report', '--check')).status).toBe(1);
    bot.api.status = 200;
    await vi.waitUntil(async () => (await bot.blackbox('report', '--check')).status === 0, 20_000);
    expect([bot.snapshots().length, bot.output.stderr]).toEqual([1, '']);
  });

  test('is not told of for an outage that passes', async (context) => {
    const bot = await startBot(context, POLL);
    await bot.polls(20);
    bot.api.status = 200;
    await bot.polls(180);
    expect([bot.snapshots(), bot.shipped(), bot.output.stderr]).toEqual([[], [], '']);
  });

  test('is told of when a call hangs, which leaves no failure to count', async (context) => {
    const bot = await startBot(context, POLL);
    bot.api.status = 200;
    await bot.polls(8);
    bot.api.status = undefined;
    await until(() => bot.shipped().length > 0);
    expect(bot.shipped()).toEqual([expect.stringMatching(/orders hung/)]);
  });

  test('is printed when its event loop stays blocked', async (context) => {
    const bot = await startBot(
      context,
      'setTimeout(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));',
    );
    await until(() => bot.reports() > 0);
    expect(bot.output.stderr).toContain('The event loop was blocked');
  });

  test('is told of by its first failed request, however many routes its outage takes down', async (context) => {
    const bot = await startBot(
      context,
      `import http from 'node:http';
      const server = http.createServer(async (request, response) => {
        const { ok } = await fetch(process.env.API + '/user');
        if (!ok) console.error(new Error('no user'));
        response.writeHead(ok ? 200 : 500).end();
      });
      server.listen(0, '127.0.0.1', () => console.log(server.address().port));`,
    );
    const port = Number(await until(() => bot.output.stdout));
    const ask = () => Promise.all(['cart', 'orders'].map((path) => fetch(`http://127.0.0.1:${port}/${path}`)));
    await until(async () => (await ask()) && bot.reports() > 0);
    for (const endMs = Date.now() + AFTERWARDS_MS; Date.now() < endMs; await sleep(100)) await ask();
    expect([bot.snapshots().length, bot.reports()]).toEqual([3, 1]);
    expect(bot.shipped()).toEqual([expect.stringMatching(/^serve GET .*HTTP_401/), '', '']);
  });

  test('is told of a second outage, though the failed runs of the first still stand', async (context) => {
    const bot = await startBot(
      context,
      `import { openRecorder } from 'black-box-recorder';
      const recorder = await openRecorder();
      for (let job = 0; ; job++) {
        await recorder.run('job-' + job, () => recorder.call('pay', {}, async () => {
          const { ok, status } = await fetch(process.env.API + '/pay');
          if (!ok) throw Object.assign(new Error('refused'), { status });
        })).catch(() => {});
        console.log('polled');
        await new Promise((resolve) => setTimeout(resolve, 1000));
      }`,
    );
    await until(() => bot.reports() > 0);
    bot.api.status = 200;
    await bot.polls(bot.output.stdout.split('polled').length + 3);
    bot.api.status = 401;
    await until(() => bot.reports() > 1 && bot.shipped().filter(Boolean).length > 1);
    expect(bot.shipped().filter(Boolean)).toHaveLength(2);
  });

  test('is told of once its snapshot can be saved', async (context) => {
    const bot = await startBot(context, POLL);
    await bot.polls(1);
    fs.writeFileSync(join(bot.dir, 'snapshots'), 'in the way');
    await until(() => bot.output.stderr.includes('cannot write'));
    fs.rmSync(join(bot.dir, 'snapshots'));
    await until(() => bot.shipped().length > 0);
    expect(bot.shipped()).toEqual([expect.stringContaining('HTTP_401')]);
  });

  test('is told of an outage that begins while an earlier bug still stands', async (context) => {
    const bot = await startBot(context, `try { null.total; } catch (error) { console.error(error); }\n${POLL}`);
    await until(() => bot.shipped().length > 1);
    expect(bot.shipped()).toEqual([expect.stringContaining("reading 'total'"), expect.stringContaining('HTTP_401')]);
  });

  test.for([
    ['the watchdog', '{ watchdog: true }'],
    ['no worker', '{ watchdog: { blockedMs: Infinity } }'],
    ['no ring', "{ watchdog: true, durability: 'memory' }"],
  ])('is told of in code, with %s', async ([, options], context) => {
    const bot = await startBot(context, inCode(options), [NODE, 'bot.mjs']);
    await until(() => bot.shipped().length > 0);
    await sleep(AFTERWARDS_MS);
    expect([bot.shipped(), bot.reports()]).toEqual([[expect.stringMatching(/^pay failed \d+ times/)], 1]);
  });

  test('is not told of in code without the watchdog', async (context) => {
    const bot = await startBot(context, inCode('{}'), [NODE, 'bot.mjs']);
    await sleep(45_000);
    expect([bot.snapshots(), bot.output.stderr, fs.existsSync(join(bot.dir, 'state'))]).toEqual([[], '', true]);
  });

  const hasScript = spawnSync('script', ['-qec', 'true', '/dev/null']).status === 0;

  test.skipIf(!hasScript).for([
    ['record', POLL, `"$BIN" record --ship 'echo told >> shipped.txt' -- "$NODE" bot.mjs`],
    ['printReport', inCode('{ watchdog: true }'), 'bot.mjs'],
  ])('keeps its terminal to itself under %s', async ([, source, args], context) => {
    const bot = await startBot(context, source, ['script', '-qec', `exec "$NODE" ${args}`, '/dev/null']);
    await until(() => bot.shipped().length > 0);
    await sleep(3000);
    expect(bot.output.stdout).not.toMatch(/blackbox/i);
  });
});
