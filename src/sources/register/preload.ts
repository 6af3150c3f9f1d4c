// Decides whether this thread is recorded, before the bulk of the recorder is loaded. It never lets the event loop run,
// so the bot's first line comes by the same loader and in the same tick as without it.
import { resolve } from 'node:path';
import threads from 'node:worker_threads';
import { messageOf, quietly } from '../../errors.js';
import { askedHeapBytes } from '../../recorder/process/heap-limit.js';
import type { Recorder } from '../../recorder/types.js';
import { defaultDir } from '../../ring/default-dir.js';
import { say } from '../../say.js';
import { familyIn, inheritedFamily, passOnFamily } from './family.js';
import { adoptPm2Settings, isLauncher } from './launchers.js';
import { envFileOptions, splitOptions } from './node-options.js';
import { withoutOwnFlag } from './own-flag.js';

type Sources = typeof import('./sources.js');

/** The recorder takes about 4 MB of heap. It must not be what fills a small one, as a worker may have. */
const LEAST_HEAP_BYTES = (threads.isMainThread ? 16 : 48) * 2 ** 20;

function recordThread(loadSources: () => Sources): Recorder | undefined {
  if (isLauncher()) return void quietly(() => threads.isMainThread && passOnFamily(undefined));
  const hasRoom = askedHeapBytes() >= LEAST_HEAP_BYTES;
  if (!hasRoom && !threads.isMainThread) return undefined;
  const cwd = adoptPm2Settings();
  const inherited = inheritedFamily();
  const dir = inherited?.dir ?? resolve(cwd ?? '', defaultDir());
  let recorder: Recorder | undefined;
  try {
    if (hasRoom) recorder = loadSources().recordProcess(dir, inherited?.bot);
    else if (!inherited) say('not recording: the heap is too small to share.');
  } catch (error) {
    say(`not recording: ${messageOf(error)}`);
  }
  quietly(() => passOnFamily(inherited ?? familyIn(dir, recorder?.dir ?? dir)));
  if (threads.isMainThread && hasLostEnvFileOptions()) {
    say('The NODE_OPTIONS of this --env-file do not apply. Put `blackbox record --` just before `node`.');
  }
  return recorder;
}

/** As behind a shell script, whose commands nobody could see in time. */
function hasLostEnvFileOptions(): boolean {
  return withoutOwnFlag(splitOptions(process.env.NODE_OPTIONS))?.length === 0 && !!envFileOptions(process.execArgv);
}

/** For a bot that imports the recorder where none is open. It loads nothing until it is used. */
function standIn(loadSources: () => Sources): Recorder {
  let closed: Recorder | undefined;
  return new Proxy({} as Recorder, { get: (_, key) => Reflect.get((closed ??= loadSources().closedRecorder()), key) });
}

// A process may be given two installed copies of this module, as under `blackbox record`.
const REGISTERED = Symbol.for('black-box-recorder.registered');
const registry = globalThis as { [REGISTERED]?: Recorder };

export function preload(loadSources: () => Sources): { recorder: Recorder } {
  if (!registry[REGISTERED])
    Object.defineProperty(registry, REGISTERED, { value: recordThread(loadSources) ?? standIn(loadSources) });
  return { recorder: registry[REGISTERED]! };
}
