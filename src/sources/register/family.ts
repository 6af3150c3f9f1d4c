// What a recorded process hands on to its children and workers: the preload, its folder, and who their bot is.
import { basename, dirname, join, resolve } from 'node:path';
import threads, { type WorkerOptions } from 'node:worker_threads';
import { messageOf, quietly, systemCode } from '../../errors.js';
import { isOwnCall } from '../../own-calls.js';
import { defaultDir } from '../../ring/default-dir.js';
import { say } from '../../say.js';
import { interceptSpawns, type Spawn } from '../../spawns.js';
import { isNode, isSandboxed, joinOptions, type Launch, splitOptions, withPreload } from './node-options.js';
import { isInOptions, PRELOAD, withoutOwnFlag } from './own-flag.js';

export interface Family {
  /** BLACKBOX_DIR as the bot found it, and the folder that this meant. */
  given: string | undefined;
  dir: string;
  /** The name of the slot that the bot took, or `.` for the folder itself. */
  bot: string;
}

const KEY = 'black-box-recorder.family';

/** The family of a child or worker of a recorded bot. One that was given another folder is a bot of its own. */
export function inheritedFamily(): Family | undefined {
  const { BLACKBOX_DIR: given, BLACKBOX_PARENT: parent } = process.env;
  const ofWorker = threads.getEnvironmentData(KEY) as Family | undefined;
  if (ofWorker && [undefined, ofWorker.given].includes(given)) return ofWorker;
  const dir = resolve(defaultDir());
  return parent && [parent, dirname(parent)].includes(dir) ? familyIn(dir, parent) : undefined;
}

/** `taken` is `dir` or one of its slots. */
export function familyIn(dir: string, taken: string): Family {
  return { given: process.env.BLACKBOX_DIR, dir, bot: taken === dir ? '.' : basename(taken) };
}

/** `family` is absent in a launcher, which also gives the preload back to a command whose NODE_OPTIONS it replaced. */
function spawnOfChild(spawn: Spawn, family: Family | undefined, addsPreload: boolean): Spawn {
  const env = new Map(spawn.envPairs.map((pair) => [pair.split('=', 1)[0]!, pair.slice(pair.indexOf('=') + 1)]));
  const otherOptions = withoutOwnFlag(splitOptions(env.get('NODE_OPTIONS')));
  const otherArgs = isNode(spawn.file) ? withoutOwnFlag(spawn.args.slice(1)) : undefined;
  // A daemon such as pm2's also starts programs that have nothing to do with this one, and with other variables.
  const getsPreload = otherOptions || (addsPreload && env.get('BLACKBOX_DIR') === process.env.BLACKBOX_DIR);
  if (!getsPreload && !otherArgs) return spawn;

  const [name, ...args] = spawn.args;
  const options = otherOptions ? joinOptions(otherOptions) || undefined : env.get('NODE_OPTIONS');
  let launch: Launch = { file: spawn.file, args: [name!, ...(otherArgs ?? args)], cwd: spawn.cwd, options };
  // Another user can seldom read the preload, and never write to the folder.
  const isOtherUser = typeof spawn.uid === 'number' && spawn.uid !== process.getuid?.();
  if (isSandboxed(launch) || isOtherUser) {
    if (!family) say('not recording: the command runs under --permission, or as another user.');
  } else if (!isOwnCall()) {
    if (getsPreload) launch = withPreload(launch, PRELOAD);
    else launch.args.splice(1, 0, '--require', PRELOAD);
    if (family && [undefined, family.given].includes(env.get('BLACKBOX_DIR'))) {
      env.set('BLACKBOX_DIR', family.dir).set('BLACKBOX_PARENT', join(family.dir, family.bot));
    }
  }
  if (launch.options === undefined) env.delete('NODE_OPTIONS');
  else env.set('NODE_OPTIONS', launch.options);
  return { ...spawn, args: launch.args, envPairs: [...env].map((pair) => pair.join('=')) };
}

/** A worker's options, with the preload named by its whole path. `refusal` names flags that no worker may have. */
function optionsOfWorker(options: WorkerOptions | undefined, refusal = ''): WorkerOptions {
  const pinned = (args: string[]): string[] => {
    const others = withoutOwnFlag(args);
    return others ? ['--require', PRELOAD, ...others] : args;
  };
  const refused = refusal.split(/[:,] /);
  const execArgv = pinned(options?.execArgv ?? process.execArgv).filter((flag) => !refused.includes(flag));
  const env = options?.env ?? process.env;
  if (typeof env !== 'object' || !isInOptions(env.NODE_OPTIONS)) return { ...options, execArgv };
  return { ...options, execArgv, env: { ...env, NODE_OPTIONS: joinOptions(pinned(splitOptions(env.NODE_OPTIONS))) } };
}

/** A worker inherits its flags out of our reach, and looks for the preload from the working folder of that moment. */
function startWorkersAnywhere(): void {
  const startFolder = process.cwd();
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options], target) {
      const start = (given: unknown): object => Reflect.construct(Worker, [file, given], target);
      let hasMoved = false;
      quietly(() => (hasMoved = process.cwd() !== startFolder));
      if (!hasMoved) return start(options);
      try {
        return start(optionsOfWorker(options));
      } catch (error) {
        if (options?.execArgv || systemCode(error) !== 'ERR_WORKER_INVALID_EXEC_ARGV') throw error;
        return start(optionsOfWorker(options, messageOf(error)));
      }
    },
  });
  process.getBuiltinModule('node:module').syncBuiltinESMExports();
}

/** Call without a family in a launcher. */
export function passOnFamily(family: Family | undefined): void {
  const addsPreload = !family && isInOptions(process.env.NODE_OPTIONS);
  threads.setEnvironmentData(KEY, family!);
  interceptSpawns((spawn, start, child) => {
    let changed = spawn;
    quietly(() => (changed = spawnOfChild(spawn, family, addsPreload)));
    try {
      return start(changed);
    } finally {
      if (child?.spawnargs === changed.args) Object.assign(child, { spawnargs: spawn.args });
    }
  });
  const flags = [...splitOptions(process.env.NODE_OPTIONS), ...process.execArgv];
  const isNamedByFolder = withoutOwnFlag(flags) && !flags.some((flag) => flag.endsWith(PRELOAD));
  if (isNamedByFolder && threads.isMainThread) startWorkersAnywhere();
}
