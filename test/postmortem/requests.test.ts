import { expect, test } from 'vitest';
import { analysisOf, fail, gist, inRun, live, ok, rounds, start, times } from './events.js';

const ROUTE = 'serve POST /rate';
const request = (seq) => inRun(`serve:${seq}`, seq);
const refused = (seq, more) => fail(ROUTE, 'HTTP_500', { ...request(seq), ...more });
const logged = (seq, more) => ({
  tool: 'loggedError',
  kind: 'guard',
  code: 'ERROR',
  error: 'no',
  after: null,
  ...request(seq),
  ...more,
});

test.for([
  ['a 5xx', [refused(1)], `false ${ROUTE} HTTP_500`],
  ['a 5xx, and then the route works', [refused(1), ok(ROUTE, request(2))], 'true'],
  ['a 5xx, and then another route works', [refused(1), ok('serve GET /', request(2))], `false ${ROUTE} HTTP_500`],
  [
    'a 5xx with an error, though the route works',
    [refused(1), logged(1), ok(ROUTE, request(2))],
    'false loggedError ERROR',
  ],
  ["a 5xx beside another request's error", [logged(2), refused(1), ok(ROUTE, request(2))], 'true'],
  [
    'a failed call and then a rollback',
    [fail('insert', '23505', request(1)), ok('rollback', request(1)), refused(1)],
    'false insert 23505',
  ],
  [
    'a call that the request tried again',
    [fail('read', 'BOOM', request(1)), ok('read', request(1)), refused(1)],
    `false ${ROUTE} HTTP_500`,
  ],
  ['two callers that gave up', times(2, (seq) => fail(ROUTE, 'GAVE_UP', request(seq))), 'true'],
  ['three of them', times(3, (seq) => fail(ROUTE, 'GAVE_UP', request(seq))), `false ${ROUTE} GAVE_UP`],
  [
    'a call that fails in requests that end well',
    rounds(3, (seq) => [fail('send', 'BOOM', request(seq)), ok(ROUTE, request(seq))]),
    'false send BOOM',
  ],
  ['one that failed outside any, and works in one', [times(3, fail('send')), ok('send', request(1))], 'true'],
  [
    'transactions that collide, until each has had its turn',
    [5, 4, 3, 2, 1, 0].flatMap((left) => [
      ok('update', request(left)),
      ...times(left, (seq) => fail('update', '40001', request(seq))),
    ]),
    'true',
  ],
  [
    'a call that fails, among health checks',
    [times(3, fail('sync')), times(30, (seq) => ok('serve GET /', request(seq)))],
    'false sync BOOM',
  ],
  ['a last call that fails, and then a health check', [fail('sync'), ok('serve GET /', request(1))], 'false sync BOOM'],
  [
    'an error that the request went on from, before a call failed',
    [
      fail('flags', 'BOOM', request(1)),
      logged(1, { sameError: 1, stack: 'Error: no' }),
      fail('rates', 'DOWN', request(1)),
      refused(1),
    ],
    'false rates DOWN',
  ],
])('%s', ([, events, expected]) => expect(gist(analysisOf(events, live()))).toBe(expected));

test('a call that hangs is told with its request', () => {
  const events = [start(ROUTE, request(1)), start('read', { ...request(1), parent: 1 })];
  const { verdict } = analysisOf(events, { ...live(200_000), watchedCalls: [{ n: 2, stuckMs: 120_000 }] });
  expect(verdict.text).toMatch(/^read in run serve:1 hung.* for serve POST \/rate, which has not been answered/);
});
