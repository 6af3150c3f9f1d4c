import fs from 'node:fs';
import { expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { nodeDisk } from '../../src/ring/node-disk.js';
import { openRunTrails } from '../../src/snapshot/runs.js';
import { runScript } from '../support/processes.js';
import { newDir, recordSteps } from '../support/recorders.js';
import { failure, never, openForRuns, stepsOf, upTo } from './support.js';

/** Starts a run that writes `count` steps, and throws when the returned function is called. */
function heldRun(recorder, id, count) {
  let fail;
  const ended = recorder.run(id, () => (recordSteps(recorder, count), new Promise((_, reject) => (fail = reject))));
  return () => (fail(failure(id)), ended.catch(() => {}));
}

function expectBothEnds(trail, count) {
  const steps = stepsOf(trail);
  const gap = steps.findIndex((step, index) => step !== index);
  expect(gap).toBeGreaterThan(0);
  expect(steps.slice(gap)).toEqual(upTo(count).slice(gap - steps.length));
  const [afterN, beforeN] = [trail.entries[gap - 1].n, trail.entries[gap].n];
  expect(trail.runFacts.dropped).toEqual({ lines: count - steps.length, afterN, beforeN });
  expect(trail.chain.ok).toBe(true);
}

test.for([{ lines: 100 }, { lineBytes: 30_000 }])('past %o a run keeps both its ends, and says so', async (limits) => {
  const { recorder, saved } = await openForRuns({ limits });
  await heldRun(recorder, 'a', 1000)();
  const trail = await load(saved[0]);
  expectBothEnds(trail, 1000);
  expect(trail.entries.length).toBeLessThanOrEqual(110);
});

test('a drop leaves no call looking open that has ended, and hides none that hangs', async () => {
  const { recorder, saved } = await openForRuns({ limits: { lines: 40 } });
  await recorder.run('a', () => {
    const slow = recorder.begin({ tool: 'slow' });
    recordSteps(recorder, 100);
    slow.end({ ok: true });
    recorder.begin({ tool: 'hung' });
    recordSteps(recorder, 100);
    recorder.guard('pacing', 'RED');
  });
  const trail = await load(saved[0]);
  const others = trail.entries.filter(({ tool }) => tool !== 'step').map(({ tool, ok }) => `${tool} ${ok}`);
  expect(others).toEqual(['slow null', 'slow true', 'hung null', 'pacing false']);
  expect(trail.entries.length + trail.runFacts.dropped.lines).toBe(204);
  expect(analyze(trail).inFlight.map(({ tool }) => tool)).toEqual(['hung']);
});

test('past the total, the largest runs are shortened and a small one stays whole', async () => {
  const { recorder, saved } = await openForRuns({ limits: { totalBytes: 200_000 } });
  for (const fail of [heldRun(recorder, 'small', 50), heldRun(recorder, 'idle', 500), heldRun(recorder, 'busy', 2000)])
    await fail();
  const [small, idle, busy] = await Promise.all(saved.map(load));
  expect([stepsOf(small), small.runFacts.dropped]).toEqual([upTo(50), undefined]);
  expectBothEnds(idle, 500);
  expectBothEnds(busy, 2000);
});

test('of too many open runs the oldest keeps only its ends, and is still saved if it throws', async () => {
  const { recorder, dir, saved } = await openForRuns({ limits: { openRuns: 2 } });
  const [failOldest] = [heldRun(recorder, 'a', 1000), heldRun(recorder, 'b', 20), heldRun(recorder, 'c', 20)];
  expect((await openRunTrails(nodeDisk, dir)).map(({ run }) => run)).toEqual(['b', 'c']);
  await failOldest();
  expectBothEnds(await load(saved[0]), 1000);
});

test('the file of the open runs stays small while one run outlives thousands, and that one stays whole', async () => {
  const { recorder, dir } = await openForRuns({ capacity: 2 });
  void recorder.run('long', () => (recordSteps(recorder, 20), never()));
  let largest = 0;
  for (let index = 0; index < 150; index++) {
    await recorder.run('short', () => recorder.call('read', {}, () => 'word '.repeat(20_000)), { results: true });
    largest = Math.max(largest, fs.statSync(`${dir}/runs.jsonl`).size);
  }
  expect(largest).toBeLessThan(6e6);
  expect((await openRunTrails(nodeDisk, dir)).map(stepsOf)).toEqual([upTo(20)]);
});

test('memory and descriptors are flat over many runs', () => {
  const source = `
    import fs from 'node:fs';
    const recorder = await openRecorder({ dir: ${JSON.stringify(newDir())}, durability: 'process' });
    async function measureAfter(count) {
      await Promise.all(Array.from({ length: 20 }, async () => {
        for (let i = 0; i < count / 20; i++) {
          const work = () => recorder.call('a', { i }, () => { if (i % 10 === 0) throw new Error('no'); });
          await recorder.run('run-' + Math.random(), work, { results: i % 4 === 0 }).catch(() => {});
        }
      }));
      // Node 24 frees up to 3 MB only at a second collection.
      gc();
      gc();
      return [process.memoryUsage().heapUsed, fs.readdirSync('/dev/fd').length];
    }
    console.log(JSON.stringify([await measureAfter(8000), await measureAfter(Number(process.env.RUNS ?? 20000))]));`;
  const [before, after] = JSON.parse(runScript(source, { env: { NODE_OPTIONS: '--expose-gc' }, timeout: 0 }).stdout);
  // Bounded caches fill and empty by about 1 MB. A leak of 100 bytes a run is more.
  expect(after[0] - before[0]).toBeLessThan(2e6);
  expect(after[1]).toBe(before[1]);
});
