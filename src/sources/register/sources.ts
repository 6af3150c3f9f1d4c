// Opens the recorder of this thread, and installs each source of calls on it.
import cluster from 'node:cluster';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread } from 'node:worker_threads';
import { quietly } from '../../errors.js';
import { setInterval } from '../../clock.js';
import { openSharedRecorder } from '../../recorder/open.js';
import { listenToHost } from '../../recorder/process/host.js';
import { boundSpareSlots, boundSpareSlotsNow } from '../../recorder/spare-slots.js';
import { tapOf } from '../../recorder/tap/tap.js';
import type { Tap } from '../../recorder/tap/types.js';
import type { Recorder } from '../../recorder/types.js';
import { say } from '../../say.js';
import { awaits } from '../awaits/index.js';
import { childProcesses } from '../child-processes.js';
import { handles } from '../handles/index.js';
import { heap } from '../heap/index.js';
import { http } from '../http/index.js';
import { http2 } from '../http2.js';
import { incomingRequests } from '../incoming-requests.js';
import { loggedErrors } from '../logged-errors/index.js';
import { postgres } from '../postgres/index.js';
import { redis } from '../redis/index.js';
import { connections } from '../sockets/index.js';
import { webSockets } from '../websockets/index.js';

const SOURCES = [
  http,
  http2,
  webSockets,
  childProcesses,
  incomingRequests,
  connections,
  postgres,
  redis,
  loggedErrors,
  handles,
  awaits,
  heap,
];
const BOUND_SLOTS_MS = 5000;

let hasFailed = false;

function sayFirstFailure({ message }: Error): void {
  if (!hasFailed) say(message);
  hasFailed = true;
}

function installSources(tap: Tap): void {
  const skipped = (process.env.BLACKBOX_SKIP ?? '').toLowerCase().split(/[\s,]+/);
  // A WebSocket is found by its handshake, which is a request.
  if (skipped.includes(http.name)) skipped.push(webSockets.name);
  const installed: string[] = [];
  for (const source of SOURCES.filter(({ name }) => !skipped.includes(name))) {
    quietly(() => {
      source.install(tap);
      installed.push(source.name);
    });
  }
  quietly(() => tap.watch(...installed));
  // For a module that has already imported a built-in function by name.
  quietly(syncBuiltinESMExports);
}

/** `childOf` is the slot of the bot that started this process or worker, if one did. */
export function recordProcess(dir: string, childOf: string | undefined): Recorder {
  const recorder = openSharedRecorder(
    {
      dir,
      session: process.env.BLACKBOX_SESSION || undefined,
      durability: 'background',
      // A worker that computes or waits is doing its job.
      watchdog: isMainThread || { blockedMs: Infinity },
      // A child's stderr may be read by its bot, which has the same trouble and says so.
      onError: childOf ? () => {} : sayFirstFailure,
    },
    { childOf, isWorker: !isMainThread || undefined, isInCluster: cluster.isWorker || undefined },
  );
  installSources(tapOf(recorder));
  if (!childOf) {
    setInterval(() => void boundSpareSlots(dir), BOUND_SLOTS_MS).unref();
    listenToHost({ exit: () => boundSpareSlotsNow(dir), signal() {}, signalUnheard() {} });
  }
  return recorder;
}

/** Its functions run, and nothing is written. */
export function closedRecorder(): Recorder {
  const recorder = openSharedRecorder({ durability: 'memory', captureCrashes: false, onError() {} });
  void recorder.close();
  return recorder;
}
