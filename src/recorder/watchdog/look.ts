// One look at a running bot's verdict. The watchdog's worker takes it, where there is one.
import type { Events } from '../../chain/events.js';
import { serviceOf } from '../../chain/sameness.js';
import { isServed } from '../../chain/served.js';
import { FAILURES_IN_A_ROW, LASTING_MS } from '../../chain/thresholds.js';
import { ageMs, endOf } from '../../chain/time.js';
import { STILL_FAILING } from '../../chain/trail.js';
import { quietly } from '../../errors.js';
import type { RedactorOptions } from '../../fields/redactor.js';
import type { Fact } from '../../postmortem/fact.js';
import { postMortem } from '../../postmortem/on-demand.js';
import type { Contents } from '../../ring/contents.js';
import { nodeDisk } from '../../ring/node-disk.js';
import { headerFor } from '../../snapshot/header.js';
import { claimNews, incidentOf, isBy, latestFact, tellingOf, tellingsNear } from '../../snapshot/news.js';
import { snapshotOf } from '../../snapshot/read.js';
import { saveSnapshot, type SnapshotStore } from '../../snapshot/save.js';
import { mappedSitesOf } from '../../snapshot/source-maps/table.js';
import { addTelling, readTellings, type Telling } from '../../snapshot/told.js';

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

/** When the fact's service last stopped working. Empty if it rests on no call that keeps failing. */
function outageStart(events: Events, { lines }: Fact): string {
  const { failingTools = [] } = events.trail;
  const tools = lines.map((n) => events.line(n)?.tool);
  const own = failingTools.find(({ tool, failures }) => tools.includes(tool) && failures >= FAILURES_IN_A_ROW);
  const overlapping = failingTools.filter(
    ({ tool, lastAt }) => own && serviceOf(tool) === serviceOf(own.tool) && lastAt >= own.at,
  );
  return overlapping.map(({ at }) => at).sort()[0] ?? '';
}

/** Throws if the disk refuses. */
export function look(
  { contents, wellAt, isDue, saved }: Look,
  store: SnapshotStore,
  redaction: RedactorOptions,
): Finding {
  const { dir } = store;
  const { diagnose, isSameBug } = postMortem();
  const header = headerFor(contents, CAUSE, contents.process!.aliveAt!);
  const { trail } = snapshotOf(header, contents.body);
  const diagnosis = diagnose(trail);
  if (diagnosis.ok !== false) return { state: 'well' };
  const lasting = tellingsNear(trail, readTellings(nodeDisk, dir)).filter(
    ({ isLasting, at }) => isLasting && at > wellAt,
  );
  const fact = latestFact(diagnosis, lasting);
  if (!fact) return { state: 'told' };
  const [incident, beganAt] = [incidentOf(diagnosis, fact), outageStart(diagnosis.events, fact)];
  const isSame = (each: Telling): boolean => isSameBug(each.incident, incident);
  // The same bug may have been told during an earlier outage. A new outage is told again once it has lasted.
  const isAnew = beganAt > wellAt && lasting.some(isSame);
  const sinceAt = isAnew ? beganAt : wellAt;
  if (lasting.some((each) => isSame(each) && each.at > sinceAt)) return { state: 'told' };
  if (!isDue || (isAnew && ageMs(trail, beganAt) < LASTING_MS)) return { state: 'untold' };

  for (const path of saved) quietly(() => claimNews(nodeDisk, path));
  // A request may show its cause only in its own snapshot, which has then told of it as another incident.
  const isRequest = !!fact.root && isServed(fact.root);
  const earlier = tellingsNear(trail, readTellings(nodeDisk, dir)).findLast(
    (each) => each.at > sinceAt && (isSame(each) || (isRequest && isBy(trail, each))),
  );
  const mark = { incident, at: endOf(trail), session: trail.session, pid: trail.pid, isLasting: true } as const;
  if (earlier) {
    addTelling(nodeDisk, dir, { ...earlier, ...mark });
    return { state: 'told' };
  }
  const mapped = { ...trail, ...mappedSitesOf(nodeDisk, dir, contents, { redaction }) };
  const telling = { ...tellingOf(header, mapped, diagnosis, fact), ...mark };
  // Before the snapshot, which would otherwise be taken for a repeat of an earlier outage.
  quietly(() => addTelling(nodeDisk, dir, telling));
  const path = saveSnapshot(nodeDisk, store, contents, CAUSE, redaction);
  addTelling(nodeDisk, dir, { ...telling, path: path ?? undefined });
  return { state: 'told', path };
}
