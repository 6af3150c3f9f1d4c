import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withCallsBetween } from '../../bench/incidents/noise.js';
import { analyze } from '../../src/postmortem/analyze.js';
import { trailOf } from '../support/trails.js';
import {
  analysisOf,
  crash,
  DIED,
  digest,
  exited,
  fail,
  freeze,
  inRun,
  killed,
  live,
  ok,
  start,
  threw,
  times,
  work,
} from './events.js';

const linksOf = (events, fields) =>
  analysisOf(events, fields)
    .cause?.map(({ n, link }) => `${n} ${link}`)
    .join(', ') ?? null;
const usual = times(5, ok('move', { ms: 40 }));
const slow = ok('move', { ms: 9000 });
const [a, b] = [{ agent: 'a' }, { agent: 'b' }];
const OLDER = { after: undefined };

test.each([
  ['the same error', [fail('save'), work(30), crash({ sameError: 1 })], DIED, '1 same-error'],
  [
    'one that was passed on twice',
    [fail('GET a/b'), fail('load', 'BOOM', { sameError: 1 }), crash({ sameError: 2 })],
    DIED,
    '1 same-error, 2 same-error',
  ],
  ['the same turn, and the streak', [times(3, fail('save')), crash({ after: 3 })], DIED, '1 streak, 3 right-after'],
  [
    'a streak that began with routine failures',
    [fail('get', 'HTTP_404'), times(2, fail('get', 'HTTP_500')), crash({ after: 3 })],
    DIED,
    '2 streak, 3 right-after',
  ],
  [
    'a streak that a success has cut',
    [fail('get'), ok('get'), fail('get'), crash({ after: 3 })],
    DIED,
    '3 right-after',
  ],
  [
    'a streak that a call under way has not cut',
    [times(2, start('get')), fail('get', 429, { of: 2 }), ok('get', { of: 1 }), fail('get', 429)],
    {},
    '3 streak',
  ],
  [
    "a streak that another subagent's success has not cut",
    [fail('get', 429, a), ok('get', b), fail('get', 429, a)],
    {},
    '1 streak',
  ],
  ['an error object that is thrown again', [fail('get'), ok('get'), fail('get', 'BOOM', { sameError: 1 })], {}, null],
  ["an earlier process's streak", [fail('get'), fail('get')], { sinceN: 2 }, null],
  ['a failure just before, with no link', [fail('avatar'), crash()], DIED, null],
  ['the same in a trail that has no links', [fail('avatar'), crash(OLDER)], DIED, '1 right-after'],
  ['a failure two lines before in such a trail', [fail('avatar'), work(1), crash(OLDER)], DIED, null],
  ['an exit in the turn of a failure', [fail('config', 'ENOENT')], exited(1, 0, 1), '1 right-after'],
  ['an exit in a later turn', [fail('config', 'ENOENT')], exited(1), null],
  ['a link to a line that is gone', [work(1), crash({ sameError: 0 })], DIED, null],
  ['a retry that hangs', [times(2, fail('move')), start('move')], killed(60_000), '1 streak, 2 streak'],
  ['a call that hangs inside another', [start('job'), start('render', { parent: 1 })], killed(60_000), '2 inside'],
  ['a freeze', [fail('chat'), work(30), times(2, fail('move')), work(30), freeze()], {}, '32 before-freeze'],
  ['a freeze that has stood for hours', [fail('move'), freeze()], live(9_000_000), '1 before-freeze'],
  ['a freeze hours after the failure', [fail('move'), freeze('pacing', 'RED', { at: 9_000_000 })], {}, null],
  [
    'a freeze after one handled "not found"',
    [fail('avatar', 'HTTP_404'), freeze('pacing', 'RED', { after: null })],
    {},
    null,
  ],
  [
    'a freeze right after one',
    [fail('move', 'HTTP_404'), work(3), freeze('pacing', 'RED', { after: 1 })],
    {},
    '1 before-freeze',
  ],
  [
    'the status of another command',
    [...['a', 'b', 'b'].map((command) => fail('spawn git', 'EXIT_1', { args: { command } })), crash({ after: 3 })],
    DIED,
    '2 streak, 3 right-after',
  ],
  [
    'alike errors after different failures',
    [fail('a'), crash({ after: 1 }), fail('b'), crash({ after: 3 })],
    live(),
    '3 right-after',
  ],
  ['a freeze after a recovery', [fail('move'), ok('move'), freeze()], {}, null],
  [
    'a freeze after streaks that overlap',
    [fail('login'), fail('move'), fail('login'), fail('move'), freeze()],
    {},
    '1 before-freeze, 2 before-freeze',
  ],
  [
    'a freeze after a digest that still mismatches',
    [digest('board', 'a', 'b'), work(30), fail('move'), freeze()],
    {},
    '1 before-freeze, 32 before-freeze',
  ],
  [
    'a freeze after one that matches again',
    [digest('board', 'a', 'b'), digest('board', 'c', 'c'), fail('move'), freeze()],
    {},
    '3 before-freeze',
  ],
  ['a freeze after a slow call', [usual, slow, freeze()], {}, '6 before-freeze'],
  [
    'a freeze after failures that a slow call opened',
    [usual, slow, fail('move'), freeze()],
    {},
    '6 before-freeze, 7 before-freeze',
  ],
  ["a freeze after another tool's slow call", [usual, slow, fail('chat'), freeze()], {}, '7 before-freeze'],
  [
    'a freeze after background failures',
    [fail('move'), fail('track', 'BOOM', { role: 'background' }), freeze()],
    {},
    '1 before-freeze',
  ],
])('the cause, given %s', (_, events, fields, links) => {
  expect(linksOf(events, fields)).toBe(links);
});

