// `blackbox record --ship`: a shell command for each snapshot, while the bot runs and after it has ended.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, quietly } from '../errors.js';
import { plural } from '../printable.js';
import { type Ship, Shipper } from '../snapshot/shipper.js';
import { nodeDisk } from '../ring/node-disk.js';
import { say } from '../say.js';
import type { Exit } from './child.js';
import { OwnSnapshots } from './own-snapshots.js';

/** A command that hangs must not keep every later snapshot from being shipped. */
const MAX_ATTEMPT_MS = 60_000;
const MAX_COMPLAINT_CHARS = 2000;
const DRAIN_MS = 500;
const LOOK_MS = 1000;
const FINISH_POLL_MS = 50;

/** Runs the user's shell command for one snapshot, and rejects unless it exits with 0. `stop` kills it. */
async function shipByCommand(
  command: string,
  { path, verdict }: Parameters<Ship>[0],
  stop: AbortSignal,
): Promise<void> {
  stop.throwIfAborted();
  // In a group of its own, which the bot's Ctrl-C does not reach and which can be killed whole.
  const hasGroup = process.platform !== 'win32';
  const shell = spawn(command, {
    shell: true,
    detached: hasGroup,
    env: { ...process.env, BLACKBOX_SNAPSHOT: path, BLACKBOX_VERDICT: verdict },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  let complaint = '';
  shell.stderr.setEncoding('utf8').on('data', (text) => (complaint = (complaint + text).slice(-MAX_COMPLAINT_CHARS)));
  const drained = new Promise((resolve) => shell.stderr.on('close', resolve));
  const kill = (): void => quietly(() => process.kill(hasGroup ? -shell.pid! : shell.pid!, 'SIGKILL'));
  const timer = setTimeout(kill, MAX_ATTEMPT_MS);
  stop.addEventListener('abort', kill);
  try {
    const [status, signal] = (await once(shell, 'exit')) as [number | null, string | null];
    if (status === 0) return;
    // Not for ever, since a process that the command left behind may hold the pipe.
    await Promise.race([drained, sleep(DRAIN_MS)]);
    const lines = complaint.trim().split('\n');
    const said = (lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1)!).trim();
    throw new Error(`the command ${signal ? `was ended by ${signal}` : `exited with ${status}`}${said && `: ${said}`}`);
  } finally {
    clearTimeout(timer);
    stop.removeEventListener('abort', kill);
    shell.stderr.destroy();
  }
}

export class Shipping {
  readonly #command: string;
  readonly #own: OwnSnapshots;
  readonly #shippers = new Map<string, Shipper>();
  readonly #stop = new AbortController();
  readonly #timer = setInterval(() => this.#look(), LOOK_MS);
  #waiting = new Set<string>();
  #lastComplaint = '';

  constructor(command: string, dir: string, session: string) {
    this.#command = command;
    this.#own = new OwnSnapshots(dir, session, command);
  }

  commandEnded({ pid }: Exit): void {
    this.#own.commandEnded(pid);
  }

  /** Waits until every snapshot is shipped, `waitMs` has passed, or `giveUp` aborts. */
  async finish(waitMs: number, giveUp: AbortSignal): Promise<void> {
    clearInterval(this.#timer);
    const deadline = performance.now() + waitMs;
    for (let retryAtMs = 0; this.#look() > 0 && performance.now() < deadline && !giveUp.aborted;) {
      // There is no time left for a long backoff.
      if (performance.now() >= retryAtMs) {
        for (const shipper of this.#shippers.values()) shipper.wake();
        retryAtMs = performance.now() + LOOK_MS;
      }
      await sleep(FINISH_POLL_MS);
    }
    for (const shipper of this.#shippers.values()) shipper.stop();
    this.#stop.abort();
    this.#own.leaveToNextRun([...this.#waiting]);
    if (this.#waiting.size > 0)
      say(`${plural(this.#waiting.size, 'snapshot')} not shipped. The next run will try again.`);
  }

  /** Starts shipping whatever is new, and returns how many snapshots wait. */
  #look(): number {
    const known = this.#waiting;
    try {
      const folders = this.#own.unshipped();
      this.#waiting = new Set([...folders.values()].flat());
      for (const [dir, paths] of folders) if (paths.some((path) => !known.has(path))) this.#shipperOf(dir).wake();
    } catch (error) {
      this.#complain(error);
    }
    return this.#waiting.size;
  }

  #shipperOf(dir: string): Shipper {
    const ship: Ship = (snapshot) => shipByCommand(this.#command, snapshot, this.#stop.signal);
    const complain = ({ cause }: Error): void => this.#complain(cause);
    const shipper =
      this.#shippers.get(dir) ?? new Shipper(nodeDisk, dir, ship, complain, (path) => this.#waiting.has(path));
    this.#shippers.set(dir, shipper);
    return shipper;
  }

  #complain(error: unknown): void {
    const complaint = messageOf(error);
    if (complaint !== this.#lastComplaint && !this.#stop.signal.aborted)
      say(`Shipping failed, and will be tried again: ${complaint}`);
    this.#lastComplaint = complaint;
  }
}
