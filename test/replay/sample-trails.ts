import { trailOf } from '../support/trails.js';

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
  const line = { tool: HOSTILE, agent: HOSTILE, args: { [HOSTILE]: HOSTILE }, ms: 1 };
  const events = [
    { ...line, ok: true },
    { ...line, kind: 'guard', note: HOSTILE },
    { ...line, code: HOSTILE, error: HOSTILE },
  ];
  return trailOf(events, { reason: HOSTILE, session: HOSTILE, stack: HOSTILE });
}

/** `trail`, as it loads once line `n` has been altered. */
export function withBreak(trail, n) {
  const chain = { ok: false, brokenAt: n, breaks: [{ n, cause: 'altered', lines: 1 }] };
  return { ...trail, chain, entries: trail.entries.filter((entry) => entry.n !== n) };
}

/** 10,000 lines over 40 tools, with 50 errors. */
export function longTrail() {
  const outcome = (index) => (index % 100 === 99 ? { code: 'E_LONG', ms: 90 } : ok(5 + ((index * 37) % 60)));
  return callsTrail(Array.from({ length: 5000 }, (_, index) => [`tool${(index * 7) % 40}`, { index }, outcome(index)]));
}
