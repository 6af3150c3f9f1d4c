import { AsyncLocalStorage } from 'node:async_hooks';
import { fileURLToPath } from 'node:url';
import { rerunSlot } from './slot.js';
import { guard } from './guard/index.js';
import { answerLangChainTools } from './langchain.js';
import { checkArguments, type RerunOptions } from './options.js';
import { readRecording } from './recording.js';
import { RerunSession } from './session.js';

export type { MissedCall, RerunOptions } from './options.js';

/**
 * Calls `fn` with the input of a recorded run, and answers its calls from that run's snapshot. Resolves or rejects as
 * `fn` does, or rejects with BLACKBOX_DIVERGED or BLACKBOX_END_OF_RUN where the snapshot has no answer. Nothing in it
 * reaches the network or starts a program, unless `allow` names that.
 */
export async function rerun<Input, Value>(
  path: string | URL,
  fn: (input: Input) => Value,
  options: RerunOptions = {},
): Promise<Awaited<Value>> {
  checkArguments(path, fn, options);
  const recording = readRecording(typeof path === 'string' ? path : fileURLToPath(path));
  const storage = (rerunSlot.storage ??= new AsyncLocalStorage());
  const session = new RerunSession(recording, options);
  const settle = guard(session);
  await (rerunSlot.usesLangChain && answerLangChainTools());
  const outcome = storage.run(session, () => session.run(fn as (input: unknown) => unknown));
  await outcome.catch(() => {});
  // A call that the bot began and did not wait for may be refused only now.
  await settle();
  if (session.failure) throw session.failure;
  return (await outcome) as Awaited<Value>;
}
