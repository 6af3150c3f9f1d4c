// The entry points that `exports` in package.json names.
export const BESIDE_A_RECORDER = {
  mcp: 'src/sources/mcp/index.ts',
  fetch: 'src/sources/fetch.ts',
  ai: 'src/sources/ai.ts',
  'openai-agents': 'src/sources/openai-agents.ts',
  langchain: 'src/sources/langchain.ts',
  otel: 'src/sources/otel.ts',
  rerun: 'src/rerun/index.ts',
};
export const LIBRARY = { index: 'src/index.ts', receipt: 'src/receipt/index.ts', ...BESIDE_A_RECORDER };
export const REGISTER = { register: 'src/sources/register/index.ts' };

/** The files in `dist` that hold their types. */
export const TYPES = /\.d\.c?ts$/;
