import { defineConfig } from 'vitest/config';
import { embeddedPrograms } from './scripts/embedded.js';

export default defineConfig({
  define: embeddedPrograms(),
  test: { include: ['test/**/*.test.ts'], testTimeout: 60_000, hookTimeout: 120_000 },
});
