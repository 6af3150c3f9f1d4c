import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load, openRecorder } from '../../src/index.js';
import { scratchFolder } from '../support/folders.js';
import { BIN, blackbox, ENV, LIBRARY, startScript } from '../support/processes.js';

const LIMITED = { tool: 'move', code: 'RATE_LIMITED' };

async function snapshotOf(dir, ...events) {
  const recorder = await openRecorder({ dir, durability: 'process' });
  for (const event of events) recorder.record(event);
  const { path } = recorder.snapshot('test');
  await recorder.close();
  return path;
}

function summaryOf(folder) {
  const { status, stdout, stderr } = blackbox(['summary', folder, '--json']);
  return { status, stderr, ...JSON.parse(stdout) };
}

test('Snapshots are grouped by root, and a bot that restarted counts once', async () => {
  const fleet = scratchFolder();
  const first = await snapshotOf(join(fleet, 'a'), LIMITED);
  await snapshotOf(join(fleet, 'a'), { tool: 'move', ok: true });
  const last = await snapshotOf(join(fleet, 'eu', 'b'), LIMITED);
  await snapshotOf(join(fleet, 'c'), { tool: 'ping', ok: true });
  const times = { first: (await load(first)).at, last: (await load(last)).at };
  expect(summaryOf(fleet)).toMatchObject({
    ...{ status: 0, stderr: '', snapshots: 4, skipped: 0 },
    groups: [
      { ...LIMITED, count: 3, recovered: 1, bots: 2, ...times, example: last },
      { tool: null, code: null, count: 1 },
    ],
  });
  expect(blackbox(['summary', fleet]).stdout).toMatch(/^tool .* example\nmove +RATE_LIMITED +3 +1 +2 .*\n\(none\) /);
});

test('One bug is one group, whether it ended a run or the process', async () => {
  const fleet = scratchFolder();
  const source = `const recorder = await openRecorder({ dir: ${JSON.stringify(join(fleet, 'a'))} });
    const bill = (order) => order.customer.country;
    await recorder.run('job', async () => bill({})).catch(() => {});
    setTimeout(() => bill({}));`;
  await startScript(source).ended;
  expect(summaryOf(fleet).groups).toMatchObject([{ count: 2 }]);
});

test('Snapshots gathered in one folder count as one bot a session, and imports bear the times of their logs', async () => {
  const [fleet, bots] = [scratchFolder(), scratchFolder()];
  for (const name of ['a', 'b']) {
    fs.copyFileSync(await snapshotOf(join(bots, name), LIMITED), join(fleet, `${name}.jsonl`));
    fs.writeFileSync(join(bots, `${name}.log`), JSON.stringify({ ...LIMITED, n: 1, at: '2020-01-01T00:00:00Z' }));
    blackbox(['import', join(bots, `${name}.log`), '--dir', fleet]);
  }
  expect(summaryOf(fleet).groups).toMatchObject([{ count: 4, bots: 4, first: '2020-01-01T00:00:00.000Z' }]);
});

test('Roots that are the process itself are grouped too, with their endings', async () => {
  const fleet = scratchFolder();
  const bot = (name) =>
    startScript(`await openRecorder({ dir: ${JSON.stringify(join(fleet, name))} }); process.exit(3);`).ended;
  await Promise.all(['a', 'b'].map(bot));
  expect(summaryOf(fleet).groups).toMatchObject([
    { tool: 'process', code: 'EXIT_3', count: 2, bots: 2, endings: { exit: 2 } },
  ]);
  expect(blackbox(['summary', fleet]).stdout).toMatch(/endings +example\nprocess +EXIT_3 .* exit:2 /);
});

