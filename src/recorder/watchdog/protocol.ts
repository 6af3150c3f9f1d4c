// What passes between a recorder and its watchdog's worker.
import type { MessagePort } from 'node:worker_threads';
import type { Place } from '../../chain/encode.js';
import type { Fields } from '../../chain/entry.js';
import type { Block, ProcessFacts, Vitals } from '../../chain/process.js';
import type { RedactorOptions } from '../../fields/redactor.js';
import type { BufferImage } from '../../ring/buffer.js';
import type { Identity } from '../../ring/state.js';
import type { SnapshotStore } from '../../snapshot/save.js';
import type { Finding, Look } from './look.js';

/** Indexes into the shared `signals`. */
export const BEATS = 0;
export const BUSY = 1;

export interface WorkerSetup {
  blockedMs: number;
  canTakeStack: boolean;
  recorderFolder: string | undefined;
  /** The limit that a flag asks for, or `Infinity`. Only so small a heap can fill before the first sample. */
  heapLimitBytes: number;
  /** The post-mortem's text, so that the package holds it once. Absent where the worker is bundled with its own. */
  postMortem?: string;
  signals: Int32Array;
  port: MessagePort;
}

/** All that the worker needs for a snapshot, since a blocked thread can tell it nothing more. */
export interface Recording {
  store: SnapshotStore;
  redaction: RedactorOptions;
  identity: Identity;
  /** Only with durability `memory`, where the worker keeps a copy of the buffer. Otherwise it reads the ring's files. */
  image?: BufferImage;
}

export type ToWorker =
  | { recording: Recording }
  | { fields: Fields; place: Place }
  | { facts: ProcessFacts }
  | { sample: Vitals }
  | { look: Look };

export type FromWorker =
  | { block: Block }
  | { finding: Finding }
  | { path: string; reason: string }
  | { message: string; code: string | undefined };
