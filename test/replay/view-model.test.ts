import { expect, test } from 'vitest';
import { canonicalJson } from '../../src/chain/json.js';
import { describe } from '../../src/replay/describe.js';
import { viewSource } from '../../src/replay/source.js';
import { buildView } from '../../src/replay/view-model.js';
import { trailOf } from '../support/trails.js';
import { withBreak } from './sample-trails.js';

const viewOf = (trail, options) => buildView(viewSource(trail, options), options);
const ok = (tool, more) => ({ tool, ok: true, ms: 5, ...more });
const oks = (count) => Array.from({ length: count }, (_, index) => ok('step', { args: { index } }));
const linesBefore = (view, incident = view.incidents.at(-1)) => incident.before.map((index) => view.rows[index].n);

test('failed calls, denials, failed digests, freezes and calls in flight are incidents, and a reason is not', () => {
  const view = viewOf(
    trailOf([
      { tool: 'move', code: 'RATE_LIMITED', retry_after_ms: 2000, ms: 41, error: 'slow down' },
      { tool: 'Bash', code: 'DENIED' },
      { tool: 'state', kind: 'guard', code: 'DIGEST_MISMATCH' },
      { tool: 'pacing', kind: 'guard', note: 'AMBER' },
      { tool: 'pacing', kind: 'guard', note: 'RED', ok: false },
      { tool: 'hang', phase: 'start' },
    ]),
  );
  expect(view.incidents.map(({ n, kind, title }) => [n, kind, title])).toEqual([
    [1, 'error', '✕ ERROR · RATE_LIMITED'],
    [2, 'denial', '⊘ DENIAL'],
    [3, 'digest', '≠ FAILED DIGEST'],
    [5, 'freeze', '■ FREEZE'],
    [6, 'inFlight', '◌ IN FLIGHT'],
  ]);
  expect(view.incidents[0]).toMatchObject({ heading: 'Incident 1 of 5', message: 'slow down' });
  expect(view.incidents[0].facts).toEqual([
    'entry 1',
    expect.any(String),
    '41 ms',
    'rate limit',
    'retry after 2000 ms',
  ]);
  expect(viewOf(trailOf(oks(3), { reason: 'crash' })).incidents).toEqual([]);
});

test.each([
  ['live', 'running', 0],
  ['attended', 'running', 0],
  ['dead', 'inFlight', 1],
  [undefined, 'inFlight', 1],
])('an open call of a writer that is %s is %s', (writer, state, incidents) => {
  const view = viewOf(trailOf([ok('a'), { tool: 'hang', phase: 'start' }], { writer }));
  expect(view.rows.at(-1).state).toBe(state);
  expect(view.incidents).toHaveLength(incidents);
});

test('a call whose start has left the ring is still an incident', () => {
  const trail = trailOf(oks(4));
  const openCalls = [{ ...trail.entries[0], tool: 'hang' }];
  const view = viewOf({ ...trail, entries: trail.entries.slice(2), openCalls, reason: 'crash' });
  expect(view.incidents).toMatchObject([{ n: 1, kind: 'inFlight', before: [] }]);
});

test('a start and its result are one row, and calls that began meanwhile came before the incident', () => {
  const view = viewOf(
    trailOf([
      { tool: 'slow', phase: 'start' },
      { tool: 'quick', phase: 'start', agent: 'a1' },
      ok('quick', { of: 2, agent: 'a1' }),
      { tool: 'slow', of: 1, code: 'ETIMEDOUT', ms: 2300 },
      ok('later', { role: 'background' }),
    ]),
  );
  expect(view.rows).toMatchObject([
    { n: 1, lastN: 4, latency: '2.3 s', agent: null, root: true },
    { n: 2, lastN: 3, agent: 'a1', state: 'ok', root: false },
    { n: 5 },
  ]);
  expect(view.incidents[0].n).toBe(4);
  expect(linesBefore(view)).toEqual([2]);
});

