// `register` records a whole process. A recorder that the bot opens on the same folder joins that trail.
import fs from 'node:fs';
import type { RecorderOptions } from './options.js';
import type { Recorder } from './types.js';

/** A registered symbol, since `register` may come from another copy of this package than the bot's. */
const SHARED = Symbol.for('black-box-recorder.shared');

interface Shared {
  /** The folder that was asked for, and the slot of it that was taken. */
  dirs: string[];
  /** `undefined` if a recorder with these options cannot share the trail. */
  join(options: RecorderOptions): Recorder | undefined;
}

const registry = globalThis as { [SHARED]?: Shared };

function realPath(dir: string): string {
  return fs.existsSync(dir) ? fs.realpathSync.native(dir) : dir;
}

export function share(shared: Shared | undefined): void {
  Object.defineProperty(registry, SHARED, { value: shared, configurable: true });
}

/** A recorder on the shared trail, if there is one in `dir`. */
export function joinShared(dir: string, options: RecorderOptions): Recorder | undefined {
  const shared = registry[SHARED];
  return shared?.dirs.map(realPath).includes(realPath(dir)) ? shared.join(options) : undefined;
}
