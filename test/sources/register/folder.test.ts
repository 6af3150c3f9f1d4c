// What a recorded process does with its folder: the lock, the slots, and the disk.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze, load } from '../../../src/index.js';
import { eventually, start } from '../../support/processes.js';
import { CALL, makeProject, NODE, RECORD } from '../../support/project.js';
import { snapshotPaths } from '../../support/recorders.js';

const REGISTERED = [NODE, '--require', 'black-box-recorder/register'];
const KILL = "process.kill(process.pid, 'SIGKILL');";
const OPEN = "const { openRecorder } = require('black-box-recorder');";
const toolsIn = async (path) => (await load(path)).entries.map(({ tool }) => tool);

test.concurrent(
  'after a kill, a bot that is killed again in its first tick has its lines in the ring',
  async (context) => {
    const { run, dir, slots } = makeProject(context, { 'bot.js': CALL + KILL });
    for (let life = 0; life < 2; life++) expect(await run([...REGISTERED, 'bot.js'])).toMatchObject({ stderr: '' });
    expect(await load(dir)).toMatchObject({ sinceN: 3, entries: { length: 4 }, chain: { ok: true } });
    expect([snapshotPaths(dir).length, slots()]).toEqual([1, []]);
  },
);

test('a live writer that only its socket shows keeps its folder', async (context) => {
  const { run, dir, cwd } = makeProject(context, { 'bot.js': CALL });
  const first = start(NODE, [...REGISTERED.slice(1), '-e', "console.log('ready'); setInterval(() => {}, 1000)"], {
    cwd,
  });
  await first.printed('ready');
  for (const name of fs.readdirSync(dir)) if (name.startsWith('owner.')) fs.rmSync(join(dir, name));
  await run([...REGISTERED, 'bot.js']);
  expect(await load(dir)).toMatchObject({ pid: first.child.pid, writer: 'live', entries: [] });
  expect(await toolsIn(join(dir, '1'))).toContain('spawn true');
});

test.concurrent('a bot that ends without the lock leaves its lines as a snapshot', async (context) => {
  const { run, dir } = makeProject(context, {
    'no-workers.js': "require('worker_threads').Worker = class { constructor() { throw new Error('no threads'); } };",
  });
  await run([...REGISTERED, '-e', KILL]);
  await run([NODE, '-r', './no-workers.js', ...REGISTERED.slice(1), '-e', CALL]);
  expect(await toolsIn(snapshotPaths(dir)[0])).toEqual(['spawn true', 'spawn true']);
  expect(analyze(await load(snapshotPaths(dir)[0])).verdict.ok).toBe(true);
});

test.concurrent(
  "the bot's larger capacity holds at once, also through a kill, and a smaller one changes nothing",
  async (context) => {
    const { run, dir } = makeProject(context, {
      'bot.js': `${OPEN} openRecorder({ capacity: 10 }).then(() => openRecorder({ capacity: 3000, durability: 'process' })).then((recorder) => {
      for (let i = 0; i < 3000; i++) recorder.record({ tool: 'a', ok: true });
      ${KILL} });`,
    });
    await run([...RECORD, NODE, 'bot.js']);
    expect(await load(dir)).toMatchObject({ entries: { length: 3000 }, chain: { ok: true } });
  },
);

test.concurrent(
  "with durability 'memory', the bot's lines stay off the disk, and its secrets stay secret",
  async (context) => {
    const { run, dir } = makeProject(context, {
      'bot.js': `${OPEN} openRecorder({ durability: 'memory', redact: { secrets: ['open-sesame'] } }).then((recorder) => {
      recorder.record({ tool: 'private', ok: true });
      require('child_process').spawnSync('true', ['open-sesame']);
      console.log(recorder.trail().entries.map(({ tool }) => tool).join()); });`,
    });
    expect(await run([...RECORD, NODE, 'bot.js'])).toMatchObject({ stdout: 'private\n', stderr: '' });
    expect(await toolsIn(dir)).toEqual(['spawn true', 'spawn true']);
    expect(JSON.stringify(await load(dir))).not.toContain('sesame');
  },
);

test.for([
  ['end by themselves', REGISTERED, 'child.disconnect()'],
  ['are ended by the bot', [...RECORD, NODE], 'child.kill()'],
])('of the slots of children that %s, four are kept, and that of a crash', async ([, command, end], context) => {
  const { run, dir, slots } = makeProject(context, {
    'bot.js': `const children = Array.from({ length: 8 }, () => require('child_process').fork('child.js', { silent: true }));
      Promise.all(children.map((child) => require('events').once(child, 'message'))).then(() => {
        children.pop().send('fail');
        for (const child of children) ${end};
      });`,
    'child.js': `${CALL} process.on('message', () => null.price).send('ready');`,
  });
  expect(await run([...command, 'bot.js'])).toMatchObject({ status: 0, stderr: '' });
  expect(
    slots()
      .map((slot) => snapshotPaths(join(dir, slot)).length)
      .sort(),
  ).toEqual([0, 0, 0, 0, 1]);
  expect(fs.readdirSync(dir).filter((name) => name.startsWith('.'))).toEqual(['.gitignore']);
});

