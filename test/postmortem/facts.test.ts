import { describe, expect, test } from 'vitest';
import {
  analysisOf,
  crash,
  DIED,
  digest,
  ended,
  exited,
  fail,
  finished,
  freeze,
  gist,
  killed,
  live,
  ok,
  rounds,
  start,
  stopped,
  timeAt,
  times,
  work,
} from './events.js';

const cases = (rows) =>
  test.each(rows)('%s', (_, events, fields, expected) => expect(gist(analysisOf(events, fields))).toBe(expected));
const usual = (tool, ms = 100, more) => times(5, ok(tool, { ms, ...more }));
const block = (more) => ({ block: { at: timeAt(100), ms: 3000, n: 2, stack: '    at spin (/bot/a.js:1:1)', ...more } });
const watchdog = (reason, more) => ({ reason, guard: 'watchdog', ...more });
const cutOff = { chain: { ok: false, brokenAt: 2, breaks: [{ n: 2, cause: 'missing', lines: 3 }] } };
const [WAIT, BACKGROUND, CONNECTION] = ['wait', 'background', 'connection'].map((role) => ({ role }));
const SEGFAULT = ended({ how: 'signal', signal: 'SIGSEGV' });
const HOUR_MS = 3_600_000;

test('of the facts that stand, the first of the table is what happened, and the others are leads', () => {
  const rows = [
    ['false page LOOP', times(6, ok('page', { digest: 'same' }))],
    ['false uncaughtException ERROR', [crash()]],
    ['false board DIGEST_MISMATCH', [digest('board', 'a', 'b')]],
    ['false pay IN_FLIGHT', [...usual('pay'), start('pay')]],
    ['false move BOOM', times(3, fail('move'))],
    ['false process EXIT_3', []],
  ];
  for (const [index, [expected]] of rows.entries()) {
    const lower = rows.slice(index).map(([, events]) => events);
    for (const events of [lower, lower.toReversed()]) {
      const analysis = analysisOf(events, exited(3, 9000));
      expect([gist(analysis), analysis.leads.length >= lower.length - 2]).toEqual([expected, true]);
      expect(analysis.verdict.text).toContain('exited with status 3');
    }
  }
  const all = rows.map(([, events]) => events);
  expect(gist(analysisOf(all, { ...killed(9000), ...block() }))).toBe('false process BLOCKED');
  expect(gist(analysisOf(all, { ...ended({ how: 'out-of-memory' }), ...block() }))).toBe('false process OUT_OF_MEMORY');
});

describe('how the process ended', () => {
  cases([
    ['it finished', [work(3)], finished(), 'true'],
    ['it finished without a call', [], finished(), 'true'],
    ['a deploy stopped it', [work(3)], ended({ how: 'signal', signal: 'SIGTERM' }), 'true'],
    ["it exited with a signal's own status", [work(3)], ended({ how: 'exit', code: 143, signal: 'SIGTERM' }), 'true'],
    ['nothing says whether it was killed or stopped', [work(3)], killed(), 'null'],
    ['it was killed', [work(3)], ended({ how: 'signal', signal: 'SIGKILL' }), 'false process SIGKILL'],
    ['it crashed beside a request', [start('GET host/feed')], SEGFAULT, 'false process SIGSEGV'],
    ['it crashed in a call of its own', [start('resize')], SEGFAULT, 'false resize IN_FLIGHT'],
    ['it failed before its first line', [fail('move'), crash()], { ...exited(7), sinceN: 3 }, 'false process EXIT_7'],
    ['its machine went down', [work(3)], ended({ how: 'reboot' }), 'false process REBOOT'],
    [
      'its heap filled beside a call',
      [start('load')],
      ended({ how: 'out-of-memory' }, 60_000),
      'false process OUT_OF_MEMORY',
    ],
    ['an exit during a call', [start('load')], exited(3), 'false process EXIT_3'],
    ['an exit over a hang', [usual('pay'), start('pay')], exited(1, 9000), 'false pay IN_FLIGHT'],
    ['an error that it outlived', [crash(), work(30)], finished(), 'false uncaughtException ERROR'],
    ['an error that it outlived by an hour', [crash(), work(2)], live(HOUR_MS), 'true'],
    [
      'an error that it died of, saved much later',
      [crash()],
      { ...DIED, aliveAt: timeAt(HOUR_MS) },
      'false uncaughtException ERROR',
    ],
    ["an earlier process's error", [crash(), work(1)], { ...live(), sinceN: 2 }, 'true'],
    ['the end of a calm trail is missing', [work(1)], cutOff, 'null'],
    ['the end is missing after a failure', [fail('move')], cutOff, 'null move BOOM'],
    ['too many tokens', [ok('chat', { model: '{"inputTokens":9}' })], watchdog('tokens'), 'false'],
    ['idle from its start', [], watchdog('idle'), 'false'],
    ['idle for too long', [work(2)], watchdog('idle'), 'false'],
  ]);

  test('a leak is told by how the heap grew', () => {
    const sample = (ms, megabytes) => ({ at: timeAt(ms), heapBytes: megabytes * 2 ** 20, heapLimitBytes: 2 ** 26 });
    const fields = { ...ended({ how: 'out-of-memory', likely: true }), vitals: [sample(0, 5), sample(30_000, 60)] };
    expect(analysisOf([], fields)).toMatchObject({
      root: { n: 0 },
      verdict: { text: expect.stringMatching(/most likely .* from 5 MB to 60 MB in 30 s, with a limit of 64 MB/) },
    });
  });
});

