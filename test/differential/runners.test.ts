// The real test runners, whose fake timers must neither stop the recorder nor show its timers to the bot.
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.js';
import { ROOT, start } from '../support/processes.js';
import fs from 'node:fs';
import { join } from 'node:path';

const RUNNERS = `${ROOT}test/differential/runners`;

test("Jest's fake timers, on before the import", async () => {
  const cwd = scratchFolder();
  const config = JSON.stringify({
    rootDir: RUNNERS,
    testRegex: 'jest.cjs',
    transform: {},
    testTimeout: 30_000,
    cacheDirectory: join(cwd, 'cache'),
    watchman: false,
  });
  const { status, stderr } = await start(
    process.execPath,
    [`${ROOT}node_modules/jest/bin/jest.js`, '--config', config],
    { cwd },
  ).ended;
  expect(stderr).toContain('5 passed, 5 total');
  expect(status).toBe(0);
});

test("Vitest's fake timers, advanced around a wrapped call", async () => {
  const cwd = scratchFolder();
  const settings = {
    dir: RUNNERS,
    include: ['vitest.js'],
    globals: true,
    testTimeout: 30_000,
    server: { deps: { external: ['/dist/'] } },
  };
  fs.writeFileSync(join(cwd, 'vitest.config.mjs'), `export default ${JSON.stringify({ test: settings })};`);
  const { status, stdout, stderr } = await start(process.execPath, [`${ROOT}node_modules/vitest/vitest.mjs`, 'run'], {
    cwd,
    env: { NO_COLOR: '1' },
  }).ended;
  expect(stdout + stderr).toContain('3 passed (3)');
  expect(status).toBe(0);
});
