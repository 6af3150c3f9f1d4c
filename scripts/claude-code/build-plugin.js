// Builds plugin/dist, which is committed so that the plugin installs from a plain clone.
// With --check it writes nothing, and fails if what is committed is stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { build } from 'esbuild';
import { bundledPackages, notices } from '../notices.js';
import { inlineXxhash } from '../inline-xxhash.js';
import { leanBuiltins } from '../lean-builtins.js';

const FOR_NODE = { platform: 'node', format: 'cjs', target: 'node20', plugins: [leanBuiltins, inlineXxhash] };
const BUNDLES = {
  'plugin/dist/hook.cjs': { ...FOR_NODE, entryPoints: ['src/claude-code/hook/main.ts'] },
  'plugin/dist/reader.cjs': { ...FOR_NODE, entryPoints: ['src/claude-code/plugin/reader.ts'] },
  'plugin/dist/mod.js': { format: 'esm', target: 'es2023', entryPoints: ['src/claude-code/plugin/mod.ts'] },
};
const MANIFEST = 'plugin/.claude-plugin/plugin.json';

async function bundle(options) {
  const { outputFiles, metafile } = await build({
    ...options,
    ...{ bundle: true, write: false, metafile: true, absWorkingDir: process.cwd() },
    // Each module's path is in a comment, and must be the same in every checkout.
    preserveSymlinks: true,
    banner: { js: '// Built by scripts/claude-code/build-plugin.js. Do not edit.' },
  });
  return outputFiles[0].text + notices(['.', ...bundledPackages(Object.values(metafile.outputs)[0])]);
}

/** Claude Code updates an installed plugin only when its version changes. */
function manifest() {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  return readFileSync(MANIFEST, 'utf8').replace(/"version": ".*"/, `"version": "${version}"`);
}

const { check } = parseArgs({ options: { check: { type: 'boolean' } } }).values;
process.chdir(fileURLToPath(new URL('../..', import.meta.url)));
const files = [[MANIFEST, manifest()]];
for (const [path, options] of Object.entries(BUNDLES)) files.push([path, await bundle(options)]);
for (const [path, text] of files) {
  if (existsSync(path) && readFileSync(path, 'utf8') === text) continue;
  if (check) {
    console.error(`${path} is stale. Run: npm run build:plugin`);
    process.exitCode = 1;
  } else {
    mkdirSync('plugin/dist', { recursive: true });
    writeFileSync(path, text);
  }
}
