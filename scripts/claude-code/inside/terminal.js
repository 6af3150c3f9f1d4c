import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';

const PATIENCE_MS = 30_000;
const POLL_MS = 100;

export const run = (command, ...args) =>
  execFileSync(command, args, { encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] });

export async function until(condition, describe) {
  for (const deadline = Date.now() + PATIENCE_MS; !condition(); await sleep(POLL_MS)) {
    if (Date.now() > deadline) throw new Error(describe());
  }
}

let count = 0;

/** Claude Code in a tmux window of its own. */
export function startClient({ columns, rows }, ...args) {
  const name = `client-${++count}`;
  const tmux = (command, ...rest) => run('tmux', '-u', command, '-t', name, ...rest);
  run('tmux', '-u', 'new', '-d', '-s', name, '-x', columns, '-y', rows, 'env', 'claude', ...args);
  const screen = () => tmux('capture-pane', '-p').trimEnd();
  const shows = (pattern) =>
    until(
      () => pattern.test(screen()),
      () => `${pattern} never showed:\n${screen()}`,
    );
  return {
    pid: Number(tmux('display', '-p', '#{pane_pid}')),
    shows,
    press: (key) => tmux('send-keys', key),
    print: (title) => console.log(`\n=== ${title} ===\n${screen().replace(/\n{3,}/g, '\n\n')}`),
    async say(text) {
      tmux('send-keys', '-l', text);
      await shows(new RegExp(`─\\n❯\\s${text}`));
      tmux('send-keys', 'Enter');
    },
  };
}
