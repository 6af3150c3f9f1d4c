import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { groupsIn } from '../../src/incidents/groups.js';
import { pickIncident } from '../../src/incidents/pick.js';
import { openRecorder } from '../../src/index.js';
import { folderOf } from '../../src/replay/html-folder.js';
import { replayPage } from '../../src/replay/html.js';
import { viewSource } from '../../src/replay/source.js';
import { command, freshFolder } from '../cli/concurrent.js';
import { snapshotPaths } from '../support/recorders.js';
import { pageOfFolder, runBot, twoBugs } from './folders.js';
import { KINDS, longTrail } from './sample-trails.js';

const viewOf = async (...args) => JSON.parse((await command(['replay', ...args, '--json'])).stdout);
const textOf = (html) => html.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(code));
const listOf = (page) => /<section id="folder">[^]*?<\/section>/.exec(page)[0];

test.concurrent('after crashes and a restart, the others are grouped, each with a command that is safe', async () => {
  const dir = await twoBugs(join(freshFolder(), `it's $(echo a) \\ b`));
  const list = listOf(await pageOfFolder(dir));
  expect(list).toMatch(/total[^]*href="#trail-1"[^]*country[^]*2 times[^]*The first that was kept[^]*latest entries/);
  const commands = Array.from(list.matchAll(/<code>blackbox replay (.*?)<\/code>/g), ([, words]) => textOf(words));
  const words = commands.map((each) =>
    String(execFileSync('sh', ['-c', `printf '%s\\n' ${each}`]))
      .trimEnd()
      .split('\n'),
  );
  expect(words.at(-1)).toEqual([dir, '--ring']);
  expect((await viewOf(...words[2])).verdict.text).toContain('country');
  expect((await command(['replay', dir])).stderr).toContain('Not shown: another incident, 2 times');
  expect(await pageOfFolder(words[0][0])).not.toContain('id="folder"');
});

test.concurrent("a cluster's replay is of the worker that crashed, in report's words", async () => {
  const dir = freshFolder();
  await runBot(
    dir,
    `const cluster = require('node:cluster');
    recorder.record({ tool: 'start', ok: true });
    if (cluster.isPrimary) cluster.fork();
    else setTimeout(() => null.name);`,
  );
  const reports = (await command(['report', dir, '--json'])).stdout.trim().split('\n');
  const { verdict } = JSON.parse(reports.at(-1));
  expect([reports.length, verdict.text]).toEqual([2, expect.stringContaining("reading 'name'")]);
  expect((await viewOf(dir)).verdict).toMatchObject(verdict);
});

test.concurrent.each(['failed', 'open'])(
  'a run that is %s has all its calls, though most have left the ring',
  async (state) => {
    const dir = freshFolder();
    const recorder = await openRecorder({ dir, capacity: 16, durability: 'process', captureCrashes: false });
    let [finish, reached] = [];
    const ready = new Promise((resolve) => (reached = resolve));
    const run = recorder.run('job', async () => {
      for (let step = 1; step <= 21; step++) await recorder.call('step', { step }, () => {});
      reached();
      await new Promise((resolve) => (finish = resolve));
      throw new Error('declined');
    });
    await ready;
    const end = () => (finish(), run.catch(() => {}));
    if (state === 'failed') await end();
    recorder.snapshot('by hand');
    const [whole, ring] = [await viewOf(dir), await viewOf(dir, '--ring')];
    await end();
    await recorder.close();
    expect(whole.rows.filter(({ tool }) => tool === 'step')).toHaveLength(21);
    expect([whole.partial.runs, ring.partial.runs]).toEqual([[], ['job']]);
    expect(JSON.stringify(whole.rows)).not.toContain('alike');
    if (state !== 'failed') return;
    const [saved] = snapshotPaths(dir);
    writeFileSync(saved, readFileSync(saved, 'utf8').replace('{"step":2}', '{"step":9}'));
    const damaged = await viewOf(dir);
    expect(damaged.rows.filter(({ tool }) => tool === 'step').length).toBe(
      ring.rows.filter(({ tool }) => tool === 'step').length,
    );
  },
);

test('a trail that does not fit in the page has its command, and no link', () => {
  const groups = [KINDS.freeze(), longTrail(), KINDS.hang()].map((trail, index) => ({
    path: `-${index}`,
    trail,
    count: 1,
  }));
  const own = viewSource(groups[0].trail);
  const page = replayPage(own, {}, folderOf('.', { groups, unread: 0 }, own));
  expect(listOf(page).match(/#trail-\d|replay [^<]*/g)).toEqual([
    '#trail-0',
    'replay ./-0 --ring',
    'replay ./-1',
    '#trail-1',
    'replay ./-2',
  ]);
  expect(page.length).toBeLessThan(300_000);
});

test('a ring and its snapshot that show one failure are one incident', async () => {
  const dir = freshFolder();
  await runBot(dir, 'null.name');
  expect(await groupsIn(dir, await pickIncident(dir), Infinity)).toMatchObject({ groups: [{ count: 1 }], unread: 0 });
});

test.concurrent('failed runs that are also in the ring are counted once', async () => {
  const dir = freshFolder();
  await runBot(dir, `for (const id of ['a', 'b', 'c']) recorder.run(id, async (job) => job.total).catch(() => {});`);
  expect(listOf(await pageOfFolder(dir))).toContain('<b>3 times</b>');
});

test.concurrent('the page of one run holds nothing that was logged outside it', async () => {
  const dir = freshFolder();
  await runBot(
    dir,
    `console.error(new Error(['of', 'another'].join('-')));
    recorder.run('job', async (job) => job.total).catch(() => {});`,
  );
  const page = await pageOfFolder(dir, '--run', 'job');
  expect([page.includes('total'), page.includes('of-another')]).toEqual([true, false]);
  expect(await pageOfFolder(dir, '--ring')).toContain('of-another');
});

test.concurrent('a syntax error keeps its place, and not the line of source that Node quotes', async () => {
  const [dir, file] = [freshFolder(), join(freshFolder(), 'broken.cjs')];
  const password = ['Winter', 2024].join('');
  writeFileSync(file, `connect('app', '${password}';`);
  await runBot(dir, `require(${JSON.stringify(file)});`);
  expect((await viewOf(dir)).verdict.text).toMatch(/missing \).* at .*broken\.cjs:1:16/);
  expect(await pageOfFolder(dir)).not.toContain(password);
  expect((await command(['show', dir, '--json'])).stdout).not.toContain(password);
});

test.concurrent('a good verdict on a ring that has lost its beginning says so', async () => {
  const dir = freshFolder();
  const recorder = await openRecorder({ dir, capacity: 4, durability: 'process' });
  for (let step = 0; step < 9; step++) recorder.record({ tool: 'step', ok: true });
  await recorder.close();
  expect((await viewOf(dir)).verdict).toMatchObject({ ok: true, text: expect.stringContaining('have left the ring') });
});
