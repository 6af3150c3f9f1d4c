import { canonicalJson } from '../../src/chain/json.js';
import { START_MS, trailOf } from '../support/trails.js';

/** Start and result lines for each `[tool, args, outcome]`, a little apart; a call without an outcome stays open. */
export function callsTrail(calls, overrides) {
  const events = [];
  let at = 0;
  for (const [tool, args, outcome] of calls) {
    const { kind, agent, ms = 0 } = outcome ?? {};
    if (kind !== 'guard') events.push({ tool, args, kind: kind ?? 'read', agent, phase: 'start', at });
    const of = kind === 'guard' ? undefined : events.length;
    if (outcome) events.push({ tool, args, of, at: at + ms, ...outcome });
    at += ms + 900;
  }
  return trailOf(events, overrides);
}

export const ok = (ms, more) => ({ ok: true, ms, ...more });

/** A coding agent's session, with four incidents: an error, a denial, an error and a freeze. */
export const AGENT_CALLS = [
  ['Read', { file_path: '/home/dev/shop/package.json' }, ok(4)],
  ['Grep', { pattern: 'applyCoupon\\(', path: 'src' }, ok(38)],
  ['Read', { file_path: '/home/dev/shop/src/checkout/pricing/discounts/coupon-rules.ts' }, ok(6)],
  ['Bash', { command: 'npm test -- coupon' }, { ms: 4210, code: 'EXIT_1', error: 'Exit code 1\nFAIL coupon.test.ts' }],
  ['Edit', { file_path: '/home/dev/shop/src/checkout/total.ts' }, ok(12)],
  ['Bash', { command: 'npm test -- coupon' }, ok(3980)],
  ['Bash', { command: 'git push --force' }, { code: 'DENIED', error: 'Permission to use Bash has been denied.' }],
  ['Bash', { command: 'git status --short' }, ok(61)],
  ['WebSearch', { query: '쿠폰 중복 할인 정책 🎟️ 전자상거래법' }, ok(1840, { agent: 'a41' })],
  ['WebFetch', { url: 'https://example.com/docs/payments/coupons#stacking' }, ok(912, { agent: 'a41' })],
  ['Write', { file_path: '/home/dev/shop/docs/쿠폰 정책.md' }, ok(9)],
  ['pacing', {}, { kind: 'guard', note: 'AMBER' }],
  ['Glob', { pattern: 'docs/**/*.md' }, ok(21)],
  [
    'mcp__tracker__create_issue',
    { title: 'Coupons stack twice on retry' },
    {
      ms: 231,
      code: 'RATE_LIMITED',
      retry_after_ms: 2000,
      error: 'You have exceeded a secondary rate limit and are blocked from creating content for a while. Retry later.',
    },
  ],
  ['pacing', {}, { kind: 'guard', note: 'RED', ok: false }],
];

export const HOSTILE =
  '\x1b]0;owned\x07\x1b[2J\u202e</script><img src=x onerror="document.title=`owned`"><!--<script>$&';

/** Every recorded text is one that a terminal or a browser would obey. */
export function hostileTrail() {
  const model = canonicalJson({ name: HOSTILE, inputTokens: 1 });
  const line = { tool: HOSTILE, agent: HOSTILE, run: HOSTILE, model, args: { [HOSTILE]: HOSTILE }, ms: 1 };
  const events = [
    { ...line, ok: true },
    { ...line, kind: 'guard', note: HOSTILE },
    ...Array(3).fill({ ...line, code: HOSTILE, error: HOSTILE }),
  ];
  return trailOf(events, { reason: HOSTILE, session: HOSTILE, stack: HOSTILE });
}

/** `trail`, as it loads once line `n` has been altered. */
export const withBreak = (trail, n) => withBreaks(trail, [{ n, cause: 'altered', lines: 1 }]);

/** Two lines a call over 40 tools, with an error in every hundred calls. */
export function longTrail(calls = 5000) {
  const outcome = (index) => (index % 100 === 99 ? { code: 'E_LONG', ms: 90 } : ok(5 + ((index * 37) % 60)));
  return callsTrail(
    Array.from({ length: calls }, (_, index) => [`tool${(index * 7) % 40}`, { index }, outcome(index)]),
  );
}

const isoAt = (ms) => new Date(START_MS + ms).toISOString();
const MIB = 2 ** 20;
const polls = (count) =>
  Array.from({ length: count }, (_, index) =>
    index % 2 === 0
      ? ['get_updates', { offset: 100 + index }, ok(180 + index)]
      : ['send_message', { chat: 7 }, ok(40, { kind: 'write' })],
  );
