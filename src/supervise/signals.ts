// The command shares this process's terminal and process group. So a signal that was sent to the group, as
// Ctrl-C is, has reached it already, and only one that was sent to this process alone must be passed on.
// Node cannot tell the two apart. A small shell in the same group can: it hears only the first kind.
import { type ChildProcess, spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { isatty } from 'node:tty';
import { monotonicMs } from '../clock.js';

const PASSED_SIGNALS: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGBREAK', 'SIGHUP']
    : ['SIGHUP', 'SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGUSR1', 'SIGUSR2', 'SIGALRM', 'SIGTSTP'];

// It prints each signal that it gets, and answers each line with a dot. The line is the command's pid:
// SIGKILL cannot be passed on, so the shell sends it if this process vanishes.
//
// After the line `follow`, it keeps this process stopped for as long as the command is, since the user's shell watches
// only this one. When either of the two is continued, so is the other.
const LISTENER_SCRIPT = `
for name do trap "echo $name; woke=1" "\${name#SIG}"; done
stopped() {
  read -r state <"/proc/$1/stat" || state=") $(ps -o stat= -p "$1")"
  case \${state##*) } in T*) ;; *) false ;; esac
}
follow() {
  stopped "$pid" && kill -STOP "$PPID" || return
  while sleep 0.1; stopped "$pid" && stopped "$PPID"; do :; done
  stopped "$pid" && kill -CONT "$pid"
  kill -CONT "$PPID"
}
while woke=; do
  if ! read -r line; then [ -n "$woke" ] || break
  elif [ "$line" = follow ]; then follow
  else pid=$line; echo .; fi
done
[ -z "$pid" ] || kill -KILL "$pid"`;

/** systemd signals a service's processes one after another, this one first. */
const SPREAD_MS = 20;
/** The shell's word of a signal may also come just before this process hears it. */
const SAME_SIGNAL_MS = 250;

export interface SignalRelay {
  /** From now on, signals go to this process. */
  passTo(command: ChildProcess): void;
  /** Call when the command has ended. What it returns aborts at the next signal. */
  commandEnded(): AbortSignal;
  /** Gives each signal its default effect again. */
  close(): void;
}

/** A guess, for where there is no shell. */
function isFromTerminal(signal: NodeJS.Signals): boolean {
  return process.platform === 'win32' || (['SIGINT', 'SIGQUIT'].includes(signal) && [0, 1, 2].some(isatty));
}

export async function startSignalRelay(): Promise<SignalRelay> {
  const shell = spawn('/bin/sh', ['-c', LISTENER_SCRIPT, 'blackbox', ...PASSED_SIGNALS], {
    stdio: ['pipe', 'pipe', 'ignore'],
    env: {},
  });
  const heardAtMs = new Map<string, number>();
  const waiting: (() => void)[] = [];
  let hasShell = true;
  let command: ChildProcess | undefined;

  function loseShell(): void {
    hasShell = false;
    for (const resolve of waiting.splice(0)) resolve();
  }
  shell.on('error', loseShell).on('exit', loseShell);
  shell.stdin.on('error', loseShell);
  createInterface(shell.stdout).on('line', (line) => {
    if (line === '.') waiting.shift()?.();
    else heardAtMs.set(line, monotonicMs());
  });

  /** Resolves once the shell has told of every signal that it got before this call. */
  async function hearFromShell(): Promise<void> {
    if (!hasShell) return;
    shell.stdin.write(`${command?.pid ?? ''}\n`);
    await new Promise<void>((resolve) => waiting.push(resolve));
  }

  let onSignal = async (signal: NodeJS.Signals): Promise<void> => {
    const sinceMs = monotonicMs() - SAME_SIGNAL_MS;
    await sleep(SPREAD_MS);
    await hearFromShell();
    const hasReached = hasShell ? (heardAtMs.get(signal) ?? -Infinity) >= sinceMs : isFromTerminal(signal);
    if (!hasReached) command?.kill(signal);
  };

  await hearFromShell();
  const listener = (signal: NodeJS.Signals): void => void onSignal(signal);
  // Without the shell, nothing would stop this process when the command has stopped.
  const signals = PASSED_SIGNALS.filter((signal) => hasShell || signal !== 'SIGTSTP');
  for (const signal of signals) process.on(signal, listener);
  // Process 1 of a container cannot be stopped from within.
  const follow = (): void => void (hasShell && process.pid !== 1 && shell.stdin.write('follow\n'));
  return {
    passTo(started) {
      command = started;
      void hearFromShell();
      // It also comes when a child stops, as a bot does by itself for a Ctrl-Z at a readline prompt.
      process.on('SIGCHLD', follow);
      follow();
    },
    commandEnded() {
      const late = new AbortController();
      const endedMs = monotonicMs();
      process.off('SIGCHLD', follow).off('SIGTSTP', listener);
      // The signal that ended the command may reach this process only now.
      onSignal = async () => void (monotonicMs() - endedMs > SAME_SIGNAL_MS && late.abort());
      shell.kill('SIGKILL');
      return late.signal;
    },
    close() {
      shell.kill('SIGKILL');
      process.off('SIGCHLD', follow);
      for (const signal of signals) process.off(signal, listener);
    },
  };
}