test('the verdict words each link for what it proves', () => {
  const textOf = (link) => analysisOf([times(2, fail('save', 'HTTP_500')), crash(link)], DIED).verdict.text;
  const thrown = 'An error was thrown and nothing caught it ("x is not a function") at play (/bot/play.js:7:3)';
  const [failed, died] = [
    'save failed twice with a server error (HTTP_500).',
    'The process died of an uncaught error.',
  ];
  expect(textOf({ sameError: 2 })).toBe(`${thrown}, because ${failed} ${died}`);
  expect(textOf({ after: 2 })).toBe(`${thrown}, right after ${failed} ${died}`);
  expect(textOf({})).toBe(`${thrown}. Its cause was not recorded. ${died}`);
});

test('unrelated successful calls between its lines never change a cause', () => {
  const step = fc.oneof(
    fc.record({
      tool: fc.constantFrom('login', 'move', 'GET a/b'),
      code: fc.constantFrom('HTTP_500', 'HTTP_404', 'EXIT_1', 'ABORT_ERR'),
    }),
    fc.record({
      tool: fc.constantFrom('login', 'move', 'look'),
      ok: fc.constant(true),
      ms: fc.constantFrom(40, 40, 9000),
    }),
    fc.constantFrom(digest('board', 'a', 'b'), digest('board', 'c', 'c'), start('pay'), start('move')),
  );
  const back = fc.nat(8);
  const end = fc.constantFrom('same-error', 'right-after', 'no link', 'run', 'freeze', 'exit', 'last call');
  const property = fc.property(
    fc.array(step, { minLength: 3, maxLength: 30 }),
    end,
    back,
    fc.infiniteStream(fc.nat(40)),
    (steps, end, back, counts) => {
      const run = end === 'run' ? inRun('job') : {};
      const failedN = steps.flatMap(({ code, kind }, index) => (code && !kind ? index + 1 : [])).at(-1 - back);
      const last = {
        'same-error': crash({ sameError: failedN }),
        'right-after': crash({ after: failedN ?? null }),
        'no link': crash(),
        run: threw(run, { sameError: failedN }),
        freeze: freeze('pacing', 'RED', { after: failedN ?? null }),
      }[end];
      const fields = end === 'exit' ? exited(1, 0, steps.length + 1) : live();
      const trail = trailOf([...steps.map((each) => ({ ...each, ...run })), last ?? fail('move')], fields);
      const noisy = withCallsBetween(trail, ({ n }) => (n < trail.entries.length ? counts.next().value : 0));
      const [before, after] = [analyze(trail), analyze(noisy.trail)];
      // An open call is no longer all that the bot was doing once other calls succeed after it.
      fc.pre(!before.cause?.some(({ link }) => link === 'inside'));
      expect(before.verdict.ok).toBe(false);
      expect([after.verdict, after.root, after.cause]).toEqual([
        before.verdict,
        // Beside a freeze with no cause, the root is the latest streak, which may no longer hold the last call.
        before.root && {
          ...before.root,
          n: noisy.moved(before.root.n),
          recovered: before.cause ? false : expect.any(Boolean),
        },
        before.cause && before.cause.map(({ n, link }) => ({ n: noisy.moved(n), link })),
      ]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 1000 });
});
