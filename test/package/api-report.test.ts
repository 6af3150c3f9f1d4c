// Whatever this report lists is promised to users. A change to it must only ever add.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import manifest from '../../package.json';
import { blackbox, ROOT } from '../support/processes.js';

const DIST = join(ROOT, 'dist');
const withoutHash = (text) => text.replace(/\b([a-z]+)-[\w-]{8}(?=\.(js|d\.ts))/g, 'shared-$1');

/** A declaration file without its comments, and without the short names that the bundler gives to shared types. */
function declarations(name) {
  const source = ts.createSourceFile(name, readFileSync(join(DIST, name), 'utf8'), ts.ScriptTarget.Latest);
  const isShared = name !== withoutHash(name);
  const statements = source.statements.filter(
    (node) => !ts.isImportDeclaration(node) && !(isShared && ts.isExportDeclaration(node)),
  );
  const text = ts.createPrinter({ removeComments: true }).printFile(ts.factory.updateSourceFile(source, statements));
  return withoutHash(text).replace(/\b\w as /g, '');
}

const section = (title, language, text) => `## ${title}\n\n\`\`\`${language}\n${text}\`\`\`\n`;

test('the exports, their types and the flags are those of the committed report', async () => {
  const types = readdirSync(DIST)
    .filter((name) => name.endsWith('.d.ts'))
    .sort();
  const commands = [...blackbox(['--help']).stdout.matchAll(/^ {2}([a-z]+) /gm)]
    .map(([, name]) => name)
    .filter((name) => name !== 'help');
  const report = [
    '# API report\n',
    section('Subpaths', '', `${Object.keys(manifest.exports).join('\n')}\n`),
    ...types.map((name) => section(withoutHash(name), 'ts', declarations(name))),
    ...commands.map((name) => section(`blackbox ${name}`, '', blackbox([name, '--help']).stdout)),
  ];
  await expect(report.join('\n')).toMatchFileSnapshot('api-report.md');
});
