import { existsSync, readFileSync, rmSync } from 'node:fs';
import { defineConfig } from 'tsup';
import { embeddedPrograms } from './scripts/embedded.js';

const LIBRARY = {
  index: 'src/index.ts',
  receipt: 'src/postmortem/receipt/index.ts',
  mcp: 'src/adapters/mcp/index.ts',
  fetch: 'src/adapters/fetch.ts',
  ai: 'src/adapters/ai.ts',
  'openai-agents': 'src/adapters/openai-agents.ts',
  langchain: 'src/adapters/langchain.ts',
  otel: 'src/adapters/otel.ts',
};
const present = (entries) => Object.fromEntries(Object.entries(entries).filter(([, path]) => existsSync(path)));
const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const shared = {
  target: 'node20',
  removeNodeProtocol: false,
  splitting: false,
  silent: true,
  define: embeddedPrograms(),
};

rmSync('dist', { recursive: true, force: true });

export default defineConfig([
  // Each entry is one file: a start then reads as few as it can.
  { ...shared, entry: present(LIBRARY), format: ['esm', 'cjs'], dts: !process.env.NO_DTS },
  { ...shared, entry: { main: 'src/cli/main.ts' }, format: 'esm' },
  { ...shared, entry: { bin: 'src/cli/bin.ts' }, format: 'cjs', bundle: false },
  ...(existsSync('src/claude-code/hook/main.ts')
    ? [
        {
          ...shared,
          entry: { hook: 'src/claude-code/hook/main.ts' },
          format: 'cjs',
          noExternal: Object.keys(dependencies),
        },
      ]
    : []),
]);
