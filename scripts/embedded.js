// Programs that ship as a string inside a bundle, so that no user's bundler has a second file to find.
import { buildSync } from 'esbuild';

const PROGRAMS = {
  WATCHDOG_WORKER_SOURCE: { entryPoints: ['src/recorder/watchdog/worker.ts'], platform: 'node', format: 'cjs' },
  REPLAY_PAGE_SCRIPT: { entryPoints: ['src/replay/page/main.ts'], platform: 'browser', format: 'iife' },
  REPLAY_PAGE_STYLE: { entryPoints: ['src/replay/page/style/index.css'] },
};

/** An esbuild `define` map from each constant's name to its program's source text. */
export function embeddedPrograms() {
  return Object.fromEntries(
    Object.entries(PROGRAMS).map(([name, options]) => {
      const { outputFiles } = buildSync({ ...options, bundle: true, minify: true, write: false, target: 'es2022' });
      return [name, JSON.stringify(outputFiles[0].text)];
    }),
  );
}
