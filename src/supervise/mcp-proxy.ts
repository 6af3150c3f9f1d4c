// `blackbox mcp`: runs an MCP server, records the tool calls that pass over its stdio, and ends as it did.
import { messageOf, quietly } from '../errors.js';
import { Freezes } from '../recorder/freezes.js';
import { openRecorder } from '../recorder/open.js';
import type { Begun, Recorder } from '../recorder/types.js';
import { WATCHDOG } from '../recorder/watchdog/limits.js';
import { contentsFound, inspectRing, readRingBytes } from '../ring/inspect.js';
import { nodeDisk } from '../ring/node-disk.js';
import { say } from '../say.js';
import type { SnapshotCause } from '../snapshot/header.js';
import { DEFAULT_MAX_SNAPSHOTS, saveSnapshot } from '../snapshot/save.js';
import { Conversation } from '../sources/mcp/conversation.js';
import { MAX_MESSAGE_MIB, MessageReader } from '../sources/mcp/messages.js';
import { endAs } from './child.js';
import { relay, type ServerExit } from './mcp-relay.js';

export interface ProxyOptions {
  dir: string;
  /** 0 for never. */
  stuckCallMs: number;
}

const GUARD = 'mcp';
const FIRST_STRAY_LINES = 5;

/**
 * Saves the ring with its calls still open. `recorder.snapshot` would let a crash loop fill the disk,
 * and a guard's freeze would put the blame on an earlier failure rather than on the open call.
 */
function saveRing({ dir }: Recorder, occasion: SnapshotCause): void {
  const bytes = readRingBytes(nodeDisk, dir);
  saveSnapshot(
    nodeDisk,
    { dir, maxSnapshots: DEFAULT_MAX_SNAPSHOTS },
    contentsFound(bytes, inspectRing(bytes, true)),
    occasion,
  );
}

function saveEnding(recorder: Recorder, { status, signal, wasAsked }: ServerExit): void {
  recorder.guard(GUARD, signal ? `server killed by ${signal}` : `server exited with ${status}`);
  saveRing(recorder, { reason: wasAsked ? 'host left' : 'crash', trigger: 'crash' });
}

/** A host may give up on a call before the watchdog would. A run of such timeouts of one tool is one stall. */
function timeoutSaver(recorder: Recorder, stuckCallMs: number): (call: Begun) => void {
  const stalls = new Freezes();
  return ({ n }) => {
    const call = recorder.trail().openCalls?.find((open) => open.n === n);
    if (!call || Date.now() - Date.parse(call.at) >= stuckCallMs) return;
    const occasion = { reason: `stuck ${call.tool}`, trigger: 'watchdog', guard: WATCHDOG } as const;
    if (!stalls.continues(call.tool, 'stuck')) quietly(() => saveRing(recorder, occasion));
    stalls.remember(call.tool, 'stuck');
  };
}

/** A server that logs to stdout must not push the calls out of the ring, so later lines are recorded ever more rarely. */
function strayLineRecorder(recorder: Recorder): (line: string) => void {
  let count = 0;
  return (line) => {
    if (++count > FIRST_STRAY_LINES && !Number.isInteger(Math.log10(count))) return;
    recorder.record({ tool: 'stdout', code: 'STRAY_OUTPUT', fault: 'protocol', error: line, meta: { count } });
  };
}

/** The command is never recorded: it often holds a key. */
async function relayRecorded(
  recorder: Recorder,
  command: string,
  args: string[],
  stuckCallMs: number,
  warn: (failure: unknown) => void,
): Promise<ServerExit> {
  const conversation = new Conversation(recorder);
  conversation.onTimeout = timeoutSaver(recorder, stuckCallMs);
  const onTooLong = (): void => void recorder.guard(GUARD, `passed a message of over ${MAX_MESSAGE_MIB} MiB unread`);
  const exit = await relay(command, args, {
    fromHost: new MessageReader({ onMessage: (message) => conversation.fromCaller(message), onTooLong }),
    fromServer: new MessageReader({
      onMessage: (message) => conversation.toCaller(message),
      onTooLong,
      onStrayLine: strayLineRecorder(recorder),
    }),
  });
  const hasCrashed = exit.status !== 0 && !exit.wasAsked;
  try {
    if (hasCrashed || conversation.hasOpenCalls) saveEnding(recorder, exit);
  } catch (failure) {
    warn(failure);
  }
  await recorder.close();
  return exit;
}

export async function proxy(command: string, args: string[], { dir, stuckCallMs }: ProxyOptions): Promise<never> {
  let hasWarned = false;
  function warn(failure: unknown): undefined {
    if (!hasWarned) say(`${messageOf(failure)} Calls pass unrecorded; --dir chooses another folder.`);
    hasWarned = true;
  }
  const watchdog = { blockedMs: Infinity, stuckCallMs: stuckCallMs || Infinity };
  const recorder = await openRecorder({ dir, slots: true, watchdog, onError: warn }).catch(warn);
  const exit = await (recorder ? relayRecorded(recorder, command, args, stuckCallMs, warn) : relay(command, args));
  // The host must have all the output first.
  await new Promise((resolve) => process.stdout.write('', resolve));
  endAs(exit);
}
