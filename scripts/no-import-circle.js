// An ESLint rule: no file may import itself through other files. Imports of types count, and so does `import()`.
import { readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

/** By path. An editor keeps the linter running, so an entry holds only until its file changes. */
const cache = new Map();

/** The files of the project that a source text imports, each with its place in the text. */
function importsIn(text, path) {
  return ts
    .preProcessFile(text, true, true)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName, pos }) => ({ target: resolve(dirname(path), fileName.replace(/\.js$/, '.ts')), pos }));
}

function importsOf(path) {
  const changedMs = statSync(path, { throwIfNoEntry: false })?.mtimeMs;
  if (changedMs === undefined) return [];
  if (cache.get(path)?.changedMs !== changedMs) {
    cache.set(path, { changedMs, imports: importsIn(readFileSync(path, 'utf8'), path) });
  }
  return cache.get(path).imports;
}

/** The shortest chain of imports from one file to another. `cleared` holds files that are known not to lead there. */
function chainBetween(from, to, cleared) {
  const chains = new Map([[from, [from]]]);
  for (const [path, chain] of chains) {
    if (path === to) return chain;
    if (cleared.has(path)) continue;
    for (const { target } of importsOf(path)) if (!chains.has(target)) chains.set(target, [...chain, target]);
  }
  for (const path of chains.keys()) cleared.add(path);
  return undefined;
}

export const noImportCircle = {
  meta: { type: 'problem', schema: [], messages: { circle: 'This import leads back here: {{chain}}.' } },
  create: ({ cwd, filename, sourceCode, report }) => ({
    Program() {
      const cleared = new Set();
      for (const { target, pos } of importsIn(sourceCode.text, filename)) {
        const chain = chainBetween(target, filename, cleared)?.map((path) => relative(cwd, path));
        if (chain)
          report({ loc: sourceCode.getLocFromIndex(pos), messageId: 'circle', data: { chain: chain.join(' → ') } });
      }
    },
  }),
};
