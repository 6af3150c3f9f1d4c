import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { pickIncident } from '../../src/incidents/pick.js';
import { scratchFolder } from '../support/folders.js';
import { eventually, ROOT, start, startScript } from '../support/processes.js';
import { newDir, snapshotPaths } from '../support/recorders.js';

const saved = (dir) => snapshotPaths(dir).filter((path) => path.endsWith('.jsonl'));

/** The bot reads a pipe, and so runs no JavaScript until the block's first snapshot is saved. */
async function blockUntilSaved(source) {
  const [dir, pipe] = [newDir(), join(scratchFolder(), 'pipe')];
  execFileSync('mkfifo', [pipe]);
  const bot = startScript(`import fs from 'node:fs'; import { execSync } from 'node:child_process';
    const [pipe, recorder] = ['${pipe}', await openRecorder({ dir: '${dir}', watchdog: { blockedMs: 300 } })];
    ${source}`);
  const first = await load(await eventually(() => saved(dir)[0]));
  return { dir, bot, first, release: () => fs.promises.writeFile(pipe, '') };
}

test('a stack that comes late is in a second snapshot, which is picked, and in the ring after a kill', async () => {
  const { dir, bot, first, release } = await blockUntilSaved(
    '(function work() { fs.readFileSync(pipe); for (;;); })();',
  );
  expect(analyze(first).fix).toBe('the event loop was blocked and gave no stack; look at what the bot does first');
  await release();
  await eventually(() => saved(dir).length === 2);
  expect((await pickIncident(dir)).trail).toMatchObject({
    reason: 'blocked',
    stack: expect.stringContaining('at work'),
  });
  expect(await bot.kill()).toMatchObject({ stderr: '' });
  expect((await pickIncident(dir)).trail.block.stack).toContain('at work');
});

test('a stack that comes after the block is not used, and the bot goes on', async () => {
  const { dir, bot, release } = await blockUntilSaved('fs.readFileSync(pipe); process.exit(4);');
  await release();
  expect(await bot.ended).toMatchObject({ status: 4, stderr: '' });
  expect((await load(dir)).block).not.toHaveProperty('stack');
});

test('execSync is named with its caller once it returns', async () => {
  const { dir, bot, release } = await blockUntilSaved("(function convert() { execSync('cat ' + pipe); })();");
  await release();
  expect(await bot.ended).toMatchObject({ status: 0, stderr: '' });
  expect(analyze(await load(saved(dir).at(-1))).verdict.text).toContain('in convert (');
});

test('a signal ends a bot whose stack is still awaited, and nothing is printed', async () => {
  const { bot } = await blockUntilSaved('fs.readFileSync(pipe);');
  expect(await bot.kill('SIGTERM')).toMatchObject({ signal: 'SIGTERM', stderr: '' });
});

test("a linked recorder's wrapper is not blamed for an execSync", async () => {
  const [folder, pipe] = [join(scratchFolder(), 'my clone'), join(scratchFolder(), 'pipe')];
  const dir = join(folder, 'ring');
  fs.cpSync(`${ROOT}dist`, join(folder, 'dist'), { recursive: true });
  fs.symlinkSync(`${ROOT}node_modules`, join(folder, 'node_modules'));
  execFileSync('mkfifo', [pipe]);
  const source = `require('./dist/index.cjs').openRecorder({ dir: '${dir}', watchdog: { blockedMs: 300 } })
    .then(function convert() { require('node:child_process').execSync('cat ${pipe}'); });`;
  fs.writeFileSync(join(folder, 'bot.cjs'), source);
  const bot = start(process.execPath, ['--require', './dist/register.cjs', 'bot.cjs'], { cwd: folder });
  await eventually(() => saved(dir)[0]);
  await fs.promises.writeFile(pipe, '');
  expect(await bot.ended).toMatchObject({ status: 0, stderr: '' });
  expect(analyze(await load(saved(dir).at(-1))).verdict.text).toContain('in convert (');
});
