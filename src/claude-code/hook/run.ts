// One hook: a payload in, lines on the disk, and never a word or a status that the client would act on.
import { messageOf, quietly } from '../../errors.js';
import { readPayload } from '../payload.js';
import { sessionFolder, sessionsRoot, storeProject } from '../sessions/folders.js';
import { keepProblem } from '../sessions/problems.js';
import { pruneSessions } from '../sessions/prune.js';
import { HANDLERS } from './events.js';
import { SessionCalls } from './session-calls.js';
import { SessionSecrets } from './secrets.js';
import { openSession } from './open.js';
import { isSettledBatch } from './search.js';

/** `folders` gains each folder that a problem can be left in, the best first. */
async function record(folders: string[], fail: (failure: unknown) => void): Promise<void> {
  const root = sessionsRoot();
  folders.unshift(root);
  const payload = readPayload();
  const handle = HANDLERS.get(payload.hook_event_name);
  if (!handle) return;
  const dir = sessionFolder(root, payload.session_id);
  folders.unshift(dir);

  if (isSettledBatch(dir, payload)) return;
  const core = await openSession(dir, payload, fail);
  try {
    const secrets = new SessionSecrets(dir, core.redactor);
    secrets.recall(payload);
    handle(new SessionCalls(core), payload);
    core.writer.commit();
    secrets.keep(payload);
    storeProject(dir, typeof payload.cwd === 'string' ? payload.cwd : process.cwd());
  } finally {
    core.writer.close();
  }
  if (payload.hook_event_name === 'SessionStart') pruneSessions(root, dir);
}

export async function runHook(): Promise<void> {
  const folders: string[] = [];
  const fail = (failure: unknown): void => quietly(() => keepProblem(folders, messageOf(failure)));
  process.removeAllListeners('warning').on('uncaughtException', fail);
  await record(folders, fail).catch(fail);
}
