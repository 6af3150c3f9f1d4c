import { spawnSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { load, openRecorder } from '../../src/index.js';
import { slotFolders } from '../../src/ring/folder.js';
import { nodeDisk } from '../../src/ring/node-disk.js';
import { BIN, blackbox, ENV, eventually, runScript, start, startScript } from '../support/processes.js';
import { killAfter, newDir, openFresh, recordSteps, snapshotPaths } from '../support/recorders.js';

const opening = (dir) => `const recorder = await openRecorder({ dir: ${JSON.stringify(dir)} });`;
/** Some writers are in this process. If it waited without running its event loop, they would be called blocked. */
const printedReport = async (...args) => (await start(process.execPath, [BIN, 'report', ...args]).ended).stdout;
const reportOf = async (...args) => JSON.parse(await printedReport(...args, '--json'));
const locked = () => Promise.reject(Object.assign(new Error('locked'), { code: 'ORDER_LOCKED' }));

test.each([
  [`process.on('uncaughtException', () => process.exit(1)); setTimeout(() => { throw new Error('x'); })`, 1],
  ['process.exitCode = 2', 1],
  ['process.exit(0)', 0],
])('after %s, status --check exits %i', (ending, status) => {
  const dir = newDir();
  runScript(`${opening(dir)} recorder.record({ tool: 'look', ok: true }); ${ending}`);
  expect(blackbox(['status', '--check', dir]).status).toBe(status);
});

test('on a terminal the verdict stands above the four lines, and in a pipe it does not', async () => {
  const { recorder, dir } = await openFresh();
  recorder.record({ tool: 'move', code: 'KEY_EXPIRED' });
  await recorder.close();
  const asTerminal = ['--import', 'data:text/javascript,process.stdout.isTTY=true', BIN, 'report', dir];
  const { stdout } = spawnSync(process.execPath, asTerminal, { env: ENV, encoding: 'utf8' });
  const piped = await printedReport(dir);
  expect(stdout.split('\n')[0]).toBe((await reportOf(dir)).verdict.text);
  expect(stdout).toMatch(/\n\nIn the code:\n[^]*> \d+ \| .*KEY_EXPIRED[^]*\n\nWhat to change:\n {2}renew/);
  expect(stdout.endsWith(`\n\n${piped}`)).toBe(true);
  expect(piped).toMatch(/^(BLACKBOX v1 .*\n){4}$/);
});

test('--check exits 1 only if a verdict is bad, in any slot and with any other flag', async () => {
  const { recorder, dir } = await openFresh();
  const statusOf = async (...args) => (await start(process.execPath, [BIN, 'report', dir, ...args]).ended).status;
  expect(await statusOf('--check')).toBe(0);
  const second = await openRecorder({ dir, slots: true });
  second.record({ tool: 'move', code: 'KEY_EXPIRED' });
  recorder.record({ tool: 'look', ok: true });
  await Promise.all([second.close(), recorder.close()]);
  const flags = [[], ['--check'], ['--check', '--json'], ['--check', '--markdown'], ['--check', '--run', 'none']];
  expect(await Promise.all(flags.map((each) => statusOf(...each)))).toEqual([0, 1, 1, 1, 2]);
});

test('--check passes a running bot whose earlier crash is old, and a bot that outlived its failed child', async () => {
  const statusOf = async (dir) => (await start(process.execPath, [BIN, 'report', dir, '--check']).ended).status;
  for (const [hoursAgo, status] of [
    [0, 1],
    [2, 0],
  ]) {
    const dir = newDir();
    runScript(`const [Real, backMs] = [Date, ${hoursAgo} * 3600_000];
      globalThis.Date = class extends Real {
        static now = () => Real.now() - backMs;
        constructor(time = Date.now()) { super(time); }
      };
      ${opening(dir)} recorder.record({ tool: 'look', ok: true }); setTimeout(() => { throw new Error('x'); });`);
    const recorder = await openRecorder({ dir });
    recorder.record({ tool: 'look', ok: true });
    expect(await statusOf(dir)).toBe(status);
    await recorder.close();
  }
  const dir = newDir();
  const bot = `child_process.spawnSync(process.execPath, ['-e', 'setTimeout(() => null.x)']); child_process.execSync('true')`;
  await start(process.execPath, [BIN, 'record', '--dir', dir, '--', process.execPath, '-e', bot]).ended;
  expect([await printedReport(dir), await statusOf(dir)]).toEqual([expect.stringContaining('uncaughtException'), 0]);
});

test('a bot that spins is called blocked, though it has no watchdog', async () => {
  const dir = newDir();
  const bot = startScript(
    `${opening(dir)} recorder.record({ tool: 'look', ok: true }); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);`,
  );
  await eventually(async () => (await load(dir).catch(() => undefined))?.entries.length === 1);
  await sleep(5000);
  expect(await reportOf(dir)).toMatchObject({ verdict: { ok: false }, root: { code: 'BLOCKED' } });
  await bot.kill();
});

test('a run that read a database is not offered for a rerun', async () => {
  const { recorder, dir } = await openFresh();
  const job = () => (recorder.record({ tool: 'redis GET', ok: true, ms: 1 }), recorder.call('pay', {}, locked));
  await recorder.run('job', job, { results: true }).catch(() => {});
  expect(Object.entries(await reportOf(dir)).filter(([key]) => /^(re)?run$/.test(key))).toEqual([['run', 'job']]);
});

test("a frame that an error's message quotes is not where it was thrown", async () => {
  const dir = newDir();
  runScript(`${opening(dir)} throw new Error('the server said:\\nError: x\\n    at handle (/srv/other.js:2:7)');`);
  const { stack, error } = (await load(dir)).entries.at(-1);
  expect([stack.includes('other.js'), /\n +at /.test(stack), error.includes('the server said')]).toEqual([
    false,
    true,
    true,
  ]);
});

test("a failed run's snapshot is chosen until that run succeeds, and --run and --markdown tell of it", async () => {
  const { recorder, dir } = await openFresh();
  const job = (pay) => recorder.run('job-1', () => recorder.call('pay', {}, pay), { results: true }).catch(() => {});
  await job(locked);
  await recorder.run('job-2', () => recorder.call('pay', {}, () => 1));
  expect(await reportOf(dir)).toMatchObject({ run: 'job-1', path: snapshotPaths(dir)[0] });
  expect(await reportOf(dir, '--run', 'job-2')).toMatchObject({ run: 'job-2', verdict: { ok: true } });
  const rerun = `await rerun(${JSON.stringify(snapshotPaths(dir)[0])}, handler)`;
  expect((await printedReport(dir)).split('\n')[3]).toContain(rerun);
  expect(await printedReport(dir, '--markdown')).toContain(`\n    ${rerun};`);
  await job(() => 1);
  expect(await reportOf(dir)).toMatchObject({ path: dir, verdict: { ok: true } });
});

test('a run that failed and left the ring is still told of after a kill, and after a restart', async () => {
  const dir = newDir();
  killAfter(
    dir,
    `await recorder.run('job-1', () => recorder.call('pay', {}, ${locked})).catch(() => {});
    for (let i = 0; i < 20; i++) recorder.record({ tool: 'look', ok: true });`,
    { capacity: 8 },
  );
  expect((await reportOf(dir)).run).toBe('job-1');
  const { recorder } = await openFresh({ dir });
  recordSteps(recorder, 1);
  expect((await reportOf(dir)).run).toBe('job-1');
});

test('a slot that recorded nothing and ended well is left out', async () => {
  const { recorder, dir } = await openFresh({ slots: true });
  recordSteps(recorder, 1);
  await (await openFresh({ dir, slots: true })).recorder.close();
  expect(slotFolders(nodeDisk, dir)).toHaveLength(1);
  expect(await printedReport(dir)).toMatch(/^(BLACKBOX v1 .*\n){4}$/);
});

test('a person reads first of the slot that went wrong, and a program gets the slots in order', async () => {
  const { recorder, dir } = await openFresh();
  const second = await openRecorder({ dir, slots: true });
  recorder.record({ tool: 'look', ok: true });
  second.record({ tool: 'move', code: 'KEY_EXPIRED' });
  await Promise.all([second.close(), recorder.close()]);
  const asTerminal = ['--import', 'data:text/javascript,process.stdout.isTTY=true', BIN, 'report', dir];
  expect((await start(process.execPath, asTerminal).ended).stdout).toMatch(/^move failed[^]*\nNothing went wrong/);
  expect(await printedReport(dir)).toMatch(/root: none[^]*root: n 1 tool move/);
});

test('the report of a crash says that the bot is running again', async () => {
  const dir = newDir();
  runScript(`${opening(dir)} setTimeout(() => { throw new Error('x'); })`);
  const recorder = await openRecorder({ dir });
  const { stderr } = await start(process.execPath, [BIN, 'report', dir]).ended;
  await recorder.close();
  expect(stderr).toContain(`process ${process.pid} has started since, and is running`);
});
