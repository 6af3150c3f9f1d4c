import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { pairCalls } from '../../src/chain/calls.js';
import { analyze, load, openRecorder } from '../../src/index.js';
import { scratchFolder } from '../support/folders.js';
import { ROOT, runScript } from '../support/processes.js';

/** A recorder on a scratch folder, closed when the test ends. */
export async function scratchRecorder(options = {}) {
  const recorder = await openRecorder({ dir: join(scratchFolder(), 'box'), captureCrashes: false, ...options });
  onTestFinished(() => recorder.close());
  return recorder;
}

/** A strict recorder whose folder has become a file, so that it refuses every line. */
export async function refusingRecorder() {
  const recorder = await scratchRecorder({ strict: true, onError() {} });
  rmSync(recorder.dir, { recursive: true });
  writeFileSync(recorder.dir, '');
  return recorder;
}

/** Each call of a trail, with the fields of its last line. */
export function callsIn(trail) {
  return pairCalls(trail).map(({ state, start, result }) => ({ ...start, ...result, state }));
}

export const toolCallsIn = (trail) => callsIn(trail).filter(({ tool }) => tool !== 'model');

/** Runs a bot that has a `recorder` in scope and kills itself, and gives the root of the trail that it leaves. */
export async function rootAfterKill(source) {
  const dir = scratchFolder();
  const opening = `const recorder = await openRecorder({ dir: ${JSON.stringify(dir)} });`;
  const { signal, stderr } = runScript(`${opening}\n${source}`, { cwd: ROOT });
  if (signal !== 'SIGKILL') throw new Error(`The bot was not killed: ${stderr}`);
  return analyze(await load(dir)).root;
}
