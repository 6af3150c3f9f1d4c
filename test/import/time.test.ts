import { expect, test } from 'vitest';
import { readTime } from '../../src/import/time.js';

const MS = Date.parse('2026-03-21T15:04:05.000Z');

test.each([
  '2026-03-21T15:04:05Z',
  '2026-03-21t15:04:05.000999z',
  '2026-03-22T00:04:05+09:00',
  '2026-03-21 10:04:05-0500',
  '2026-03-21 20:34:05,000 +05:30',
  '2026-03-21 16:04:05+01',
  '2026-03-21 15:04:05 UTC',
  '2026-03-22 00:04:05.000 +0900 KST',
  '2026-03-21T16:04:05+01:00[Europe/Paris]',
  '20260321T150405Z',
  'Sat, 21 Mar 2026 15:04:05 GMT',
  'Sun Mar 22 2026 00:04:05 GMT+0900 (Korean Standard Time)',
  MS,
  MS / 1000,
  `${MS / 1000}.0`,
  MS * 1000,
  `${MS}000000`,
])('%j names its moment', (spelling) => {
  expect(readTime(spelling)).toEqual({ ms: MS, zoneless: false });
});

test.each([
  '2026-03-21 15:04:05',
  '2026/3/21 15:04:05',
  '3/21/2026, 3:04:05 PM',
  '21/03/2026 15:04:05',
  '21.03.2026 15:04:05',
  'March 21, 2026 3:04:05 pm',
])('%j is known to name no zone', (spelling) => {
  expect(readTime(spelling)).toEqual({ ms: MS, zoneless: true });
});

test.each([
  '01/02/2026 10:00:00',
  '2026-03-21 10:00:00 CST',
  '2026-02-30T10:00:00Z',
  '2026-03-21T25:00:00Z',
  '2026-03-21',
  '15:04:05',
  'step 12',
  12.5,
  20260321150405,
  true,
])('%j is not guessed at', (spelling) => {
  expect(readTime(spelling)).toBeUndefined();
});
