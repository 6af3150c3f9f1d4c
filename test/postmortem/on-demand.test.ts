import fs from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/folders.js';
import { ROOT, start } from '../support/processes.js';
import { makeProject, NODE } from '../support/project.js';

/** Prints the text of each script that V8 has been given, but for Node's own. */
const PRINT_SCRIPTS = `const session = new (process.getBuiltinModule('node:inspector').Session)();
  const texts = [];
  session.connect();
  session.on('Debugger.scriptParsed', ({ params: { url, scriptId } }) => {
    if (url.startsWith('node:')) return;
    session.post('Debugger.getScriptSource', { scriptId }, (_, { scriptSource }) => texts.push(scriptSource));
  });
  session.post('Debugger.enable');
  session.disconnect();
  process.getBuiltinModule('node:fs').writeFileSync('scripts.json', JSON.stringify(texts));`;

const ONLY_FOR_READERS = {
  // Its text has short names.
  'the post-mortem as code': /function diagnose\(/,
  'the post-mortem, compiled from its text': /^\(function anonymous\(/,
  // Two in a row, since the redactor knows some Korean names of secrets. The build escapes them.
  'Korean words': /(?:(?:\\+u[A-D][\dA-F]{3}){2,} ){2}/,
  'the page': /<!doctype html>/i,
};

async function readerPartsAfter(context, name, source) {
  const { cwd, run } = makeProject(context, { [name]: `${source}; ${PRINT_SCRIPTS}` });
  expect(await run([NODE, name])).toMatchObject({ status: 0, stderr: '' });
  return partsIn(JSON.parse(fs.readFileSync(join(cwd, 'scripts.json'), 'utf8')));
}

const partsIn = (texts) =>
  Object.keys(ONLY_FOR_READERS).filter((part) => texts.some((text) => ONLY_FOR_READERS[part].test(text)));

const RECORD = `recorder.record({ tool: 'move', ok: false, code: 'ILLEGAL' }); recorder.snapshot()`;
const OPEN = 'const recorder = await library.openRecorder({ watchdog: true })';
const IMPORT = `import * as library from 'black-box-recorder'; ${OPEN}`;

test.for([
  ['import', 'bot.mjs', IMPORT],
  [
    'require',
    'bot.mjs',
    `const library = (await import('node:module')).createRequire(import.meta.url)('black-box-recorder'); ${OPEN}`,
  ],
  ['register', 'bot.cjs', `const { recorder } = require('black-box-recorder/register')`],
])('a bot that only records parses no post-mortem, page or Korean, with %s', async ([, name, opening], context) => {
  expect(await readerPartsAfter(context, name, `${opening}; ${RECORD}`)).toEqual([]);
});

test('each of those parts is found where it is used', async (context) => {
  expect(await readerPartsAfter(context, 'bot.mjs', `${IMPORT}; library.analyze(recorder.trail())`)).toEqual([
    'the post-mortem, compiled from its text',
  ]);
  expect(partsIn([fs.readFileSync(`${ROOT}dist/main.js`, 'utf8')])).toEqual([
    'the post-mortem as code',
    'Korean words',
    'the page',
  ]);
});

test.each([
  ['installed', []],
  ['installed', ['--disallow-code-generation-from-strings']],
  ['bundled', []],
])('a crash is reported with the %s package deleted and no free descriptor %j', async (form, flags) => {
  const cwd = scratchFolder();
  fs.cpSync(`${ROOT}dist`, join(cwd, 'app/dist'), { recursive: true });
  const bot = join(cwd, 'app/bot.cjs');
  fs.writeFileSync(
    bot,
    `const fs = require('node:fs');
    const { analyze, openRecorder } = require('./dist/index.cjs');
    openRecorder({ printReport: true }).then((recorder) => {
      process.on('exit', () => fs.writeSync(1, analyze(recorder.trail()).root.code));
      process.stderr;
      fs.rmSync('app', { recursive: true });
      process.chdir('/');
      for (;;) fs.openSync('/dev/null');
    });`,
  );
  if (form === 'bundled')
    buildSync({ entryPoints: [bot], outfile: bot, allowOverwrite: true, bundle: true, minify: true, platform: 'node' });
  const ended = await start('sh', ['-c', 'ulimit -n 64; exec "$@"', 'sh', NODE, ...flags, bot], { cwd }).ended;
  expect(ended).toMatchObject({ status: 1, stdout: 'EMFILE' });
  expect(ended.stderr).toMatch(/^BLACKBOX v1 root: n 1 tool \w+ code EMFILE$/m);
});
