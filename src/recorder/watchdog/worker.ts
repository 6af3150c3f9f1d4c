// Runs in a worker thread, and writes a snapshot when the recorder's thread stops beating.
/// <reference lib="es2024.sharedmemory" />
import { setTimeout as sleep } from 'node:timers/promises';
import { receiveMessageOnPort, workerData } from 'node:worker_threads';
import type { Block, ProcessFacts } from '../../chain/process.js';
import { LASTING_MS } from '../../chain/thresholds.js';
import { messageOf, quietly, systemCode } from '../../errors.js';
import { createRedactor } from '../../fields/redactor.js';
import { DEFAULT_CAPACITY, emptyImage, RingBuffer } from '../../ring/buffer.js';
import { type Contents, contentsOf } from '../../ring/contents.js';
import { fullBytes, lookAgainMs, type Sample } from '../../ring/full-heap.js';
import { nodeDisk } from '../../ring/node-disk.js';
import { type Seen, writeSeen } from '../../ring/process-state.js';
import { readRing } from '../../ring/read.js';
import { readState } from '../../ring/state.js';
import { claimNews } from '../../snapshot/news.js';
import { saveSnapshot } from '../../snapshot/save.js';
import { addTelling } from '../../snapshot/told.js';
import { MAX_STACK_CHARS } from '../../snapshot/write.js';
import { WATCHDOG } from './limits.js';
import { type Look, look } from './look.js';
import { BEATS, BUSY, type FromWorker, type Recording, type ToWorker, type WorkerSetup } from './protocol.js';
import { mainThreadStack } from './stack.js';
import { startTicker, tickMsFor } from './ticker.js';

