import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { startScript } from '../support/processes.js';
import { newDir, openFresh, recordSteps } from '../support/recorders.js';

test.for([
  { capacity: 2, durability: 'process' },
  { capacity: 40, durability: 'process' },
  { capacity: 20, durability: 'disk' },
])('a reader beside a busy writer with %j never reports damage', async (options) => {
  const dir = newDir();
  const writer = startScript(`
    const recorder = await openRecorder(${JSON.stringify({ dir, ...options })});
    recorder.record({ tool: 'first' });
    console.log('writing');
    for (let step = 0; ; step++) await Promise.all([1, 2, 3].map(() => recorder.call('step', { text: 'ab '.repeat(step % 500) }, () => {})));`);
  await writer.printed('writing');
  const heads = new Set();
  for (let read = 0; read < 300; read++) {
    const { chain, writer, entries, head } = await load(dir);
    expect({ breaks: chain.breaks, writer }).toEqual({ breaks: [], writer: 'live' });
    expect(entries.length).toBeGreaterThan(0);
    heads.add(head);
  }
  expect(heads.size).toBeGreaterThan(1);
  await writer.kill();
});

test('a reader beside writers that come and go never sees damage or a death', async () => {
  const dir = newDir();
  const writer = startScript(`
    for (;;) {
      const recorder = await openRecorder({ dir: ${JSON.stringify(dir)}, capacity: 6, durability: 'process' });
      if (recorder.record({ tool: 'step' }).n === 1) console.log('writing');
      await recorder.close();
    }`);
  await writer.printed('writing');
  for (let read = 0; read < 300; read++)
    expect(await load(dir)).toMatchObject({ chain: { ok: true }, writer: expect.stringMatching(/live|closed/) });
  await writer.kill();
});

test('beside a live writer, a partial tail is left out and real damage is still named', async () => {
  const { recorder, dir } = await openFresh();
  recordSteps(recorder, 3);
  const path = join(dir, 'ring-0.jsonl');
  const bytes = fs.readFileSync(path);
  bytes.write('{"args":{', bytes.lastIndexOf('\n') + 1);
  fs.writeFileSync(path, bytes);
  expect((await load(dir)).chain.ok).toBe(true);
  fs.writeFileSync(path, bytes.fill('X', 5, 6));
  expect((await load(dir)).chain.breaks).toMatchObject([{ n: 1, cause: 'altered' }]);
});
