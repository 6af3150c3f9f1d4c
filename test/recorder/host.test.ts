import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { scratchFolder } from '../support/folders.js';
import { LIBRARY, runScript, start, startScript } from '../support/processes.js';
import { killAfter, newDir, openFresh, snapshotPaths } from '../support/recorders.js';

const opening = (dir, options) => `const recorder = await openRecorder(${JSON.stringify({ dir, ...options })});`;
const snapshots = (dir) => Promise.all(snapshotPaths(dir).map(load));

test.for([
  ['returning', '', []],
  ['process.exit', 'process.exit(3)', ['crash']],
  ['process.exit with no failure', 'process.exit()', []],
  ['a throw', `setTimeout(() => { throw new TypeError('boom'); })`, ['crash']],
  ['a thrown null', `setTimeout(() => { throw null; })`, ['crash']],
  ['a rejection', `setTimeout(() => Promise.reject(new Error('boom')))`, ['crash']],
  [
    'a handler of its own',
    `process.on('uncaughtException', () => process.exit(9)); setTimeout(() => null.x)`,
    ['crash'],
  ],
  ['SIGTERM', `process.kill(process.pid, 'SIGTERM'); setTimeout(() => {}, 9000)`, ['stopped']],
])(
  'a process that ends by %s ends as it would without us, and leaves one snapshot at most',
  async ([, ending, reasons]) => {
    const dir = newDir();
    const program = join(scratchFolder(), 'bot.mjs');
    const options = JSON.stringify({ dir, watchdog: true });
    fs.writeFileSync(
      program,
      `if (process.argv[2]) (await (await import('${LIBRARY}')).openRecorder(${options})).record({ tool: 'a', ok: true });\n${ending}`,
    );
    expect(await start(process.execPath, [program, 'recorded']).ended).toEqual(
      await start(process.execPath, [program]).ended,
    );
    await openFresh({ dir });
    expect((await snapshots(dir)).map(({ reason, entries }) => [reason, entries[0].tool])).toEqual(
      reasons.map((reason) => [reason, 'a']),
    );
  },
);

test('an uncaught error leaves a line with its redacted message and stack', async () => {
  const dir = newDir();
  const secret = randomBytes(12).toString('hex');
  runScript(
    `${opening(dir)} function play() { throw Object.assign(new Error('bad password=${secret}'), { code: 'DENIED' }); } setTimeout(play);`,
  );
  const [{ entries }] = await snapshots(dir);
  expect(entries).toMatchObject([
    { tool: 'uncaughtException', ok: false, code: 'DENIED', error: expect.stringMatching(/^bad password=•••/) },
  ]);
  expect(entries[0].stack).toMatch(/at .*play/);
  expect(JSON.stringify(entries)).not.toContain(secret);
  expect(await load(dir)).toMatchObject({ writer: 'dead', reason: 'crash' });
});

test('a bot that survives error after error gets one snapshot', async () => {
  const dir = newDir();
  runScript(
    `${opening(dir)} process.on('uncaughtException', () => {}); for (let i = 0; i < 5; i++) setTimeout(() => null[i]);`,
  );
  expect([(await load(dir)).entries.length, snapshotPaths(dir).length]).toEqual([5, 1]);
});

test('captureCrashes false installs no listener, and nothing ever listens for a signal', async () => {
  const dir = newDir();
  const { stdout } = runScript(`
    const before = process.eventNames();
    ${opening(dir, { captureCrashes: false })}
    console.log(process.eventNames().filter((name) => !before.includes(name) && name !== 'exit'));
    throw new Error('boom');`);
  expect([stdout, snapshotPaths(dir)]).toEqual(['[]\n', []]);
});

test("a line from the bot's own exit listener is kept, and the end is still clean", async () => {
  const dir = newDir();
  const { stdout } = runScript(
    `${opening(dir)} process.on('exit', () => console.log(recorder.record({ tool: 'bye' }).n));`,
  );
  expect(stdout).toBe('1\n');
  expect(await load(dir)).toMatchObject({ writer: 'closed', chain: { ok: true }, entries: [{ tool: 'bye' }] });
});

test('many recorders raise no warning about listeners', () => {
  expect(
    runScript(`for (let i = 0; i < 15; i++) await openRecorder({ dir: ${JSON.stringify(newDir())}, slots: true });`)
      .stderr,
  ).toBe('');
});

test('Ctrl-C still kills a blocked process', async () => {
  const bot = startScript(`${opening(newDir(), { watchdog: true })} console.log('spinning'); for (;;);`);
  await bot.printed('spinning');
  expect(await bot.kill('SIGINT')).toMatchObject({ signal: 'SIGINT', stderr: '' });
});

test('a call that is open when the heap fills within one tick is the root', async () => {
  const dir = newDir();
  runScript(
    `${opening(dir)} await recorder.call('hoard', {}, () => { for (const all = []; ; ) all.push(Array(1e5).fill(0)); });`,
    {
      env: { NODE_OPTIONS: '--max-old-space-size=32' },
      cwd: scratchFolder(),
    },
  );
  expect(analyze(await load(dir))).toMatchObject({ reason: 'crash', root: { n: 1, tool: 'hoard', code: 'IN_FLIGHT' } });
});

test("a crash loop stays within maxSnapshots and keeps its first crash, and each snapshot names its own session's call", async () => {
  const dir = newDir();
  for (let life = 1; life <= 6; life++)
    killAfter(dir, `recorder.begin({ tool: 'tool${life}' })`, { maxSnapshots: 3, session: `life${life}` });
  expect((await snapshots(dir)).map((trail) => `${trail.session} ${analyze(trail).root.tool}`)).toEqual([
    'life1 tool1',
    'life4 tool4',
    'life5 tool5',
  ]);
});
