import { expect, test } from 'vitest';
import { Expecting } from '../../src/recorder/tap/expecting.js';

function addCall(expecting, group, run?) {
  const call = { open: { line: {} }, shared: { layer: 'global', name: group, group, run } };
  expecting.add(call, group);
  return call;
}

test.for([
  ['one place', () => 'a', () => undefined],
  ['a place each', (index) => `a/${index}`, () => undefined],
  ['a run each', () => 'a', (index) => `run ${index}`],
])('a long queue is found in order, with no more comparisons for each than a shorter one: %s', ([, groupOf, runOf]) => {
  function mostComparisons(length) {
    const expecting = new Expecting();
    const calls = Array.from({ length }, (_, index) => addCall(expecting, groupOf(index), runOf(index)));
    const counts = calls.map((call, index) => {
      let count = 0;
      const found = expecting.find([groupOf(index)], () => ++count > 0, undefined);
      expecting.delete(found);
      return found === call ? count : NaN;
    });
    return Math.max(...counts);
  }
  expect(mostComparisons(8000)).toBeLessThanOrEqual(mostComparisons(100));
});

test("a call of the asker's run comes first, and one may leave from any place or move to another group", () => {
  const expecting = new Expecting();
  const [first, second, third, fourth] = ['x', 'y', 'z', 'z'].map((run) => addCall(expecting, 'a', run));
  const find = (group, run?) => expecting.find([group], () => true, run);
  expect(find('a', 'z')).toBe(third);
  expecting.delete(third);
  expect(find('a', 'z')).toBe(fourth);
  expecting.delete(fourth);
  expecting.add(first, 'b');
  const fifth = addCall(expecting, 'a', 'z');
  expect(find('b')).toBe(first);
  expect(find('a')).toBe(second);
  expect(find('a', 'z')).toBe(fifth);
});
