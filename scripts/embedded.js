// Programs that ship as a string inside a bundle, so that no user's bundler has a second file to find.
import { build } from 'esbuild';
import { inlineXxhash } from './inline-xxhash.js';

const PROGRAMS = {
  WATCHDOG_WORKER_SOURCE: { entryPoints: ['src/recorder/watchdog/worker.ts'], platform: 'node', format: 'cjs' },
  REPLAY_PAGE_SCRIPT: { entryPoints: ['src/replay/page/main.ts'], platform: 'browser', format: 'iife' },
  REPLAY_PAGE_STYLE: { entryPoints: ['src/replay/page/style/index.css'] },
};

const OPTIONS = { bundle: true, minify: true, write: false, target: 'es2022', plugins: [inlineXxhash] };

/** An esbuild `define` map from each constant's name to its program's source text. */
export async function embeddedPrograms() {
  const define = {};
  for (const [name, options] of Object.entries(PROGRAMS)) {
    const { outputFiles } = await build({ ...options, ...OPTIONS });
    define[name] = JSON.stringify(outputFiles[0].text);
  }
  return define;
}
