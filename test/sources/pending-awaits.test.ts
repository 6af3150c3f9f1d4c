import { expect, test } from 'vitest';
import { PendingAwaits } from '../../src/sources/awaits/pending.js';
import { callSitesTaker } from '../../src/stacks.js';

const here = () => callSitesTaker(1)(here);

test('awaits that never end are kept only up to a bound, which leaves room for other places', () => {
  const [awaits, first, second] = [new PendingAwaits(), here(), here()];
  for (let i = 0; i < 12_000; i++) awaits.add(Promise.resolve(), first, 0, () => 'first');
  awaits.add(Promise.resolve(), second, 1, () => 'second');
  expect(awaits.list().map(({ place, count }) => `${count} ${place}`)).toEqual(['10000 first', '1 second']);
});
