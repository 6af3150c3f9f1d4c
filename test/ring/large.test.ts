import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { runScript } from '../support/processes.js';
import { openFresh, recordSteps } from '../support/recorders.js';

test('reopening and loading a large ring takes memory by its lines, not by its capacity', async () => {
  const { recorder, dir } = await openFresh({ capacity: 200_000, durability: 'process' });
  recordSteps(recorder, 1);
  await recorder.close();
  const { stdout } = runScript(`
    const before = process.resourceUsage().maxRSS;
    await openRecorder({ dir: '${dir}', durability: 'process' });
    console.log(JSON.stringify([(await load('${dir}')).entries.length, process.resourceUsage().maxRSS - before]));`);
  const [lines, grownKb] = JSON.parse(stdout);
  expect(lines).toBe(1);
  // The padding alone is 200 MB, and is read twice.
  expect(grownKb).toBeLessThan(50_000);
});

test('lines that span several reads are whole, and damage far out in the padding is seen', async () => {
  const { recorder, dir } = await openFresh({ capacity: 24_000, durability: 'process' });
  recordSteps(recorder, 5000);
  await recorder.close();
  expect(await load(dir)).toMatchObject({ chain: { ok: true }, entries: { length: 5000 } });
  const fd = fs.openSync(join(dir, 'ring-0.jsonl'), 'r+');
  fs.writeSync(fd, 'scribble', 5_500_000);
  fs.closeSync(fd);
  expect((await load(dir)).chain.breaks).toMatchObject([{ n: 5001, cause: 'altered' }]);
});
