// Type-checks each ```ts block of the docs as a module of its own, against the built package and the real frameworks.
// Names that a block leaves to the reader are declared in a comment just above it, which a page does not show:
//   <!-- declare const model: import('ai').LanguageModel; -->
// `recorder` is always declared.
// It also checks that each relative link leads to a file, and to a heading if it names one.
// A page in docs/ is read in the installed package too, so it may link only to what is packed.
// Usage: npm run build && node scripts/check-docs.js [pages; by default all of them]
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import ts from 'typescript';

const ROOT = fileURLToPath(new URL('..', import.meta.url));
const PACKED = ['README.md', ...JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8')).files];
const GLOBALS = "declare const recorder: import('black-box-recorder').Recorder;";
const BLOCK = /(?:<!--\s*(declare\b(?:(?!-->)[^])*)-->\s*)?^[ \t]*```(?:ts|typescript)\b.*\n([^]*?)^[ \t]*```/dgm;
const OPTIONS = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.NodeNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  lib: ['lib.esnext.d.ts'],
  types: ['node'],
  strict: true,
  skipLibCheck: true,
  noEmit: true,
};

function defaultPages() {
  const docs = readdirSync(join(ROOT, 'docs')).filter((name) => name.endsWith('.md'));
  const others = ['README.md', 'README.ko.md', 'CHANGELOG.md', 'CONTRIBUTING.md', 'bench/README.md'];
  return [...others, ...docs.map((name) => join('docs', name))].map((page) => join(ROOT, page));
}

/** Each module is its page with all else left blank, so that errors have the page's line numbers. */
function modulesOf(page) {
  const text = new TextDecoder().decode(readFileSync(page)).replaceAll('\r\n', '\n');
  return Array.from(text.matchAll(BLOCK), ({ indices: [, declarations, code] }) => {
    let source = '';
    let from = 0;
    for (const [start, end] of declarations ? [declarations, code] : [code]) {
      source += text.slice(from, start).replace(/[^\n]/g, '') + text.slice(start, end);
      from = end;
    }
    return { page, source };
  });
}

function prose(page) {
  return readFileSync(page, 'utf8').replace(/^[ \t]*(`{3,})[^]*?^[ \t]*\1/gm, '');
}

function anchorsOf(page) {
  return Array.from(prose(page).matchAll(/^#+ (.+)/gm), ([, heading]) =>
    heading
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
}

const topOf = (path) => relative(ROOT, path).split(sep)[0];

function brokenLinks(page) {
  const links = prose(page).matchAll(/\]\((?!\w+:)([^)#\s]*)(?:#([^)\s]+))?\)/g);
  return [...links].flatMap(([link, path, anchor]) => {
    const target = path ? join(dirname(page), path) : page;
    const isThere = existsSync(target) && (topOf(page) !== 'docs' || PACKED.includes(topOf(target)));
    const leadsSomewhere = isThere && (!anchor || anchorsOf(target).includes(anchor));
    return leadsSomewhere ? [] : `${relative('.', page)}: ${link.slice(2, -1)} leads nowhere`;
  });
}

const pages = process.argv.length > 2 ? process.argv.slice(2).map((page) => resolve(page)) : defaultPages();
const modules = pages.flatMap(modulesOf);
// They stand in the package's root, where its own name resolves through its `exports`.
const files = new Map(modules.map((module, index) => [join(ROOT, `block-${index}.mts`), module]));
files.set(join(ROOT, 'block-globals.d.ts'), { source: GLOBALS });

const host = ts.createCompilerHost(OPTIONS);
host.getCurrentDirectory = () => ROOT;
host.readFile = (path) => files.get(resolve(path))?.source ?? ts.sys.readFile(path);
const program = ts.createProgram([...files.keys()], OPTIONS, host);
const problems = ts.getPreEmitDiagnostics(program);

for (const { file, start, messageText } of problems) {
  const page = file && (files.get(resolve(file.fileName))?.page ?? file.fileName);
  const place = file ? `${relative('.', page)}:${file.getLineAndCharacterOfPosition(start).line + 1}: ` : '';
  console.error(place + ts.flattenDiagnosticMessageText(messageText, '\n'));
}
const broken = pages.flatMap(brokenLinks);
for (const message of broken) console.error(message);
const errors = problems.length + broken.length;
console.log(`Checked ${modules.length} TypeScript blocks in ${pages.length} pages. Errors: ${errors}.`);
if (errors > 0 || modules.length === 0) process.exitCode = 1;
