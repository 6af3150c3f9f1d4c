import { defineConfig } from 'vitest/config';
import { embeddedPrograms } from './scripts/embedded.js';

/**
 * `npm run test:long` runs these, so that `npm ci && npm test` stays under three minutes on two cores. Most start many
 * processes, need a database or a browser, or wait in real time. Each folder keeps its quick tests in `npm test`.
 */
const LONG = [
  'long/*',
  'claude-code/{hook,lifetime,plugin}',
  'cli/{receipt,record,report,runs,signatures,summary}',
  'crash/{harness,real}',
  'differential/{handles,logged-errors,postgres,replies,runners,servers,sockets,sources,starts}',
  'package/{api-report,install}',
  'recorder/{ending,host,late-stack,links,outages,watchdog}',
  'redact/{combinations,end-to-end,memory,properties}',
  'replay/{command,folders,page,terminal}',
  'rerun/{closed,example,order,recorded}',
  'ring/{large,lock,places,read}',
  'runs/{limits,snapshots}',
  'snapshot/{s3-recipe,source-lines,told}',
  'sources/{agents,awaits}',
  'sources/handles/{callers,handles}',
  'sources/logged-errors/bots',
  'sources/mcp/{proxy,transport}',
  'sources/models/replies',
  'sources/postgres/drivers',
  'sources/redis/redis',
  'sources/register/{folder,heap,http2,process,reasons,serve,sites,timeouts}',
  'sources/sockets/connections',
].map((name) => `test/${name}.test.ts`);

/** These patch nothing in their process, so they share one, and load `src` once. */
const SHARING = ['test/{chain,import,outcome,postmortem,receipt,redact,replay}/**/*.test.ts'];

const project = (name, include, exclude, isolate = true) => ({
  extends: true,
  test: { name, include, exclude: [...exclude, '**/node_modules'], isolate },
});

export default defineConfig(async ({ mode }) => ({
  define: await embeddedPrograms(),
  test: {
    ...(mode === 'long'
      ? { include: LONG }
      : {
          projects: [
            project('sharing', SHARING, LONG, false),
            project('isolated', ['test/**/*.test.ts'], [...LONG, ...SHARING]),
          ],
        }),
    // Most tests wait for processes of their own, so no core is kept free.
    maxWorkers: '150%',
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
}));
