// Whether a snapshot tells of an incident that no person has heard of in the last hour.
import { dirname } from 'node:path';
import { endedBadly } from '../chain/ending.js';
import { sha256 } from '../chain/hash.js';
import { failureKey, isOutage } from '../chain/sameness.js';
import { STALE_MS } from '../chain/thresholds.js';
import { endOf } from '../chain/time.js';
import type { Trail } from '../chain/trail.js';
import { quietly } from '../errors.js';
import { verdictOf } from '../postmortem/analyze.js';
import { type Diagnosis, diagnose } from '../postmortem/diagnose.js';
import type { Fact } from '../postmortem/fact.js';
import { en } from '../postmortem/words/en.js';
import type { Disk } from '../ring/disk.js';
import { crashLoopSentence } from './crash-loop.js';
import { readHeader, readSnapshot, type Snapshot } from './read.js';
import { addTelling, readTellings, type Telling } from './told.js';
import type { Header } from './header.js';

/** A verdict is worked out beside a running bot, so it rests on no more of a long ring than this. */
export const TOLD_BYTES = 1024 * 1024;

/** The host of a request, or the first word of another tool, such as `postgres`. */
const SERVICE = /^(?:connect |[A-Z]+ )?([^ /]*)/;

/** A freeze or a death is news, also if its cause has been told. */
export function keyOf({ events }: Diagnosis, { root, rule, stopped }: Partial<Fact> = {}): string {
  const { trail } = events;
  const isOfService = root && (isOutage(root) || root.code === 'IN_FLIGHT');
  const what = !root
    ? [rule ?? trail.reason]
    : isOfService
      ? [SERVICE.exec(root.tool)![1], root.fault]
      : [root.code, root.site ?? failureKey({ ...events.line(root.n), error: events.line(root.n)?.error, ...root })];
  return sha256(JSON.stringify([what, !!stopped, endedBadly(trail)])).slice(0, 16);
}

function nameOf({ session, pid, head, reason, process }: Header): string {
  return sha256([session, pid, head, reason, process?.aliveAt].join()).slice(0, 16);
}

export const isBy = ({ session, pid }: Pick<Trail, 'session' | 'pid'>, telling: Telling): boolean =>
  telling.session === session && telling.pid === pid;

/** Those within an hour of the trail's end, on either side, since a snapshot may be shipped late. */
export function tellingsNear(disk: Disk, dir: string, trail: Trail): Telling[] {
  return readTellings(disk, dir).filter(({ at }) => Math.abs(Date.parse(at) - Date.parse(endOf(trail))) < STALE_MS);
}

/**
 * A fact stands for an hour after it last showed itself, and must not hide a later one meanwhile.
 * So this is the first that has shown itself since its process last told of anything.
 */
export function latestFact({ events, standing }: Diagnosis, tellings: Telling[]): Fact | undefined {
  const toldAt = tellings.findLast((each) => isBy(events.trail, each) && each.at <= endOf(events.trail))?.at;
  return standing.find(({ lines }) => !toldAt || lines.some((n) => (events.line(n)?.at ?? '') > toldAt));
}

/** `diagnosis` is made without source maps, which are costly. Only the words need them. */
export function tellingOf(
  { header, trail }: Required<Omit<Snapshot, 'resultRows'>>,
  diagnosis: Diagnosis,
  fact?: Fact,
): Telling {
  const mapped = trail.mappedSites ? diagnose(trail) : diagnosis;
  const later = fact !== diagnosis.fact && mapped.standing[diagnosis.standing.indexOf(fact!)];
  const sentences = [later ? later.what(en) : verdictOf(mapped, en).text, crashLoopSentence(header)];
  return {
    ...{ key: keyOf(diagnosis, fact), at: endOf(trail), session: trail.session, pid: trail.pid },
    snapshot: nameOf(header),
    verdict: sentences.filter(Boolean).join(' '),
  };
}

/** What the snapshot has to tell, if anything. It gives the same answer each time that it is asked. */
export function newsIn(disk: Disk, dir: string, header: Header, read: () => Trail, path?: string): Telling | undefined {
  // The crash that left a run open tells of it.
  if (header.trigger === 'open-run') return undefined;
  const known = readTellings(disk, dir).find(({ snapshot }) => snapshot === nameOf(header));
  if (known) return known;
  const trail = read();
  const diagnosis = diagnose({ ...trail, mappedSites: undefined });
  if (header.trigger === 'manual') return tellingOf({ header, trail }, diagnosis, diagnosis.fact);
  if (header.trigger === 'stopped' && diagnosis.ok) return undefined;
  const tellings = tellingsNear(disk, dir, trail);
  const fact = (!trail.ending && latestFact(diagnosis, tellings)) || diagnosis.fact;
  if (tellings.some(({ key }) => key === keyOf(diagnosis, fact))) return undefined;
  const telling = { ...tellingOf({ header, trail }, diagnosis, fact), path };
  quietly(() => addTelling(disk, dir, telling));
  return telling;
}

/** Whether the trail's own process has told of its fact while it ran. */
export function wasToldAsLasting(disk: Disk, dir: string, trail: Trail): boolean {
  const own = tellingsNear(disk, dir, trail).filter((each) => each.isLasting && isBy(trail, each));
  const diagnosis = own.length > 0 && diagnose({ ...trail, mappedSites: undefined });
  return diagnosis && own.some(({ key }) => key === keyOf(diagnosis, diagnosis.fact));
}

export function newsAt(disk: Disk, path: string): Telling | undefined {
  const header = readHeader(disk, path);
  return header && newsIn(disk, dirname(dirname(path)), header, () => readSnapshot(disk, path, TOLD_BYTES).trail, path);
}