test('five calls come before by default, and guards among them take none of their places', () => {
  const trail = trailOf([...oks(30), { tool: 'pacing', kind: 'guard', note: 'AMBER' }, { code: 'X' }]);
  expect(linesBefore(viewOf(trail))).toEqual([26, 27, 28, 29, 30, 31]);
  expect(linesBefore(viewOf(trail, { before: 1 }))).toEqual([30, 31]);
  expect(linesBefore(viewOf(trail, { before: 20 }))).toHaveLength(21);
  for (const before of [0, 21, 1.5]) expect(() => viewOf(trail, { before })).toThrow(/from 1 to 20/);
});

test('a trail without incidents has its latest calls, and a new one has nothing', () => {
  expect(viewOf(trailOf(oks(8))).latest).toEqual([3, 4, 5, 6, 7]);
  expect(viewOf(trailOf([], { writer: 'live' }))).toMatchObject({
    rows: [],
    latest: [],
    incidents: [],
    postmortem: null,
  });
});

test('a break is a row and a cell where it is', () => {
  const trail = trailOf([...oks(4), { code: 'X' }]);
  const chain = { ok: false, brokenAt: 3, breaks: [{ n: 3, cause: 'altered', lines: 1 }] };
  const view = viewOf({ ...trail, chain, entries: trail.entries.filter(({ n }) => n !== 3) }, { columns: 9 });
  expect(view.rows[2]).toMatchObject({ type: 'break', description: { text: 'entry 3 altered' } });
  expect(linesBefore(view)).toEqual([1, 2, 3, 4]);
  expect(view.timeline.cells.map(({ text }) => text).join('')).toBe('•─•─!─•─✕');
  expect(view.chain.text).toBe('! chain broken at 3');
});

test("a run's snapshot says which lines it lacks", () => {
  const runFacts = { seq: 1, state: 'threw', dropped: { lines: 1200, afterN: 2, beforeN: 9000 }, incomplete: true };
  const breaks = [
    { n: 0, cause: 'altered', lines: 1 },
    { n: 3, cause: 'missing', lines: 2 },
    { n: 9, cause: 'altered', lines: 1, inResults: true },
  ];
  expect(
    viewOf(trailOf(oks(2), { run: 'a', runFacts, chain: { ok: false, brokenAt: 0, breaks } })).verdict.gaps,
  ).toEqual([
    "The snapshot's header: altered after being written.",
    '2 entries from entry 3 on: missing from the file.',
    'The results kept for a rerun: altered after being written.',
    'The run passed its limit, so 1,200 entries between entry 2 and entry 9000 were dropped.',
    'A failing disk may have lost some entries of this run.',
  ]);
});

test('a call that a healthy end left open is no incident', () => {
  const poll = { tool: 'poll', phase: 'start' };
  const view = viewOf(
    trailOf([...oks(3), poll], {
      writer: 'closed',
      reason: 'closed',
      ending: { how: 'exit', code: 0, signal: 'SIGTERM' },
    }),
  );
  expect(view).toMatchObject({ verdict: { ok: true }, incidents: [] });
  expect(view.rows.at(-1).state).toBe('unfinished');
});

test('a lone incident among thousands of calls keeps its cell', () => {
  const { timeline } = viewOf(trailOf([...oks(1500), { code: 'X' }, ...oks(1500)]), { columns: 41 });
  expect(timeline.pointers).toEqual([20]);
  expect(timeline.cells[20]).toMatchObject({ text: '✕', tone: 'red' });
});

test('an imported chain is never shown as verified', () => {
  const view = viewOf(trailOf(oks(2), { imported: { format: 'jsonl', files: ['a.jsonl'] } }));
  expect(view.chain).toMatchObject({ state: 'imported', text: '? imported, not verified' });
});

test('Korean has its words for incident, recorded, error and denial', () => {
  const view = viewOf(trailOf([{ error: 'x' }, { code: 'DENIED' }]), { lang: 'ko' });
  expect(view.counts).toMatchObject({ calls: '기록 2건', incidents: '사고 2건' });
  expect(view.incidents.map(({ title }) => title)).toEqual(['✕ 오류', '⊘ 거부']);
});

