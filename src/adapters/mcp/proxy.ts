import type { Recorder } from '../../recorder/types.js';
import { nodeDisk } from '../../ring/node-disk.js';
import { readRing } from '../../ring/read.js';
import { DEFAULT_MAX_SNAPSHOTS, saveSnapshot } from '../../snapshot/save.js';
import { Conversation } from './conversation.js';
import { MAX_MESSAGE_MIB, MessageReader } from './messages.js';
import { endAs, type Ending, relay } from './relay.js';

const GUARD = 'mcp';

/**
 * Saves the ring as a crash, with its calls still open. `recorder.snapshot` would let a crash loop fill the disk,
 * and a guard's freeze would put the blame on an earlier failure rather than on the open call.
 */
async function saveEnding(recorder: Recorder, { status, signal, wasAsked }: Ending): Promise<void> {
  const { dir } = recorder;
  recorder.guard(GUARD, signal ? `server killed by ${signal}` : `server exited with ${status}`);
  const contents = (await readRing(nodeDisk, dir)).contents();
  const reason = wasAsked ? 'host left' : 'crash';
  saveSnapshot(nodeDisk, { dir, maxSnapshots: DEFAULT_MAX_SNAPSHOTS }, contents, { reason, trigger: 'crash' });
}

/** Relays stdio to a server and records its tool calls. The command is never recorded: it often holds a key. */
export async function proxy(
  recorder: Recorder | undefined,
  [command, ...args]: [string, ...string[]],
  warn: (failure: unknown) => void,
): Promise<void> {
  if (!recorder) return endAs(await relay(command, args, undefined));
  const conversation = new Conversation(recorder);
  const onTooLong = (): void => void recorder.guard(GUARD, `passed a message of over ${MAX_MESSAGE_MIB} MiB unread`);
  const ending = await relay(command, args, {
    fromHost: new MessageReader((message) => conversation.fromCaller(message), onTooLong),
    fromServer: new MessageReader((message) => conversation.toCaller(message), onTooLong),
  });
  const hasCrashed = ending.status !== 0 && !ending.wasAsked;
  if (hasCrashed || conversation.hasOpenCalls) await saveEnding(recorder, ending).catch(warn);
  await recorder.close();
  await endAs(ending);
}
