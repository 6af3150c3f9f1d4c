import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { analyze, load } from '../../../src/index.js';
import { tempFolder } from '../../support/bots.js';
import { ENV, eventually, ROOT } from '../../support/processes.js';
import { DIST, runProject, WITH_SERVER } from '../register/bots.js';

const LOGGERS = `${ROOT}test/differential/bots/loggers.js`;
const NODE = process.execPath;
const BUG = { error: 'no customer', stack: expect.stringMatching(/^TypeError: no customer\n {4}at .*:\d+:\d+/) };
const SYNC = [{ ...BUG, code: 'E_SYNC', note: 'sync failed' }, { error: 'giving up' }];
const CONSOLE = [
  { ...BUG, code: 'E_SYNC', note: 'sync failed:' },
  { error: 'giving up after 3 tries' },
  { error: 'no address', code: 'E_SYNC' },
  { error: 'no city' },
  { error: 'no street', code: 'E_SYNC', stack: expect.stringMatching(/^TypeError: no street\n {4}at [^{]+$/) },
  { error: 'no disk' },
  { error: expect.stringContaining('Symbol(s) 1n null') },
];
const NOTED = {
  console: CONSOLE,
  pino: SYNC,
  'pino, asynchronous': SYNC,
  'pino, to two streams': SYNC,
  'pino, through a transport': SYNC,
  bunyan: SYNC,
  winston: [{ error: 'sync failed: no customer', code: 'E_SYNC', stack: BUG.stack }, { error: 'giving up' }],
  Express: [BUG],
  Fastify: [{ ...BUG, code: 'E_SYNC' }],
};

const notesIn = ({ entries }) => entries.filter(({ tool }) => tool === 'loggedError');

function allStored(dir) {
  const files = fs.readdirSync(dir, { recursive: true, withFileTypes: true }).filter((file) => file.isFile());
  return files.map((file) => fs.readFileSync(join(file.parentPath, file.name), 'utf8')).join('');
}

async function expectNotedOnce({ status, stderr, dir }, expected) {
  expect(status, stderr).toBe(0);
  const trail = await load(dir);
  expect(notesIn(trail)).toMatchObject(expected);
  expect(trail.loggedErrors.map(({ count }) => count)).toEqual(expected.map(() => 1));
  expect(allStored(dir)).not.toMatch(/plum|only (information|output)/);
}

test.concurrent.for(Object.keys(NOTED))(
  '%s: each error is noted once, without its other fields',
  async (name, context) => {
    const ended = await runProject(context, {}, { command: [NODE, LOGGERS, name] });
    await expectNotedOnce(ended, NOTED[name]);
    // A transport's worker has a slot of its own.
    if (fs.existsSync(join(ended.dir, '1'))) expect(notesIn(await load(join(ended.dir, '1')))).toEqual([]);
  },
);

test.concurrent.for(['console', 'winston'])('%s is heard when its output goes to a file', async (name, context) => {
  const command = ['sh', '-c', '"$@" >log 2>&1', 'sh', NODE, LOGGERS, name];
  await expectNotedOnce(await runProject(context, {}, { command }), NOTED[name]);
});

test.concurrent('a terminal stays a terminal, and is heard', async (context) => {
  if (process.platform !== 'linux') context.skip('It needs the script command of Linux.');
  const command = ['script', '-qec', `"${NODE}" "${LOGGERS}" console`, '/dev/null'];
  const ended = await runProject(context, {}, { command });
  expect(ended.stdout).toContain('false false true');
  await expectNotedOnce(ended, CONSOLE);
});

test.concurrent('loggers are heard in a minified bundle', async (context) => {
  const outfile = join(tempFolder(context), 'bundle.cjs');
  await build({
    entryPoints: [LOGGERS],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    external: ['dtrace-provider'],
    logLevel: 'error',
  });
  for (const name of ['pino, asynchronous', 'bunyan', 'winston', 'Express', 'Fastify'])
    await expectNotedOnce(await runProject(context, {}, { command: [NODE, outfile, name] }), NOTED[name]);
});

test.concurrent("a worker's error is in the worker's trail alone", async (context) => {
  const { dir } = await runProject(context, {}, { command: [NODE, LOGGERS, 'worker'] });
  expect(notesIn(await load(dir))).toEqual([]);
  expect(notesIn(await load(join(dir, '1')))).toMatchObject([BUG]);
});

test.concurrent("a client's error is linked to its call, and its request is stored nowhere", async (context) => {
  const { dir, stderr } = await runProject(context, {
    'bot.mjs': `${WITH_SERVER}
      const [{ default: axios }, { default: pino }, { inspect }] = await Promise.all([import('axios'), import('pino'), import('node:util')]);
      const error = await axios.post(origin + '/limited', { note: ['plum', 'orchard'].join(' ') }, { proxy: false }).catch((error) => error);
      await new Promise((resolve) => setTimeout(resolve, 5));
      console.error('console', error);
      console.warn('wrapped', { error });
      pino().error({ err: error }, 'pino');
      console.error('inspected', inspect(error, { depth: 4 }));
      console.error('json', JSON.stringify(error));
      stop();`,
  });
  const trail = await load(dir);
  const sameError = trail.entries.find(({ status }) => status === 429).n;
  const error = 'Request failed with status code 429';
  expect(stderr).toContain('plum orchard');
  expect(notesIn(trail)).toMatchObject([
    ...['console', 'wrapped', 'pino'].map((note) => ({ note, error, sameError })),
    { note: 'inspected', error, code: 'ERR_BAD_REQUEST' },
    { error: 'json' },
  ]);
  expect(allStored(dir)).not.toContain('plum');
});

test.concurrent('a logger with no channel is heard at its descriptor, once, through a full pipe', async (context) => {
  const { dir } = await runProject(
    context,
    {
      'bot.cjs': `process.stderr;
      const out = new (require('sonic-boom'))({ fd: 2, sync: true });
      out.write(JSON.stringify({ level: 50, time: 1, msg: 'too large', rows: 'plum orchard '.repeat(100_000) }) + '\\n');`,
    },
    { command: ['sh', '-c', '"$0" bot.cjs 2>&1 | cat >/dev/null', NODE] },
  );
  expect((await load(dir)).loggedErrors).toMatchObject([{ error: 'too large', count: 1 }]);
  expect(allStored(dir)).not.toContain('plum');
});

test.concurrent('a secret across the 200th character is masked whole', async (context) => {
  const secret = ['quince', 'harbour', 'lantern'].join('');
  const bot = `console.error('word '.repeat(37) + process.env.API_TOKEN + ' word'.repeat(1000));`;
  const { dir } = await runProject(context, { 'bot.mjs': bot }, { env: { API_TOKEN: secret } });
  expect(notesIn(await load(dir))[0].error).toHaveLength(200);
  expect(allStored(dir)).not.toContain('quince');
});

test.concurrent("the recorder's report, a child's output and an uncaught error are not noted", async (context) => {
  const { dir, stderr } = await runProject(context, {
    'bot.mjs': `import { spawn } from 'node:child_process';
      import { openRecorder } from '${DIST}/index.js';
      const recorder = await openRecorder({ printReport: true });
      recorder.guard('pacing', 'RED');
      const child = spawn('sh', ['-c', 'echo a child complains >&2']).on('close', () => { throw new Error('uncaught'); });
      child.stderr.pipe(process.stderr);`,
  });
  expect(stderr).toMatch(/BLACKBOX v1[^]*a child complains[^]*Error: uncaught/);
  expect(notesIn(await load(dir))).toEqual([]);
});

test.concurrent('an error that is logged while a line is being written leaves the trail whole', async (context) => {
  const { dir, status } = await runProject(context, {
    'bot.mjs': `import { recorder } from '${DIST}/register.js';
      import fs from 'node:fs';
      const { writeSync } = fs;
      let logs = 0;
      fs.writeSync = (fd, ...rest) => (fd > 2 && logs++ < 5 && console.error('writing', 'abcde'[logs - 1]), writeSync(fd, ...rest));
      for (let i = 0; i < 5; i++) recorder.record({ tool: 'move', ok: true, args: { toJSON: () => console.error('read') } });
      console.error('done');`,
  });
  const { chain, entries } = await load(dir);
  expect([status, chain.ok, entries.at(-1).error]).toEqual([0, true, 'done']);
  expect(entries.filter(({ tool }) => tool === 'move')).toHaveLength(5);
});

test.concurrent.for(['before', 'after'])('Sentry, started %s us, still hears the console', async (order, context) => {
  const flags = ['./sentry.cjs', `${DIST}/register.js`].map((file) => `--import=${file}`);
  const files = {
    'sentry.cjs': `require('@sentry/node').init({
      dsn: 'http://none@127.0.0.1:9/1',
      transport: () => ({ send: async () => ({}), flush: async () => true }),
      beforeBreadcrumb: (crumb) => (process.stdout.write(crumb.level + '\\n'), crumb),
    });`,
    'bot.cjs': `console.error(new TypeError('no customer'));`,
  };
  const command = [NODE, ...(order === 'before' ? flags : flags.reverse()), 'bot.cjs'];
  const ended = await runProject(context, files, { command, env: { NODE_OPTIONS: '' } });
  expect(ended.stdout).toBe('error\n');
  await expectNotedOnce(ended, [BUG]);
});

test.concurrent('a console that the bot has pointed at its logger is heard once', async (context) => {
  const bot = `const logger = (await import('pino')).default();
    console.error = (error) => logger.error(error);
    console.error(new TypeError('no customer'));`;
  await expectNotedOnce(await runProject(context, { 'bot.mjs': bot }), [BUG]);
});

test.concurrent('a crash handler that logs to a closed pipe spins, and the report names the pipe', async (context) => {
  const dir = tempFolder(context);
  const bot = `process.on('uncaughtException', (error) => process.stderr.write('uncaught: ' + error.stack + '\\n'));
    process.stdin.on('data', () => process.stderr.write('serving\\n'));`;
  const env = { ...ENV, BLACKBOX_DIR: dir };
  const child = spawn(NODE, ['--require', `${ROOT}dist/register.cjs`, '-e', bot], { env });
  const exited = once(child, 'exit');
  try {
    await once(child.stderr.destroy(), 'close');
    child.stdin.write('go');
    await eventually(async () => (await load(dir)).entries.at(-1)?.n > 100);
  } finally {
    child.kill('SIGKILL');
    await exited;
  }
  const trail = await load(dir);
  const { stack } = trail.entries.find(({ tool }) => tool === 'uncaughtException');
  expect(stack, "the wrappers leave room for the bot's frame").toContain('[eval]');
  expect(analyze(trail).verdict).toMatchObject({ ok: false, text: expect.stringContaining('EPIPE') });
});

test.concurrent("the stderr that execSync passes on as text is the child's, and is not stored", async (context) => {
  const bot = `import { execSync, execFileSync } from 'node:child_process';
    const options = { encoding: 'utf8', env: { FRUIT: ['pl', 'um'].join('') } };
    execSync('echo "cannot sell $FRUIT" >&2', options);
    try { execFileSync(process.execPath, ['-e', 'null[process.env.FRUIT]'], options); } catch {}
    process.stderr.write('its own words\\n');`;
  const ended = await runProject(context, { 'bot.mjs': bot }, { env: { BLACKBOX_SKIP: 'child' } });
  expect(ended.stderr).toMatch(/cannot sell plum[^]*TypeError/);
  expect(notesIn(await load(ended.dir))).toMatchObject([{ error: 'its own words' }]);
});

test.concurrent.for(['error.stack', '"cannot load:", error.stack', '"cannot load\\n" + error.stack'])(
  'console.error(%s) of a syntax error stores its place, and not the source that Node quotes',
  async (logged, context) => {
    const bot = `try { require('./settings.cjs'); } catch (error) { console.error(${logged}); }`;
    const files = { 'bot.cjs': bot, 'settings.cjs': `open('plum'));` };
    const ended = await runProject(context, files, { command: [NODE, 'bot.cjs'] });
    expect(ended.stderr).toContain('plum');
    await expectNotedOnce(ended, [{ stack: expect.stringMatching(/^SyntaxError: .*\n +at \S+settings.cjs:1:13/) }]);
  },
);

test.concurrent('many errors from one place do not keep out the one that the bot exits on', async (context) => {
  const bot = `for (const a of 'abcde') for (const b of 'fghij') console.error(new Error(a + b + ' has no avatar'));
    await new Promise((resolve) => setTimeout(resolve, 50));
    console.error(new Error('the ledger is out of balance'));
    process.exit(1);`;
  const trail = await load((await runProject(context, { 'bot.mjs': bot })).dir);
  expect([notesIn(trail).length, analyze(trail).verdict.text]).toEqual([17, expect.stringContaining('ledger')]);
});