test('An unreadable file is named and skipped, and a damaged snapshot is named and counted', async () => {
  const fleet = scratchFolder();
  const damaged = await snapshotOf(join(fleet, 'a'), { tool: 'ping', ok: true }, { tool: '\x1b[2J', code: 'X' });
  fs.writeFileSync(damaged, fs.readFileSync(damaged, 'utf8').replace('ping', 'pong'));
  fs.writeFileSync(join(fleet, 'notes.jsonl'), 'hello');
  fs.writeFileSync(join(fleet, 'notes.txt'), 'hello');
  const summary = summaryOf(fleet);
  expect(summary).toMatchObject({ status: 0, snapshots: 1, broken: 1, skipped: 1 });
  expect(summary.stderr).toContain('notes.jsonl is not a snapshot');
  expect(summary.stderr).toContain(`broken at 1: ${damaged}`);
  expect(blackbox(['summary', fleet]).stdout).toContain('\\u001b[2J');
});

test('Links lead out to other bots, but never round a loop or to a snapshot twice', async () => {
  const [parent, elsewhere] = [scratchFolder(), scratchFolder()];
  const fleet = join(parent, 'fleet');
  const inside = await snapshotOf(join(fleet, 'a'), LIMITED);
  await snapshotOf(join(parent, 'neighbour'), LIMITED);
  const outside = await snapshotOf(join(elsewhere, 'b'), LIMITED);
  const links = { self: '.', up: '..', twin: 'a', 'latest.jsonl': inside, 'far.jsonl': outside, knot: 'knot' };
  for (const [name, target] of Object.entries({ ...links, b: join(elsewhere, 'b'), all: elsewhere }))
    fs.symlinkSync(target, join(fleet, name));
  fs.symlinkSync(fleet, join(elsewhere, 'b', 'back'));
  expect(summaryOf(fleet)).toMatchObject({ snapshots: 2, skipped: 1, stderr: expect.stringContaining('knot') });
});

test('An empty folder has no groups, and a missing one is exit 2', () => {
  const fleet = scratchFolder();
  expect(summaryOf(fleet)).toMatchObject({ status: 0, snapshots: 0, groups: [] });
  expect(blackbox(['summary', join(fleet, 'typo')]).status).toBe(2);
});

const hasScript = spawnSync('script', ['-qec', 'true', '/dev/null']).status === 0;

test.skipIf(!hasScript)('A terminal sees progress, which is erased before the table', async () => {
  const fleet = scratchFolder();
  await snapshotOf(fleet, LIMITED);
  const env = { ...ENV, TERM: 'xterm', NODE: process.execPath, BIN, FLEET: fleet };
  const { stdout } = spawnSync('script', ['-qec', '"$NODE" "$BIN" summary "$FLEET"', '/dev/null'], { env });
  expect(stdout.toString()).toContain('\rRead 1 snapshot\r\x1b[Ktool');
});

test('Each error and place is a group, whatever its ids, its quoted values and its folder', async () => {
  const fleet = scratchFolder();
  const source = `const recorder = await openRecorder({ dir: '.blackbox' });
    const missing = () => recorder.call('find', {}, () => Promise.reject(Object.assign(new Error('no'), { status: 404 })));
    const bugs = [
      (order) => order.id,
      (user) => user.id,
      () => { throw new Error('no plan for "' + process.argv[2] + '" in order ' + process.pid); },
      async () => (await missing().catch(() => {})).price,
      async () => (await missing().catch(() => {})).name,
    ];
    for (const [job, bug] of bugs.entries()) await recorder.run('job-' + job, bug).catch(() => {});`;
  for (const name of ['ada', 'bo']) {
    fs.mkdirSync(join(fleet, name));
    fs.writeFileSync(join(fleet, name, 'bot.mjs'), `import { openRecorder } from '${LIBRARY}';${source}`);
    spawnSync(process.execPath, ['bot.mjs', name], { cwd: join(fleet, name), env: ENV });
  }
  const { groups } = summaryOf(fleet);
  expect(groups.map(({ site, count }) => [Number(site.split(':').at(-2)), count]).sort()).toEqual(
    [4, 5, 6, 7, 8].map((line) => [line, 2]),
  );
  expect(groups.filter(({ crashLoop }) => crashLoop)).toEqual([]);
  expect(blackbox(['summary', fleet]).stdout).toMatch(/\nfind +HTTP_404 +2 .*\(reading 'price'\) +bot\.mjs:7:\d+ /);
});
