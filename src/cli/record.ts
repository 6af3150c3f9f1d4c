import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { constants } from 'node:os';
import { dirname, resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { startHashing } from '../chain/hash.js';
import { BlackboxError, messageOf, quietly, systemCode } from '../errors.js';
import { defaultDir } from '../ring/folder.js';
import { wholeNumber } from './arguments.js';
import { concludeRecording, type Exit, writersOf } from './record-ending.js';
import { MemoryWatch } from './record-memory.js';
import { say } from './record-output.js';
import { Shipping } from './record-ship.js';
import { type SignalRelay, startSignalRelay } from './record-signals.js';

interface Flags {
  dir: string;
  ship?: string;
  shipWaitMs: number;
}

// Within the 30 s that Kubernetes gives a pod to stop.
const DEFAULT_SHIP_WAIT_MS = 20_000;

const START_FAILURES: Record<string, string> = {
  ENOENT: 'there is no such program',
  EACCES: 'it is not an executable file',
};

/** If not, it says why, once. The folder is left for the bot to make, which may run as another user. */
async function canRecord(dir: string): Promise<boolean> {
  try {
    startHashing();
    let existing = dir;
    while (!fs.existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
    if (!fs.statSync(existing).isDirectory()) throw new Error(`${existing} is not a folder`);
    fs.accessSync(existing, fs.constants.W_OK);
    return true;
  } catch (error) {
    say(`Not recording in ${dir}: ${messageOf(error)}`);
    return false;
  }
}

/** Makes every Node process of the command load `register`, which leaves out the launchers. */
function recordingEnv(dir: string, session: string): NodeJS.ProcessEnv {
  // A process that cannot load it, such as an old Node or another user's, must still run.
  const url = JSON.stringify(new URL('register.js', import.meta.url));
  const loader = `await import(${url}).catch((error) => console.error('blackbox: not recording:', error.message))`;
  // As a URL, it needs no quoting.
  const register = `--import=data:text/javascript,${encodeURIComponent(loader)}`;
  const NODE_OPTIONS = [process.env.NODE_OPTIONS, register].filter(Boolean).join(' ');
  return { ...process.env, NODE_OPTIONS, BLACKBOX_DIR: dir, BLACKBOX_SESSION: session };
}

async function runCommand(program: string, args: string[], env: NodeJS.ProcessEnv, relay: SignalRelay): Promise<Exit> {
  try {
    const child = spawn(program, args, { stdio: 'inherit', env });
    await once(child, 'spawn');
    relay.passTo(child);
    // A signal that cannot be passed on, as to a program that runs as root, is an `error` event.
    child.on('error', () => {});
    return await new Promise((resolve) =>
      child.on('exit', (status, signal) => resolve({ pid: child.pid!, status, signal })),
    );
  } catch (cause) {
    const reason = START_FAILURES[systemCode(cause) ?? ''] ?? messageOf(cause);
    throw new BlackboxError('BLACKBOX_COMMAND', `Cannot start ${JSON.stringify(program)}: ${reason}.`, { cause });
  }
}

function endAs({ status, signal }: Exit): void {
  // The number is for process 1 of a container, which its own signal does not end.
  process.exitCode = signal ? 128 + constants.signals[signal] : status!;
  if (!signal) return;
  // Node ignores a few signals, such as SIGPIPE, until a listener has come and gone.
  quietly(() => process.on(signal, () => {}).removeAllListeners(signal));
  process.kill(process.pid, signal);
}

async function runRecorded(program: string, args: string[], flags: Flags, relay: SignalRelay): Promise<Exit> {
  const dir = resolve(flags.dir);
  if (!(await canRecord(dir))) return runCommand(program, args, process.env, relay);
  const session = randomBytes(6).toString('hex');
  const memory = new MemoryWatch(() => writersOf(dir, session));
  const shipping = flags.ship ? new Shipping(flags.ship, dir, session) : undefined;
  let exit: Exit | undefined;
  try {
    exit = await runCommand(program, args, recordingEnv(dir, session), relay);
    return exit;
  } finally {
    const interrupted = relay.commandEnded();
    memory.stop();
    if (exit) {
      await concludeRecording(dir, session, exit, memory).catch((error) =>
        say(`The ending was not recorded: ${messageOf(error)}`),
      );
    }
    await shipping?.finish(exit ? flags.shipWaitMs : 0, interrupted);
  }
}

async function record(program: string, args: string[], flags: Flags): Promise<void> {
  const relay = await startSignalRelay();
  endAs(await runRecorded(program, args, flags, relay).finally(relay.close));
}

export function addRecord(program: Command): void {
  program
    .command('record')
    .description('run a bot with no change to its code, and say why if it ends badly')
    .usage('[options] -- <command> [args...]')
    .argument('<command>', 'the program, such as node or npm')
    .argument('[args...]', 'its arguments')
    .addOption(new Option('--dir <folder>', 'where to record').default(defaultDir(), 'BLACKBOX_DIR, else .blackbox'))
    .option(
      '--ship <shell command>',
      'run this for each snapshot, whose path is in BLACKBOX_SNAPSHOT, until it exits with 0',
    )
    .option(
      '--ship-wait-ms <ms>',
      'how long shipping may go on after the command has ended',
      wholeNumber(0),
      DEFAULT_SHIP_WAIT_MS,
    )
    .passThroughOptions()
    .action(record);
}
