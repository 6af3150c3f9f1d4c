import fs from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openRecorderOn } from '../../src/recorder/open.js';
import { createNodeDisk } from '../../src/ring/node-disk.js';
import { scratchFolder } from './folders.js';
import { runScript } from './processes.js';

export function newDir() {
  return join(scratchFolder(), 'box');
}

/** A recorder in a fresh folder, closed when the test ends. `errors` holds what onError heard. */
export async function openFresh({ disk = createNodeDisk(process.platform, fs), ...options } = {}) {
  const errors = [];
  const recorder = await openRecorderOn(disk, {
    dir: options.dir ?? newDir(),
    onError: (error) => errors.push(error),
    ...options,
  });
  onTestFinished(recorder.close);
  return { recorder, dir: recorder.dir, errors };
}

export function recordSteps(recorder, count, event = {}) {
  return Array.from(
    { length: count },
    (_, step) => recorder.record({ tool: 'step', args: { step }, ok: true, ...event }).n,
  );
}

/** Runs `work` with a `recorder` in a process that then dies of SIGKILL. */
export function killAfter(dir, work, options = {}) {
  const { signal, stderr } = runScript(`
    const recorder = await openRecorder(${JSON.stringify({ dir, ...options })});
    ${work};
    process.kill(process.pid, 'SIGKILL');`);
  if (signal !== 'SIGKILL') throw new Error(`the writer was not killed: ${stderr}`);
}

export function snapshotPaths(dir) {
  const folder = join(dir, 'snapshots');
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.sort().map((name) => join(folder, name));
}

export function systemError(code) {
  return Object.assign(new Error(`${code}: made to fail`), { code });
}

/** The real disk, with each function in `faults` standing in for fs's own. It is given the real one, then the arguments. */
export function faultyDisk(platform = process.platform) {
  const faults = {};
  const calls = [];
  const faultyFs = new Proxy(fs, {
    get: (_, name) =>
      typeof fs[name] !== 'function'
        ? fs[name]
        : (...args) => {
            calls.push(name);
            return faults[name] ? faults[name](fs[name], ...args) : fs[name](...args);
          },
  });
  function fail(code, ...names) {
    for (const name of names) {
      faults[name] = (_, ...args) => {
        if (name.endsWith('Sync')) throw systemError(code);
        setImmediate(args.at(-1), systemError(code));
      };
    }
  }
  const heal = () => Object.keys(faults).forEach((name) => delete faults[name]);
  return { disk: createNodeDisk(platform, faultyFs), faults, calls, fail, heal };
}
