import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { eventually, runScript, scriptArgs, start } from '../support/processes.js';
import {
  faultyDisk,
  killAfter,
  newDir,
  openFresh,
  recordSteps,
  snapshotPaths,
  systemError,
} from '../support/recorders.js';

const SYNCS = ['fdatasyncSync', 'fdatasync'];
const tools = ({ entries }) => entries.map(({ tool }) => tool).join();
const causes = (errors) => errors.map(({ code, cause }) => `${code} ${cause?.code}`);
const healed = (dir, lines) => eventually(async () => (await load(dir)).entries.length === lines && load(dir));

test.for([
  ['EIO', ['writeSync']],
  ['EIO', SYNCS],
  ['EROFS', ['writeSync', 'mkdirSync', 'openSync']],
])('after %s from %j the bot is unharmed, is told once, and loses nothing', async ([code, names]) => {
  const { disk, fail, heal } = faultyDisk();
  const { recorder, dir, errors } = await openFresh({ disk });
  recorder.record({ tool: 'before' });
  fail(code, ...names);
  expect(await recorder.call('call', {}, () => 42)).toBe(42);
  expect(recorder.record({ tool: 'during' })).toEqual({ n: null });
  expect(tools(recorder.trail())).toBe('before,call,call,during');
  heal();
  const trail = await healed(dir, 4);
  expect(trail).toMatchObject({
    chain: { ok: true },
    head: recorder.trail().head,
    entries: [{}, {}, { of: 2, ok: true }, {}],
  });
  expect(causes(errors)).toEqual([`BLACKBOX_DISK ${code}`]);
});

test('a failed sync is never just retried: its lines are written again', async () => {
  const { disk, faults, heal } = faultyDisk();
  const { recorder, dir } = await openFresh({ disk });
  faults.fdatasyncSync = (_, fd) => {
    // As when the kernel drops the pages that it could not write.
    fs.writeSync(fd, Buffer.alloc(4096), 0, 4096, 0);
    heal();
    throw systemError('EIO');
  };
  expect([recorder.record({ tool: 'a' }), recorder.record({ tool: 'b' })]).toEqual([{ n: null }, { n: 2 }]);
  await recorder.close();
  expect(await load(dir)).toMatchObject({ chain: { ok: true }, entries: [{ tool: 'a' }, { tool: 'b' }] });
});

test('a short write and then ENOSPC leave no torn line behind', async () => {
  const { disk, faults, fail, heal } = faultyDisk();
  const { recorder, dir } = await openFresh({ disk });
  faults.writeSync = (real, fd, bytes, offset, _length, position) => (
    fail('ENOSPC', 'writeSync'),
    real(fd, bytes, offset, 30, position)
  );
  expect(recorder.record({ tool: 'a' })).toEqual({ n: null });
  heal();
  await recorder.close();
  expect(await load(dir)).toMatchObject({ writer: 'closed', chain: { ok: true }, entries: [{ tool: 'a' }] });
});

test('a long outage holds the newest lines, and states how many it lost', async () => {
  const { disk, fail, heal } = faultyDisk();
  const { recorder, dir } = await openFresh({ disk, capacity: 10 });
  fail('EIO', 'writeSync');
  recordSteps(recorder, 101);
  heal();
  await recorder.close();
  const { entries, chain } = await load(dir);
  expect(chain.ok).toBe(true);
  expect(entries.slice(-2)).toMatchObject([
    { args: { step: 100 } },
    { n: 12, tool: 'blackbox', kind: 'guard', note: 'lost 90 lines', args: { lost: 90, cause: 'EIO' } },
  ]);
});

test('on a full disk, lines shrink to stubs rather than overrun the reserved space', async () => {
  const { disk, faults } = faultyDisk();
  const { recorder, dir, errors } = await openFresh({ disk, capacity: 20, strict: true });
  faults.writeSync = (real, fd, bytes, offset, length, position) => {
    if (position + length > fs.fstatSync(fd).size) throw systemError('ENOSPC');
    return real(fd, bytes, offset, length, position);
  };
  expect(
    recordSteps(recorder, 60, { args: { text: 'word '.repeat(600) }, ok: false, code: 'BUSY', ms: 7 }).at(-1),
  ).toBe(60);
  const { entries, chain } = await load(dir);
  expect(chain.ok).toBe(true);
  expect(entries.some(({ args }) => args.text)).toBe(true);
  expect(entries.find(({ stub }) => stub)).toMatchObject({ tool: 'step', args: {}, ok: false, code: 'BUSY', ms: 7 });
  expect(causes(errors)).toEqual(['BLACKBOX_DISK ENOSPC']);
});