const { blockedMs, canTakeStack, recorderFolder, heapLimitBytes, signals, port } = workerData as WorkerSetup;
const REASON = 'blocked';
const MAX_CATCH_UP_MESSAGES = 50_000;
/** The first snapshot waits this long for the stack. */
const STACK_WAIT_MS = 500;
/** A stack counts if the block goes on for this long after it. */
const STILL_BLOCKED_MS = 250;
/** These call other functions once their child has ended, so the thread pauses before it leaves them. */
const IN_EXEC_SYNC = /at exec(?:File)?Sync \(node:/;

let recording: Recording;
let buffer: RingBuffer;
let facts: ProcessFacts = {};
let seen: Seen = {};
/** The snapshot of the latest block, until that has lasted long enough to be told. */
let untoldPath: string | undefined;
let memoryTimer: NodeJS.Timeout | undefined;

function receive(message: ToWorker): void {
  if ('recording' in message) {
    recording = message.recording;
    buffer = new RingBuffer(recording.image ?? emptyImage(DEFAULT_CAPACITY));
  } else if ('facts' in message) facts = message.facts;
  else if ('sample' in message) watchMemory(message.sample);
  else if ('look' in message) answer(message.look);
  else buffer.append(message.fields, message.place.at, message.place.of, message.place.unsynced);
}

function reply(message: FromWorker): void {
  port.postMessage(message);
}

function replyFailure(error: unknown): void {
  reply({ message: messageOf(error), code: systemCode(error) });
}

function answer(job: Look): void {
  // A Buffer arrives as a plain array of bytes.
  const contents = { ...job.contents, body: Buffer.from(job.contents.body) };
  try {
    reply({ finding: look({ ...job, contents }, recording.store, recording.redaction) });
  } catch (error) {
    replyFailure(error);
  }
}

/** The blocked thread can ask for no look. */
function tellOfLastingBlock(): void {
  const path = untoldPath;
  untoldPath = undefined;
  quietly(() => {
    const news = path && claimNews(nodeDisk, path);
    if (news) addTelling(nodeDisk, recording.store.dir, { ...news, path, isLasting: true });
  });
}

/** During an outage, the folder may hold no ring, or another writer's. */
function hasOwnRing(): boolean {
  const { store, identity, image } = recording;
  return !image && readState(nodeDisk, store.dir)?.startedAt === identity.startedAt;
}

async function currentContents(): Promise<Contents> {
  // Bounded, since the blocked thread may be recording all the while.
  for (let left = MAX_CATCH_UP_MESSAGES, next; left > 0 && (next = receiveMessageOnPort(port)); left--) {
    receive(next.message as ToWorker);
  }
  if (hasOwnRing()) return (await readRing(nodeDisk, recording.store.dir, async () => true)).contents();
  return { ...contentsOf(buffer.image(), recording.identity), process: facts };
}

/** In the folder's state too, so that it is known after a kill. */
function keep(more: Seen): void {
  seen = { ...seen, ...more };
  quietly(() => hasOwnRing() && writeSeen(nodeDisk, recording.store.dir, recording.identity, seen));
}

/** Until the next sample comes, looks whether the heap has filled since this one. Samples alone show one that is half full. */
function watchMemory(sample: Sample): void {
  clearTimeout(memoryTimer);
  const limitBytes = fullBytes(sample);
  if (sample.residentBytes >= limitBytes) return;
  quietly(() => {
    const roomBytes = limitBytes - process.memoryUsage.rss();
    if (roomBytes <= 0) keep({ fullAt: new Date().toISOString() });
    else memoryTimer = setTimeout(watchMemory, lookAgainMs(roomBytes), sample);
  });
}

function save(block: Block, contents: Contents): void {
  keep({ block });
  reply({ block });
  const process = { ...contents.process, aliveAt: new Date().toISOString(), block };
  const cause = { reason: REASON, trigger: 'watchdog', guard: WATCHDOG, stack: block.stack } as const;
  try {
    const path = saveSnapshot(nodeDisk, recording.store, { ...contents, process }, cause);
    if (path) reply({ path: (untoldPath = path), reason: REASON });
  } catch (error) {
    replyFailure(error);
  }
}

/** Absent if it may be of a later place. A thread that was in a native call pauses only in the code that follows it. */
async function stackOfBlock(beats: number): Promise<string | undefined> {
  const givenUp = Promise.resolve(Atomics.waitAsync(signals, BEATS, beats).value);
  const frames = await mainThreadStack(givenUp, recorderFolder);
  if (!frames) return undefined;
  const isOfBlock = IN_EXEC_SYNC.test(frames) || Atomics.wait(signals, BEATS, beats, STILL_BLOCKED_MS) === 'timed-out';
  return isOfBlock ? createRedactor(recording.redaction).text(frames, MAX_STACK_CHARS) : undefined;
}

/** A snapshot never changes, so a stack that comes late gets a second one, with the same lines. */
async function saveBlocked(block: Block, beats: number): Promise<void> {
  const stack = canTakeStack ? stackOfBlock(beats).catch(() => undefined) : undefined;
  try {
    block.stack = await Promise.race([stack, sleep(STACK_WAIT_MS, undefined)]);
    const contents = await currentContents();
    block.n = contents.lastN;
    save(block, contents);
    if (!block.stack && (block.stack = await stack)) save(block, contents);
  } finally {
    await stack;
  }
}

function watch(): void {
  const tickMs = tickMsFor(blockedMs);
  let lastBeats = Atomics.load(signals, BEATS);
  let stillMs = 0;
  let block: Block | undefined;
  startTicker(tickMs, (awakeMs) => {
    const isBusy = Atomics.load(signals, BUSY) === 1;
    if (block && isBusy && seen.block !== block) return void (stillMs += awakeMs);
    const beats = Atomics.load(signals, BEATS);
    const isStill = beats === lastBeats;
    lastBeats = beats;
    if (block) {
      Object.assign(block, { ms: Math.round(stillMs) }, !isStill && { ended: true });
      keep({ block });
      if (stillMs >= LASTING_MS) tellOfLastingBlock();
      if (!isStill) reply({ block });
      if (!isStill) block = undefined;
    }
    stillMs = isStill ? stillMs + awakeMs : 0;
    // The last beat may have come a tick before the block began.
    if (block || isBusy || stillMs < blockedMs + tickMs) return;
    Atomics.store(signals, BUSY, 1);
    block = { at: new Date(Date.now() - stillMs).toISOString(), ms: Math.round(stillMs), n: 0 };
    saveBlocked(block, beats)
      .catch(replyFailure)
      .finally(() => {
        Atomics.store(signals, BUSY, 0);
        Atomics.notify(signals, BUSY);
      });
  });
}

port.on('message', receive);
watch();
if (heapLimitBytes < Infinity)
  quietly(() => watchMemory({ residentBytes: process.memoryUsage.rss(), heapBytes: 0, heapLimitBytes }));
