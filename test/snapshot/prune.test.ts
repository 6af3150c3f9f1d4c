import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { nodeDisk } from '../../src/ring/node-disk.js';
import { readRing } from '../../src/ring/read.js';
import { saveSnapshot } from '../../src/snapshot/save.js';
import { markShipped } from '../../src/snapshot/shipped.js';
import { blackbox, runScript } from '../support/processes.js';
import { newDir, openFresh, snapshotPaths } from '../support/recorders.js';

const crash = (dir, message, maxSnapshots) =>
  runScript(
    `await openRecorder(${JSON.stringify({ dir, maxSnapshots, durability: 'process' })}); throw new Error('${message}');`,
  );
const errorsIn = async (dir) =>
  (await Promise.all(snapshotPaths(dir).map(load))).map(({ entries }) => entries.at(-1).error);

test('across restarts, the copies of a crash give way before its first, and before other crashes', async () => {
  const dir = newDir();
  for (const message of ['long ago', 'the first cause', 'cut at 1', 'cut at 2', 'cut at 3', 'cut at 4'])
    crash(dir, message, 4);
  expect(await errorsIn(dir)).toEqual(['long ago', 'the first cause', 'cut at 1', 'cut at 4']);
});

test('prune takes what was shipped, then the copies of a crash, and what a person asked for last, in slots too', async () => {
  const { recorder, dir } = await openFresh();
  const slot = join(dir, '1');
  const [manual, shipped] = [recorder.snapshot('manual').path, recorder.guard('pacing', 'RED').path];
  for (const path of [manual, shipped]) markShipped(nodeDisk, dir, path);
  for (let life = 0; life < 3; life++) crash(slot, 'again');
  const [first, copy, newest] = snapshotPaths(slot);
  const prune = (keep) => JSON.parse(blackbox(['prune', dir, '--keep', keep, '--json']).stdout).removed;
  expect(['4', '3', '2', '1'].map(prune)).toEqual([[shipped], [copy], [first], [newest]]);
  expect(fs.existsSync(manual)).toBe(true);
});

test('a block whose stack came late keeps the snapshot with the stack', async () => {
  const { recorder, dir } = await openFresh();
  recorder.record({ tool: 'work', ok: true });
  const contents = (await readRing(nodeDisk, dir, async () => true)).contents();
  const save = (reason, stack) =>
    saveSnapshot(nodeDisk, { dir, maxSnapshots: 2 }, contents, { reason, trigger: 'watchdog', stack });
  const [, withStack, idle] = [save('blocked'), save('blocked', 'at work (/bot.js:1:1)'), save('idle')];
  expect(snapshotPaths(dir).sort()).toEqual([withStack, idle].sort());
});
