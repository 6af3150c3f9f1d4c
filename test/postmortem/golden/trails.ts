// The trails whose reports are pinned in the files beside this one, by topic: a name, the events, the trail's own fields.
import {
  crash,
  digest,
  ended,
  exited,
  fail,
  freeze,
  guard,
  killed,
  live,
  ok,
  start,
  timeAt,
  times,
  work,
} from '../events.js';

const limited = (more) => fail('move', 'RATE_LIMITED', { retry_after_ms: 2000, ...more });
const took = (...latencies) => latencies.flat().map((ms) => ok('look', { ms }));
const shell = (command, more) => ({ tool: 'Bash', args: { command }, ...more });
const watchdog = (reason, more) => ({ reason, guard: 'watchdog', ...more });
const broken = (cause) => ({ chain: { ok: false, brokenAt: 2, breaks: [{ n: 2, cause, lines: 1 }] } });
const [a, b] = [{ agent: 'a' }, { agent: 'b' }];
const loss = { tool: 'blackbox', kind: 'guard', note: 'lost 2 lines', args: { lost: 2, cause: 'EIO' } };
const slip = { tool: 'exchange', error: 'no such item' };
const stack = 'at spin (/bot/think.js:4:2)\nat main (/bot/main.js:9:1)';
const dead = { writer: 'dead', reason: 'crash' };

