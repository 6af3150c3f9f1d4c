// Whether a snapshot tells of an incident that no person has heard of in the last hour.
import { dirname } from 'node:path';
import { endedBadly } from '../chain/ending.js';
import { sha256 } from '../chain/hash.js';
import { isOutage, serviceOf } from '../chain/sameness.js';
import { isServed } from '../chain/served.js';
import { LASTING_MS, STALE_MS } from '../chain/thresholds.js';
import { ageMs, endOf } from '../chain/time.js';
import type { Trail } from '../chain/trail.js';
import { quietly } from '../errors.js';
import type { Bug } from '../postmortem/bug.js';
import type { Diagnosis } from '../postmortem/diagnose.js';
import type { Fact } from '../postmortem/fact.js';
import { postMortem } from '../postmortem/on-demand.js';
import type { Disk } from '../ring/disk.js';
import { crashLoopSentence } from './crash-loop.js';
import type { Header } from './header.js';
import { readHeader, readSnapshot } from './read.js';
import { addTelling, readTellings, type Telling } from './told.js';

/** A verdict is worked out beside a running bot, so it rests on no more of a long ring than this. */
export const TOLD_BYTES = 1024 * 1024;
/** A snapshot that has no path after this long was never saved, and has told nobody. */
const SAVING_MS = 5000;

/** Incidents are compared without source maps, which are costly. Only their words need those. */
const diagnoseUnmapped = (trail: Trail): Diagnosis => postMortem().diagnose({ ...trail, mappedSites: undefined });

/** An outage is one incident, whatever it breaks. A freeze or a death is another, also if its cause has been told. */
export function incidentOf({ events }: Diagnosis, fact: Fact | undefined): Bug {
  const { root, rule = events.trail.reason, stopped } = fact ?? {};
  const isOfService = root && (isOutage(root) || root.code === 'IN_FLIGHT');
  const { kind, ...rest } =
    root && !isOfService
      ? postMortem().bugOf(events, fact).bug
      : { kind: root ? `${serviceOf(root.tool)} ${root.fault}` : rule, wording: '' };
  return { kind: [kind, !!stopped, endedBadly(events.trail)].join(), ...rest };
}

function nameOf({ session, pid, head, reason, process }: Header): string {
  return sha256([session, pid, head, reason, process?.aliveAt].join()).slice(0, 16);
}

export const isBy = ({ session, pid }: Trail, telling: Telling): boolean =>
  telling.session === session && telling.pid === pid;

/** Those within an hour of the trail's end, on either side, since a snapshot may be shipped late. */
export function tellingsNear(trail: Trail, tellings: Telling[]): Telling[] {
  return tellings.filter(
    ({ at, path }) => Math.abs(Date.parse(at) - Date.parse(endOf(trail))) < (path ? STALE_MS : SAVING_MS),
  );
}

/**
 * A fact stands for an hour after it last showed itself, and must not hide a later one meanwhile. So this is the first
 * that has shown itself since its process last told of anything. A request that failed with no cause says least.
 */
export function latestFact({ events, standing }: Diagnosis, tellings: Telling[]): Fact | undefined {
  const toldAt = tellings.findLast((each) => isBy(events.trail, each) && each.at <= endOf(events.trail))?.at;
  const shown = standing.filter(({ lines }) => !toldAt || lines.some((n) => (events.line(n)?.at ?? '') > toldAt));
  return shown.find(({ root }) => !root || !isServed(root)) ?? shown[0];
}

export function tellingOf(header: Header, trail: Trail, unmapped: Diagnosis, fact: Fact | undefined): Telling {
  const { diagnose, verdictOf, en } = postMortem();
  const mapped = trail.mappedSites ? diagnose(trail) : unmapped;
  const later = fact !== unmapped.fact && mapped.standing[unmapped.standing.indexOf(fact!)];
  const sentences = [later ? later.what(en) : verdictOf(mapped, en).text, crashLoopSentence(header)];
  return {
    ...{ incident: incidentOf(unmapped, fact), at: endOf(trail), session: trail.session, pid: trail.pid },
    snapshot: nameOf(header),
    verdict: sentences.filter(Boolean).join(' '),
  };
}

/** If the snapshot is news, puts that on record and returns it. Asked again, it gives the same answer. */
export function claimNews(
  disk: Disk,
  path: string,
  header = readHeader(disk, path),
  read = (): Trail => readSnapshot(disk, path, TOLD_BYTES).trail,
): Telling | undefined {
  // The crash that left a run open tells of it.
  if (!header || header.trigger === 'open-run') return undefined;
  const dir = dirname(dirname(path));
  const told = readTellings(disk, dir);
  const known = told.find(({ snapshot }) => snapshot === nameOf(header));
  if (known) return known;
  const trail = read();
  const diagnosis = diagnoseUnmapped(trail);
  if (header.trigger === 'manual') return tellingOf(header, trail, diagnosis, diagnosis.fact);
  if (header.trigger === 'stopped' && diagnosis.ok) return undefined;
  const tellings = tellingsNear(trail, told);
  const fact = (!trail.ending && !header.run && latestFact(diagnosis, tellings)) || diagnosis.fact;
  const incident = incidentOf(diagnosis, fact);
  // A request that fails with no cause, just after another incident, is taken for a part of that.
  const hasNoCause = !!fact?.root && isServed(fact.root) && !trail.ending;
  const isPartOf = (each: Telling): boolean => hasNoCause && isBy(trail, each) && ageMs(trail, each.at) < LASTING_MS;
  if (tellings.some((each) => postMortem().isSameBug(each.incident, incident) || isPartOf(each))) return undefined;
  const telling = { ...tellingOf(header, trail, diagnosis, fact), path };
  quietly(() => addTelling(disk, dir, telling));
  return telling;
}

/** Whether the trail's own process has told of its fact while it ran. */
export function wasToldAsLasting(disk: Disk, dir: string, trail: Trail): boolean {
  const own = tellingsNear(trail, readTellings(disk, dir)).filter(
    (each) => each.isLasting && each.path && isBy(trail, each),
  );
  const diagnosis = own.length > 0 && diagnoseUnmapped(trail);
  return (
    diagnosis &&
    own.some(({ incident }) => postMortem().isSameBug(incident, incidentOf(diagnosis, latestFact(diagnosis, []))))
  );
}
