import { defineConfig } from 'vitest/config';
import { embeddedPrograms } from './scripts/embedded.js';

/**
 * `npm run test:long` runs these, so that `npm ci && npm test` stays under three minutes on two cores. Most start many
 * processes, need a database or a browser, or wait in real time. Each folder keeps its quick tests in `npm test`.
 */
const LONG = [
  'long/*',
  'claude-code/{hook,lifetime,plugin}',
  'cli/{record,report,runs,signatures,summary,receipt}',
  'crash/{harness,real}',
  'differential/{postgres,replies,runners,sockets,sources,starts}',
  'package/{api-report,install}',
  'recorder/{ending,host,late-stack,watchdog}',
  'redact/{combinations,end-to-end,properties}',
  'replay/{command,folders,page,terminal}',
  'rerun/{example,order,recorded}',
  'ring/{large,lock,places}',
  'runs/{limits,snapshots}',
  'snapshot/{source-lines,told}',
  'sources/logged-errors/bots',
  'sources/mcp/{proxy,transport}',
  'sources/postgres/drivers',
  'sources/redis/redis',
  'sources/register/{folder,heap,process,reasons,serve,timeouts}',
  'sources/sockets/connections',
].map((name) => `test/${name}.test.ts`);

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