test.for([100_000, 400_000])('a reservation that a quota of %i bytes cuts short is given back', async (quota) => {
  const { disk, faults } = faultyDisk();
  const dir = newDir();
  const usedBytes = () => fs.readdirSync(dir).reduce((sum, name) => sum + fs.statSync(join(dir, name)).size, 0);
  faults.writeSync = (real, fd, bytes, offset, length, position) => {
    if (usedBytes() >= quota) throw systemError('EDQUOT');
    return real(fd, bytes, offset, Math.min(length, 4096), position);
  };
  const { errors } = await openFresh({ disk, dir });
  expect(causes(errors)).toEqual(['BLACKBOX_DISK EDQUOT']);
  expect(usedBytes()).toBeLessThan(1000);
});

test.for(['the lock', 'the recovery snapshot'])(
  'if %s cannot be written, the old ring waits untouched',
  async (what) => {
    const dir = newDir();
    killAfter(dir, `recorder.begin({ tool: 'old' })`);
    const files = () =>
      ['ring-0.jsonl', 'ring-1.jsonl', 'state'].map((name) => fs.readFileSync(join(dir, name), 'latin1'));
    const before = files();
    const { disk, fail, heal } = faultyDisk();
    fail('ENOSPC', what === 'the lock' ? 'linkSync' : 'writeSync');
    const { recorder, errors } = await openFresh({ disk, dir });
    expect(await recorder.call('new', {}, () => 42)).toBe(42);
    expect(files()).toEqual(before);
    expect(causes(errors)).toEqual(['BLACKBOX_DISK ENOSPC']);
    heal();
    expect(await healed(dir, 3)).toMatchObject({
      chain: { ok: true },
      entries: [{ tool: 'old' }, { n: 2 }, { of: 2 }],
    });
    expect((await Promise.all(snapshotPaths(dir).map(load))).map(tools)).toEqual(['old']);
  },
);

test.for(['disk', 'background', 'process'])(
  'with durability %s, a deleted folder is made again from memory, lock and all',
  async (durability) => {
    const { recorder, dir, errors } = await openFresh({ durability, capacity: 4 });
    recordSteps(recorder, 5);
    fs.rmSync(dir, { recursive: true });
    await new Promise((resolve) => setTimeout(resolve, 2));
    expect(recordSteps(recorder, 2)).toEqual([6, 7]);
    expect(await load(dir)).toEqual(recorder.trail());
    expect(causes(errors)).toEqual(['BLACKBOX_DISK ENOENT']);
    await expect(openFresh({ dir })).rejects.toMatchObject({ code: 'BLACKBOX_LOCKED' });
  },
);

test('so is a ring file that alone was deleted', async () => {
  const { recorder, dir } = await openFresh();
  fs.rmSync(join(dir, 'ring-0.jsonl'));
  expect(recordSteps(recorder, 2)).toEqual([1, 2]);
  expect(await load(dir)).toEqual(recorder.trail());
});

const replaceByRename = (path) => (fs.copyFileSync(path, `${path}.new`), fs.renameSync(`${path}.new`, path));
const MISHAPS = {
  'renamed away': (path) => fs.renameSync(path, `${path}.old`),
  'replaced by a rename': replaceByRename,
  emptied: (path) => fs.truncateSync(path, 0),
  'cut short': (path) => fs.truncateSync(path, 300),
};

test.for(Object.keys(MISHAPS).flatMap((how) => ['ring-0.jsonl', 'ring-1.jsonl', 'state'].map((name) => [name, how])))(
  'if %s is %s beside a live writer, that is told and no line is lost',
  async ([name, how]) => {
    const { recorder, dir, errors } = await openFresh({ capacity: 40 });
    recordSteps(recorder, 25);
    MISHAPS[how](join(dir, name));
    expect(recordSteps(recorder, 10)).not.toContain(null);
    await eventually(() => errors.length > 0);
    expect(await load(dir)).toMatchObject({
      chain: { ok: true },
      entries: { length: 35 },
      head: recorder.trail().head,
    });
    expect(causes(errors)).toEqual(['BLACKBOX_DISK ENOENT']);
  },
);

test("a backup of an earlier session that is copied over a live writer's folder takes no line with it", async () => {
  const earlier = await openFresh();
  const { dir } = earlier;
  await earlier.recorder.close();
  const names = ['ring-0.jsonl', 'ring-1.jsonl', 'state'];
  for (const name of names) fs.copyFileSync(join(dir, name), join(dir, `${name}.backup`));
  const { recorder } = await openFresh({ dir });
  recordSteps(recorder, 5);
  for (const name of names) fs.renameSync(join(dir, `${name}.backup`), join(dir, name));
  await recorder.close();
  expect(await load(dir)).toMatchObject({ session: recorder.session, chain: { ok: true }, entries: { length: 5 } });
});

