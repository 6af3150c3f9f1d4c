// `register` as an ES module. It shares the CommonJS files, since only `require` can load them on a condition at once.
import type { Recorder } from '../../recorder/types.js';
// @ts-expect-error The build makes this file from entry.ts.
import registered from './register.cjs';

/** The recorder of this process. Where nothing is recorded, its functions still run. */
export const recorder: Recorder = registered.recorder;
