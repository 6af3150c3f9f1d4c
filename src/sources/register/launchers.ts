// Through NODE_OPTIONS, every Node process of a command loads `register`. Those that only build or start the bot
// must leave the folder to it.
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import threads from 'node:worker_threads';
import { isCompilerData } from '../../spawns.js';
import { DIST } from './own-flag.js';

const PACKAGES = `@antfu/ni @dotenvx/dotenvx black-box-recorder concurrently corepack cross-env dotenv-cli env-cmd
  esbuild lerna node-dev nodemon npm npm-run-all npm-run-all2 nx pm2 pnpm rimraf ts-node-dev tsc-watch tsup tsx turbo
  typescript wait-on yarn`.split(/\s+/);
// These run the bot inside a script of their own.
const WRAPPERS = /\/(?:(?:node-dev|ts-node-dev)\/lib\/wrap|pm2\/lib\/ProcessContainer\w*)\.js$/;
// Package managers are also installed outside any node_modules.
const PACKAGE_MANAGER = /\/(?:np[mx]-cli|pnp[mx]|yarn(?:pkg|-[\d.]+[\w.-]*)?|corepack)(?:\.[cm]?js)?$/;
const KEY = 'black-box-recorder.launcher';

function isLauncherScript(script: string, args: string[]): boolean {
  if (script === join(DIST, 'bin.cjs')) return true;
  const path = script.replaceAll('\\', '/');
  const name = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(path)?.[1] ?? '';
  // ts-node runs the bot in its own process, but for ES modules.
  if (name === 'ts-node') return !path.includes('/child/') && (path.endsWith('-esm.js') || args.includes('--esm'));
  return PACKAGE_MANAGER.test(path) || (PACKAGES.includes(name) && !WRAPPERS.test(path));
}

/** Whether this is a launcher, a worker of one, or a thread that only compiles for the bot. */
export function isLauncher(): boolean {
  // A worker learns its script only after its preloads. A loader's thread has no parent.
  const isCompiler = !threads.isMainThread && (!threads.parentPort || isCompilerData(threads.workerData));
  if (isCompiler || threads.getEnvironmentData(KEY)) return true;
  const [, script = '', ...args] = process.argv;
  try {
    if (!isLauncherScript(realpathSync(script), args)) return false;
  } catch {
    // There is no script, as with `node -e`, or it was named without its extension.
    return false;
  }
  threads.setEnvironmentData(KEY, true);
  return true;
}

/**
 * In cluster mode, pm2 gives a bot its variables and its working folder only after the preload has run. This sets the
 * recorder's variables now, and returns that folder.
 */
export function adoptPm2Settings(): string | undefined {
  if (!process.env.pm2_env) return undefined;
  const settings = JSON.parse(process.env.pm2_env) as Record<string, string>;
  for (const [name, value] of Object.entries(settings)) if (name.startsWith('BLACKBOX_')) process.env[name] = value;
  return settings.pm_cwd;
}
