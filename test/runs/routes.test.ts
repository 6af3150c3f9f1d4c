import { expect, test } from 'vitest';
import { Routes } from '../../src/recorder/runs/routes.js';

test('a caller that leaves sooner than the last answer took has not given up, and an answer ends a row', () => {
  const routes = new Routes();
  routes.answered('search', 200, true);
  expect([40, 300, 40, 300].map((ms) => routes.gaveUp('search', ms))).toEqual([0, 1, 0, 2]);
  routes.answered('search', 10, true);
  expect([routes.gaveUp('search', 40), routes.gaveUp('other', 1)]).toEqual([1, 1]);
});

test('a failure with an error outlasts those without one, of its route and of others', () => {
  const routes = new Routes();
  routes.remember({ tool: 'pay', code: 'HTTP_500', n: 1, error: 'no card' });
  routes.remember({ tool: 'pay', code: 'HTTP_500', n: 2 });
  for (let n = 3; n < 50; n++) routes.remember({ tool: `page ${n}`, code: 'HTTP_503', n });
  expect(routes.failed).toMatchObject([
    { n: 49 },
    { n: 1, error: 'no card', count: 2 },
    { n: 48 },
    { n: 47 },
    { n: 46 },
  ]);
});
