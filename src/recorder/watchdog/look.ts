// One look at a running bot's verdict. The watchdog's worker takes it, where there is one.
import { isServed } from '../../chain/served.js';
import { endOf } from '../../chain/time.js';
import { STILL_FAILING } from '../../chain/trail.js';
import { quietly } from '../../errors.js';
import type { RedactorOptions } from '../../fields/redactor.js';
import { diagnose } from '../../postmortem/diagnose.js';
import type { Contents } from '../../ring/contents.js';
import { nodeDisk } from '../../ring/node-disk.js';
import { headerFor } from '../../snapshot/header.js';
import { isBy, keyOf, latestFact, newsAt, tellingOf, tellingsNear } from '../../snapshot/news.js';
import { snapshotOf } from '../../snapshot/read.js';
import { saveSnapshot, type SnapshotStore } from '../../snapshot/save.js';
import { mappedSitesOf } from '../../snapshot/source-maps/table.js';
import { addTelling, type Telling } from '../../snapshot/told.js';

export interface Look {
  contents: Contents;
  /** What was told before this time is over, since the bot has been well. */
  wellAt: string;
  /** The earlier looks have found something untold for long enough. */
  isDue: boolean;
  /** Snapshots that were saved lately, one of which may tell of it. */
  saved: string[];
}

export interface Finding {
  state: 'well' | 'untold' | 'told';
  /** The snapshot that this look took. */
  path?: string | null;
}

const CAUSE = { reason: STILL_FAILING, trigger: 'watchdog' } as const;

/** Throws if the disk refuses. */
export function look(
  { contents, wellAt, isDue, saved }: Look,
  store: SnapshotStore,
  redaction: RedactorOptions,
): Finding {
  const { dir } = store;
  const header = headerFor(contents, CAUSE, contents.process!.aliveAt!);
  const { trail } = snapshotOf(header, contents.body);
  const diagnosis = diagnose(trail);
  if (diagnosis.ok !== false) return { state: 'well' };
  const tellings = (): Telling[] => tellingsNear(nodeDisk, dir, trail).filter(({ at }) => at > wellAt);
  const lasting = tellings().filter(({ isLasting }) => isLasting);
  const fact = latestFact(diagnosis, lasting);
  const key = keyOf(diagnosis, fact);
  if (!fact || lasting.some((each) => each.key === key)) return { state: 'told' };
  if (!isDue) return { state: 'untold' };

  for (const path of saved) quietly(() => newsAt(nodeDisk, path));
  // Once a failed request has left the ring, only its own snapshot has its cause, and so its key.
  const isRequest = !!fact.root && isServed(fact.root);
  const earlier = tellings().findLast(
    (each) => each.key === key || (isRequest && !each.isLasting && isBy(trail, each)),
  );
  const mark = { key, at: endOf(trail), session: trail.session, pid: trail.pid, isLasting: true } as const;
  if (earlier) {
    addTelling(nodeDisk, dir, { ...earlier, ...mark });
    return { state: 'told' };
  }
  const mapped = { ...trail, ...mappedSitesOf(nodeDisk, dir, contents, { redaction }) };
  const telling = { ...tellingOf({ header, trail: mapped }, diagnosis, fact), ...mark };
  // Before the snapshot, which would otherwise be taken for a repeat of an earlier outage.
  quietly(() => addTelling(nodeDisk, dir, telling));
  const path = saveSnapshot(nodeDisk, store, contents, CAUSE, redaction);
  addTelling(nodeDisk, dir, { ...telling, path: path ?? undefined });
  return { state: 'told', path };
}
