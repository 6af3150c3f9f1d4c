import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';
import { noImportCircle } from './scripts/no-import-circle.js';

// A folder of src imports only the folders before it in this list.
const LAYERS = [
  'chain',
  'outcome',
  'redact',
  'fields',
  'postmortem',
  'receipt',
  'ring',
  'snapshot',
  'rerun',
  'recorder',
  'sources',
  'incidents',
  'supervise',
  'import',
  'replay',
  'claude-code',
  'cli',
];
const WITHOUT_IO = ['chain', 'outcome', 'redact', 'fields', 'postmortem', 'receipt'];

function importRules(layer, position) {
  // These two are one layer: a line says what failed, and a failure is stored in a line.
  const later = [...LAYERS.slice(Math.max(position, LAYERS.indexOf('outcome')) + 1), 'index\\.js'];
  const patterns = [
    { regex: `^(\\.\\./)+(${later.join('|')})(/|$)`, message: `${layer} imports only earlier layers.` },
  ];
  if (WITHOUT_IO.includes(layer)) {
    patterns.push({ regex: '^(node:(fs|net|child_process)|write-file-atomic)', message: `${layer} does no I/O.` });
  }
  return { files: [`src/${layer}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default typescript.config(
  { ignores: ['dist', 'plugin/dist', '**/node_modules'] },
  js.configs.recommended,
  typescript.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }] },
  },
  {
    files: ['src/**/*.ts'],
    plugins: { local: { rules: { 'no-import-circle': noImportCircle } } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      'local/no-import-circle': 'error',
    },
  },
  {
    files: ['**/*.cjs', 'src/cli/bin.ts', 'src/sources/register/entry.ts'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
  LAYERS.map(importRules),
);