describe('a blocked event loop', () => {
  const hasEnded = { ...live(), ...block({ ended: true }) };
  cases([
    ['killed in it', [work(1), start('getUpdates')], { ...killed(), ...block() }, 'false process BLOCKED'],
    ['a call that began after it has succeeded', [work(3)], hasEnded, 'true'],
    [
      'only a call that began before it has',
      [work(1), start('look'), ok('look', { of: 2 })],
      hasEnded,
      'false process BLOCKED',
    ],
    ['nothing has worked since', [work(2), fail('socket', 'ECONNRESET')], hasEnded, 'false process BLOCKED'],
    ['trouble came later', [work(9), fail('move')], hasEnded, 'false move BOOM'],
    ['the bot then finished', [work(2)], { ...finished(), ...block({ ended: true }) }, 'true'],
  ]);
});

describe('an open call', () => {
  const stuck = { watchedCalls: [{ n: 1, stuckMs: 1000 }] };
  const stream = (ms) => ({ watchedCalls: [{ n: 6, heardAt: timeAt(ms) }] });
  const queue = { watchedCalls: [1, 2].map((n) => ({ n, stuckMs: 2000 })), aliveAt: timeAt(3000) };
  const loss = { tool: 'blackbox', kind: 'guard', note: 'lost 2 lines', args: { lost: 2, cause: 'EIO' } };
  cases([
    ['far past its usual time', [usual('pay'), start('pay'), work(30)], live(9000), 'false pay IN_FLIGHT'],
    ['within its usual time', [usual('pay', 4000), start('pay')], live(9000), 'true'],
    ['just begun', [work(1), start('pay')], live(), 'true'],
    ['long open, with nothing to compare it to', [start('pay')], live(9000), 'null'],
    ['open for a minute, with nothing to compare it to', [start('pay')], live(60_000), 'null pay IN_FLIGHT'],
    ['the same, beside other work', [start('pay'), work(1)], live(60_000), 'null'],
    ['past a stuck limit', [start('pay'), work(2)], { ...live(), ...stuck }, 'false pay IN_FLIGHT'],
    [
      'a first call, and all that it did when it was killed',
      [fail('chat'), start('pay')],
      killed(),
      'false pay IN_FLIGHT',
    ],
    ['within its usual time when it was killed', [usual('pay'), start('pay')], killed(), 'null'],
    ['one of several when it was killed', [start('a'), start('b')], killed(), 'null'],
    ['an intent before a snapshot', [{ tool: 'move' }], {}, 'null move IN_FLIGHT'],
    ['the only one at a snapshot', [usual('pay'), start('pay')], {}, 'null pay IN_FLIGHT'],
    ['an intent that other lines follow', [{ tool: 'move' }, ok('look')], {}, 'true'],
    ['an intent before a freeze', [{ tool: 'move' }, freeze()], {}, 'false move IN_FLIGHT'],
    ['interrupted by a deploy', [usual('pay'), start('pay')], stopped(), 'true'],
    ['hung until someone stopped the bot', [usual('pay'), start('pay')], stopped(9000), 'false pay IN_FLIGHT'],
    ['nothing was left to settle it', [start('pay')], finished(), 'false pay IN_FLIGHT'],
    ['abandoned, and the bot finished', [start('avatar'), work(3)], finished(), 'true'],
    ['abandoned, and its tool works', [start('ask'), times(30, ok('ask', { ms: 1 }))], live(60_000), 'true'],
    ['a wait, however long', [usual('ask', 100, WAIT), start('ask', WAIT)], live(600_000), 'true'],
    ['a wait past a limit of its own', [start('poll', WAIT)], { ...live(600_000), ...stuck }, 'false poll IN_FLIGHT'],
    [
      'a long poll that an older release recorded',
      [start('GET a.test/getUpdates', { args: { url: 'https://a.test/getUpdates' } })],
      killed(20_000),
      'null',
    ],
    ['a name says nothing', [usual('getUpdates'), start('getUpdates')], live(9000), 'false getUpdates IN_FLIGHT'],
    ['a background call', [usual('ping', 5, BACKGROUND), start('ping', BACKGROUND)], live(9000), 'true'],
    [
      'a child that is usually quick',
      [usual('spawn head', 5, WAIT), start('spawn head', WAIT)],
      stopped(9000),
      'false spawn head IN_FLIGHT',
    ],
    ['a stream that is being heard', [usual('chat'), start('chat')], { ...live(9000), ...stream(8900) }, 'true'],
    [
      'a stream that stalled',
      [usual('chat'), start('chat')],
      { ...live(9000), ...stream(900) },
      'false chat IN_FLIGHT',
    ],
    [
      'the one that an older watchdog named',
      [start('poll'), start('move'), start('chat')],
      watchdog('stuck move'),
      'false move IN_FLIGHT',
    ],
    [
      'the first of a queue',
      [start('download'), start('lock')],
      watchdog('stuck lock', queue),
      'false download IN_FLIGHT',
    ],
    ["a subagent's", [start('Task'), start('Bash', { agent: 'a' })], killed(60_000), 'false Bash IN_FLIGHT'],
    ['in a Claude Code session that goes on', [start('Bash')], { ...live(600_000), writer: 'attended' }, 'true'],
    ["an earlier process's", [start('poll'), ok('look')], { ...live(600_000), sinceN: 2 }, 'true'],
    ['one whose result may be among lost lines', [start('look'), loss], killed(60_000), 'null look IN_FLIGHT'],
    ['the same, before real trouble', [start('look'), loss, fail('move')], killed(60_000), 'false move BOOM'],
  ]);

  test('a write that a death cut short may have taken effect', () => {
    const { verdict, cause, inFlight, fix } = analysisOf([start('pay', { kind: 'write', id: 7 })], killed());
    expect([verdict.text, cause]).toEqual([
      expect.stringContaining('while pay had not returned'),
      [{ n: 1, link: 'inside' }],
    ]);
    expect(inFlight).toStrictEqual([{ n: 1, at: timeAt(0), tool: 'pay', kind: 'write', args: {}, id: 7 }]);
    expect(fix).toMatch(/^the process died during pay; .* whether the write took effect/);
  });

  test('a call whose start has left the ring is still the root', () => {
    const openCalls = [{ n: 0, at: timeAt(-60_000), tool: 'pay', kind: 'read', args: {} }];
    expect(analysisOf([usual('pay').map((call) => ({ ...call, run: 'other' }))], { openCalls })).toMatchObject({
      root: { tool: 'pay', code: 'IN_FLIGHT' },
      fix: expect.stringContaining('pay had not returned after 60 s'),
    });
  });
});

