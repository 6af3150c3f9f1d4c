// Removes each sync from the source in turn, and requires that the simulated crashes notice.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { inlineXxhash } from '../../scripts/inline-xxhash.js';
import { scratchFolder } from '../support/folders.js';
import { ROOT, start } from '../support/processes.js';

// Every way in which the ring and the snapshots ask for a sync. A `yield` of a file is one.
const SYNC =
  /yield [\w.#]+\.#?file;|[\w.]+\.sync\(\);|await file\.syncInBackground\(\);|disk\.syncFolder\(.+\);|(?<!function )syncNames\(.+\);/g;

function syncsIn(folder) {
  const names = readdirSync(join(ROOT, folder)).filter((name) => name.endsWith('.ts'));
  return names.flatMap((name) => {
    const path = join(ROOT, folder, name);
    const source = readFileSync(path, 'utf8');
    return [...source.matchAll(SYNC)].map(({ 0: statement, index }) => ({
      title: `${statement} (${name}:${source.slice(0, index).split('\n').length})`,
      path,
      mutated: `${source.slice(0, index)};${source.slice(index + statement.length)}`,
    }));
  });
}

async function buildMutant({ path, mutated }) {
  const removeSync = {
    name: 'remove-sync',
    setup: (b) =>
      b.onLoad({ filter: /\.ts$/ }, (file) => (file.path === path ? { contents: mutated, loader: 'ts' } : undefined)),
  };
  const { outputFiles } = await build({
    entryPoints: [join(ROOT, 'test/crash/simulate.ts')],
    bundle: true,
    platform: 'node',
    format: 'esm',
    write: false,
    plugins: [removeSync, inlineXxhash],
  });
  const program = join(scratchFolder(), 'mutant.mjs');
  writeFileSync(program, outputFiles[0].text);
  return program;
}

/** Declares a test for each sync in `folders`, of which there must be `leastSyncs`. `args` are for simulate.ts. */
export function goesRedWithoutEachSync(folders, leastSyncs, args) {
  const syncs = folders.flatMap(syncsIn);
  test(`the syncs of ${folders.join(' and ')} are found`, () =>
    expect(syncs.length).toBeGreaterThanOrEqual(leastSyncs));

  const cases = syncs.map((sync) => [sync.title, sync]);
  test.for(cases)('the harness goes red without %s', { timeout: 300_000 }, async ([, sync]) => {
    const { status, stderr } = await start(process.execPath, [await buildMutant(sync), ...args]).ended;
    expect(stderr).toMatch(/AssertionError/);
    expect(status).toBe(1);
  });
}
