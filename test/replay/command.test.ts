import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { command, freshFolder } from '../cli/concurrent.js';
import { startScript } from '../support/processes.js';
import { recorded } from './recorded.js';
import { AGENT_CALLS, HOSTILE } from './sample-trails.js';

const UNTIL_DENIAL = AGENT_CALLS.slice(0, 8);

test.concurrent('piped, it prints the latest incident once, as plain text', async () => {
  const { dir } = await recorded(UNTIL_DENIAL);
  const { stdout, stderr, status } = await command(['replay', '--before', '2'], { env: { BLACKBOX_DIR: dir } });
  expect({ status, stderr }).toEqual({
    status: 0,
    stderr: expect.stringMatching(/^Reading the newest snapshot, .*\n$/),
  });
  expect(stdout).toMatch(/Incident 2 of 2[^]*Calls before it\n.*\[Edit\].*\n.*\[Bash\].*\n\n┃ ⊘ DENIAL/);
  expect(stdout).not.toContain('\x1b');
});

test.concurrent('the language comes from the locale, unless --lang names it', async () => {
  const { path } = await recorded(UNTIL_DENIAL);
  const env = { LC_ALL: 'ko_KR.UTF-8' };
  expect((await command(['replay', path], { env })).stdout).toMatch(/기록 8건[^]*사고 2\/2[^]*⊘ 거부/);
  expect((await command(['replay', path, '--lang', 'en'], { env })).stdout).toContain('Incident 2 of 2');
});

test('a running call becomes an incident when its writer is killed', async () => {
  const dir = freshFolder();
  const bot = startScript(`
    (await openRecorder({ dir: ${JSON.stringify(dir)} })).begin({ tool: 'hang' });
    console.log('begun');
    setInterval(() => {}, 1000);`);
  await bot.printed('begun');
  const view = async () => JSON.parse((await command(['replay', dir, '--json'])).stdout);
  expect(await view()).toMatchObject({ rows: [{ state: 'running' }], incidents: [] });
  await bot.kill();
  expect((await view()).incidents).toMatchObject([{ n: 1, kind: 'inFlight', root: true }]);
});

test.concurrent(
  'a folder gives the incident that report gives, though it has left the ring, and --ring gives the ring',
  async () => {
    const calm = Array.from({ length: 20 }, (_, step) => ['step', { step }, { ok: true }]);
    const { dir, path } = await recorded(
      [...AGENT_CALLS.slice(-2), ['pacing', {}, { kind: 'guard', note: 'GREEN' }], ...calm],
      'test',
      { capacity: 4 },
    );
    rmSync(path);
    const verdictOf = async (...args) => JSON.parse((await command([...args, dir, '--json'])).stdout).verdict;
    const { ok, text } = await verdictOf('report');
    expect(await verdictOf('replay')).toMatchObject({ ok: false, text });
    expect([ok, (await verdictOf('replay', '--ring')).ok]).toEqual([false, true]);
  },
);

test.concurrent('a line altered on the disk shows as a break', async () => {
  const { path } = await recorded(UNTIL_DENIAL);
  const copy = join(freshFolder(), 'altered.jsonl');
  writeFileSync(copy, readFileSync(path, 'utf8').replace('total.ts', 'other.ts'));
  expect((await command(['replay', copy])).stdout).toMatch(/chain broken at 9[^]*chain break: entry 9 altered/);
});

test.concurrent('--html writes the page, prints its path, and replaces an older page', async () => {
  const { path } = await recorded(UNTIL_DENIAL);
  const file = join(freshFolder(), 'page.html');
  expect((await command(['replay', path, '--html', file])).stdout).toBe(`${file}\n`);
  expect(JSON.parse((await command(['replay', path, '--html', file, '--lang', 'ko', '--json'])).stdout)).toEqual({
    path: file,
  });
  expect(readFileSync(file, 'utf8')).toMatch(/<html lang="ko">[^]*BLACKBOX v1 root/);
});

test.concurrent('--html never replaces a snapshot', async () => {
  const { dir, path } = await recorded(UNTIL_DENIAL);
  const before = readFileSync(path);
  const { status, stderr } = await command(['replay', '--html', path], { env: { BLACKBOX_DIR: dir } });
  expect(status).toBe(2);
  expect(stderr).toContain('exists and is not an .html file');
  expect(readFileSync(path)).toEqual(before);
});

test.concurrent.each([
  [['--before', '0'], 'from 1 to 20'],
  [['--before', '21'], 'from 1 to 20'],
  [['--lang', 'fr'], 'en, ko'],
  [['--html', 'no-folder/page.html'], 'no-folder/page.html cannot be written'],
  [['no-such.jsonl'], 'no-such.jsonl does not exist'],
])('%j is refused with its cause', async (args, cause) => {
  const { dir } = await recorded([]);
  const { status, stdout, stderr } = await command(['replay', ...args], { cwd: dir, env: { BLACKBOX_DIR: dir } });
  expect({ status, stdout }).toEqual({ status: 2, stdout: '' });
  expect(stderr).toContain(cause);
});

test.concurrent.each(['replay', 'report', 'show', 'list'])(
  '%s shows escapes in recorded text, and sends none',
  async (name) => {
    const { dir } = await recorded([[HOSTILE, { command: HOSTILE }, { code: HOSTILE, error: HOSTILE }]], HOSTILE);
    for (const flags of [[], ['--json']]) {
      const { stdout, stderr } = await command([name, dir, ...flags]);
      expect(stdout).toContain('\\u001b');
      expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
    }
  },
);
