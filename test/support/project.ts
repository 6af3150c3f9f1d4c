// A user's project, in which this package is installed.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { tempFolder } from './bots.js';
import { BIN, ENV, ROOT } from './processes.js';

export const NODE = process.execPath;
export const RECORD = [NODE, BIN, 'record', '--'];
/** A statement that leaves a recorded call, `spawn true`, in either module system. */
export const CALL = "process.getBuiltinModule('node:child_process').spawnSync('true');";

export const tool = (name) => `${ROOT}node_modules/.bin/${name}`;

export function makeProject(context, files = {}) {
  const cwd = fs.realpathSync(tempFolder(context));
  fs.mkdirSync(join(cwd, 'node_modules'));
  fs.symlinkSync(ROOT, join(cwd, 'node_modules/black-box-recorder'));
  for (const [name, text] of Object.entries({ 'package.json': '{}', ...files })) {
    fs.mkdirSync(dirname(join(cwd, name)), { recursive: true });
    fs.writeFileSync(join(cwd, name), text);
  }
  const env = { ...ENV, npm_config_update_notifier: 'false' };
  function run([program, ...args], more = {}) {
    const options = { cwd, env: { ...env, ...more }, timeout: 50_000, killSignal: 'SIGKILL' };
    return new Promise((resolve) => {
      const child = execFile(program, args, options, (_, stdout, stderr) =>
        resolve({ stdout, stderr, status: child.exitCode, signal: child.signalCode }),
      );
    });
  }
  const dir = join(cwd, '.blackbox');
  const slots = () => fs.readdirSync(dir).filter((name) => /^\d+$/.test(name));
  return { cwd, dir, env, run, slots, blackbox: (...args) => run([NODE, BIN, ...args]) };
}
