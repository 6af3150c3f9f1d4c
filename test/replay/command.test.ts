import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { blackbox, startScript } from '../support/processes.js';
import { scratchFolder } from '../support/folders.js';
import { recorded } from './recorded.js';
import { AGENT_CALLS, HOSTILE } from './sample-trails.js';

const UNTIL_DENIAL = AGENT_CALLS.slice(0, 8);

test('piped, it prints the latest incident once, as plain text', async () => {
  const { dir } = await recorded(UNTIL_DENIAL);
  const { stdout, stderr, status } = blackbox(['replay', '--before', '2'], { env: { BLACKBOX_DIR: dir } });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  expect(stdout).toMatch(/Incident 2 of 2[^]*Calls before it\n.*\[Edit\].*\n.*\[Bash\].*\n\n┃ ⊘ DENIAL/);
  expect(stdout).not.toContain('\x1b');
});

test('the language comes from the locale, unless --lang names it', async () => {
  const { path } = await recorded(UNTIL_DENIAL);
  const env = { LC_ALL: 'ko_KR.UTF-8' };
  expect(blackbox(['replay', path], { env }).stdout).toMatch(/기록 8건[^]*사고 2\/2[^]*⊘ 거부/);
  expect(blackbox(['replay', path, '--lang', 'en'], { env }).stdout).toContain('Incident 2 of 2');
});

test('a running call becomes an incident when its writer is killed', async () => {
  const dir = scratchFolder();
  const bot = startScript(`
    (await openRecorder({ dir: ${JSON.stringify(dir)} })).begin({ tool: 'hang' });
    console.log('begun');
    setInterval(() => {}, 1000);`);
  await bot.printed('begun');
  const view = () => JSON.parse(blackbox(['replay', dir, '--json']).stdout);
  expect(view()).toMatchObject({ rows: [{ state: 'running' }], incidents: [] });
  await bot.kill();
  expect(view().incidents).toMatchObject([{ n: 1, kind: 'inFlight', root: true }]);
});

test('a line altered on the disk shows as a break', async () => {
  const { path } = await recorded(UNTIL_DENIAL);
  const copy = join(scratchFolder(), 'altered.jsonl');
  writeFileSync(copy, readFileSync(path, 'utf8').replace('total.ts', 'other.ts'));
  expect(blackbox(['replay', copy]).stdout).toMatch(/chain broken at 9[^]*chain break: line 9 altered/);
});

test('--html writes the page, prints its path, and replaces an older page', async () => {
  const { path } = await recorded(UNTIL_DENIAL);
  const file = join(scratchFolder(), 'page.html');
  expect(blackbox(['replay', path, '--html', file]).stdout).toBe(`${file}\n`);
  expect(JSON.parse(blackbox(['replay', path, '--html', file, '--lang', 'ko', '--json']).stdout)).toEqual({
    path: file,
  });
  expect(readFileSync(file, 'utf8')).toMatch(/<html lang="ko">[^]*BLACKBOX v1 root/);
});

test('--html never replaces a snapshot', async () => {
  const { dir, path } = await recorded(UNTIL_DENIAL);
  const before = readFileSync(path);
  const { status, stderr } = blackbox(['replay', '--html', path], { env: { BLACKBOX_DIR: dir } });
  expect(status).toBe(2);
  expect(stderr).toContain('exists and is not an .html file');
  expect(readFileSync(path)).toEqual(before);
});

test.each([
  [['--before', '0'], 'from 1 to 20'],
  [['--before', '21'], 'from 1 to 20'],
  [['--lang', 'fr'], 'en, ko'],
  [['--html', 'no-folder/page.html'], 'no-folder/page.html cannot be written'],
  [['no-such.jsonl'], 'no-such.jsonl does not exist'],
])('%j is refused with its cause', async (args, cause) => {
  const { dir } = await recorded([]);
  const { status, stdout, stderr } = blackbox(['replay', ...args], { cwd: dir, env: { BLACKBOX_DIR: dir } });
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(cause);
});

test.each(['replay', 'report', 'show', 'list'])(
  '%s shows escapes in recorded text, and sends none',
  async (command) => {
    const { dir } = await recorded([[HOSTILE, { command: HOSTILE }, { code: HOSTILE, error: HOSTILE }]], HOSTILE);
    for (const flags of [[], ['--json']]) {
      const { stdout, stderr } = blackbox([command, dir, ...flags]);
      expect(stdout).toContain('\\u001b');
      expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  },
);
