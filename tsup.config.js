import { mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { defineConfig } from 'tsup';
import { embeddedPrograms, postMortemAsText, postMortemFromWorkerData } from './scripts/embedded.js';
import { BESIDE_A_RECORDER, LIBRARY, REGISTER, TYPES } from './scripts/entry-points.js';
import { sharingAllOf } from './scripts/few-chunks.js';
import { inlineXxhash } from './scripts/inline-xxhash.js';
import { leanBuiltins } from './scripts/lean-builtins.js';
import { notices } from './scripts/notices.js';

// `register` loads in three steps, each of which may be the last: entry.ts, preload.ts and sources.ts.
const SOURCES = { sources: 'src/sources/register/sources.ts' };
const LOADED_FIRST = { preload: 'src/sources/register/preload.ts', inherited: 'src/supervise/inherited.ts' };
const COMMAND = { main: 'src/cli/main.ts' };
// Finding a package takes longer than running these, and every bot's start needs them. devalue has no CommonJS build.
const INLINED = ['fast-json-stable-stringify', 'xxhash-wasm', 'devalue', 'eventsource-parser'];

const shared = {
  target: 'node20',
  removeNodeProtocol: false,
  splitting: true,
  silent: true,
  define: await embeddedPrograms([postMortemFromWorkerData]),
  noExternal: INLINED,
  esbuildPlugins: [
    leanBuiltins,
    inlineXxhash,
    await postMortemAsText(),
    sharingAllOf(LIBRARY.index, Object.values({ ...BESIDE_A_RECORDER, ...SOURCES, ...COMMAND })),
  ],
  // Less text parses sooner. Names are kept and lines stay short, so that a stack trace can still be read.
  minifyWhitespace: true,
  minifySyntax: true,
  esbuildOptions: (options) => void (options.lineLimit = 200),
};

const unbundled = { ...shared, bundle: false, splitting: false };

mkdirSync('dist', { recursive: true });
for (const name of readdirSync('dist')) if (!TYPES.test(name)) rmSync(`dist/${name}`);
writeFileSync('dist/LICENSES.txt', notices(INLINED.map((name) => `node_modules/${name}`)));

export default defineConfig([
  { ...shared, format: 'esm', entry: { ...LIBRARY, ...COMMAND } },
  // With `treeshake`, Rollup turns the chunks into CommonJS. Without it Sucrase does, which breaks minified `??`.
  {
    ...shared,
    format: 'cjs',
    treeshake: true,
    entry: { ...LIBRARY, ...SOURCES, hook: 'src/claude-code/hook/main.ts' },
  },
  { ...shared, format: 'cjs', entry: LOADED_FIRST, splitting: false },
  { ...unbundled, format: 'cjs', entry: { bin: 'src/cli/bin.ts', register: 'src/sources/register/entry.ts' } },
  { ...unbundled, format: 'esm', entry: REGISTER },
]);
