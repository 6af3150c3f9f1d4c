// Files as released versions wrote them. They are never regenerated: every later release must open them whole.
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { analyze, load } from '../../src/index.js';
import { blackbox, ROOT } from '../support/processes.js';
import { newDir, openFresh, snapshotPaths } from '../support/recorders.js';

describe('format 1', () => {
  const golden = (name) => join(ROOT, 'test/golden/v1', name);
  const wholeLines = (name) =>
    fs
      .readFileSync(golden(name), 'utf8')
      .split('\n')
      .slice(1)
      .filter((line) => line.endsWith('"}'))
      .map((line) => JSON.parse(line));
  const WHOLE = { ok: true, brokenAt: null, breaks: [] };
  const TORN = { ok: false, brokenAt: 12, breaks: [{ n: 12, cause: 'torn', lines: 1 }] };

  test.for([
    ['clean.jsonl', 'clean.jsonl', { reason: 'pacing RED', guard: 'pacing', chain: WHOLE }],
    ['signed.jsonl', 'signed.jsonl', { reason: 'pacing RED', guard: 'pacing', chain: WHOLE }],
    ['torn.jsonl', 'torn.jsonl', { reason: 'crash', chain: TORN }],
    ['clean-ring', 'clean.jsonl', { writer: 'closed', chain: WHOLE }],
    ['torn-ring', 'torn.jsonl', { writer: 'dead', reason: 'crash', chain: TORN }],
  ])('%s opens with every line', async ([name, twin, expected]) => {
    const trail = await load(golden(name));
    expect(trail).toMatchObject({ ...expected, session: 'golden', openCalls: [{ n: 1, tool: 'watch', id: 7 }] });
    expect(trail.entries.map(({ n }) => n)).toEqual([5, 6, 7, 8, 9, 10, 11]);
    expect(trail.entries).toEqual(wholeLines(twin));
  });

  test.for([
    ['clean-ring', []],
    ['torn-ring', [TORN]],
  ])('a writer carries %s on', async ([name, saved]) => {
    const dir = newDir();
    fs.cpSync(golden(name), dir, { recursive: true });
    expect((await openFresh({ dir })).recorder.record({ tool: 'next' })).toEqual({ n: 12 });
    expect(await load(dir)).toMatchObject({ chain: WHOLE, entries: { length: 8 } });
    expect((await Promise.all(snapshotPaths(dir).map(load))).map(({ chain }) => chain)).toEqual(saved);
  });

  // Its writer gave up on a tool, lost a feed, shipped one snapshot, and was killed while it spun.
  describe('a ring with the facts of its process', () => {
    const BLOCKED = 'snapshots/2026-12-29T03-25-28.949Z-blocked.jsonl';

    test.for([
      ['the ring', '', { ending: { how: 'killed' }, block: { ms: 3734 } }],
      ['its snapshot', BLOCKED, { reason: 'blocked' }],
    ])('%s opens with all of them', async ([, name, expected]) => {
      const trail = await load(golden(`blocked-ring/${name}`));
      expect(trail).toMatchObject(expected);
      expect(trail).toMatchObject({
        chain: WHOLE,
        block: { n: 13, stack: expect.stringContaining('parseOrders') },
        silences: [{ tool: 'feed', expectedMs: 400, n: 1 }],
        failingTools: [{ tool: 'save', n: 2, failures: 3, status: 503, fault: 'overloaded' }],
      });
      expect(trail.vitals[0]).toMatchObject({ heapBytes: 7850720, residentBytes: 68694016, delayMs: 0 });
      expect(trail.entries).toEqual(wholeLines(`blocked-ring/${BLOCKED}`));
      expect(trail.entries[2].model).toEqual({ name: 'small', inputTokens: 120, outputTokens: 8, finish: 'stop' });
    });

    test('a writer carries it on, and ships only what was not shipped', async () => {
      const dir = newDir();
      fs.cpSync(golden('blocked-ring'), dir, { recursive: true });
      const shipped = [];
      const { recorder } = await openFresh({ dir, ship: ({ reason }) => void shipped.push(reason) });
      expect(recorder.record({ tool: 'next' })).toEqual({ n: 14 });
      await expect.poll(() => shipped.toSorted(), { timeout: 10_000 }).toEqual(['blocked', 'crash']);
    });
  });

  test('links and roles are read as they were stored', async () => {
    const trail = await load(golden('linked.jsonl'));
    expect(trail).toMatchObject({
      chain: WHOLE,
      watched: [],
      openCalls: [{ role: 'wait' }],
      entries: wholeLines('linked.jsonl'),
    });
    expect(analyze(trail)).toMatchObject({ root: { tool: 'save' }, cause: [{ n: 3, link: 'same-error' }], leads: [] });
  });

  test('places, waits and their source map are read with none of the files at hand', async () => {
    const trail = await load(golden('waiting.jsonl'));
    expect(trail).toMatchObject({ chain: WHOLE, entries: wholeLines('waiting.jsonl') });
    expect(analyze(trail)).toMatchObject({
      root: { tool: 'upload', site: '/app/sync.ts:7:12' },
      waiting: [
        { kind: 'await', ms: 1505, text: expect.stringContaining('/app/sync.ts:9:9') },
        { kind: 'timer', ms: 1505, text: expect.stringContaining('/app/sync.ts:8:3') },
      ],
    });
  });

  test('a crash loop keeps its count, and the versions that it ran on', async () => {
    const trail = await load(golden('crash-loop.jsonl'));
    expect(trail).toMatchObject({
      chain: WHOLE,
      entries: wholeLines('crash-loop.jsonl'),
      versions: { node: '20.20.2' },
    });
    const { groups } = JSON.parse(blackbox(['summary', golden(''), '--json']).stdout);
    expect(groups).toContainEqual(expect.objectContaining({ crashLoop: { count: 3, since: expect.any(String) } }));
  });

  test('the signature holds', () => {
    const statusOf = (name) => blackbox(['verify', golden(name), '--public-key', golden('public.pem')]).status;
    expect([statusOf('signed.jsonl'), statusOf('clean.jsonl')]).toEqual([0, 1]);
  });
});