test('if a rival takes the deleted folder, its chain is left alone and later continued', async () => {
  const { recorder, dir } = await openFresh();
  fs.rmSync(dir, { recursive: true });
  const rival = (await openFresh({ dir })).recorder;
  rival.record({ tool: 'rival' });
  expect([recorder.record({ tool: 'lost' }), recorder.record({ tool: 'held' })]).toEqual([{ n: null }, { n: null }]);
  await rival.close();
  const trail = await healed(dir, 3);
  expect([tools(trail), trail.chain.ok, trail.entries[2].note]).toEqual(['rival,held,blackbox', true, 'lost 1 line']);
});

test('strict throws before an act and never after one', async () => {
  const { disk, fail, heal } = faultyDisk();
  const { recorder } = await openFresh({ disk, strict: true });
  const refused = expect.objectContaining({ code: 'BLACKBOX_DISK' });
  const begun = recorder.begin({ tool: 'begun' });
  expect(await recorder.call('done', {}, () => (fail('EIO', ...SYNCS), 42))).toBe(42);
  expect(begun.end({ ok: true })).toEqual({ n: null });
  expect(() => recorder.record({ tool: 'a' })).toThrow(refused);
  expect(() => recorder.begin({ tool: 'b' })).toThrow(refused);
  await expect(recorder.call('c', {}, () => expect.unreachable())).rejects.toEqual(refused);
  await expect(openFresh({ disk, strict: true })).rejects.toEqual(refused);
  heal();
  expect(recorder.record({ tool: 'd', ok: true }).n).toBeGreaterThan(0);
  expect(recorder.trail().openCalls).toEqual([]);
  expect(recorder.trail().entries.filter(({ tool }) => tool === 'a')).toMatchObject([
    { ok: null },
    { code: 'BLACKBOX_DISK' },
  ]);
});

test('onError may itself record, and by default is one process warning a cause', async () => {
  const { disk, fail, heal } = faultyDisk();
  const { recorder, dir } = await openFresh({ disk, onError: () => recorder.record({ tool: 'told' }) });
  fail('EIO', 'writeSync');
  recorder.record({ tool: 'a' });
  heal();
  expect(tools(await healed(dir, 2))).toBe('a,told');

  const { status, stderr } = runScript(`
    const recorder = await openRecorder({ dir: '${process.execPath}/box' });
    for (let step = 0; step < 5; step++) recorder.record({ tool: 'a' });`);
  expect([status, stderr.match(/BlackboxWarning: .*ENOTDIR/g).length]).toEqual([0, 1]);
});

test('with no descriptor free, it records, switches and saves the crash', async () => {
  const dir = newDir();
  const script = `
    import fs from 'node:fs';
    const recorder = await openRecorder({ dir: ${JSON.stringify(dir)}, capacity: 4, strict: true });
    await recorder.call('warm', {}, () => {});
    process.stderr;
    try { for (;;) fs.openSync('/dev/null'); } catch {}
    for (let step = 0; step < 10; step++) await recorder.call('step', {}, () => {});
    fs.openSync('/dev/null');`;
  const { status } = await start('sh', ['-c', 'ulimit -n 64; exec "$@"', 'sh', process.execPath, ...scriptArgs(script)])
    .ended;
  expect(status).toBe(1);
  expect((await load(snapshotPaths(dir)[0])).entries.at(-1)).toMatchObject({ n: 23, code: 'EMFILE' });
});

test('a call that ended early in a long outage is not left open', async () => {
  const { disk, fail, heal } = faultyDisk();
  const { recorder, dir } = await openFresh({ disk, capacity: 10 });
  const { end } = recorder.begin({ tool: 'pay' });
  fail('EIO', 'writeSync');
  recordSteps(recorder, 1);
  end({ ok: true });
  recordSteps(recorder, 50);
  heal();
  await recorder.close();
  expect((await load(dir)).openCalls).toEqual([]);
});

test("a writer whose lock was removed overwrites nothing of the rival's that took it", async () => {
  const { recorder, dir } = await openFresh();
  fs.rmSync(join(dir, 'lock.1'));
  const rival = (await openFresh({ dir })).recorder;
  expect([rival.record({ tool: 'rival' }), recorder.record({ tool: 'late' })]).toEqual([{ n: 1 }, { n: null }]);
  await recorder.close();
  expect(await load(dir)).toMatchObject({ writer: 'live', session: rival.session, entries: [{ tool: 'rival' }] });
});

test('onError may close the recorder, which then gives up its folder', async () => {
  const { disk, faults, heal } = faultyDisk();
  const { recorder, dir } = await openFresh({ disk, capacity: 2, onError: () => recorder.close() });
  faults.writeSync = () => {
    heal();
    throw systemError('ENOSPC');
  };
  recorder.record({ tool: 'large', args: { a: 'word '.repeat(800), b: 'word '.repeat(800) } });
  expect(await load(dir)).toMatchObject({ writer: 'closed', entries: [{ tool: 'large' }] });
});
