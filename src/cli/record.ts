import { spawn, spawnSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import { constants } from 'node:os';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Command, Option } from 'commander';
import { startHashing } from '../chain/hash.js';
import { BlackboxError, messageOf, quietly, systemCode } from '../errors.js';
import { boundSpareSlots } from '../recorder/spare-slots.js';
import {
  isSandboxed,
  type Launch,
  leadingFlags,
  LOADING_FLAGS,
  splitOptions,
  withPreload,
} from '../sources/register/node-options.js';
import { defaultDir } from '../ring/default-dir.js';
import { say } from '../say.js';
import { wholeNumber } from './arguments.js';
import { concludeRecording, type Exit, writersOf } from '../supervise/ending.js';
import { closePorts, type Inherited } from '../supervise/inherited.js';
import { MemoryWatch } from '../supervise/memory.js';
import { Shipping } from '../supervise/ship.js';
import { type SignalRelay, startSignalRelay } from '../supervise/signals.js';

interface Flags {
  dir: string;
  ship?: string;
  shipWaitMs: number;
}

/** What reaches the command through this process. */
interface Passing {
  inherited: Inherited;
  relay: SignalRelay;
}

// Within the 30 s that Kubernetes gives a pod to stop.
const DEFAULT_SHIP_WAIT_MS = 20_000;

const START_FAILURES: Record<string, string> = {
  ENOENT: 'there is no such program',
  EACCES: 'it is not an executable file',
};

/** If not, it says why, once. The folder is left for the bot to make, which may run as another user. */
function canRecord(dir: string): boolean {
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
function withRecording(launch: Launch): Launch {
  const flags = leadingFlags(splitOptions(launch.options));
  if (
    flags.some(({ flag, value }) => LOADING_FLAGS.includes(flag) && !/register\.c?js$|recorder\/register$/.test(value!))
  ) {
    say('The preload in NODE_OPTIONS has run in this process too. To run it once, give it to `node` as a flag.');
  }
  if (!isSandboxed(launch)) return withPreload(launch, fileURLToPath(new URL('register.cjs', import.meta.url)));
  say('not recording: the command runs under --permission.');
  return launch;
}

/** systemd's sockets are only for the process that LISTEN_PID names. */
function commandLineOf({ file, args: [, ...args] }: Launch): [program: string, args: string[]] {
  if (process.env.LISTEN_PID !== String(process.pid)) return [file, args];
  return ['/bin/sh', ['-c', 'LISTEN_PID=$$ exec "$@"', 'blackbox', file, ...args]];
}

async function runCommand(launch: Launch, more: NodeJS.ProcessEnv, { inherited, relay }: Passing): Promise<Exit> {
  const env = { ...process.env, ...inherited.env, ...more, NODE_OPTIONS: launch.options };
  const given = [0, 1, 2, ...inherited.descriptors()];
  const stdio = Array.from({ length: Math.max(...given) + 1 }, (_, fd) => (given.includes(fd) ? fd : 'ignore'));
  try {
    closePorts();
    const child = spawn(...commandLineOf(launch), { stdio, env });
    await once(child, 'spawn');
    inherited.release();
    relay.passTo(child);
    // A signal that cannot be passed on, as to a program that runs as root, is an `error` event.
    child.on('error', () => {});
    return await new Promise((resolve) =>
      child.on('exit', (status, signal) => resolve({ pid: child.pid!, status, signal })),
    );
  } catch (cause) {
    const reason = START_FAILURES[systemCode(cause) ?? ''] ?? messageOf(cause);
    throw new BlackboxError('BLACKBOX_COMMAND', `Cannot start ${JSON.stringify(launch.file)}: ${reason}.`, { cause });
  }
}

/** A core file of this process would take the name of the bot's. Node cannot lower its own limit on them. */
function forbidCoreFile(): void {
  spawnSync('prlimit', ['--core=0', `--pid=${process.pid}`], { stdio: 'ignore' });
  // For an image without that program: a core file goes to the working folder by default, and this one takes none.
  quietly(() => process.chdir('/proc'));
}

function endAs({ status, signal }: Exit): never {
  if (signal) {
    if (process.platform === 'linux') forbidCoreFile();
    // Node ignores a few signals, such as SIGPIPE, until a listener has come and gone.
    quietly(() => process.on(signal, () => {}).removeAllListeners(signal));
    process.kill(process.pid, signal);
  }
  // The number is for process 1 of a container, which its own signal does not end.
  process.exit(signal ? 128 + constants.signals[signal] : status!);
}

async function runRecorded(launch: Launch, flags: Flags, passing: Passing): Promise<Exit> {
  const dir = resolve(flags.dir);
  if (!canRecord(dir)) return runCommand(launch, {}, passing);
  const session = randomBytes(6).toString('hex');
  const memory = new MemoryWatch(() => writersOf(dir, session));
  const shipping = flags.ship ? new Shipping(flags.ship, dir, session) : undefined;
  // The command is a bot, also if a recorded process has started this one.
  const env = { BLACKBOX_DIR: dir, BLACKBOX_SESSION: session, BLACKBOX_PARENT: undefined };
  let exit: Exit | undefined;
  try {
    exit = await runCommand(withRecording(launch), env, passing);
    return exit;
  } finally {
    const interrupted = passing.relay.commandEnded();
    memory.stop();
    if (exit) {
      shipping?.commandEnded(exit);
      await concludeRecording(dir, session, exit, memory).catch((error) =>
        say(`The ending was not recorded: ${messageOf(error)}`),
      );
      await boundSpareSlots(dir);
    }
    await shipping?.finish(exit ? flags.shipWaitMs : 0, interrupted);
  }
}

async function record(file: string, args: string[], flags: Flags, inherited: Inherited): Promise<void> {
  const launch: Launch = { file, args: [file, ...args], options: process.env.NODE_OPTIONS };
  const relay = await startSignalRelay();
  endAs(await runRecorded(launch, flags, { inherited, relay }).finally(relay.close));
}

export function addRecord(program: Command, inherited: Inherited): void {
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
    .action((file, args, flags) => record(file, args, flags, inherited));
}
