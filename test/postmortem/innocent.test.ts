// What a report must not blame, and the advice that it must not give.
import { expect, test } from 'vitest';
import { rankOf } from '../../src/incidents/pick.js';
import { narrate } from '../../src/postmortem/narrate.js';
import { trailOf } from '../support/trails.js';
import {
  analysisOf,
  crash,
  DIED,
  ended,
  exited,
  fail,
  gist,
  live,
  ok,
  start,
  stopped,
  timeAt,
  times,
} from './events.js';

const saidNo = fail('spawn git', 'EXIT_128', { error: 'it exited with status 128' });

test.each([
  ['still runs', live(1000), 'false spawn git EXIT_128'],
  ['is stopped', stopped(1000), 'false spawn git EXIT_128'],
  ['exits in a later turn', exited(41, 1000), 'false process EXIT_41'],
  ['exits right after it', exited(1, 1000, 1), 'false spawn git EXIT_128'],
])("a program's status is the last call of a bot that %s", (_, ending, expected) => {
  const analysis = analysisOf([saidNo], ending);
  expect(gist(analysis)).toBe(expected);
  expect(JSON.stringify([analysis.verdict, analysis.leads])).toContain('spawn git failed');
});

test('the error that was logged last is a lead beside an exit in a later turn', () => {
  const logged = { tool: 'loggedError', kind: 'guard', code: 'ERROR', error: 'no key is set', after: null };
  expect(analysisOf([logged], exited(41, 1000)).leads).toEqual([
    { text: 'The error ("no key is set") was logged.', lines: [1] },
  ]);
});

test('a program that keeps failing is the root, also beside an exit in a later turn', () => {
  expect(gist(analysisOf(times(3, saidNo), exited(41, 1000)))).toBe('false spawn git EXIT_128');
});

test("a child's failure ranks above the later exit of its parent", () => {
  const child = trailOf([fail('ask', 'HTTP_401')], exited(1, 1000, 1));
  expect(rankOf(child)).toBeGreaterThan(rankOf(trailOf([fail('spawn node', 'EXIT_1')], exited(1, 2000))));
});

test('a failure that the bot went on from gets no advice that only repeats its lead', () => {
  const { parts } = narrate(trailOf([saidNo, ok('look')], live(1000)), 'en');
  expect(parts.map(({ name }) => name)).toEqual(['leads']);
});

test('a block that has ended is a lead beside an error that was not caught after it', () => {
  const block = { at: timeAt(0), ms: 9000, n: 0, ended: true };
  const analysis = analysisOf([crash()], { ...DIED, block });
  expect(gist(analysis)).toBe('false uncaughtException ERROR');
  expect(analysis.leads[0].text).toMatch(/^The event loop was blocked/);
});

test('calls that stopped coming are no lead while the loop is blocked', () => {
  const polls = times(10, (index) => ok('poll', { at: 1000 * index }));
  const block = { at: timeAt(9000), ms: 60_000, n: 10 };
  expect(analysisOf(polls, live(70_000)).leads).toHaveLength(1);
  expect(analysisOf(polls, { ...live(70_000), block }).leads).toEqual([]);
});

test('a connection that was cut and is now refused gets the advice for a refusal', () => {
  const [cut, refused] = ['ECONNRESET', 'ECONNREFUSED'].map((code) => fail('query', code));
  expect(analysisOf([cut, refused, refused], live(1000))).toMatchObject({
    root: { code: 'ECONNRESET' },
    fix: expect.stringMatching(/^nothing listens/),
  });
});

test('a call to a model is no write whose effect needs checking', () => {
  const fixOf = (more) => analysisOf([start('ask', { kind: 'write', ...more })], live(3_000_000)).fix;
  expect(fixOf({})).toContain('took effect');
  expect(fixOf({ model: '{"name":"small"}' })).toMatch(/check what it waits on$/);
});

test("an exit with none of the bot's own frames points at its output", () => {
  const stack = '    at main (/bot/node_modules/flows/cli.js:3:1)';
  const { fix } = analysisOf([], ended({ how: 'exit', code: 1, after: null, stack }));
  expect(fix).toMatch(/^read what the bot last printed/);
});
