// Finds a run in a snapshot, or among a folder's snapshots, open runs and ring.
import { dirname } from 'node:path';
import { runIdsOf, trailOfRun } from '../chain/run.js';
import type { Trail } from '../chain/trail.js';
import { BlackboxError, messageOf } from '../errors.js';
import { diagnose } from '../postmortem/diagnose.js';
import { shorten } from '../printable.js';
import { createRedactor } from '../fields/redactor.js';
import { digestKey, hasRing } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { listSnapshots } from '../snapshot/list.js';
import { load, typeOfPath } from '../snapshot/load.js';
import { readSnapshot } from '../snapshot/read.js';
import { openRunTrails } from '../snapshot/runs.js';
import { type HeldTrail, lacksStart } from '../chain/held.js';
import { requireTrails, withSlots } from './list.js';
import { nearest } from './nearest.js';

/** Where the lines of a run were found. */
export interface Found {
  path: string;
  trail: HeldTrail;
  place: 'snapshot' | 'open run' | 'ring' | 'part of a snapshot';
}

const MAX_SUGGESTIONS = 5;
const MAX_ID_CHARS = 80;

type OnUnreadable = (path: string, why: string) => void;

/** The id as it was typed, and as the recorder of `dir` would have stored it: redacted and bounded. */
export function storedIds(dir: string, typed: string): string[] {
  return [typed, createRedactor({ key: digestKey(nodeDisk, dir) }).runId(typed)];
}

/** Searches trails for a run, and remembers every id that it passed. */
class Search {
  readonly found: Found[] = [];
  readonly seenIds = new Set<string>();

  add(place: Found['place'], path: string, trail: Trail, wanted: string[]): void {
    const ids = runIdsOf(trail);
    if (trail.run !== undefined) ids.add(trail.run);
    for (const id of ids) this.seenIds.add(id);
    const id = wanted.find((each) => ids.has(each));
    if (id === undefined) return;
    const { mappedSites } = trail;
    const known = { ...(mappedSites && { mappedSites }), ...(!lacksStart(trail, id) && { wholeRuns: [id] }) };
    this.found.push({ place, path, trail: { ...trailOfRun(trail, id), ...known } });
  }

  async addFolder(dir: string, typed: string, onUnreadable: OnUnreadable): Promise<void> {
    const wanted = storedIds(dir, typed);
    const addSnapshot = (place: Found['place'], path: string): void => {
      try {
        this.add(place, path, readSnapshot(nodeDisk, path).trail, wanted);
      } catch (error) {
        onUnreadable(path, messageOf(error));
      }
    };
    const listed = listSnapshots(nodeDisk, dir);
    const isOwn = (run: string | undefined): boolean => run !== undefined && wanted.includes(run);
    const foundBefore = this.found.length;
    for (const { path, header } of listed) if (isOwn(header?.run)) addSnapshot('snapshot', path);
    for (const trail of await openRunTrails(nodeDisk, dir)) this.add('open run', dir, trail, wanted);
    if (hasRing(nodeDisk, dir)) this.add('ring', dir, await load(dir), wanted);
    // Reading every other snapshot is slow, so it comes last and stops at the newest that has the run.
    for (const { path } of listed.toReversed())
      if (this.found.length === foundBefore) addSnapshot('part of a snapshot', path);
  }
}

function unknownRun(path: string, typed: string, ids: Set<string>): BlackboxError {
  const quoted = (id: string): string => JSON.stringify(shorten(id, MAX_ID_CHARS));
  const advice =
    ids.size === 0
      ? 'It holds no runs: a bot makes them with recorder.run(id, fn).'
      : `The nearest ids are ${nearest(typed, [...ids], MAX_SUGGESTIONS)
          .map(quoted)
          .join(', ')}.`;
  return new BlackboxError('BLACKBOX_NOT_FOUND', `${path} has no run ${quoted(typed)}. ${advice}`);
}

/** Every trail of the run at `path`, oldest first. There is at least one. */
export async function findRun(path: string, id: string, onUnreadable: OnUnreadable): Promise<Found[]> {
  const search = new Search();
  if (typeOfPath(nodeDisk, path) === 'file') {
    search.add('snapshot', path, await load(path), storedIds(dirname(dirname(path)), id));
  } else {
    requireTrails(path);
    for (const dir of withSlots(path)) await search.addFolder(dir, id, onUnreadable);
  }
  if (search.found.length === 0) throw unknownRun(path, id, search.seenIds);
  return search.found.sort(byLastLine);
}

/** By `n` within a session, and otherwise by time. */
function byLastLine({ trail: a }: Found, { trail: b }: Found): number {
  const [lastA, lastB] = [a.entries.at(-1), b.entries.at(-1)];
  if (a.session === b.session && lastA && lastB) return lastA.n - lastB.n;
  return Date.parse(lastA?.at ?? a.at) - Date.parse(lastB?.at ?? b.at) || 0;
}

/**
 * The trail that tells a run's story best. An id may come again, so this is its newest snapshot, unless later lines
 * show newer trouble. An open run is preferred to its lines in the ring, which may lack its beginning.
 */
export async function pickRun(path: string, id: string, onUnreadable: OnUnreadable): Promise<Found> {
  const found = await findRun(path, id, onUnreadable);
  const saved = found.findLast(({ place }) => place === 'snapshot');
  const later = found.filter((each) => !saved || (byLastLine(each, saved) > 0 && diagnose(each.trail).ok !== true));
  return later.findLast(({ place }) => place === 'open run') ?? later.at(-1) ?? saved!;
}
