import { describe, expect, test } from 'vitest';
import { benignCases, keeps, leaks, secretCases } from '../../bench/redaction/cases.js';
import { redactorWith } from './support.js';

const SEEDS = [1, 2, 3];
// A new redactor for each, so that no case is hidden only because an earlier one was.
const write = ({ args }) => redactorWith().event({ args }).args;

/** A line for each case that fails under some seed, with those seeds. */
function failing(casesOf, fails) {
  const seedsByName = new Map();
  for (const seed of SEEDS)
    for (const each of casesOf(seed))
      if (fails(each)) seedsByName.set(each.name, [...(seedsByName.get(each.name) ?? []), seed]);
  return [...seedsByName].map(([name, seeds]) => `${name}: ${seeds.join(' ')}\n`).join('');
}

describe('on the generated cases', () => {
  test('every secret is hidden, but for those that are listed', async () => {
    expect(failing(secretCases, (each) => !leaks(each, JSON.stringify(each.args)))).toBe('');
    await expect(failing(secretCases, (each) => leaks(each, write(each)))).toMatchFileSnapshot('pinned/visible.txt');
  });

  test('every look-alike is kept, but for those that are listed', async () => {
    await expect(failing(benignCases, (each) => !keeps(each, write(each)))).toMatchFileSnapshot('pinned/masked.txt');
  });

  test('a second pass leaves every mask as it is', () => {
    const changed = [...secretCases(1), ...benignCases(1)]
      .map(write)
      .filter((once) => write({ args: JSON.parse(once) }) !== once);
    expect(changed).toEqual([]);
  });
});
