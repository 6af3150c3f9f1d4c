import { expect, test } from 'vitest';
import { chosenIncidents } from '../../bench/incidents/batches.js';
import { grade, NOISES, totalsOf } from '../../bench/incidents/grade.js';
import { failure, HEALTHY, score } from '../../bench/incidents/score.js';

test.each(NOISES)('With %i calls inserted, few of batches 1 to 6 mislead, and most are answered', (noise) => {
  const { incidents, root, lead, misleading } = totalsOf(
    grade(chosenIncidents({ batch: ['1', '2', '3', '4', '5', '6'] }), noise),
  );
  expect(misleading / incidents).toBeLessThanOrEqual(0.05);
  expect((root + lead) / incidents).toBeGreaterThanOrEqual(0.9);
});

test.each(NOISES)('With %i calls inserted, batch 7 does no worse than when it was first graded', (noise) => {
  const { root, lead, misleading } = totalsOf(grade(chosenIncidents({ batch: ['7'] }), noise));
  expect(root).toBeGreaterThanOrEqual(29);
  expect(root + lead).toBeGreaterThanOrEqual(33);
  expect(misleading).toBeLessThanOrEqual(9);
});

const root = { tool: 'send', fault: 'quota', recovered: false };
const exit = { tool: 'process', recovered: false };
const trail = {
  entries: [
    { n: 1, tool: 'poll' },
    { n: 2, tool: 'send', fault: 'quota' },
  ],
};
const report = (ok, root, { text = '', leads = [], fix = '' } = {}) => ({
  ...{ verdict: { ok, text }, root, fix, inFlight: [] },
  leads: leads.map((n) => ({ lines: [n] })),
});
const QUOTA = failure({ tool: 'send', fault: 'quota' }, { neverAdvises: /wait/ });
const text = 'Its cause was not recorded.';

test.each([
  ['names the cause', QUOTA, report(false, root), 'root'],
  ['cannot tell', QUOTA, report(null, null), 'missed'],
  ['leaves out the fault', QUOTA, report(false, { ...root, fault: undefined }), 'missed'],
  ['leaves the cause open, with it as the second lead', QUOTA, report(false, exit, { text, leads: [1, 2] }), 'lead'],
  ['has it as the third lead', QUOTA, report(false, exit, { text, leads: [1, 1, 2] }), 'missed'],
  ['calls a failure healthy', QUOTA, report(true, null, { leads: [2] }), 'lead, a wrong ok: true'],
  ['blames another tool', QUOTA, report(false, { ...root, tool: 'poll' }), 'missed, an innocent root'],
  ['gives harmful advice', QUOTA, report(false, root, { fix: 'wait a second' }), 'root, harmful advice'],
  ['gives one of two right answers', [failure({ tool: 'poll' }), QUOTA], report(false, root), 'root'],
  ['mentions trouble that passed', HEALTHY, report(true, { ...root, recovered: true }), 'root'],
  ['accuses a healthy bot', HEALTHY, report(null, root), 'missed, an innocent root'],
])('The incident benchmark grades a report that %s', (_, truth, given, expected) => {
  const { found, misleads } = score({ truth }, given, trail);
  expect([found, ...misleads].join(', ')).toBe(expected);
});
