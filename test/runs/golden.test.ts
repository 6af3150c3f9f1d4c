// Runs as this format was first written. The files are never regenerated: every later release must open and rerun them.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { recordFetch } from '../../src/sources/fetch.js';
import { analyze, load } from '../../src/index.js';
import { rerun } from '../../src/rerun/index.js';
import { goldenBot } from '../golden/v2/bot.js';
import { errorOf, mustNotRun, testRecorder } from '../rerun/support.js';
import { ROOT } from '../support/processes.js';
import { newDir } from '../support/recorders.js';
import { openForRuns } from './support.js';

const GOLDEN = `${ROOT}test/golden/v2`;
const REPLIES = [1, 2].map((turn) => ({
  turn,
  big: 2n ** 70n,
  seen: new Map([['a', undefined]]),
  bytes: Buffer.from('hi'),
}));

async function errorOfRerun(path, order) {
  const [recorder, seen] = [await testRecorder(), []];
  const error = await errorOf(
    rerun(path, (input) => goldenBot(recorder, recordFetch(recorder, mustNotRun), {}, input, seen)),
  );
  expect(seen).toEqual([{ order }, new Date(86_400_000), ...REPLIES, 201, '3', [...Buffer.from('one ')], [255, 0]]);
  return error;
}

test("a run's snapshot opens with every line, and reruns", async () => {
  const path = `${GOLDEN}/run.jsonl`;
  const lines = fs
    .readFileSync(path, 'utf8')
    .match(/^\{"args".*/gm)
    .map((line) => JSON.parse(line));
  expect(await load(path)).toMatchObject({ run: 'conv-1', chain: { ok: true }, entries: lines });
  const error = await errorOfRerun(path, 7);
  expect([error instanceof RangeError, error.code, error.cause.message]).toEqual([true, 'LOCKED', 'by a refund']);
});

test('a folder with an open run is recovered, and that run reruns', async () => {
  const dir = newDir();
  fs.cpSync(`${GOLDEN}/open-run`, dir, { recursive: true });
  const [path] = (await openForRuns({ dir })).saved;
  const { run, chain, entries } = await load(path);
  expect([run, chain.ok, entries[0].tool, entries.at(-1).tool]).toEqual(['conv-2', true, 'ask', 'pay']);
  expect((await errorOfRerun(path, 8)).code).toBe('BLACKBOX_END_OF_RUN');
});

test('a snapshot whose results are plain JSON, or a list with named keys, reruns', async () => {
  const recorder = await testRecorder();
  const [found, match] = await rerun(`${GOLDEN}/json-run.jsonl`, async (input) => [
    await recorder.call('find', input, mustNotRun),
    await recorder.call('match', {}, mustNotRun),
  ]);
  expect(found).toEqual({ hotels: [{ name: 'Fjord', stars: 4 }], next: null });
  expect([match[0], match.groups.year]).toEqual(['1999', '1999']);
});

test("a server's lengthened ring opens with its logged error, and so does the snapshot of its failed request", async () => {
  const ring = await load(`${GOLDEN}/server-ring`);
  expect(ring).toMatchObject({
    chain: { ok: true },
    entries: { length: 11 },
    loggedErrors: [{ n: 2, count: 1, note: 'payment failed' }],
    failedRequests: [{ n: 3, tool: 'serve GET /pay', code: 'HTTP_500', run: 'serve:1', count: 1 }],
  });
  const [name] = fs.readdirSync(`${GOLDEN}/server-ring/snapshots`);
  const request = await load(`${GOLDEN}/server-ring/snapshots/${name}`);
  expect(request).toMatchObject({ chain: { ok: true }, run: 'serve:1', entries: { length: 3 } });
  for (const trail of [ring, request])
    expect(analyze(trail)).toMatchObject({ verdict: { ok: false }, cause: [{ n: 2, link: 'inside' }] });
});
