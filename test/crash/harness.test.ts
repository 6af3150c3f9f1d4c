import { expect, test } from 'vitest';
import { runCrashes } from './harness.js';
import { goesRedWithoutEachSync } from './mutants.js';
import { crashRuns } from './runs-harness.js';

test('thousands of crashes on a simulated disk break no promise', { timeout: 300_000 }, async () => {
  expect((await runCrashes(4000)).crashes).toBeGreaterThanOrEqual(4000);
});

test('nor do they lose a line of a run that was open', { timeout: 300_000 }, async () => {
  expect((await crashRuns(300)).linesOutsideRing).toBeGreaterThan(100);
});

test('a copy of lines that a power cut tore is no damage to their run', async () => {
  await expect(crashRuns(1, 2183)).resolves.toMatchObject({ seeds: 1 });
});

test('after a restart with a lower capacity, a power cut in the background takes half of the new one at most', async () => {
  await expect(runCrashes(1, 7529)).resolves.toMatchObject({ seeds: 1 });
});

goesRedWithoutEachSync(['src/ring', 'src/snapshot'], 12, ['30000']);
goesRedWithoutEachSync(['src/ring/runs'], 3, ['30000', '1', 'runs']);
