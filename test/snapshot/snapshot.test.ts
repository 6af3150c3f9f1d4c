import fs from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { load } from '../../src/index.js';
import { scratchFolder } from '../support/folders.js';
import { faultyDisk, killAfter, newDir, openFresh, recordSteps, snapshotPaths } from '../support/recorders.js';

async function snapshotOfSteps() {
  const { recorder, dir } = await openFresh({ capacity: 10, session: 's1' });
  recordSteps(recorder, 13);
  const { path } = recorder.snapshot('pacing RED');
  return { recorder, dir, path, text: fs.readFileSync(path, 'utf8') };
}

function loadText(text) {
  const path = join(scratchFolder(), 'copy.jsonl');
  fs.writeFileSync(path, text);
  return load(path);
}

test("a snapshot is a header and the ring's lines byte for byte, and later lines leave it alone", async () => {
  const { recorder, dir, path, text } = await snapshotOfSteps();
  const ring = ['ring-1.jsonl', 'ring-0.jsonl'].map((name) => `${fs.readFileSync(join(dir, name), 'utf8').trim()}\n`);
  const header = JSON.parse(text.slice(0, text.indexOf('\n')));
  expect(header).toMatchObject({
    blackbox: 1,
    session: 's1',
    reason: 'pacing RED',
    pid: process.pid,
    firstN: 6,
    lines: 8,
    head: recorder.trail().head,
  });
  expect(text.slice(text.indexOf('\n') + 1)).toBe(ring.join(''));
  expect(basename(path)).toBe(`${header.at.replaceAll(':', '-')}-pacing-red.jsonl`);
  recordSteps(recorder, 1000);
  expect(fs.readFileSync(path, 'utf8')).toBe(text);
});

test('editing, zeroing or dropping any one line breaks the chain there; the header is n 0', async () => {
  const lines = (await snapshotOfSteps()).text.trim().split('\n');
  for (const [index, line] of lines.entries()) {
    const n = index === 0 ? 0 : JSON.parse(line).n;
    const damaged = {
      altered: [lines.with(index, line.replace('20', '19')), lines.with(index, '\0'.repeat(line.length))],
      missing: [lines.toSpliced(index, 1)],
    };
    for (const [cause, variants] of Object.entries(damaged)) {
      for (const variant of variants) {
        const { chain, entries } = await loadText(variant.join('\n'));
        expect(chain).toEqual({ ok: false, brokenAt: n, breaks: [{ n, cause, lines: 1 }] });
        expect(entries).toHaveLength(index === 0 ? 8 : 7);
      }
    }
  }
});

test('a snapshot that went through Windows reads the same', async () => {
  const { path, text } = await snapshotOfSteps();
  const windows = `\ufeff\r\n${text.replaceAll('\n', '\r\n\r\n').trimEnd()}`;
  for (const variant of [text.replaceAll('\n', '\r\n'), `\ufeff${text}`, text.trimEnd(), windows]) {
    expect(await loadText(variant)).toEqual(await load(path));
  }
});

test('snapshots of one millisecond and reason each get their own file', async () => {
  const { recorder } = await openFresh();
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const paths = [1, 2, 3].map(() => (recordSteps(recorder, 1), recorder.snapshot('same').path));
  expect(snapshotPaths(recorder.dir)).toEqual(paths);
  expect((await Promise.all(paths.map(load))).map(({ entries }) => entries.length)).toEqual([1, 2, 3]);
});

test.for(['../../x', 'a\nb\u001b[2J', '', '/', '사고'.repeat(500), '😀', null, { a: 1 }])(
  'the reason %j makes a harmless name',
  async (reason) => {
    const { recorder, dir } = await openFresh();
    const { path } = recorder.snapshot(reason);
    expect(dirname(path)).toBe(join(dir, 'snapshots'));
    expect(basename(path)).toMatch(/^[\dT.-]+Z-[\p{L}\p{N}-]+\.jsonl$/u);
    expect((await load(path)).chain.ok).toBe(true);
  },
);

test.for(['writeSync', 'fdatasyncSync', 'linkSync'])('when %s fails, the snapshot is absent', async (name) => {
  const { disk, fail, heal } = faultyDisk();
  const { recorder, dir, errors } = await openFresh({ disk, strict: true });
  fail('ENOSPC', name);
  expect(recorder.snapshot('full')).toEqual({ path: null });
  heal();
  expect(snapshotPaths(dir)).toEqual([]);
  expect(errors).toMatchObject([{ code: 'BLACKBOX_DISK', cause: { code: 'ENOSPC' } }]);
});

test('maxSnapshots drops stopped first, then crash, a freeze last, and never one that was asked for', async () => {
  const dir = newDir();
  const options = { maxSnapshots: 2 };
  const reasons = async () => (await Promise.all(snapshotPaths(dir).map(load))).map(({ reason }) => reason);
  const [well, hung] = [`recorder.record({ tool: 'a', ok: true })`, `recorder.begin({ tool: 'a' })`];
  killAfter(dir, `recorder.snapshot('stopped'); recorder.guard('pacing', 'RED'); ${hung}`, options);
  killAfter(dir, well, options);
  killAfter(dir, hung, options);
  expect(await reasons()).toEqual(['stopped', 'pacing RED', 'crash']);
  const { recorder } = await openFresh({ dir, ...options });
  expect(await reasons()).toEqual(['stopped', 'pacing RED', 'crash']);
  recorder.guard('anchor', 'abort');
  recorder.guard('anomaly', 'I3');
  expect(await reasons()).toEqual(['stopped', 'anchor abort', 'anomaly I3']);
  await recorder.close();
  for (const work of [hung, well, well]) killAfter(dir, work, options);
  expect(await reasons()).toEqual(['stopped', 'anomaly I3', 'crash']);
});

test('what a crash left unfinished is swept away, and a snapshot being written is not', async () => {
  const { recorder, dir } = await openFresh();
  const [old, fresh] = [Date.now() - 120_000, Date.now()].map((ms) => join(dir, 'snapshots', `.unfinished-${ms}-1-a`));
  fs.mkdirSync(join(dir, 'snapshots'));
  for (const path of [old, fresh]) fs.writeFileSync(path, 'half');
  recorder.guard('pacing', 'RED');
  expect([old, fresh].map(fs.existsSync)).toEqual([false, true]);
});
