import { on } from 'node:events';
import { emitKeypressEvents, type Key } from 'node:readline';
import { paint } from '../spans.js';
import type { Size } from './screen.js';
import type { Viewer } from './viewer.js';

// The alternate screen, no cursor, and no wrapping: a terminal that measures an emoji wider than we do spoils one line only.
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l';
const LEAVE = '\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l';
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;

function size(): Size {
  // A terminal that was never given a size reports zero.
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

function enter(): void {
  process.stdin.setRawMode(true);
  process.stdout.write(ENTER);
}

function leave(): void {
  process.stdout.write(LEAVE);
  process.stdin.setRawMode(false);
}

/** Ends by the signal itself, so that the shell sees the usual status. */
function die(signal: NodeJS.Signals): void {
  leave();
  process.off(signal, die);
  process.kill(process.pid, signal);
}

/** Returns on `fg`. It stops the whole group, as a terminal's own Ctrl-Z does, or a shell would wait on for `npx`. */
function suspend(): void {
  leave();
  process.kill(0, 'SIGTSTP');
  enter();
}

/** Runs `viewer` on this process's terminal until the person quits, and leaves the terminal as it was. */
export async function runFullScreen(viewer: Viewer, color: boolean): Promise<void> {
  const { stdin, stdout } = process;
  function draw(): void {
    const lines = viewer.screen(size()).map((line, index) => `\x1b[${index + 1}H\x1b[2K${paint(line, color)}`);
    stdout.write(lines.join(''));
  }
  // A terminal that has hung up refuses everything, and there is nothing left to restore.
  for (const stream of [stdin, stdout]) stream.on('error', () => {});
  // A resize comes as a key that does nothing, so that one loop draws, and one `finally` restores.
  const redraw = (): boolean => stdin.emit('keypress', '', {});
  emitKeypressEvents(stdin);
  const keys = on(stdin, 'keypress', { close: ['end'] }) as AsyncIterable<[string | undefined, Key]>;
  stdout.on('resize', redraw);
  for (const signal of ENDING_SIGNALS) process.on(signal, die);
  try {
    enter();
    draw();
    for await (const [text, key] of keys) {
      if (key.ctrl && key.name === 'c') die('SIGINT');
      else if (key.ctrl && key.name === 'z' && process.platform !== 'win32') suspend();
      else if (!viewer.press(key.name ?? text ?? '', size())) return;
      draw();
    }
  } finally {
    stdout.off('resize', redraw);
    for (const signal of ENDING_SIGNALS) process.off(signal, die);
    leave();
    stdin.pause();
  }
}
