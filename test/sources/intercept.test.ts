import { inspect } from 'node:util';
import { expect, test } from 'vitest';
import { attached } from '../../src/attached.js';
import { interceptor } from '../../src/intercept.js';

class Door {
  open(who) {
    return `open for ${who}`;
  }
}

const watch = interceptor<string[]>({
  open: (heard, proceed, [who]) => (heard.push(who), proceed()),
  absent: () => 'wrong',
});

test('objects share a wrapper, and each has its own state, also behind a proxy and when intercepted twice', () => {
  const [front, back] = [new Door(), new Door()];
  const [first, second, third] = [[], [], []];
  watch(front, first);
  watch(back, second);
  expect(front.open).toBe(back.open);
  watch(back, third);
  expect([new Proxy(front, {}).open('a'), back.open('b'), front.open.call(undefined, 'c')]).toEqual([
    'open for a',
    'open for b',
    'open for c',
  ]);
  expect([first, second, third]).toEqual([['a'], ['b'], ['b']]);
  expect([inspect(front), front.open.name, front.open.length, 'absent' in front]).toEqual([
    'Door {}',
    'open',
    1,
    false,
  ]);
});

test('an attached value is seen by no other code, and by no other map', () => {
  const [some, others, key] = [attached(), attached(), {}];
  some.set(key, 1);
  some.set(key, 2);
  expect([some.get(key), others.has(key), some.get(undefined), Reflect.ownKeys(key)]).toEqual([
    2,
    false,
    undefined,
    [],
  ]);
});