test('status --check judges the bot, and neither its children nor a bot that had ended before it', async (context) => {
  const { cwd, dir, blackbox, run } = makeProject(context, {
    'bot.js': `const { Worker } = require('worker_threads');
      new Worker('./wait.js').on('message', () =>
        require('child_process').spawn(process.execPath, ['-e', 'process.exit(1)']).on('exit', () => console.log('ready')));`,
    'wait.js': `require('worker_threads').parentPort.postMessage(1); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`,
  });
  await run([...REGISTERED, '-e', 'process.exit(1)'], { BLACKBOX_DIR: join(dir, '9') });
  const bot = start(NODE, [...RECORD.slice(1), NODE, 'bot.js'], { cwd });
  await bot.printed('ready');
  expect(await blackbox('status', '--check')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/REC[^]*FROZEN[^]*DEAD[^]*DEAD/),
  });
  await bot.kill();
  await eventually(async () => (await load(dir)).writer === 'dead');
  expect((await blackbox('status', '--check')).status).toBe(1);
});

test.concurrent(
  "the recorder's own upload is not recorded, by whatever means, and the bot's calls beside it are",
  async (context) => {
    const { run, dir, slots } = makeProject(context, {
      'bot.js': `${OPEN} const http = require('http');
      const server = http.createServer((_, response) => response.writeHead(503).end()).listen(0, '127.0.0.1', async () => {
        const url = 'http://127.0.0.1:' + server.address().port;
        const shipping = new (require('events'))();
        async function ship() {
          await recorder.wrap('upload', fetch)(url + '/bucket');
          shipping.emit('begun');
          await new Promise((resolve) => http.get(url + '/bucket', resolve));
          await new Promise((resolve) => require('child_process').exec('node -e "process.exit(1)"', resolve));
          shipping.emit('done');
        }
        const recorder = await openRecorder({ ship });
        recorder.snapshot('early');
        const done = require('events').once(shipping, 'done');
        await require('events').once(shipping, 'begun');
        await Promise.all([fetch(url + '/orders'), done]);
        process.exit();
      });`,
    });
    expect(await run([...RECORD, NODE, 'bot.js'])).toMatchObject({ status: 0, stderr: '' });
    const sent = (await toolsIn(dir)).filter((tool) => !tool.startsWith('serve '));
    expect([sent, slots()]).toEqual([Array(2).fill(expect.stringContaining('/orders')), []]);
  },
);

test.concurrent('a run that is open at a graceful stop reads as interrupted', async (context) => {
  const { run, dir, blackbox } = makeProject(context, {
    'bot.js': `${OPEN} process.on('SIGTERM', () => process.exit(0));
      openRecorder().then((recorder) => {
        recorder.run('job', recorder.wrap('work', () => new Promise(() => setInterval(() => {}, 1000))));
        if (process.argv[2]) process.kill(process.pid); else process.exit(1); });`,
  });
  for (const args of [['bot.js', 'stop'], ['bot.js'], ['-e', '']]) await run([...REGISTERED, ...args]);
  const trails = (await Promise.all(snapshotPaths(dir).map(load))).filter(({ run }) => run === 'job');
  expect(trails.map(({ reason }) => reason)).toEqual(['interrupted', 'crash']);
  const { verdict } = JSON.parse((await blackbox('report', '--json', snapshotPaths(dir)[0])).stdout);
  expect(verdict).toMatchObject({ ok: true, text: expect.stringMatching(/interrupted.*SIGTERM/) });
});

const canMount = spawnSync('unshare', ['-m', 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;
if (!canMount) console.warn('Skipping the tests of a nearly full disk, which need root.');

test.runIf(canMount).concurrent.for([100, 640, 1600])(
  'with %i KB free, the bot has its room, and its crash is still explained',
  async (freeKb, context) => {
    const { run } = makeProject(context, {
      'bot.js': `${CALL} require('fs').writeFileSync('disk/state', Buffer.alloc(${freeKb * 600})); throw new Error('saved, then failed');`,
    });
    const mount = `mkdir disk && mount -t tmpfs -o size=${freeKb}k none disk && BLACKBOX_DIR=disk/ring "$@"`;
    const { stderr } = await run(['unshare', '-m', 'sh', '-c', mount, 'sh', ...RECORD, NODE, 'bot.js']);
    expect(stderr).toMatch(/saved, then failed[^]*\nBLACKBOX v1/);
  },
);

const BLOCK =
  "require('fs').writeSync(1, `${process.pid} ready`); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30_000);";

test.for([
  [
    "a cluster's only worker",
    "const cluster = require('cluster'); cluster.setupPrimary({ exec: 'child.js' }); cluster.fork();",
  ],
  [
    "the bot's own restart",
    "require('child_process').spawn(process.execPath, [...process.execArgv, 'child.js'], { stdio: 'inherit' }).unref();",
  ],
])('status --check fails if %s is frozen', async ([, source], context) => {
  const { cwd, blackbox } = makeProject(context, { 'bot.js': source, 'child.js': BLOCK });
  const bot = start(NODE, [...REGISTERED.slice(1), 'bot.js'], { cwd });
  await bot.printed('ready');
  context.onTestFinished(() => void process.kill(parseInt(bot.output.stdout), 'SIGKILL'));
  expect(await blackbox('status', '--check')).toMatchObject({ status: 1, stdout: expect.stringContaining('FROZEN') });
});

test.concurrent('an idle child that was killed leaves no snapshot when its slot is taken again', async (context) => {
  const { run, dir } = makeProject(context, {
    'bot.js': "for (let i = 0; i < 2; i++) require('child_process').spawnSync(process.execPath, ['child.js']);",
    'child.js': CALL + KILL,
  });
  await run([...RECORD, NODE, 'bot.js']);
  expect([(await toolsIn(join(dir, '1'))).length, snapshotPaths(join(dir, '1'))]).toEqual([4, []]);
});
