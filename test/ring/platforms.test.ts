// The Windows and macOS paths, against stand-ins that behave as those systems are documented to.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadFrom } from '../../src/snapshot/load.js';
import { withAddress } from '../../src/ring/sockets.js';
import { scratchFolder } from '../support/folders.js';
import { faultyDisk, newDir, openFresh, recordSteps, systemError } from '../support/recorders.js';

function windowsDisk() {
  const { disk, faults } = faultyDisk('win32');
  const flagsOf = new Map();
  const refuseIf =
    (isRefused) =>
    (real, fd, ...args) => {
      if (isRefused(flagsOf.get(fd))) throw systemError('EPERM');
      return real(fd, ...args);
    };
  faults.openSync = (real, path, flags, mode) => {
    const fd = real(path, flags, mode);
    return flagsOf.set(fd, flags) && fd;
  };
  faults.fsyncSync = faults.fdatasyncSync = faults.fdatasync = refuseIf((flags) => flags === 'r');
  faults.ftruncateSync = refuseIf((flags) => String(flags).includes('a') || (flags & fs.constants.O_APPEND) !== 0);

  const pipes = new Set();
  disk.listen = (folder, name) =>
    withAddress('win32', folder, name, (pipe) => {
      if (pipes.has(pipe)) return { failure: Promise.resolve(systemError('EADDRINUSE')), close() {} };
      pipes.add(pipe);
      return { close: () => pipes.delete(pipe) };
    });
  disk.probe = async (folder, name) =>
    withAddress('win32', folder, name, (pipe) => (pipes.has(pipe) ? 'alive' : 'gone'));
  return { disk, faults, pipes };
}

test('on Windows it records, switches and snapshots, with no sync of a folder or a read-only handle', async () => {
  const { disk } = windowsDisk();
  const { recorder, dir, errors } = await openFresh({ disk, capacity: 4 });
  recordSteps(recorder, 4, { args: { a: 'word '.repeat(800), b: 'word '.repeat(800) } });
  recordSteps(recorder, 9);
  await recorder.call('step', {}, () => {});
  expect(recorder.snapshot('a:b*c?').path).toMatch(/\/[\w.-]+-a-b-c\.jsonl$/);
  expect(errors).toEqual([]);
  expect(await loadFrom(disk, dir)).toMatchObject({ writer: 'live', chain: { ok: true } });
});

test('on Windows the lock is a named pipe, which vanishes with its process', async () => {
  const { disk, pipes } = windowsDisk();
  const { dir } = await openFresh({ disk });
  expect([...pipes]).toEqual([expect.stringMatching(/^\\\\\.\\pipe\\blackbox-[0-9a-f]{64}-lock$/)]);
  await expect(openFresh({ disk, dir })).rejects.toMatchObject({ code: 'BLACKBOX_LOCKED' });
  pipes.clear();
  expect((await loadFrom(disk, dir)).writer).toBe('dead');
  await openFresh({ disk, dir });
});

test.for(['EPERM', 'EBUSY'])(
  'on Windows a virus scanner that answers %s for a moment costs no snapshot',
  async (code) => {
    const { disk, faults } = windowsDisk();
    const { recorder } = await openFresh({ disk });
    let refusals = 2;
    faults.linkSync = (real, ...args) => {
      if (refusals-- > 0) throw systemError(code);
      return real(...args);
    };
    expect(fs.existsSync(recorder.snapshot('scanned').path)).toBe(true);
  },
);

test('on macOS a long path reaches its lock through a short link, which is then removed', async () => {
  const { disk } = faultyDisk('darwin');
  const { dir } = await openFresh({ disk, dir: join(newDir(), 'x'.repeat(120)) });
  await expect(openFresh({ disk, dir })).rejects.toMatchObject({ code: 'BLACKBOX_LOCKED' });
  const address = withAddress('darwin', join(scratchFolder(), 'x'.repeat(120)), 'lock.1', (short) => short);
  expect(address.length).toBeLessThanOrEqual(103);
  expect(fs.lstatSync(join(address, '..'), { throwIfNoEntry: false })).toBeUndefined();
});

test('on macOS, where each sync is a slow flush of the drive, a line costs one', async () => {
  const { disk, calls } = faultyDisk('darwin');
  const { recorder } = await openFresh({ disk });
  calls.length = 0;
  recordSteps(recorder, 5);
  expect(calls.filter((name) => /^f(data)?sync/.test(name))).toHaveLength(5);
});
