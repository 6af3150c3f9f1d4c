// Programs that ship as a string inside a bundle, so that no user's bundler has a second file to find.
import { build } from 'esbuild';
import { inlineXxhash } from './inline-xxhash.js';
import { leanBuiltins } from './lean-builtins.js';

const PROGRAMS = {
  WATCHDOG_WORKER_SOURCE: { entryPoints: ['src/recorder/watchdog/worker.ts'], platform: 'node', format: 'cjs' },
  REPLAY_PAGE_SCRIPT: { entryPoints: ['src/replay/page/main.ts'], platform: 'browser', format: 'iife' },
  REPLAY_PAGE_STYLE: { entryPoints: ['src/replay/page/style/index.css'] },
};

async function textOf(options) {
  const { outputFiles } = await build({ ...options, bundle: true, minify: true, write: false, target: 'es2022' });
  return outputFiles[0].text;
}

/** An esbuild `define` map from each constant's name to its program's source text. */
export async function embeddedPrograms(plugins = []) {
  const define = {};
  for (const [name, options] of Object.entries(PROGRAMS)) {
    define[name] = JSON.stringify(await textOf({ ...options, plugins: [inlineXxhash, ...plugins] }));
  }
  return define;
}

function postMortemAs(expression) {
  const contents = `export default ${expression};`;
  return { name: 'post-mortem', setup: (build) => build.onLoad({ filter: /for-bots\.ts$/ }, () => ({ contents })) };
}

/** An esbuild plugin. See src/postmortem/on-demand.ts. */
export async function postMortemAsText() {
  const entryPoints = ['src/postmortem/for-bots.ts'];
  const text = await textOf({ entryPoints, format: 'iife', globalName: 'built', plugins: [leanBuiltins] });
  return postMortemAs(JSON.stringify(`${text}return built.default`));
}

/** An esbuild plugin for the watchdog's worker, which is handed that text. */
export const postMortemFromWorkerData = postMortemAs(`require('node:worker_threads').workerData.postMortem`);
