import { expect, test } from 'vitest';
import { analysisOf, ended, finished, killed, live, stopped, timeAt, times, work } from './events.js';

const [MB, HOUR] = [2 ** 20, 3_600_000];
const PLACE = 'at remember (/bot/cache.js:4:1)\nat onMessage (/bot/cache.js:9:1)';

/** Ten samples over `ms`. `heap` and `outside` give megabytes for the part of that time that has passed. */
function vitals(ms, heap, outside = (_part) => 40, more = {}) {
  return times(10, (index) => {
    const [heapBytes, outsideBytes] = [heap(index / 9) * MB, outside(index / 9) * MB];
    const sizes = { heapBytes, outsideBytes, residentBytes: heapBytes + outsideBytes, heapLimitBytes: 1000 * MB };
    return { at: timeAt((ms * index) / 9), ...sizes, delayMs: 0, ...more };
  });
}
const growth = (ms, toMb, more = {}) => ({
  ...{ at: timeAt(ms), ms, fromBytes: 50 * MB, toBytes: toMb * MB, count: 5, place: PLACE, share: 0.9 },
  ...more,
});
const outOfMemory = (ms) => ended({ how: 'out-of-memory' }, ms);
const filled = (heapGrowth, samples = vitals(10 * HOUR, (part) => 50 + 900 * part)) =>
  analysisOf(work(1), { ...outOfMemory(10 * HOUR), vitals: samples, heapGrowth });
const leadsOf = (trail) => analysisOf(work(1), trail).leads.map(({ text }) => text);

test('the function of a leak that took hours is named, though only its beginning was sampled', () => {
  const { verdict, root, fix } = filled(growth(3 * HOUR, 320));
  expect(verdict.text).toContain(
    'Of the 270 MB that the heap gained while it was sampled, 90% was allocated in remember',
  );
  expect([root.site, fix]).toEqual(['/bot/cache.js:4:1', expect.stringContaining('remember (/bot/cache.js:4:1)')]);
});

test.for([
  [
    { place: `at put (/bot/node_modules/lru/index.js:1:1)\n${PLACE}` },
    'cache.js:4:1) or in a function that it calls, by the package lru.',
  ],
  [{ mayBeCaller: true }, 'cache.js:4:1) or in its caller onMessage (/bot/cache.js:9:1).'],
])('the verdict says what else is known of the place: %j', ([more, text]) => {
  expect(filled(growth(3 * HOUR, 320, more)).verdict.text).toContain(text);
});

test.for([
  ['holds only half', growth(3 * HOUR, 320, { share: 0.5 })],
  ['grew too slowly to have filled it', growth(9 * HOUR, 100)],
  ['grew for a moment, long ago', growth(10_000, 150)],
  ['was followed by something sudden', growth(10 * HOUR, 150), vitals(10 * HOUR, (part) => 50 + 100 * part)],
  ['is stored with wrong types', growth(3 * HOUR, 320, { place: 7, share: '1' })],
])('no function is named if it %s', ([, heapGrowth, samples]) => {
  const { verdict, root } = filled(heapGrowth, samples);
  expect([root.code, root.site, verdict.text.includes('allocated')]).toEqual(['OUT_OF_MEMORY', undefined, false]);
});

test('a heap that keeps growing is a lead of a bot that runs or was stopped, and no fact', () => {
  const grown = { vitals: vitals(HOUR, (part) => 50 + 150 * part), heapGrowth: growth(HOUR, 200) };
  for (const state of [live(HOUR), stopped(HOUR)]) {
    const leads = [{ text: expect.stringMatching(/^The heap kept growing, from 50 MB to 200 MB in 60 min.*remember/) }];
    expect(analysisOf(work(1), { ...state, ...grown })).toMatchObject({ verdict: { ok: true }, leads });
  }
  expect(leadsOf({ ...finished(HOUR), ...grown })).toEqual([]);
});

test('fast growth is a lead within seconds, unless it has stopped', () => {
  const heapGrowth = growth(8000, 130, { place: undefined });
  const leadsAt = (heap, outside) => leadsOf({ ...live(20_000), vitals: vitals(20_000, heap, outside), heapGrowth });
  expect(leadsAt((part) => 50 + 200 * part)).toEqual(['The heap kept growing, from 50 MB to 130 MB in 8000 ms.']);
  expect(leadsAt(() => 150)).toEqual([]);
  const buffers = (part) => 40 + 400 * part;
  expect(leadsAt(() => 20, buffers)).toEqual([expect.stringContaining('outside the heap')]);
});

test.for([
  ['is warming up', 60_000, growth(60_000, 200)],
  ['has loaded one thing', HOUR, growth(HOUR, 200, { count: 1 })],
  ['has stopped growing', 9 * HOUR, growth(HOUR, 200)],
])('a bot that %s has no lead', ([, ms, heapGrowth]) => {
  expect(leadsOf({ ...live(ms), vitals: vitals(ms, () => 200), heapGrowth })).toEqual([]);
});

test("growth outside the heap is told at a container's limit, and after a kill", () => {
  const buffers = (more) =>
    vitals(
      9000,
      () => 20,
      (part) => 40 + 440 * part,
      more,
    );
  const { verdict, fix } = analysisOf(work(1), {
    ...outOfMemory(9000),
    vitals: buffers({ residentLimitBytes: 512 * MB }),
  });
  expect([verdict.text, fix]).toEqual([
    expect.stringContaining('outside the heap'),
    expect.stringContaining('Buffers'),
  ]);
  expect(leadsOf({ ...killed(9000), vitals: buffers() })).toEqual([expect.stringContaining('outside the heap')]);
  expect(leadsOf({ ...live(9000), vitals: buffers() })).toEqual([]);
  expect(
    leadsOf({
      ...killed(HOUR),
      vitals: vitals(
        HOUR,
        () => 20,
        (part) => (part < 0.5 ? 40 : 900),
      ),
    }),
  ).toEqual([]);
});
