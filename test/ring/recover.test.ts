// One test for each row of the recovery table in docs/format.md.
import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { seal } from '../../src/chain/seal.js';
import { load, openRecorder } from '../../src/index.js';
import { killAfter, newDir, openFresh, recordSteps, snapshotPaths } from '../support/recorders.js';

const steps = (count) =>
  `for (let step = 0; step < ${count}; step++) recorder.record({ tool: 'step', args: { step }, ok: true })`;

function killedRing(work, options) {
  const dir = newDir();
  killAfter(dir, work, { capacity: 10, ...options });
  return dir;
}

async function closedRing(lines) {
  const { recorder, dir } = await openFresh({ capacity: 10 });
  recordSteps(recorder, lines);
  await recorder.close();
  return dir;
}

/** Calls `damage` with the bytes of the file that holds line `n`, and that line's start and end, its LF included. */
function damageLine(dir, n, damage) {
  for (const path of ['ring-0.jsonl', 'ring-1.jsonl'].map((name) => join(dir, name))) {
    const bytes = fs.readFileSync(path);
    const at = bytes.indexOf(`"n":${n},`);
    if (at === -1) continue;
    damage(bytes, bytes.lastIndexOf('\n', at) + 1, bytes.indexOf('\n', at) + 1);
    fs.writeFileSync(path, bytes);
  }
}

const summary = ({ entries, chain }) => ({
  ns: entries.map(({ n }) => n).join(),
  breaks: chain.breaks.map(({ n, cause }) => `${n} ${cause}`),
});

/** What a reader finds, what the next open saves, and what it leaves after one more line. */
async function reopen(dir) {
  const found = summary(await load(dir));
  const { recorder, errors } = await openFresh({ dir });
  recordSteps(recorder, 1);
  await recorder.close();
  expect(errors).toEqual([]);
  const saved = await Promise.all(snapshotPaths(dir).map(load));
  for (const trail of saved) expect(summary(trail)).toEqual(found);
  return { found, saved: saved.map(({ reason }) => reason), after: summary(await load(dir)) };
}

test('a clean close: the chain goes on, and no snapshot is left', async () => {
  expect(await reopen(await closedRing(3))).toMatchObject({ saved: [], after: { ns: '1,2,3,4', breaks: [] } });
});

test.for(['disk', 'process'])(
  'kill -9 right after record returns, with durability %s: the line is there',
  async (durability) => {
    expect(await reopen(killedRing(steps(7), { durability }))).toEqual({
      found: { ns: '1,2,3,4,5,6,7', breaks: [] },
      saved: ['stopped'],
      after: { ns: '1,2,3,4,5,6,7,8', breaks: [] },
    });
  },
);

test('a last line cut at any byte is torn, and the next line never fuses with it', async () => {
  const original = killedRing(steps(3), { durability: 'process' });
  let length;
  damageLine(original, 3, (_, start, end) => (length = end - start));
  const root = newDir();
  for (let kept = 1; kept < length; kept++) {
    const dir = join(root, `cut-${kept}`);
    fs.cpSync(original, dir, { recursive: true, filter: (path) => !path.includes('lock.') });
    damageLine(dir, 3, (bytes, start, end) => bytes.fill(' ', start + kept, end));
    expect(await reopen(dir)).toEqual(
      kept === length - 1
        ? { found: { ns: '1,2,3', breaks: [] }, saved: ['stopped'], after: { ns: '1,2,3,4', breaks: [] } }
        : { found: { ns: '1,2', breaks: ['3 torn'] }, saved: ['crash'], after: { ns: '1,2,3', breaks: [] } },
    );
  }
});

test('NULs at the tail are torn, and the snapshot keeps them byte for byte', async () => {
  const dir = killedRing(steps(3));
  damageLine(dir, 3, (bytes, start) => bytes.fill(0, start, start + 700));
  expect(await reopen(dir)).toMatchObject({
    found: { ns: '1,2', breaks: ['3 torn'] },
    after: { ns: '1,2,3', breaks: [] },
  });
  expect(fs.readFileSync(snapshotPaths(dir)[0], 'latin1')).toContain(`\n${'\0'.repeat(700)}\n`);
});

test('a line that outlives an earlier one of the same sync: torn, saved, and cut from the ring', async () => {
  const dir = killedRing(
    `${steps(1)}; await new Promise((ran) => [1, 2, 3].map(() => recorder.call('a', {}, () => new Promise(ran))))`,
  );
  damageLine(dir, 3, (bytes, start, end) => bytes.fill(' ', start, end));
  expect(await reopen(dir)).toEqual({
    found: { ns: '1,2,4', breaks: ['3 torn'] },
    saved: ['crash'],
    after: { ns: '1,2,3', breaks: [] },
  });
});

