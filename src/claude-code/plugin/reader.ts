// The program that the mod runs: it takes a `Query` on stdin and prints a `Reading`.
import { dirname } from 'node:path';
import { messageOf } from '../../errors.js';
import { localeLang } from '../../replay/labels.js';
import { viewSource } from '../../replay/source.js';
import { buildView } from '../../replay/view-model.js';
import { load } from '../../snapshot/load.js';
import { readPayload } from '../payload.js';
import { sessionFolder, sessionsRoot } from '../sessions/folders.js';
import { lastOf, listSessions, ofProject, readSession } from '../sessions/list.js';
import { sessionStatus } from '../sessions/status.js';
import type { Query, Reading } from './protocol.js';

function previousSessionOf(dir: string): string | undefined {
  const others = listSessions(dirname(dir)).filter(({ path }) => path !== dir);
  return lastOf(ofProject(others, process.cwd()))?.path;
}

async function read(): Promise<Reading> {
  const { session_id, pane, before, lang = localeLang(process.env) } = readPayload() as unknown as Query;
  const dir = sessionFolder(sessionsRoot(), session_id);
  const shown = pane === 'last' ? previousSessionOf(dir) : pane && readSession(dir)?.path;
  const trail = shown === undefined ? undefined : await load(shown);
  const view = trail && buildView(viewSource(trail, { lang }), { before });
  return { lang, watched: [dir, dirname(dir)], status: sessionStatus(dir), view };
}

read().then(
  (reading) => process.stdout.write(JSON.stringify(reading)),
  (error) => {
    process.stderr.write(messageOf(error));
    process.exitCode = 1;
  },
);