export const TRAILS = {
  failures: [
    ['retries sooner than asked', [work(2), times(3, limited()), freeze()], { guard: 'pacing', reason: 'pacing RED' }],
    ['a wait that was not enough', [limited(), limited({ at: 2500 })]],
    ['a wait and no retry', [limited()]],
    [
      'an expired key, then a rate limit',
      [fail('move', 'KEY_EXPIRED'), limited(), guard('pacing', 'AMBER'), limited()],
    ],
    ['an unknown code', [fail('move', 'E_ODD', { error: 'no\n  such piece' })]],
    ['no code and no message', [start('move'), { tool: 'move', ok: false, of: 1 }]],
    ['a numeric code', [fail('call tool', -32602)]],
    [
      'a failed digest, then illegal moves',
      [digest('board', 'a', 'b'), work(3), times(2, fail('move', 'ILLEGAL_MOVE'))],
    ],
    ['an earlier failure that is too far', [fail('chat'), work(4), times(2, fail('move', 'ILLEGAL_MOVE')), freeze()]],
    ['three tools in a row', [fail('login'), work(2), fail('join'), work(2), times(2, fail('move'))]],
    ['a slip before a rate limit', [slip, work(1), times(2, limited())]],
    ['a slip and one more call', [work(2), slip, ok('refund')]],
    ['two subagents', [fail('Read', 'ENOENT', a), fail('Bash', 'EXIT_1', b)]],
    ['a healthy subagent', [times(2, [limited(a), ok('move', b)]).flat(), limited(a), freeze()]],
    ['concurrent calls', [times(3, start('move')), times(3, (index) => limited({ of: index + 1 }))]],
    [
      'retries between heartbeats',
      [times(3, [fail('move', 'KEY_EXPIRED'), ok('heartbeat')]).flat(), times(25, ok('ping'))],
    ],
    ['a failure and a read in turn', [times(3, [fail('move', 'ILLEGAL_MOVE'), ok('get_state')]).flat()]],
    [
      'test and edit in one shell',
      [times(3, (index) => [shell(`edit ${index}`, { ok: true }), shell('npm test', { code: 'EXIT_1' })]).flat()],
    ],
    ['duplicates and lost lines', [fail('move', 'ETIMEDOUT'), loss, times(2, ok('chat', { duplicate: true }))]],
    ['many guard decisions', [times(2, limited()), freeze(), times(9, (index) => guard('isolator', `count ${index}`))]],
    ['an earlier process', [fail('chat'), crash(), fail('move')], { sinceN: 3 }],
    ['an import', [fail('move', 'EBUSY')], { imported: { format: 'jsonl', files: ['bot.log'] } }],
    ['control characters', [fail('a\n\u001bb', 'x y', { error: 'no\u2028' })]],
    ['a spike', [took(40, 38, 45, 41, 39, 6000, 7000)]],
    ['a spike, then timeouts', [took(times(5, 40), 6000), times(2, fail('look', 'ETIMEDOUT')), freeze()]],
    ['a crash', [work(1), start('poll'), crash()], dead],
    ['a crash after a failure', [fail('move', 'HTTP_500'), crash({ after: 1 })], dead],
  ],
  'open-calls': [
    ['killed in a write', [work(1), start('pay', { kind: 'write', id: 7 })], dead],
    ['after the failure of another tool', [fail('chat'), start('pay')], dead],
    ['an intent before a freeze', [{ tool: 'move' }, freeze()]],
    ['the last of some retries', [times(2, fail('move', 'ECONNRESET')), ok('heartbeat'), start('move')]],
    ['failures while it hung', [start('lock'), times(2, fail('move', 'EBUSY'))]],
    [
      'its start has left the ring',
      [ok('look')],
      { openCalls: [{ n: 0, at: '2026-12-25T16:56:00.000Z', tool: 'pay', kind: 'read', args: {} }] },
    ],
    ['an attended session', [start('Bash')], { writer: 'attended', reason: 'live' }],
    ['a live writer', [work(1), start('pay')], { writer: 'live', reason: 'live' }],
    ['a live writer in trouble', [fail('chat'), start('pay')], { writer: 'live', reason: 'live' }],
    ['three at once', [start('a'), start('b'), start('c')]],
    ['a subagent', [start('Task'), start('Bash', { ...a, at: 90_000 })]],
    ['just begun at a freeze', [times(3, fail('move')), start('heartbeat'), freeze()]],
    ['long open at a freeze', [times(3, fail('move')), start('pay'), freeze('pacing', 'RED', { at: 9000 })]],
    ['its result may be gone', [start('look')], broken('altered')],
    ['a torn line', [start('look')], { ...dead, ...broken('torn') }],
    ['stuck', [start('poll'), start('move'), start('chat')], watchdog('stuck move')],
    ['blocked', [start('poll'), start('think')], watchdog('blocked', { stack })],
    ['blocked with no stack', [ok('look')], watchdog('blocked')],
    ['after an error that the process outlived', [crash(), start('pay')]],
  ],
  endings: [
    ['an exit', [work(1)], exited(3)],
    ['out of memory', [start('load')], ended({ how: 'out-of-memory', likely: true })],
    ['blocked, then killed', [start('getUpdates')], { ...killed(), block: { at: timeAt(0), ms: 2500, n: 1, stack } }],
    ['a deploy', [start('quote')], ended({ how: 'closed', signal: 'SIGTERM' })],
    ['given up', [ok('sync'), times(3, fail('sync', 'EBUSY')), work(10)], live()],
    ['flapping', [times(5, [ok('connection'), fail('connection', 'HTTP_440')]).flat(), ok('connection')], live()],
    ['silent', [ok('tick')], { ...live(3000), silences: [{ tool: 'tick', n: 1, at: timeAt(0), expectedMs: 500 }] }],
    ['overdue', [times(3, ok('pay', { ms: 90 })), start('pay', { run: 'job-6' })], live(20_000)],
  ],
  'no-trouble': [
    ['nothing recorded', []],
    ['only successes', [work(3)], { writer: 'closed', reason: 'closed' }],
    ['stopped while idle', [work(3)], { writer: 'dead', reason: 'stopped' }],
    ['a broken chain', [work(1)], broken('missing')],
    ['polling', [work(1), times(5, ok('poll'))]],
    ['a loop and a freeze', [times(3, [ok('a'), ok('b')]).flat(), freeze('anomaly', 'I3')]],
    ['a freeze with no fault', [work(2), freeze('anomaly', 'I3')]],
    ['idle', [work(2)], watchdog('idle')],
    ['recovered', [times(2, fail('move', 'EBUSY')), ok('move')]],
    ['left behind', [fail('chat'), work(12)]],
    ['recovered just before a freeze', [fail('move', 'EBUSY'), ok('move'), freeze()]],
    ['recovered long before a freeze', [fail('chat'), ok('chat'), work(10), freeze('anomaly', 'I3')]],
    ['recovered, then idle', [fail('chat'), ok('chat')], watchdog('idle')],
    ['a digest that matches again', [digest('board', 'a', 'b'), digest('board', 'c', 'c')]],
  ],
};
