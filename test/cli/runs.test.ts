import fs from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test, vi } from 'vitest';
import { nearest } from '../../src/incidents/nearest.js';
import { openRecorder } from '../../src/index.js';
import { killAfter } from '../support/recorders.js';
import { command, freshFolder, jsonOf } from './concurrent.js';

const SECRET_ID = `user password=${['hunter', '22'].join('')}`;
const linesOf = async (...args) =>
  (await command(['show', ...args, '--json'])).stdout.trim().split('\n').map(JSON.parse);
let dir, wholeRing;

// chat-7 fails and leaves the ring, and later has a good turn. chat-8 has a run inside it.
beforeAll(async () => {
  dir = freshFolder();
  const recorder = await openRecorder({ dir, capacity: 16, durability: 'process', captureCrashes: false });
  const record = (tool, more) => recorder.record({ tool, ok: true, ...more });
  const failing = recorder.run('chat-7', () => {
    record('chat', { model: { name: 'gpt-5', inputTokens: 1200, outputTokens: 34 } });
    record('charge', { ok: false, code: 'HTTP_401' });
    throw new Error('no payment');
  });
  await failing.catch(() => {});
  for (let turn = 0; turn < 20; turn++) await recorder.run('busy', () => record('reply', { args: { turn } }));
  await recorder.run('chat-7', () => record('greet'));
  await recorder.run('chat-8', () => recorder.run('job-1', () => record('inner')).then(() => record('outer')));
  await recorder.run(SECRET_ID, () => record('private'));
  wholeRing = recorder.snapshot('test').path;
  await recorder.close();
});

test.concurrent(
  'show --run prints every turn of that id, from its snapshots and the ring, with its tokens',
  async () => {
    expect((await linesOf(dir, '--run', 'chat-7')).map(({ tool }) => tool)).toEqual(['chat', 'charge', 'run', 'greet']);
    const { stdout } = await command(['show', dir, '--run', 'chat-7', '--tool', 'chat']);
    expect(stdout).toMatch(/ok +\[run chat-7 · gpt-5 · 1,200 tokens in, 34 out\]\n$/);
  },
);

test.concurrent('a run includes the runs inside it, also in a snapshot of the whole ring', async () => {
  expect((await linesOf(wholeRing, '--run', 'chat-8')).map(({ tool }) => tool)).toEqual(['inner', 'outer']);
});

test.concurrent('an id that was stored redacted is found as it was given', async () => {
  const [line] = await linesOf(dir, '--run', SECRET_ID);
  expect([line.tool, line.run.includes('hunter')]).toEqual(['private', false]);
});

test.concurrent("replay --run gives that run's own verdict", async () => {
  const [failed, healthy] = await Promise.all(['chat-7', 'busy'].map((id) => jsonOf(['replay', dir, '--run', id])));
  expect(failed).toMatchObject({ run: 'chat-7', verdict: { ok: false, text: expect.stringContaining('charge') } });
  expect(failed.counts.tokens).toBe('1,200 tokens in, 34 out');
  expect(healthy).toMatchObject({ run: 'busy', verdict: { ok: true }, incidents: [] });
});

test.concurrent.each(['show', 'replay', 'report'])('%s lists the nearest ids of an unknown one', async (name) => {
  expect(await command([name, dir, '--run', 'chat-9'])).toEqual({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(/has no run "chat-9"\. The nearest ids are "chat-[78]", "chat-[78]", /),
  });
});

test('the nearest ids are first those that hold what was typed', () => {
  expect(nearest('7F3a', ['7f3b', 'job', 'conversation-7f3a-9c'], 2)).toEqual(['conversation-7f3a-9c', '7f3b']);
});

test.concurrent('list and summary show runs and tokens, also of shipped snapshots', async () => {
  expect((await command(['list', dir])).stdout).toMatch(/lines +run +path\n.* chat-7 +\S+\n.* - +\S+\n$/);
  const [{ path, run }] = await jsonOf(['list', dir]);
  expect(run).toBe('chat-7');
  const bucket = freshFolder();
  for (const day of ['01', '02']) fs.cpSync(path, join(bucket, '2026', day, 'shipped.jsonl'));
  expect((await jsonOf(['summary', bucket])).groups).toMatchObject([
    {
      tool: 'charge',
      fault: 'auth',
      count: 2,
      bots: 1,
      runs: 1,
      exampleRun: 'chat-7',
      tokens: { input: 2400, output: 68 },
    },
  ]);
  expect((await command(['summary', bucket])).stdout).toMatch(/runs +tokens +example\ncharge .* 1 +2468 /);
});

test('a run that was open at a kill is shown whole, though it has left the ring', async () => {
  const killed = freshFolder();
  const work = `
    recorder.run('stuck', () => new Promise(() => recorder.begin({ tool: 'upload' })));
    for (let turn = 0; turn < 20; turn++) await recorder.run('busy', () => recorder.record({ tool: 'reply', ok: true }))`;
  killAfter(killed, work, { capacity: 4, durability: 'process' });
  const [lines, view, { stderr }] = await Promise.all([
    linesOf(killed, '--run', 'stuck'),
    jsonOf(['replay', killed, '--run', 'stuck']),
    command(['replay', killed, '--run', 'stuk']),
  ]);
  expect(lines).toMatchObject([{ n: 1, tool: 'upload' }]);
  expect(view.incidents).toMatchObject([{ n: 1, kind: 'inFlight' }]);
  expect(stderr).toContain('The nearest ids are "stuck", "busy".');
});

test.concurrent('report --markdown prints one run for a bug report', async () => {
  const { stdout } = await command(['report', dir, '--run', 'chat-7', '--markdown']);
  expect(stdout).toMatch(
    /^\*\*Verdict:\*\* Run `chat-7` threw .* right after charge .*HTTP_401[^]*run `chat-7` .* head `[0-9a-f]{64}`\n$/,
  );
});

test.concurrent('show --run prints a line once, though both the ring and a snapshot hold it', async () => {
  const dir = freshFolder();
  const recorder = await openRecorder({ dir, durability: 'process', captureCrashes: false });
  recorder.record({ tool: 'start', ok: true });
  await recorder.run('job', () => recorder.call('charge', {}, () => Promise.reject(new Error('no')))).catch(() => {});
  await recorder.close();
  expect((await linesOf(dir, '--run', 'job')).map(({ n }) => n)).toEqual([2, 3, 4]);
});

test.concurrent('report names the first of the turns that are stuck in one run', async () => {
  const dir = freshFolder();
  let saved = 0;
  const options = { watchdog: { stuckCallMs: 100 }, onSnapshot: () => saved++ };
  const recorder = await openRecorder({ dir, durability: 'process', captureCrashes: false, ...options });
  for (const [turn, tool] of ['download', 'lock'].entries()) {
    void recorder.run('chat', () => recorder.call(tool, {}, () => new Promise(() => {})));
    await vi.waitUntil(() => saved > turn, 10_000);
  }
  const { stdout } = await command(['report', dir, '--json']);
  await recorder.close();
  expect(JSON.parse(stdout).root).toMatchObject({ tool: 'download', code: 'IN_FLIGHT' });
});
