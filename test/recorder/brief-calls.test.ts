import { expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { tapOf } from '../../src/recorder/tap/tap.js';
import { scratchRecorder } from '../sources/recorded.js';
import { eventually } from '../support/processes.js';

async function open() {
  const recorder = await scratchRecorder({ durability: 'process' });
  const read = (tool, more) => tapOf(recorder).call({ tool, isBrief: true, ...more });
  return { recorder, read, lines: () => recorder.trail().entries };
}

test('a brief read that ends at once is one line, in the run that began it', async () => {
  const { recorder, read, lines } = await open();
  const call = await recorder.run('job', () => ({ call: read('get') }));
  call.call.end({ ok: true });
  expect(lines()).toMatchObject([{ tool: 'get', ok: true, run: 'job', ms: expect.any(Number) }]);
  expect(lines()[0].of).toBeUndefined();
});

test('one that stays open gets its start line, and its result names that', async () => {
  const { read, lines } = await open();
  const call = read('get');
  await eventually(() => lines().length);
  call.end({ ok: true });
  expect(lines()).toMatchObject([{ phase: 'start' }, { of: 1, ok: true }]);
});

test('a snapshot and the end of a recorder show the reads that were under way', async () => {
  const { recorder, read } = await open();
  read('first');
  expect((await load(recorder.snapshot('now').path)).openCalls).toMatchObject([{ tool: 'first' }]);
  read('second');
  await recorder.close();
  expect((await load(recorder.dir)).openCalls).toMatchObject([{ tool: 'first' }, { tool: 'second' }]);
});

test('of reads that end together, none is taken for the cause of what follows', async () => {
  const { recorder, read, lines } = await open();
  const failRun = () => recorder.run('job', () => Promise.reject(new Error('lost'))).catch(() => {});
  for (const call of [read('a'), read('b')]) call.end({ ok: false, code: 'NO' });
  await failRun();
  expect(lines().at(-1).after).toBe(null);
  await new Promise((resolve) => setTimeout(resolve, 5));
  const { n } = read('c').end({ ok: false, code: 'NO' });
  await failRun();
  expect(lines().at(-1).after).toBe(n);
});

test('a report quotes what a call says that it waits for, redacted', async () => {
  const { recorder, read } = await open();
  const token = ['ghp', 'Zq3'.repeat(12)].join('_');
  read('get', { stuckCallMs: 1500, explain: () => `all clients are taken by ${token}` });
  await eventually(() => recorder.trail().watchedCalls?.[0].stuckMs && recorder.trail().watchedCalls[0].note);
  const { text } = analyze(await load(recorder.dir)).verdict;
  expect([/get hung.*Seen meanwhile: "all clients are taken by/.test(text), text.includes(token)]).toEqual([
    true,
    false,
  ]);
});
