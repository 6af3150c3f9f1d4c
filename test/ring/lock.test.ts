import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { expect, test } from 'vitest';
import { load, openRecorder } from '../../src/index.js';
import { scratchFolder } from '../support/folders.js';
import { eventually, LIBRARY, ROOT, runScript, scriptArgs, start, startScript } from '../support/processes.js';
import { killAfter, newDir, openFresh, recordSteps } from '../support/recorders.js';

const LOCKED = { code: 'BLACKBOX_LOCKED' };
const holder = (dir) => `
  const recorder = await openRecorder({ dir: ${JSON.stringify(dir)} });
  process.stdin.on('data', () => console.log('wrote', recorder.record({ tool: 'holder' }).n));
  console.log('holding');`;

test('a second open in one process is refused, names the holder, and succeeds after close', async () => {
  const { recorder, dir } = await openFresh();
  await expect(openRecorder({ dir })).rejects.toMatchObject({
    ...LOCKED,
    message: expect.stringContaining(`process ${process.pid} (since`),
  });
  await recorder.close();
  await openFresh({ dir });
});

test('of 8 racing processes exactly one wins, on new folders and on those of dead writers', async () => {
  const racers = Array.from({ length: 8 }, () =>
    startScript(`
      import { createInterface } from 'node:readline';
      for await (const dir of createInterface({ input: process.stdin })) {
        console.log(await openRecorder({ dir, durability: 'process' }).then(() => 'won', (error) => error.code));
      }`),
  );
  for (let round = 0; round < 20; round++) {
    const dir = newDir();
    if (round % 2 === 1) killAfter(dir, '');
    for (const { child } of racers) child.stdin.write(`${dir}\n`);
    const answers = () => racers.map(({ output }) => output.stdout.split('\n')[round]);
    await eventually(() => answers().every(Boolean));
    expect(answers().sort()).toEqual([...Array(7).fill('BLACKBOX_LOCKED'), 'won']);
  }
});

test('a worker thread is refused, and the folder of a terminated one opens at once', async () => {
  const { recorder, dir } = await openFresh();
  const source = `import('${LIBRARY}').then(({ openRecorder }) => openRecorder({ dir: ${JSON.stringify(dir)} }))
    .then(() => 'won', (error) => error.code)
    .then((answer) => { require('node:worker_threads').parentPort.postMessage(answer); setInterval(() => {}, 1000); })`;
  for (const expected of ['BLACKBOX_LOCKED', 'won']) {
    const worker = new Worker(source, { eval: true });
    expect(await once(worker, 'message')).toEqual([expected]);
    await worker.terminate();
    await recorder.close();
  }
  await openFresh({ dir });
});

test.for([
  [false, ['', 'BLACKBOX_LOCKED', 'BLACKBOX_LOCKED']],
  [true, ['', '/1', '/2']],
])('cluster workers with slots %s get %j', async ([slots, expected]) => {
  const dir = newDir();
  const program = join(scratchFolder(), 'cluster.mjs');
  fs.writeFileSync(
    program,
    `import cluster from 'node:cluster';
    import { once } from 'node:events';
    import { openRecorder } from '${LIBRARY}';
    if (cluster.isPrimary) {
      const workers = [1, 2, 3].map(() => cluster.fork());
      console.log(JSON.stringify((await Promise.all(workers.map((worker) => once(worker, 'message')))).map(([answer]) => answer).sort()));
      for (const worker of workers) worker.process.kill();
    } else {
      process.send(await openRecorder(${JSON.stringify({ dir, slots })}).then(({ dir }) => dir.slice(${dir.length}), (error) => error.code));
    }`,
  );
  expect(JSON.parse((await start(process.execPath, [program]).ended).stdout)).toEqual(expected);
});

test('a paused writer is never robbed, however often it is asked', async () => {
  const dir = newDir();
  const writer = startScript(holder(dir));
  await writer.printed('holding');
  writer.child.kill('SIGSTOP');
  // More than the socket's queue of connections holds.
  for (let attempt = 0; attempt < 600; attempt++) await expect(openRecorder({ dir })).rejects.toMatchObject(LOCKED);
  writer.child.kill('SIGCONT');
  writer.child.stdin.write('\n');
  await writer.printed('wrote 1');
  await writer.kill();
  expect(recordSteps((await openFresh({ dir })).recorder, 1)).toEqual([2]);
});

const hasNamespaces = spawnSync('unshare', ['--pid', '--uts', '--net', '--fork', 'true']).status === 0;

test.runIf(hasNamespaces)(
  'a live writer in another pid namespace is respected, and a dead one with our pid is not',
  async () => {
    const dir = newDir();
    const contained = [
      '--pid',
      '--uts',
      '--net',
      '--fork',
      '--kill-child',
      process.execPath,
      ...scriptArgs(holder(dir)),
    ];
    const first = start('unshare', contained);
    await first.printed('holding');
    await expect(openRecorder({ dir })).rejects.toMatchObject(LOCKED);
    await first.kill();
    await eventually(async () => (await load(dir)).writer === 'dead');
    await start('unshare', contained).printed('holding');
  },
);

test('waitMs waits for a writer to leave, and gives up after it', async () => {
  const { recorder, dir } = await openFresh();
  await expect(openRecorder({ dir, waitMs: 30 })).rejects.toMatchObject(LOCKED);
  setTimeout(recorder.close, 50);
  await openFresh({ dir, waitMs: 30_000 });
});

test('slots gives the lowest free folder', async () => {
  const dir = newDir();
  const open = async () => (await openFresh({ dir, slots: true })).recorder;
  const recorders = [await open(), await open(), await open()];
  expect(recorders.map((recorder) => recorder.dir)).toEqual([dir, join(dir, '1'), join(dir, '2')]);
  await recorders[1].close();
  expect((await open()).dir).toBe(join(dir, '1'));
});

test('folders whose paths are too long for a socket have a lock each', async () => {
  const long = join(newDir(), 'x'.repeat(150));
  const { dir } = await openFresh({ dir: join(long, 'a') });
  await openFresh({ dir: join(long, 'b') });
  await expect(openRecorder({ dir })).rejects.toMatchObject(LOCKED);
});

test('with the ESM and the CommonJS copy both loaded, the lock and the error class hold', () => {
  const { stdout } = runScript(`
    import { createRequire } from 'node:module';
    import { BlackboxError } from '${LIBRARY}';
    const other = createRequire(import.meta.url)('${ROOT}dist/index.cjs');
    const options = { dir: ${JSON.stringify(newDir())} };
    await openRecorder(options);
    await other.openRecorder(options).catch((error) => console.log(error.code, error instanceof BlackboxError));`);
  expect(stdout).toBe('BLACKBOX_LOCKED true\n');
});
