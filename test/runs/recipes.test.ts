// The recipes for runs in docs/api.md, taken from that page, and its example.
import { AsyncLocalStorage } from 'node:async_hooks';
import fs from 'node:fs';
import { join } from 'node:path';
import PQueue from 'p-queue';
import { expect, onTestFinished, test, vi } from 'vitest';
import { scratchFolder } from '../support/folders.js';
import { blackbox, ROOT, start } from '../support/processes.js';
import { failure, loadSnapshots, openForRuns, turn, upTo } from './support.js';

/** Imports the block under a heading, with `globals` for the names that it leaves to the reader. */
function importRecipe(heading, globals) {
  const page = fs.readFileSync(`${ROOT}docs/api.md`, 'utf8');
  const [, source] = /```ts\n([^]*?)```/.exec(page.slice(page.indexOf(`## ${heading}`)));
  const path = join(scratchFolder(), 'recipe.ts');
  fs.writeFileSync(path, source.replace("'p-queue'", `'${ROOT}node_modules/p-queue/dist/index.js'`));
  for (const [name, value] of Object.entries(globals)) vi.stubGlobal(name, value);
  onTestFinished(() => void vi.unstubAllGlobals());
  return import(path);
}

const workOf = (recorder) => async (id) => {
  for (let step = 0; step < 3; step++) await recorder.call('step', { id }, turn);
  if (id === '7') throw failure('no');
  return id;
};

async function expectOnlySevenSaved(dir) {
  const told = (await loadSnapshots(dir)).map(({ run, entries }) => [run, entries.map(({ args }) => args.id)]);
  expect(told).toEqual([['7', [...Array(6).fill('7'), undefined]]]);
}

test('the job queue', async () => {
  const { recorder, dir } = await openForRuns();
  const { enqueue } = await importRecipe('A job queue', { recorder, sendInvoice: ({ id }) => workOf(recorder)(id) });
  await Promise.allSettled(upTo(20).map((id) => enqueue({ id: String(id) })));
  await expectOnlySevenSaved(dir);
});

test('a task that is bound keeps its run in a queue that runs share', async () => {
  const { recorder } = await openForRuns();
  const queue = new PQueue({ concurrency: 1 });
  const task = (id) => AsyncLocalStorage.bind(() => recorder.call(id, {}, turn));
  await Promise.all(['a', 'b'].map((id) => recorder.run(id, () => queue.add(task(id)))));
  expect(recorder.trail().entries.map(({ tool, run }) => tool + run)).toEqual(['aa', 'aa', 'bb', 'bb']);
});

test('the example fails in one conversation of 50, and the report names it', async () => {
  const cwd = scratchFolder();
  const { stdout } = await start(process.execPath, [`${ROOT}examples/conversations.js`], { cwd }).ended;
  expect(stdout).toContain('49 of 50');
  const report = JSON.parse(blackbox(['report', '--json'], { cwd }).stdout);
  expect(report).toMatchObject({ run: 'conv-13', root: { tool: 'refund', code: 'ORDER_LOCKED' } });
});
