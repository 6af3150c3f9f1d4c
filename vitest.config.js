import { defineConfig } from 'vitest/config';
import { embeddedPrograms } from './scripts/embedded.js';

/** `npm run test:long` runs these, so that `npm test` stays under five minutes on two slow cores. */
const LONG = [
  'test/long/**/*.test.ts',
  'test/sources/mcp/proxy.test.ts',
  'test/claude-code/lifetime.test.ts',
  'test/crash/harness.test.ts',
  'test/crash/real.test.ts',
  'test/package/api-report.test.ts',
  'test/package/install.test.ts',
  'test/redact/properties.test.ts',
  'test/replay/page.test.ts',
  'test/ring/places.test.ts',
  'test/runs/limits.test.ts',
];

export default defineConfig(async ({ mode }) => ({
  define: await embeddedPrograms(),
  test: {
    ...(mode === 'long'
      ? { include: LONG }
      : { include: ['test/**/*.test.ts'], exclude: [...LONG, '**/node_modules'] }),
    // Most tests wait for processes of their own, so no core is kept free.
    maxWorkers: '150%',
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
}));
