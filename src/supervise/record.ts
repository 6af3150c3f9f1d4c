// `blackbox record`: runs a command with the recorder loaded into its Node processes, and ends as it did.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { dirname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startHashing } from '../chain/hash.js';
import { BlackboxError, messageOf, systemCode } from '../errors.js';
import { boundSpareSlots } from '../recorder/spare-slots.js';
import {
  isSandboxed,
  type Launch,
  leadingFlags,
  LOADING_FLAGS,
  splitOptions,
  withPreload,
} from '../sources/register/node-options.js';
import { say } from '../say.js';
import { endAs, type Exit, startChild } from './child.js';
import { concludeRecording, writersOf } from './ending.js';
import { closePorts, type Inherited } from './inherited.js';
import { printLasting } from './lasting.js';
import { MemoryWatch } from './memory.js';
import { Shipping } from './ship.js';
import { type SignalRelay, startSignalRelay } from './signals.js';

export interface RecordOptions {
  dir: string;
  /** A shell command to run for each snapshot. */
  ship?: string;
  shipWaitMs: number;
}

/** What reaches the command through this process. */
interface Passing {
  inherited: Inherited;
  signals: SignalRelay;
}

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

async function runCommand(launch: Launch, more: NodeJS.ProcessEnv, { inherited, signals }: Passing): Promise<Exit> {
  const env = { ...process.env, ...inherited.env, ...more, NODE_OPTIONS: launch.options };
  const given = [0, 1, 2, ...inherited.descriptors()];
  const stdio = Array.from({ length: Math.max(...given) + 1 }, (_, fd) => (given.includes(fd) ? fd : 'ignore'));
  try {
    closePorts();
    const { exited } = await startChild(...commandLineOf(launch), { stdio, env }, signals);
    inherited.release();
    return await exited;
  } catch (cause) {
    const reason = START_FAILURES[systemCode(cause) ?? ''] ?? messageOf(cause);
    throw new BlackboxError('BLACKBOX_COMMAND', `Cannot start ${JSON.stringify(launch.file)}: ${reason}.`, { cause });
  }
}

async function runRecorded(launch: Launch, options: RecordOptions, passing: Passing): Promise<Exit> {
  const dir = resolve(options.dir);
  if (!canRecord(dir)) return runCommand(launch, {}, passing);
  const session = randomBytes(6).toString('hex');
  const memory = new MemoryWatch(() => writersOf(dir, session));
  const shipping = options.ship ? new Shipping(options.ship, dir, session) : undefined;
  const stopPrinting = printLasting(dir, session);
  // The command is a bot, also if a recorded process has started this one.
  const env = { BLACKBOX_DIR: dir, BLACKBOX_SESSION: session, BLACKBOX_PARENT: undefined };
  let exit: Exit | undefined;
  try {
    exit = await runCommand(withRecording(launch), env, passing);
    return exit;
  } finally {
    const interrupted = passing.signals.commandEnded();
    memory.stop();
    stopPrinting();
    if (exit) {
      shipping?.commandEnded(exit);
      await concludeRecording(dir, session, exit, memory).catch((error) =>
        say(`The ending was not recorded: ${messageOf(error)}`),
      );
      await boundSpareSlots(dir);
    }
    await shipping?.finish(exit ? options.shipWaitMs : 0, interrupted);
  }
}

export async function record(
  file: string,
  args: string[],
  options: RecordOptions,
  inherited: Inherited,
): Promise<never> {
  const launch: Launch = { file, args: [file, ...args], options: process.env.NODE_OPTIONS };
  const signals = await startSignalRelay();
  endAs(await runRecorded(launch, options, { inherited, signals }).finally(signals.close));
}