const vitalsOf = (count, heapAt) =>
  Array.from({ length: count }, (_, index) => ({
    at: isoAt(index * 1000),
    ...{ heapBytes: heapAt(index) * MIB, heapLimitBytes: 512 * MIB, residentBytes: (60 + heapAt(index)) * MIB },
    delayMs: 2 + (index % 5),
  }));
const refusedMove = [
  'move',
  { match_id: 12, to: 'O-O' },
  { ms: 3, kind: 'write', code: 'RATE_LIMITED', retry_after_ms: 10_000, error: 'Too many moves; slow down' },
];
const pacing = (note) => ['pacing', {}, { kind: 'guard', note, ...(note === 'RED' && { ok: false }) }];

/** Three conversations at once, each a call with two inside it. The second one's payment fails. */
function runsTrail() {
  const events = [];
  const runs = ['chat-17', 'chat-18', 'chat-19'];
  const parents = runs.map((run) => events.push({ tool: 'answer', args: { user: run }, run, phase: 'start' }));
  for (const tool of ['look_up_order', 'charge_card']) {
    const lines = runs.map((run, index) => ({ tool, args: { order: 4100 + index }, run, parent: parents[index] }));
    const starts = lines.map((line) => events.push({ ...line, phase: 'start' }));
    const failure = { code: 'HTTP_401', status: 401, error: 'The API key has expired.' };
    lines.forEach((line, index) =>
      events.push({
        ...line,
        of: starts[index],
        ms: 300,
        ...(tool === 'charge_card' && index === 1 ? failure : { ok: true }),
      }),
    );
  }
  runs.forEach((run, index) =>
    events.push({
      tool: 'answer',
      args: { user: run },
      run,
      of: parents[index],
      ms: 1400,
      ...(index === 1 ? { code: 'HTTP_401', error: 'The API key has expired.' } : { ok: true }),
    }),
  );
  events.push({ tool: 'run', kind: 'guard', run: runs[1], error: 'The API key has expired.', sameError: 14 });
  return trailOf(events, { writer: 'live', reason: 'live' });
}

function loopTrail() {
  const turn = (index) => [
    [
      'POST api.openai.com/v1/responses',
      {},
      ok(1500, {
        model: canonicalJson({
          name: 'gpt-5',
          inputTokens: 1200 + 800 * index,
          outputTokens: 60 + (index % 3) * 9,
          calls: ['search'],
        }),
      }),
    ],
    ['search', { query: 'refund policy' }, ok(120, { digest: 'same' })],
  ];
  return callsTrail(Array.from({ length: 12 }, (_, index) => turn(index)).flat(), { reason: 'step limit' });
}

/** `trail`, as it loads once the lines of `breaks` are gone. */
export function withBreaks(trail, breaks) {
  const isGone = ({ n }) => breaks.some((gap) => n >= gap.n && n < gap.n + gap.lines);
  return {
    ...trail,
    chain: { ok: false, brokenAt: breaks[0].n, breaks },
    entries: trail.entries.filter((line) => !isGone(line)),
  };
}

const CLOSED = { writer: 'closed', reason: 'closed', ending: { how: 'closed' } };
const DEAD = { writer: 'dead', reason: 'crash' };

/** A trail for each kind of thing that a page can be about. */
export const KINDS = {
  calm: () => callsTrail(polls(24), { ...CLOSED, vitals: vitalsOf(24, (index) => 20 + (index % 4)) }),
  freeze: () =>
    callsTrail(
      [...polls(6), refusedMove, pacing('AMBER'), refusedMove, pacing('AMBER'), refusedMove, pacing('RED')],
      CLOSED,
    ),
  blocked: () =>
    callsTrail(polls(12), {
      ...{ ...DEAD, ending: { how: 'killed' }, vitals: vitalsOf(12, () => 20) },
      block: {
        at: isoAt(12_000),
        ms: 31_000,
        n: 24,
        stack: 'at parseFeed (/app/src/feed.js:88:14)\nat onMessage (/app/src/bot.js:31:5)',
      },
    }),
  outOfMemory: () =>
    callsTrail(polls(30), {
      ...DEAD,
      ending: { how: 'out-of-memory', likely: true },
      vitals: vitalsOf(30, (index) => 20 + 16.5 * index),
    }),
  hang: () =>
    callsTrail([...polls(8), ['upload_report', { path: '/data/report.pdf' }]], {
      reason: 'stuck upload_report',
      at: isoAt(128_000),
      watchedCalls: [{ n: 17, stuckMs: 120_000 }],
    }),
  cutOff: () => withBreaks(callsTrail(polls(10)), [{ n: 16, cause: 'missing', lines: 5 }]),
  broken: () =>
    withBreaks(callsTrail(AGENT_CALLS), [
      { n: 4, cause: 'altered', lines: 1 },
      { n: 17, cause: 'missing', lines: 2 },
    ]),
  runs: runsTrail,
  loop: loopTrail,
};
