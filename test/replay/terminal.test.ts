import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import stringWidth from 'string-width';
import { describe, expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../support/folders.js';
import { BIN, ENV, eventually } from '../support/processes.js';
import { findProgram } from './programs.js';
import { recorded } from './recorded.js';
import { AGENT_CALLS, HOSTILE } from './sample-trails.js';

const tmuxPath = findProgram(['tmux'], 'terminal tests of the replay');

// A shell with job control runs the viewer, and then says how it ended and whether the terminal's settings are back.
const SHELL = `
set -m
trap : INT
ulimit -c 0
settings=$(stty -g)
after() { [ "$(stty -g)" = "$settings" ] && echo "status $1, settings kept"; }
echo earlier output
sh -c 'echo $$ >pid; exec "$@"' viewer "$@"
status=$?
after $status
read -r line
fg
after $?
read -r line`;

/** The viewer on a recording of `calls`, in a tmux server of its own. */
async function openViewer({ calls = AGENT_CALLS, reason, args = [], columns = 100, env } = {}) {
  const { path } = await recorded(calls, reason);
  const cwd = scratchFolder();
  const tmux = (...command) =>
    execFileSync(tmuxPath, ['-u', '-f', '/dev/null', '-S', join(cwd, 'tmux'), ...command], {
      cwd,
      encoding: 'utf8',
      env: { ...ENV, ...env },
    });
  const viewer = [process.execPath, BIN, 'replay', path, ...args];
  tmux('new-session', '-d', '-x', String(columns), '-y', '30', 'sh', '-c', SHELL, 'shell', ...viewer);
  const server = Number(tmux('display', '-p', '#{pid}'));
  onTestFinished(() => void process.kill(server));
  const screen = (...flags) => tmux('capture-pane', '-p', ...flags);
  const shows = (pattern) =>
    eventually(
      () => [screen()].find((text) => pattern.test(text)),
      () => `${pattern} is not on the screen:\n${screen()}`,
    );
  await shows(/q (quit|종료)/);
  return {
    tmux,
    screen,
    shows,
    press: (...keys) => tmux('send-keys', ...keys),
    pid: Number(readFileSync(join(cwd, 'pid'), 'utf8')),
    modes: () => tmux('display', '-p', 'alternate #{alternate_on} cursor #{cursor_flag} wrap #{wrap_flag}').trim(),
  };
}

const RESTORED = 'alternate 0 cursor 1 wrap 1';

describe.skipIf(!tmuxPath)('in tmux', () => {
  test('it opens on the latest incident; p, n and the arrows step; Enter shows the line whole', async () => {
    const { press, shows } = await openViewer();
    await shows(/Incident 4 of 4[^]*FREEZE/);
    press('p');
    await shows(/^\s*✕ [^]*rate limit[^]*Incident 3 of 4[^]*↳ 쿠폰[^]*ERROR · RATE_LIMITED +◆ ROOT/);
    press('Left');
    await shows(/Incident 2 of 4[^]*DENIAL[^]*has been denied/);
    press('Enter');
    await shows(/"command": "git push --force"[^]*xxh +[0-9a-f]{16}/);
    press('Enter', 'n', 'Right');
    await shows(/Incident 4 of 4/);
  });

  test('badges have their colours, and the card is red', async () => {
    const { press, screen, shows } = await openViewer({ args: ['--before', '7'] });
    await shows(/Bash[^]*tracker/);
    const colors = { Bash: 166, Write: 26, Glob: 241, WebFetch: 30, tracker: 97 };
    for (const [tool, color] of Object.entries(colors)) expect(screen('-e')).toContain(`48;5;${color}m ${tool}`);
    press('p');
    await shows(/You have exceeded/);
    expect(screen('-e')).toContain('\x1b[31m╭─');
  });

  test('with NO_COLOR it sets no style, and brackets stand for badges', async () => {
    const { screen } = await openViewer({ env: { NO_COLOR: '1' } });
    expect(screen('-e')).not.toContain('\x1b');
    expect(screen()).toMatch(/\[Write\][^]*✕ RATE_LIMITED[^]*■ FREEZE/);
  });

  test('it follows a resize from 200 columns to 60 and back, in Korean', async () => {
    const { press, tmux, shows } = await openViewer({ columns: 200, args: ['--lang', 'ko'] });
    press('p');
    await shows(/사고 3\/4[^]*✕ 오류/);
    for (const columns of [60, 200]) {
      tmux('resize-window', '-x', String(columns));
      const screen = await shows(new RegExp(`╰─{${columns - 4}}╯[^]*q 종료`));
      const card = screen.split('\n').filter((line) => /[╮│╯]$/.test(line));
      expect(card.length).toBeGreaterThanOrEqual(5);
      for (const line of card) expect(stringWidth(line)).toBe(columns - 1);
      const outcomes = screen.split('\n').filter((line) => line.endsWith('✓ 성공'));
      expect(outcomes.length).toBeGreaterThan(1);
      expect(new Set(outcomes.map((line) => stringWidth(line))).size).toBe(1);
    }
  });

  test('a trail without incidents shows its latest calls', async () => {
    const { shows } = await openViewer({ calls: AGENT_CALLS.slice(0, 3) });
    await shows(/No incidents[^]*Latest calls\n.*package\.json.*\n.*applyCoupon.*\n.*coupon-rules\.ts/);
  });

  test('escape sequences in recorded text are shown, and never obeyed', async () => {
    const calls = [[HOSTILE, { command: HOSTILE }, { code: HOSTILE, error: HOSTILE, agent: HOSTILE }]];
    const { press, tmux, shows } = await openViewer({ calls, reason: HOSTILE });
    await shows(/BLACKBOX · \\u001b\]0;owned[^]*│ \\u001b\]0;owned\\u0007\\u001b\[2J\\u202e/);
    press('Enter');
    await shows(/error +\\u001b\]0;owned/);
    expect(tmux('display', '-p', '#{pane_title}')).not.toContain('owned');
  });

  test.each([
    ['q', 0],
    ['C-c', 130],
    ['SIGTERM', 143],
    ['SIGHUP', 129],
    ['SIGQUIT', 131],
  ])('%s restores the terminal and ends with status %i', async (how, status) => {
    const { press, shows, modes, pid } = await openViewer();
    expect(modes()).toBe('alternate 1 cursor 0 wrap 0');
    if (how.startsWith('SIG')) process.kill(pid, how);
    else press(how);
    await shows(new RegExp(`^earlier output[^]*status ${status}, settings kept`));
    expect(modes()).toBe(RESTORED);
  });

  test('Ctrl-Z gives the terminal back, and fg returns to the same incident', async () => {
    const { press, shows, modes } = await openViewer();
    press('p', 'C-z');
    await shows(/status 1\d\d, settings kept/);
    expect(modes()).toBe(RESTORED);
    press('Enter');
    await shows(/Incident 3 of 4/);
    press('q');
    await shows(/status 0, settings kept/);
  });
});
