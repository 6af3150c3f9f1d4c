// The package as a user gets it: packed, and installed outside the checkout.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json';
import { scratchFolder } from '../support/folders.js';
import { ENV, ROOT } from '../support/processes.js';

const project = fs.mkdtempSync(join(tmpdir(), 'blackbox-'));
const run = (command, ...args) =>
  execFileSync(command, args, { cwd: project, env: ENV, encoding: 'utf8', stdio: 'pipe' });
const write = (name, text) => fs.writeFileSync(join(project, name), text);
const SUBPATHS = Object.keys(manifest.exports)
  .filter((path) => !['./package.json', './register'].includes(path))
  .map((path) => `black-box-recorder${path.slice(1)}`);

beforeAll(() => {
  // A copy without `prepare`, which would build again under the tests that run beside this one.
  const staged = join(project, 'staged');
  for (const name of [...manifest.files, 'README.md', 'LICENSE'])
    fs.cpSync(join(ROOT, name), join(staged, name), { recursive: true });
  write('staged/package.json', JSON.stringify({ ...manifest, scripts: {} }));
  write('package.json', '{ "private": true }');
  run('npm', 'install', '--prefer-offline', '--no-audit', `./${run('npm', 'pack', '--silent', './staged').trim()}`);
});
afterAll(() => fs.rmSync(project, { recursive: true }));

test("the README's first example runs, and the installed command prints its report", () => {
  const [, example] = /```js\n(.*?)```/s.exec(fs.readFileSync(join(ROOT, 'README.md'), 'utf8'));
  const api = `const api = { move: async () => { throw Object.assign(new Error('slow down'), { code: 'RATE_LIMITED' }); } };`;
  write('bot.mjs', `${api}\n${example}`);
  const printed = run(process.execPath, 'bot.mjs');
  expect(printed).toMatch(/chain ok\n.*root: n \d+ tool move code RATE_LIMITED\n.*\n.*caught_by pacing/);
  expect(run(join(project, 'node_modules/.bin/blackbox'), 'report')).toBe(printed);
});

test('register loads by either flag, and gives its recorder to either module system', () => {
  const specifier = 'black-box-recorder/register';
  const same = `import('${specifier}').then(({ recorder }) => console.log(recorder.trail().writer, recorder === require('${specifier}').recorder))`;
  for (const flag of ['--require', '--import'])
    expect(run(process.execPath, flag, specifier, '-e', same)).toBe('live true\n');
});

test('every subpath loads by import and by require, with the same exports and no framework installed', () => {
  const names = (load) =>
    `console.log(JSON.stringify(await Promise.all(${JSON.stringify(SUBPATHS)}.map(async (path) => Object.keys(await ${load}(path)).sort()))))`;
  const imported = run(process.execPath, '--input-type=module', '-e', names('import'));
  expect(run(process.execPath, '-e', `(async () => ${names('require')})()`)).toBe(imported);
  expect(JSON.parse(imported)[0]).toEqual([
    'BlackboxError',
    'analyze',
    'classifyResult',
    'formatReport',
    'load',
    'openRecorder',
  ]);
});

test('nothing runs at an install, and nothing installed is native', () => {
  expect(Object.keys(manifest.scripts).filter((name) => /install$/.test(name))).toEqual([]);
  const { packages } = JSON.parse(fs.readFileSync(join(project, 'package-lock.json'), 'utf8'));
  expect(Object.values(packages).filter(({ hasInstallScript }) => hasInstallScript)).toEqual([]);
  expect(
    fs.readdirSync(join(project, 'node_modules'), { recursive: true }).filter((name) => name.endsWith('.node')),
  ).toEqual([]);
});

test.for(['mts', 'cts'])(
  "in a .%s file without Node's types, call and wrap keep a function's signature",
  (extension) => {
    write(
      `types.${extension}`,
      `import { openRecorder } from 'black-box-recorder';
    export async function main() {
      await using recorder = await openRecorder();
      const count: number = await recorder.call('count', {}, async () => 1, { classify: (value) => ({ ok: value > 0 }) });
      const move = recorder.wrap('move', function (this: { side: string }, to: string, wait?: number) { return { to, wait }; });
      const { to } = await move.call({ side: 'white' }, 'e4');
      // @ts-expect-error
      await move.call({ side: 'white' }, 4);
      // @ts-expect-error
      const text: string = await recorder.call('count', {}, () => 1);
      const ask = recorder.wrap('ask', () => Object.assign(Promise.resolve(1), { cancel() {} }));
      ask().cancel();
      const generic = <Value,>(fn: () => Value): (() => Promise<Awaited<Value>>) => recorder.wrap('any', fn);
      return [count, to.length, text, (await ask()) + (await generic(() => 1)())];
    }`,
    );
    const flags = [
      '--noEmit',
      '--strict',
      '--module',
      'nodenext',
      '--target',
      'es2022',
      '--lib',
      'es2022,esnext.disposable',
    ];
    const { stdout } = spawnSync(
      process.execPath,
      [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, `types.${extension}`],
      { cwd: project, encoding: 'utf8' },
    );
    expect(stdout).toBe('');
  },
);

test('the example bot is frozen by its pacing guard, and prints why', () => {
  const env = { ...ENV, BLACKBOX_DIR: scratchFolder() };
  const { stdout } = spawnSync(process.execPath, [join(ROOT, 'examples/arena-bot.js')], { env, encoding: 'utf8' });
  expect(stdout).toMatch(
    /freeze pacing RED .* chain ok\n.*root: n 22 tool move code RATE_LIMITED\n.*then: retry x2.*\n.*caught_by pacing fix wait/,
  );
});
