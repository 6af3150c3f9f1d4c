import { join } from 'node:path';
import { build } from 'esbuild';
import { ROOT } from './processes.js';

// The packages' CommonJS code requires Node's own modules.
const REQUIRE =
  "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);";

/** Makes one minified file in `folder` of a bot and all its packages, and returns its path. */
export async function bundle(entry, folder) {
  const outfile = join(folder, 'bundle.mjs');
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
    format: 'esm',
    banner: { js: REQUIRE },
    nodePaths: [`${ROOT}node_modules`],
    external: ['pg-native'],
    // `route.js` imports the recorder's parts by a computed name, so it stays where it is.
    plugins: [
      {
        name: 'route',
        setup: ({ onResolve }) =>
          onResolve({ filter: /^\.\/route\.js$/ }, ({ path, resolveDir }) => ({
            path: join(resolveDir, path),
            external: true,
          })),
      },
    ],
    logLevel: 'error',
  });
  return outfile;
}