test('the view is plain JSON, its texts bounded and free of anything a terminal obeys', () => {
  const text = '\x1b]0;x\x07\u202e\n\x9b'.repeat(40);
  const event = { tool: text, agent: text, args: { [text]: text }, code: text, error: text };
  const view = viewOf(trailOf([event, { ...event, kind: 'guard', note: text }], { reason: text, session: text }));
  const texts = [];
  const copy = JSON.parse(JSON.stringify(view), (_, value) => (typeof value === 'string' && texts.push(value), value));
  expect(copy).toEqual(view);
  expect(texts.join('')).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(view.incidents[0].message).toHaveLength(160);
  expect(view.rows[0].description.text).toHaveLength(90);
});

test.each([
  [{ description: 'Run tests', command: 'npm test' }, 'npm test'],
  [{ command: ['git', 'status'] }, 'git status'],
  [{ method: 'POST', url: 'https://example.com/' }, 'POST https://example.com/'],
  [{ searchText: '서울 날씨' }, '서울 날씨'],
  [{ to: 'e4', match: 12 }, 'to=e4 match=12'],
  [{ body: 'x'.repeat(40), id: 7 }, `id=7 body=${'x'.repeat(40)}`],
  [[{ query: 'cats' }], 'cats'],
  [['e2', 4], 'e2, 4'],
  [{ path: `/${'d/'.repeat(60)}f.ts` }, `…/${'d/'.repeat(42)}f.ts`],
  [{}, ''],
  [null, ''],
])('the arguments %j are described as %j', (args, text) => {
  expect(describe({ kind: 'read', args }).text).toBe(text);
});

test('totals say "at least" when entries are gone, and only then', () => {
  const whole = trailOf(Array.from({ length: 300 }, () => ok('ask', { model: '{"inputTokens":100}' })));
  expect(viewOf(whole).counts).toMatchObject({ calls: '300 calls', tokens: '30,000 tokens in, 0 out' });
  const cut = { ...whole, entries: whole.entries.slice(125) };
  expect(viewOf(cut).counts).toMatchObject({
    calls: 'at least 175 calls (earlier calls are gone)',
    tokens: 'at least 17,500 tokens in, 0 out',
  });
  expect(viewOf({ ...cut, sinceN: 126 }).counts.calls).toBe('175 calls');
  expect(viewOf(withBreak(whole, 7)).counts.calls).toBe('at least 299 calls');
});

test("a loop in a model's traffic costs its own calls, and not those before it or of another conversation", () => {
  const ask = (conversation, messages, asked, result) => {
    const results = result && [{ tool: result, digest: result }];
    return ok('POST api/chat', {
      model: canonicalJson({ conversation, messages, calls: [asked], results, inputTokens: 10 }),
    });
  };
  const repeats = [5, 7, 9, 11].map((messages) => ask('a', messages, 'search', 'search'));
  const events = [ask('a', 1, 'order'), ask('a', 3, 'search', 'order'), ask('b', 1, 'search'), ...repeats];
  const { loops, rows } = viewOf(trailOf(events));
  expect(loops).toEqual([{ tools: ['search'], rows: [1, 3, 4, 5, 6], cost: '5 model calls · 50 tokens in, 0 out' }]);
  expect(rows.slice(0, 2).map(({ description, outcome }) => [description.text, outcome.text])).toEqual([
    ['asked for order', 'ok'],
    ['asked for search', 'loop'],
  ]);
});

test('a logged text is described by its message, and an answered request by its status', () => {
  const logged = { tool: 'loggedError', kind: 'guard', code: 'ERROR', error: 'no country' };
  const { rows } = viewOf(trailOf([logged, ok('serve GET /a', { result: { status: 404 } })]));
  expect(rows.map(({ description }) => description.text)).toEqual(['no country', 'HTTP 404']);
});
