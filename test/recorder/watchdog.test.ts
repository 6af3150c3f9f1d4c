import fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { scratchFolder } from '../support/folders.js';
import { eventually, ROOT, start, startScript } from '../support/processes.js';
import { faultyDisk, newDir, openFresh, recordSteps, snapshotPaths } from '../support/recorders.js';

const finished = (dir) => snapshotPaths(dir).filter((path) => path.endsWith('.jsonl'));
const firstSnapshot = async (dir) => load(await eventually(() => finished(dir)[0]));
const reasons = async (dir) => (await Promise.all(finished(dir).map(load))).map(({ reason }) => reason);
const opening = (dir, options) =>
  `const recorder = await openRecorder(${JSON.stringify({ dir, watchdog: { blockedMs: 300 }, ...options })});`;
const SPIN = `function spinForEver() { for (;;); } await recorder.call('think', {}, spinForEver);`;

test.for(['disk', 'memory'])(
  'with durability %s, a blocked loop gets one snapshot with its stack while it still spins',
  async (durability) => {
    const dir = newDir();
    const bot = startScript(
      `${opening(dir, { durability, capacity: 4 })} for (let i = 0; i < 8; i++) recorder.record({ tool: 'a', ok: true }); ${SPIN}`,
    );
    const trail = await firstSnapshot(dir);
    expect(trail).toMatchObject({
      reason: 'blocked',
      guard: 'watchdog',
      chain: { ok: true },
      stack: expect.stringMatching(/^ +at spinForEver \(/),
    });
    expect(analyze(trail).root).toMatchObject({ n: 9, tool: 'process', code: 'BLOCKED' });
    if (durability === 'disk') expect(trail.head).toBe((await load(dir)).head);
    await sleep(1000);
    expect(await reasons(dir)).toEqual(['blocked']);
    expect(await bot.kill()).toMatchObject({ signal: 'SIGKILL', stderr: '' });
  },
);

test('a native block gets a snapshot without a stack and another with it, and the bot then ends quietly', async () => {
  const dir = newDir();
  const waitForSnapshot = `until ls ${dir}/snapshots/*.jsonl; do sleep 0.05; done >/dev/null 2>&1`;
  const { status, stdout, stderr } = await startScript(`
    import { execSync } from 'node:child_process';
    const recorder = await openRecorder({ dir: '${dir}', watchdog: { blockedMs: 300 }, onSnapshot: ({ reason }) => console.log(reason) });
    execSync('${waitForSnapshot}');
    process.exit(4);`).ended;
  expect({ status, stdout, stderr }).toEqual({ status: 4, stdout: 'blocked\nblocked\ncrash\n', stderr: '' });
  expect((await firstSnapshot(dir)).stack).toBeUndefined();
  expect((await load(dir)).block.ended).toBe(true);
});

test('a process that exits while the worker waits for its stack ends quietly', async () => {
  const bot = startScript(
    `import { execSync } from 'node:child_process'; ${opening(newDir())} execSync('sleep 0.6'); process.exit(4);`,
  );
  expect(await bot.ended).toMatchObject({ status: 4, stderr: '' });
});

test.for(['esm', 'cjs'])('it works inside an esbuild bundle (%s) with no node_modules', async (format) => {
  const cwd = scratchFolder();
  const dir = join(cwd, 'box');
  const contents = `import { openRecorder } from './dist/index.js'; (async () => { ${opening(dir)} ${SPIN} })();`;
  const outfile = join(cwd, format === 'esm' ? 'bot.mjs' : 'bot.cjs');
  buildSync({ stdin: { contents, resolveDir: ROOT }, bundle: true, platform: 'node', format, outfile });
  const bot = start(process.execPath, [outfile], { cwd });
  expect((await firstSnapshot(dir)).stack).toContain(`spinForEver (`);
  await bot.kill();
});

test('SIGSTOP and then SIGCONT is no stall', async () => {
  const dir = newDir();
  const bot = startScript(`
    ${opening(dir, { watchdog: { blockedMs: 2000, stuckCallMs: 2000, idleMs: 2000 } })}
    await recorder.call('wait', {}, () => new Promise((resolve) => {
      process.on('SIGCONT', () => setTimeout(resolve, 400));
      setTimeout(() => {}, 50_000);
      console.log('waiting');
    }));
    process.exit();`);
  await bot.printed('waiting');
  bot.child.kill('SIGSTOP');
  await sleep(2600);
  expect((await bot.kill('SIGCONT')).status).toBe(0);
  expect(fs.existsSync(join(dir, 'snapshots'))).toBe(false);
});

test('stuck calls of one tool get one snapshot, which names the call even after its start has left the ring', async () => {
  const { recorder, dir } = await openFresh({ capacity: 4, watchdog: { blockedMs: Infinity, stuckCallMs: 40 } });
  recorder.begin({ tool: 'upload' });
  recordSteps(recorder, 10);
  const trail = await firstSnapshot(dir);
  expect(analyze(trail)).toMatchObject({
    reason: 'stuck upload',
    caughtBy: 'watchdog',
    root: { n: 1, tool: 'upload', code: 'IN_FLIGHT' },
  });
  recorder.begin({ tool: 'upload' });
  await sleep(200);
  recorder.begin({ tool: 'download' });
  await eventually(() => finished(dir).length > 1);
  expect(await reasons(dir)).toEqual(['stuck upload', 'stuck download']);
});

test("a call's own stuckCallMs works without a watchdog, and a call that ends in time leaves nothing", async () => {
  const { recorder, dir } = await openFresh();
  await recorder.call('quick', {}, () => {}, { stuckCallMs: 20 });
  await recorder.call('slow', {}, () => firstSnapshot(dir), { stuckCallMs: 40 });
  expect(await reasons(dir)).toEqual(['stuck slow']);
});

test('a tool that hangs again, after it has worked in between, gets another snapshot', async () => {
  const { recorder, dir } = await openFresh({ watchdog: { blockedMs: Infinity, stuckCallMs: 40 } });
  recorder.begin({ tool: 'ask' });
  await firstSnapshot(dir);
  recorder.begin({ tool: 'ask' }).end({ ok: true });
  recorder.begin({ tool: 'ask' });
  await eventually(() => finished(dir).length === 2);
});

test('the time that call waits for its sync counts', async () => {
  const { disk, faults } = faultyDisk();
  const { recorder, dir } = await openFresh({ disk });
  faults.fdatasync = () => {};
  void recorder.call('waits', {}, () => {}, { stuckCallMs: 40 });
  expect(await firstSnapshot(dir)).toMatchObject({ reason: 'stuck waits' });
});

test('each silence gets one snapshot', async () => {
  const { recorder, dir } = await openFresh({ watchdog: { blockedMs: Infinity, idleMs: 40 } });
  await firstSnapshot(dir);
  await sleep(200);
  expect(await reasons(dir)).toEqual(['idle']);
  recordSteps(recorder, 1);
  await eventually(() => finished(dir).length === 2);
});

test('an expected tool that falls silent gets one snapshot, while others go on, until it is heard again', async () => {
  const { recorder, dir } = await openFresh({ watchdog: { blockedMs: Infinity, expect: { tick: 60, rare: 600_000 } } });
  recorder.record({ tool: 'tick', ok: true });
  await eventually(() => recorder.record({ tool: 'heartbeat', ok: true }) && finished(dir).length > 0);
  const silences = [{ tool: 'tick', expectedMs: 60, n: 1 }];
  expect(await firstSnapshot(dir)).toMatchObject({ reason: 'silent tick', guard: 'watchdog', silences });
  await sleep(200);
  expect([await reasons(dir), await load(dir)]).toMatchObject([['silent tick'], { silences }]);
  recorder.record({ tool: 'tick', ok: true });
  expect(recorder.trail().silences).toBeUndefined();
});

test('maxTokens saves one snapshot, at the call that passes it', async () => {
  const { recorder, dir } = await openFresh({ watchdog: { blockedMs: Infinity, maxTokens: 250 } });
  recordSteps(recorder, 5, { model: { inputTokens: 80, outputTokens: 20 } });
  expect([await reasons(dir), (await firstSnapshot(dir)).entries.length]).toEqual([['tokens'], 3]);
});

test('a block that the bot comes out of is kept as one that ended, and printed while it lasts', async () => {
  const dir = newDir();
  const bot = startScript(`import fs from 'node:fs'; ${opening(dir, { printReport: true })}
    while (!fs.existsSync('${dir}/go')); setInterval(() => {}, 1000);`);
  await eventually(() => bot.output.stderr.includes('BLACKBOX v1 root'));
  expect((await load(dir)).block).not.toHaveProperty('ended');
  fs.writeFileSync(join(dir, 'go'), '');
  await eventually(async () => (await load(dir)).block?.ended);
});

test('a wait and background work have no limit but their own', async () => {
  const { recorder, dir } = await openFresh({ watchdog: { stuckCallMs: 50 } });
  const never = () => new Promise(() => {});
  for (const role of ['wait', 'background']) void recorder.call(role, {}, never, { role });
  void recorder.call('poll', {}, never, { role: 'wait', stuckCallMs: 400 });
  const { reason, watchedCalls } = await firstSnapshot(dir);
  expect([reason, watchedCalls.filter(({ stuckMs }) => stuckMs).map(({ n }) => n)]).toEqual(['stuck poll', [3]]);
});

test('a heap that fills within one tick beside an open call is out of memory, also after a restart', async () => {
  const dir = newDir();
  const fills = `${opening(dir, { watchdog: true })} void recorder.call('poll', {}, () => new Promise(() => {}));
    await new Promise((resolve) => setTimeout(resolve, 2000));
    for (const all = []; ; ) all.push(Array(1000).fill(0.5));`;
  await startScript(fills, { env: { NODE_OPTIONS: '--max-old-space-size=256' }, cwd: scratchFolder() }).ended;
  const outOfMemory = { verdict: { ok: false }, root: { code: 'OUT_OF_MEMORY' }, leads: [{ lines: [1] }] };
  expect(analyze(await load(dir))).toMatchObject(outOfMemory);
  await openFresh({ dir });
  expect(analyze(await firstSnapshot(dir))).toMatchObject(outOfMemory);
});