test('NULs over a line that a later one vouches for: altered, and left in sight with the later lines', async () => {
  const dir = killedRing(steps(4));
  damageLine(dir, 2, (bytes, start, end) => bytes.fill(0, start, end));
  expect(await reopen(dir)).toMatchObject({
    found: { ns: '1,3,4', breaks: ['2 altered'] },
    after: { ns: '1,3,4,5', breaks: ['2 altered'] },
  });
});

test('a file that starts with a space is damaged, not empty', async () => {
  const dir = await closedRing(8);
  damageLine(dir, 6, (bytes, start) => bytes.fill(' ', start, start + 1));
  expect((await reopen(dir)).after).toEqual({ ns: '1,2,3,4,5,7,8,9', breaks: ['6 altered'] });
});

test('a closed ring that was shortened shows it, and no number is used twice', async () => {
  const dir = await closedRing(4);
  damageLine(dir, 3, (bytes, start) => bytes.fill(' ', start));
  expect(await reopen(dir)).toEqual({
    found: { ns: '1,2', breaks: ['3 missing'] },
    saved: [],
    after: { ns: '1,2,5', breaks: ['3 missing'] },
  });
});

test('the last line of a closed ring, edited, is altered and not torn', async () => {
  const dir = await closedRing(3);
  damageLine(dir, 3, (bytes, start) => bytes.write('X', start + 10));
  expect((await reopen(dir)).after).toEqual({ ns: '1,2,4', breaks: ['3 altered'] });
});

test('a deleted ring file is missing lines', async () => {
  const dir = await closedRing(7);
  fs.rmSync(join(dir, 'ring-0.jsonl'));
  expect((await reopen(dir)).after).toEqual({ ns: '6,7,8', breaks: ['1 missing'] });
});

test("so is a dead writer's current file, though nothing says how many it held", async () => {
  const dir = killedRing(steps(7));
  fs.rmSync(join(dir, 'ring-1.jsonl'));
  expect((await reopen(dir)).found).toEqual({ ns: '1,2,3,4,5', breaks: ['6 missing'] });
});

test('a crash in mid-blank is no damage', async () => {
  const dir = killedRing(`${steps(10)};
    const fs = process.getBuiltinModule('fs');
    const { writeSync } = fs;
    fs.writeSync = (fd, bytes, offset, length, position) => {
      if (bytes[offset] !== 32) return writeSync(fd, bytes, offset, length, position);
      writeSync(fd, bytes, offset, 400, position);
      process.kill(process.pid, 'SIGKILL');
    };
    ${steps(1)}`);
  expect(fs.readFileSync(join(dir, 'ring-0.jsonl'), 'utf8')).toMatch(/^ {400}.*"n":3.*"n":5,/s);
  expect(await reopen(dir)).toMatchObject({
    found: { ns: '6,7,8,9,10', breaks: [] },
    after: { ns: '6,7,8,9,10,11', breaks: [] },
  });
});

test.for([
  ['one slot is garbled', (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(0, 8192))],
  ['both slots are garbled', (path) => fs.writeFileSync(path, fs.readFileSync(path).fill(0))],
  ['the file is gone', (path) => fs.rmSync(path)],
])('the lines tell the layout when, of the state, %s', async ([, damage]) => {
  const dir = await closedRing(13);
  damage(join(dir, 'state'));
  expect((await reopen(dir)).after).toEqual({ ns: '6,7,8,9,10,11,12,13,14', breaks: [] });
});

test('a state that is switches behind the files gives way to them', async () => {
  const dir = killedRing(steps(2));
  const early = fs.readFileSync(join(dir, 'state'));
  killAfter(dir, steps(11));
  fs.writeFileSync(join(dir, 'state'), early);
  fs.rmSync(join(dir, 'snapshots'), { recursive: true });
  expect((await reopen(dir)).after).toEqual({ ns: '6,7,8,9,10,11,12,13,14', breaks: [] });
});

test('a folder of a newer format is refused and left as it is', async () => {
  const dir = await closedRing(2);
  const newer = seal({ blackbox: 2, seq: 99 }).padEnd(16_384);
  fs.writeFileSync(join(dir, 'state'), newer);
  await expect(load(dir)).rejects.toMatchObject({ code: 'BLACKBOX_NEWER_FORMAT' });
  await expect(openRecorder({ dir })).rejects.toMatchObject({ code: 'BLACKBOX_NEWER_FORMAT' });
  expect(fs.readFileSync(join(dir, 'state'), 'utf8')).toBe(newer);
});

test('a call whose start has left the ring is still known to be open after kill -9', async () => {
  const dir = killedRing(`recorder.begin({ tool: 'upload', args: { file: 'a.bin' } }); ${steps(30)}`);
  expect(await load(dir)).toMatchObject({
    reason: 'crash',
    writer: 'dead',
    openCalls: [{ n: 1, tool: 'upload', args: { file: 'a.bin' } }],
  });
});
