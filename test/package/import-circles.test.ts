import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Linter } from 'eslint';
import typescript from 'typescript-eslint';
import { expect, test } from 'vitest';
import { noImportCircle } from '../../scripts/no-import-circle.js';
import { scratchFolder } from '../support/folders.js';

/** What the rule says of `a.ts`. */
function complaintsAbout(files) {
  const cwd = scratchFolder();
  for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, `${name}.ts`), text);
  const config = {
    files: ['*.ts'],
    languageOptions: { parser: typescript.parser },
    plugins: { local: { rules: { circle: noImportCircle } } },
    rules: { 'local/circle': 'error' },
  };
  return new Linter({ cwd }).verify(files.a, config, join(cwd, 'a.ts')).map(({ line, message }) => [line, message]);
}

test.each([
  "import { a } from './a.js';",
  "import type { A } from './a.js';",
  "export * from './a.js';",
  "type A = import('./a.js').A;",
  "await import('./a.js');",
])('the linter finds a circle that is closed by %s', (c) => {
  const files = { a: "import './d.js';\nimport './b.js';", b: "import './d.js'; import './c.js';", c, d: '' };
  expect(complaintsAbout(files)).toEqual([[2, 'This import leads back here: b.ts → c.ts → a.ts.']]);
});

test('a file that only imports a circle, or that a comment names, is in none', () => {
  const files = { a: "import './b.js';", b: "import './c.js';", c: "import './b.js'; // import './a.js';" };
  expect(complaintsAbout(files)).toEqual([]);
});
