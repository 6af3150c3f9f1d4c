// Runs a bot with and without the recorder, and requires that nobody could tell the runs apart.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { load } from '../../src/index.js';
import { BIN, ENV, ROOT } from '../support/processes.js';

const BOTS = `${ROOT}test/differential/bots`;

/** What goes before Node's arguments in the routes that need no code in the bot. */
const LAUNCH = {
  register: ['--require', `${ROOT}dist/register.cjs`],
  record: [BIN, 'record', '--', process.execPath],
};

/** Frames and source excerpts name whoever called, which is the one difference that a wrapper must make. */
export function withoutStacks(stderr) {
  return stderr
    .replace(/^ +(at .*|\.\.\. \d+ lines matching.*)\n/gm, '')
    .replace(/^.*:\d+\n.*\n *\^+\n/gm, '')
    .replace(/\(node:\d+\)/g, '(node)');
}

async function run(bot, route, { args = [], flags = [], env, input = '' }) {
  const cwd = fs.mkdtempSync(join(tmpdir(), 'blackbox-'));
  const dir = join(cwd, 'ring');
  try {
    const child = spawn(process.execPath, [...(LAUNCH[route] ?? []), ...flags, resolve(BOTS, bot), ...args], {
      cwd,
      env: { ...ENV, ...env, ROUTE: route, BLACKBOX_DIR: dir },
      timeout: 50_000,
      killSignal: 'SIGKILL',
    });
    child.stdin.on('error', () => {}).end(input);
    const [stdout, stderr, [status, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'close'),
    ]);
    const trail = route === 'bare' ? undefined : await load(dir).catch(() => undefined);
    return { seen: { stdout, stderr: withoutStacks(stderr), status, signal }, trail };
  } finally {
    fs.rmSync(cwd, { recursive: true, force: true });
  }
}

/** For `bare`: the bot prints this, among other things, and exits with 0. */
export const prints = (text) => ({ stdout: expect.stringContaining(text), status: 0 });

/**
 * Declares one test for each route. The bot, a file in `bots`, reads its route from `bots/route.js`.
 *
 * - `routes`: any of those in `bots/route.js`, `register` or `record`.
 * - `bare`: part of `{ stdout, stderr, status, signal }` without the recorder, so that a broken bot cannot pass.
 * - `tools`: some tools that the trail must have, so that a bot which was not recorded cannot pass.
 * - `args`, `flags`, `env`, `input`: the bot's arguments, Node's flags, more variables, and stdin.
 */
export function sameWithRecorder(title, bot, { routes, bare, tools = [], ...options }) {
  let bareRun;
  test.concurrent.for(routes)(`${title}, through %s`, async (route) => {
    const [without, { seen, trail }] = await Promise.all([
      (bareRun ??= run(bot, 'bare', options)),
      run(bot, route, options),
    ]);
    expect(without.seen).toMatchObject(bare);
    // After a bad end, `blackbox record` adds its report.
    if (route === 'record' && seen.status !== 0) seen.stderr = seen.stderr.slice(0, without.seen.stderr.length);
    expect(seen).toEqual(without.seen);
    expect(trail?.chain.ok).toBe(true);
    expect(trail.entries.map(({ tool }) => tool)).toEqual(expect.arrayContaining(tools));
  });
}
