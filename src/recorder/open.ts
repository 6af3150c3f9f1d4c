// Puts a recorder together from its parts.
import type { Trail } from '../chain/trail.js';
import { verifyContents } from '../ring/contents.js';
import type { Disk } from '../ring/disk.js';
import { nodeDisk } from '../ring/node-disk.js';
import type { RunLimits } from '../ring/runs/limits.js';
import { lengthenWhenBusy } from './busy-ring.js';
import { callMembers } from './calls.js';
import { checkedDir, openCore, openCoreNow, type RecorderCore, type WriterRole } from './core.js';
import { guardMembers } from './guards.js';
import type { RecorderOptions } from './options.js';
import { followLifetime } from './process/lifetime.js';
import { ProcessMonitor } from './process/monitor.js';
import { learnFromRequests } from './process/requests.js';
import { Runs } from './runs/runs.js';
import { joinShared, share } from './shared.js';
import { TAP, tapOn } from './tap/tap.js';
import type { Recorder } from './types.js';
import { limitsOf } from './watchdog/limits.js';
import { Watchdog } from './watchdog/watchdog.js';

/** One trail that is being written. Several recorders may share it. */
interface Recording {
  core: RecorderCore;
  runs: Runs;
  watchdog: Watchdog;
  monitor: ProcessMonitor;
  close(): Promise<void>;
}

interface Setup {
  runLimits?: Partial<RunLimits>;
  /** It is that of `register`, which records every request. */
  isShared?: boolean;
  /** Its ring is lengthened while it is busy. */
  isBot?: boolean;
}

function startRecording(
  core: RecorderCore,
  options: RecorderOptions,
  { runLimits, isShared = false, isBot = false }: Setup,
): Recording {
  const runs = new Runs(core, runLimits);
  const watchdog: Watchdog = new Watchdog(core, runs, limitsOf(options.watchdog), () => monitor.store());
  const monitor = new ProcessMonitor(core, watchdog);
  core.processFacts = () => monitor.facts();
  const lengthen = isBot ? lengthenWhenBusy(core.writer) : undefined;
  core.writer.onLine = (line) => {
    lengthen?.();
    watchdog.noteLine(line);
    monitor.noteLine();
  };
  const end = followLifetime({ core, runs, watchdog, monitor }, options.captureCrashes !== false);
  const stopLearning = learnFromRequests(core.redactor, isShared);

  async function close(): Promise<void> {
    end();
    stopLearning();
    core.context.close();
    await watchdog.blocks?.ended;
  }
  return { core, runs, watchdog, monitor, close };
}

function trailOf({ core: { writer }, monitor }: Recording): Trail {
  const contents = writer.contents();
  const { session, pid, host, sinceN, openCalls, failingTools } = contents;
  const verified = verifyContents(contents);
  const state = writer.isClosed ? 'closed' : 'live';
  const at = verified.entries.at(-1)?.at ?? writer.identity.startedAt;
  const known = { ...(failingTools && { failingTools }), ...monitor.storedFacts() };
  return { session, reason: state, at, ...verified, writer: state, pid, host, sinceN, openCalls, ...known };
}

function recorderOn(recording: Recording, options: RecorderOptions, close = recording.close): Recorder {
  const { core, runs, watchdog, monitor } = recording;
  const { strict = false, durability = 'disk' } = options;
  const target = { core, stalls: watchdog.stalls, strict, durability };
  const tap = tapOn(target, runs, monitor);
  const recorder: Recorder = {
    dir: core.store.dir,
    session: core.writer.identity.session,
    ...callMembers(tap, target),
    ...guardMembers(core, watchdog.stalls, runs, options),
    capture: (name, fn) => runs.capture(name, fn) as never,
    snapshot: (reason = 'snapshot') => ({
      path: (core.writer.isClosed ? null : core.snapshot({ reason, trigger: 'manual' })) ?? null,
    }),
    trail: () => trailOf(recording),
    close,
    [Symbol.asyncDispose]: close,
  };
  return Object.defineProperty(recorder, TAP, { value: tap });
}

/** The trail goes on after such a recorder's `close`, which only syncs it. */
function joinRecording(recording: Recording, options: RecorderOptions): Recorder | undefined {
  const { core, watchdog } = recording;
  core.redactor.extend(options.redact, options.limits);
  // Its lines must not reach the disk, so it gets a trail of its own. Its secrets are still secrets in this one.
  if (options.durability === 'memory') return void watchdog.blocks?.refresh();
  if (options.capacity) core.writer.grow(options.capacity);
  core.adopt(options);
  if (options.watchdog === undefined) watchdog.blocks?.refresh();
  else watchdog.setLimits(limitsOf(options.watchdog));
  const durability = (options.durability ?? 'disk') === 'disk' ? 'disk' : 'background';
  const sync = async (): Promise<void> => void (core.writer.isClosed || core.writer.commit(true, 'disk'));
  return recorderOn(recording, { ...options, durability }, sync);
}

export async function openRecorderOn(
  disk: Disk,
  options: RecorderOptions,
  runLimits?: Partial<RunLimits>,
): Promise<Recorder> {
  const joined = joinShared(checkedDir(disk, options), options);
  return joined ?? recorderOn(startRecording(await openCore(disk, options), options, { runLimits }), options);
}

/** Opens a recorder at once. The bot's own recorders on the same folder will join it. */
export function openSharedRecorder(options: RecorderOptions, role: WriterRole = {}): Recorder {
  const wanted = checkedDir(nodeDisk, options);
  // A cluster's workers are its servers.
  const isBot = !role.isWorker && (!role.childOf || role.isInCluster === true);
  const recording = startRecording(openCoreNow(nodeDisk, options, role), options, { isShared: true, isBot });
  share({ dirs: [wanted, recording.core.store.dir], join: (joining) => joinRecording(recording, joining) });
  return recorderOn(recording, options, () => {
    share(undefined);
    return recording.close();
  });
}

/** Opens a recorder on a local folder. A wrong option or a live writer in the folder makes it throw. */
export function openRecorder(options: RecorderOptions = {}): Promise<Recorder> {
  return openRecorderOn(nodeDisk, options);
}
