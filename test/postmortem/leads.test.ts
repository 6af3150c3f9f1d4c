import { expect, test } from 'vitest';
import { narrate } from '../../src/postmortem/narrate.js';
import { trailOf } from '../support/trails.js';
import {
  analysisOf,
  crash,
  DIED,
  exited,
  fail,
  finished,
  freeze,
  live,
  ok,
  start,
  stopped,
  timeAt,
  times,
  work,
} from './events.js';

const leadsOf = (events, fields) => analysisOf(events, fields).leads.map(({ text }) => text);
const steady = times(6, (index) => ok('sync', { at: index * 1000 }));

test('a failure that is tied to nothing is a lead, with its count and its last message, and is not in the verdict', () => {
  const events = [
    fail('orders', 'HTTP_503'),
    fail('orders', 'HTTP_429', { error: 'slow down' }),
    ok('metrics'),
    crash(),
  ];
  const { verdict, root, leads } = analysisOf(events, DIED);
  expect(leads).toEqual([
    {
      text: 'orders failed twice with a server error (HTTP_503), most recently (HTTP_429, "slow down").',
      lines: [1, 2],
    },
  ]);
  expect([root.n, verdict.text]).toEqual([4, expect.not.stringContaining('orders')]);
});

test('of failures with one code, a lead quotes the last', () => {
  const events = ['row 1', 'row 2'].map((error) => fail('save', 'EBAD', { error }));
  expect(leadsOf([events, work(1)], live())).toEqual(['save failed twice (EBAD, "row 2").']);
});

test('the cause is no lead', () => {
  expect(leadsOf([times(3, fail('move')), crash({ after: 3 })], DIED)).toEqual([]);
  expect(leadsOf([times(3, fail('move')), freeze()])).toEqual([]);
});

test('the likeliest come first, and there are at most five', () => {
  const events = [fail('chat'), start('pay'), fail('avatar', 'HTTP_404'), fail('save'), ok('save'), crash()];
  expect(leadsOf(events, DIED).map((text) => text.split(' ')[0])).toEqual(['chat', 'pay', 'save', 'avatar']);
  expect(leadsOf([times(50, (index) => fail(`page-${index}`)), work(1)], live())).toHaveLength(5);
});

test.each([
  [
    'a call that used to come steadily',
    [steady],
    live(60_000),
    'sync came 6 times, about every 1000 ms, and then not for 55 s.',
  ],
  [
    'an exit with 0 during a call',
    [start('save')],
    exited(0),
    'The process exited with status 0 while save was open, by a process.exit in giveUp (/bot/main.js:3:1).',
  ],
  [
    'a slow call',
    [times(5, ok('look', { ms: 40 })), ok('look', { ms: 900 })],
    live(),
    'look took 900 ms where it usually takes 40 ms.',
  ],
  [
    'a fact that is over',
    [crash(), work(1)],
    { ...live(), sinceN: 2 },
    expect.stringMatching(/nothing caught it .* That is over\.$/),
  ],
  [
    'a wait far past its usual time',
    [times(3, ok('poll', { ms: 900, role: 'wait' })), start('poll', { role: 'wait' })],
    live(60_300),
    'poll has been open for 60 s.',
  ],
  [
    'a failure that has left the ring',
    [work(3)],
    { ...finished(), failingTools: [{ tool: 'charge', code: 'HTTP_500', n: 0, lastN: 0, failures: 1, at: timeAt(0) }] },
    'charge failed with a server error (HTTP_500).',
  ],
])(
  '%s is a lead, beside which the verdict is good but does not say that nothing went wrong',
  (_, events, fields, text) => {
    const { verdict, leads } = analysisOf(events, fields);
    expect(leads.map((lead) => lead.text)).toEqual([text]);
    expect(verdict).toEqual({
      ok: true,
      text: expect.stringMatching(/^No failure stands in .*, but there is a lead\./),
    });
  },
);

test.each([
  ['a steady call that is not yet late', [steady], live(7000)],
  ['a steady call in a bot that finished', [steady], finished(60_000)],
  ['a batch that is done', [times(6, (index) => ok('save', { at: index }))], live(60_000)],
  ['a short call at a deploy', [start('quote')], stopped()],
  ['a quiet long poll', [start('poll', { role: 'wait' })], live(600_000)],
])('%s is no lead', (_, events, fields) => {
  expect(leadsOf(events, fields)).toEqual([]);
});

test('a good verdict says what was watched, and how long ago the bot last did anything', () => {
  const told = narrate(trailOf(work(1), { ...live(45_000), watched: ['http', 'child'] }), 'en');
  expect(told).toMatchObject({ parts: [], analysis: { watched: ['http', 'child'] } });
  expect(told.verdict.text).toBe(
    'Nothing went wrong in what was watched (http, child). The bot last did something 45 s ago.',
  );
});

test('with no fact the root is the latest streak, which has recovered unless it holds the last call', () => {
  const { root, cause, then, fix, verdict } = analysisOf([
    fail('chat'),
    ok('chat'),
    times(2, fail('move', 'EBUSY')),
    ok('move'),
  ]);
  expect([root, cause]).toEqual([{ n: 3, tool: 'move', code: 'EBUSY', recovered: true }, null]);
  expect([then, verdict.text]).toEqual(['retry x2 -> EBUSY -> recovered at n 5', expect.not.stringContaining('move')]);
  expect(fix).toMatch(/^move recovered at n 5; if it comes back: another process holds/);
  expect(analysisOf([fail('page', 'HTTP_404')]).root.recovered).toBe(false);
});
