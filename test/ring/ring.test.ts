import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { runScript } from '../support/processes.js';
import { faultyDisk, newDir, openFresh, recordSteps } from '../support/recorders.js';

const ringFiles = (dir) => ['ring-0.jsonl', 'ring-1.jsonl'].map((name) => join(dir, name));

test.for([2, 10])(
  'a ring of %i holds from half to all of that at each step, as load and trail() agree',
  async (capacity) => {
    const { recorder, dir } = await openFresh({ capacity });
    for (let n = 1; n <= 4 * capacity + 1; n++) {
      expect(recorder.record({ tool: 'step', ok: true })).toEqual({ n });
      const trail = await load(dir);
      expect(trail).toEqual(recorder.trail());
      expect(trail.chain.ok).toBe(true);
      expect(trail.entries.at(-1).n).toBe(n);
      expect(trail.entries.length).toBeGreaterThanOrEqual(Math.min(n, capacity / 2));
      expect(trail.entries.length).toBeLessThanOrEqual(capacity);
    }
  },
);

test('the folder is private, ignored by git, and reserved with spaces that a JSON reader skips', async () => {
  const { recorder, dir } = await openFresh({ capacity: 100 });
  recordSteps(recorder, 120);
  const { path } = recorder.snapshot('modes');
  expect(fs.statSync(dir).mode & 0o777).toBe(0o700);
  expect(fs.readFileSync(join(dir, '.gitignore'), 'utf8')).toBe('*\n');
  for (const file of [...ringFiles(dir), join(dir, 'state'), join(dir, 'digest.key'), path])
    expect(fs.statSync(file).mode & 0o777).toBe(0o600);
  const texts = ringFiles(dir).map((file) => fs.readFileSync(file, 'utf8'));
  expect(texts.map(({ length }) => length)).toEqual([53_248, 53_248]);
  expect(texts.map((text) => text.trim().split('\n').map(JSON.parse).length)).toEqual([20, 50]);
});

test("a folder with the user's own files gets no .gitignore that would hide them", async () => {
  const dir = newDir();
  fs.mkdirSync(dir);
  fs.writeFileSync(join(dir, 'notes.txt'), 'mine');
  await openFresh({ dir });
  expect(fs.existsSync(join(dir, '.gitignore'))).toBe(false);
});

test('long lines grow a file, and short ones later give the space back', async () => {
  const { recorder, dir } = await openFresh({ capacity: 20, durability: 'process' });
  recordSteps(recorder, 20, { args: { a: 'word '.repeat(700), b: 'word '.repeat(700) } });
  expect((await load(dir)).entries.map(({ args }) => args.b.length)).toEqual(Array(20).fill(3500));
  recordSteps(recorder, 40);
  expect(ringFiles(dir).map((file) => fs.statSync(file).size <= 32_768)).toEqual([true, true]);
  expect((await load(dir)).chain.ok).toBe(true);
});

test('a reopened folder keeps its own capacity; a lower one applies at once, and a higher from the next switch', async () => {
  const dir = newDir();
  async function held(options, lines) {
    const { recorder } = await openFresh({ dir, ...options });
    recordSteps(recorder, lines);
    await recorder.close();
    return (await load(dir)).entries.map(({ n }) => n).join();
  }
  expect(await held({ capacity: 6 }, 4)).toBe('1,2,3,4');
  expect(await held({}, 4)).toBe('4,5,6,7,8');
  expect(await held({ capacity: 2 }, 0)).toBe('4,5,6,7,8');
  expect(await held({}, 1)).toBe('7,8,9');
  expect(await held({}, 2)).toBe('10,11');
  expect(await held({ capacity: 6 }, 3)).toBe('11,12,13,14');
});

test('a closed folder can be copied, and the copy opened', async () => {
  const { recorder, dir } = await openFresh();
  recordSteps(recorder, 3);
  await recorder.close();
  const copy = newDir();
  fs.cpSync(dir, copy, { recursive: true });
  expect(recordSteps((await openFresh({ dir: copy })).recorder, 1)).toEqual([4]);
});

test.runIf(process.platform === 'linux')(
  'the count of descriptors is flat over 1,000 switches and 50 reopenings',
  () => {
    const { stdout } = runScript(`
    import fs from 'node:fs';
    const counts = [];
    for (let round = 0; round < 50; round++) {
      const recorder = await openRecorder({ dir: ${JSON.stringify(newDir())}, capacity: 2, durability: 'process' });
      for (let line = 0; line < (round === 1 ? 1000 : 1); line++) recorder.record({ tool: 'step' });
      counts.push(fs.readdirSync('/proc/self/fd').length);
      await recorder.close();
    }
    console.log(new Set(counts).size);`);
    expect(stdout).toBe('1\n');
  },
);

test('no ring file is touched while the state still says closed, even if one is too small for the capacity', async () => {
  const dir = newDir();
  for (const capacity of [4, 100]) {
    const { recorder } = await openFresh({ dir, capacity });
    recordSteps(recorder, 3);
    await recorder.close();
  }
  fs.truncateSync(ringFiles(dir)[1], 4096);
  const before = ringFiles(dir).map((file) => fs.readFileSync(file));
  const { disk, faults } = faultyDisk();
  let atFirstStateWrite;
  faults.writeSync = (real, fd, bytes, ...rest) => {
    if (bytes.includes('"open":true')) atFirstStateWrite ??= ringFiles(dir).map((file) => fs.readFileSync(file));
    return real(fd, bytes, ...rest);
  };
  await openFresh({ disk, dir });
  expect(atFirstStateWrite).toEqual(before);
});