describe('an operation that fails', () => {
  const remembered = { tool: 'getUpdates', code: 'HTTP_409', n: -9, lastN: 0, failures: 8, successes: 7 };
  const forgotten = (more) => ({
    ...live(),
    sinceN: -9,
    failingTools: [{ ...remembered, at: timeAt(-9), lastAt: timeAt(0), ...more }],
  });
  const drops = (count, heldMs = 100) =>
    rounds(count, (index) => [
      ok('gateway', { ...CONNECTION, at: index * (heldMs + 1) }),
      fail('gateway', 'WS_1006', { ...CONNECTION, at: index * (heldMs + 1) + heldMs }),
    ]);
  const share = (failures, successes) => rounds(5, [...times(successes, ok('send')), ...times(failures, fail('send'))]);
  const races = (lateMs) =>
    rounds(6, (index) => [
      start('east', { at: index * 9000 }),
      start('west'),
      ok('east', { of: 4 * index + 1, at: index * 9000 + 200 }),
      fail('west', 'AbortError', { of: 4 * index + 2, at: index * 9000 + 200 + lateMs }),
    ]);
  cases([
    ['three times in a row, beside other work', [times(3, fail('sync')), work(30)], live(), 'false sync BOOM'],
    ['twice', [times(2, fail('sync')), work(1)], live(), 'true'],
    ['and then works again', [times(9, fail('sync')), ok('sync')], live(), 'true'],
    ['and the bot did other work and ended well', [times(3, fail('sync')), work(1)], finished(), 'true'],
    [
      'and the bot only sent heartbeats and ended well',
      [times(3, fail('sync')), ok('ping', BACKGROUND)],
      finished(),
      'false sync BOOM',
    ],
    ['an hour ago', [times(3, fail('sync')), work(1)], live(HOUR_MS + 300), 'true'],
    ['in an earlier process', [times(3, fail('sync')), work(1)], { ...live(), sinceN: 4 }, 'true'],
    ['in lines that have left the ring', [work(30)], forgotten(), 'false getUpdates HTTP_409'],
    ['as the very last call', [work(3), fail('login')], finished(), 'false login BOOM'],
    ['as the last call before a heartbeat', [fail('login'), ok('ping', BACKGROUND)], live(), 'false login BOOM'],
    ['before another call began', [fail('chat'), start('pay')], live(), 'true'],
    ['in a third of its calls', [share(1, 2), work(1)], live(), 'false send BOOM'],
    ['in a quarter of them', [share(1, 3), work(1)], live(), 'true'],
    ['in most, with a lucky success', [share(4, 1), ok('send')], live(), 'false send BOOM'],
    ['in most, until it worked three times', [share(4, 1), times(3, ok('send'))], live(), 'true'],
    [
      'a connection that is dropped again and again',
      [drops(5), ok('gateway', CONNECTION)],
      live(),
      'false gateway WS_1006',
    ],
    ['one that is dropped after minutes', [drops(9, 120_000), ok('gateway', CONNECTION)], live(), 'true'],
    ['one that has held at last', [drops(5), ok('gateway', CONNECTION)], live(90_000), 'true'],
    ['a background call', [times(9, fail('track', 'ECONNREFUSED', BACKGROUND))], live(), 'true'],
    ['a "not found"', [times(9, fail('cache.get', 'ENOENT')), work(1)], live(), 'true'],
    ['a "not found" as the last call', [usual('page'), fail('page', 'HTTP_404')], finished(), 'true page HTTP_404'],
    ["a command's status", [times(9, fail('spawn git', 'EXIT_128')), work(1)], live(), 'true'],
    ["a command's status as the last call", [fail('spawn db', 'EXIT_1')], exited(0), 'false spawn db EXIT_1'],
    ['a call that a deploy cancelled', [fail('poll', 'ABORT_ERR')], stopped(), 'true poll ABORT_ERR'],
    [
      'a long poll that the bot aborted to end',
      [fail('poll', 'ABORT_ERR', { role: 'wait' })],
      exited(0),
      'true poll ABORT_ERR',
    ],
    [
      'a server that offers no event stream',
      [times(4, fail('GET /mcp', 'HTTP_405', { status: 405, role: 'wait' })), work(1)],
      live(),
      'true',
    ],
    [
      'a call with the wrong method',
      [times(4, fail('PUT /mcp', 'HTTP_405', { status: 405 }))],
      live(),
      'false PUT /mcp HTTP_405',
    ],
    ['a stream that the bot stopped reading', [fail('chat', 'CANCELLED', { fault: 'cancelled' })], live(), 'true'],
    ['the loser of a race', [races(2)], live(), 'true'],
    ['a call that is aborted long after the other won', [races(5000)], live(), 'false west AbortError'],
    [
      'beside one that has never worked',
      [ok('send'), rounds(3, [fail('send'), fail('track')])],
      live(),
      'false send BOOM',
    ],
    ['a slow call is no failure', [usual('look'), times(3, ok('look', { ms: 9000 }))], live(), 'true'],
  ]);

  test('failures that began before the ring are counted from their first', () => {
    const { root, repeats, verdict } = analysisOf(
      [times(2, fail('getUpdates', 'HTTP_409'))],
      forgotten({ lastN: 2, failures: 10 }),
    );
    expect([root.n, repeats, verdict.text]).toEqual([-9, 9, expect.stringContaining('failed 10 times')]);
  });
});

describe('an expected tool that is silent', () => {
  const silent = { ...live(5000), silences: [{ tool: 'tick', n: 1, at: timeAt(0), expectedMs: 500 }] };
  cases([
    ['beside heartbeats', [ok('tick'), times(9, ok('heartbeat'))], silent, 'false tick SILENT'],
    ['beside failures', [ok('tick'), times(3, fail('order'))], silent, 'false tick SILENT'],
  ]);
});
