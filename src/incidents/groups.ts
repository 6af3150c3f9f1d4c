// Every incident of a folder and its slots, with the alike ones together.
import { dirname } from 'node:path';
import { incidentTimeOf } from '../chain/time.js';
import type { Trail } from '../chain/trail.js';
import { grouped } from '../grouped.js';
import { diagnose } from '../postmortem/diagnose.js';
import { hasRing } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import type { Header } from '../snapshot/header.js';
import { load } from '../snapshot/load.js';
import { snapshotsWithSlots, withSlots } from './list.js';
import { ringAsOfNow } from './live-ring.js';
import type { Picked } from './pick.js';

/** Past these, the folder's older snapshots are only counted. */
const MAX_READ = 30;
const MAX_READ_ENTRIES = 200_000;

/** A snapshot, or the ring of a folder. */
export type Stored = Pick<Picked, 'path' | 'trail'>;

export interface Group extends Stored {
  /** How often it is known to have happened. */
  count: number;
  /** The earliest that was kept, if it is another than this one. */
  first?: { path: string; at: string };
}

export interface Groups {
  /** That of the picked trail, and then the others, the latest first. Each of those is shown by its latest trail. */
  groups: Group[];
  /** The ring that has gone on from the picked snapshot, unless it is among the groups. */
  latest?: Stored;
  /** How many snapshots were not read. */
  unread: number;
}

interface Sighting extends Stored {
  /** The earlier snapshots whose headers say that they are like it, oldest first. */
  before: { path: string; header: Header }[];
}

function likenessOf({ path, header }: Sighting['before'][number]): string {
  const { likeness, trigger = 'manual', reason, stack } = header;
  return trigger === 'manual' ? path : JSON.stringify(likeness ?? [reason, stack]);
}

/** The rings, and the latest snapshot of each likeness. A run that was merely open at a crash is told of by that crash. */
async function sightingsIn(dir: string): Promise<{ sightings: Sighting[]; unread: number }> {
  const sightings: Sighting[] = [];
  let [entries, unread] = [0, 0];
  async function add(path: string, read: typeof load, before: Sighting['before'] = []): Promise<void> {
    const trail = await read(path).catch(() => undefined);
    if (trail) sightings.push({ path, trail, before });
    entries += trail?.entries.length ?? 0;
  }
  const saved = snapshotsWithSlots(dir).flatMap(({ path, header }) =>
    header && header.trigger !== 'open-run' ? { path, header } : [],
  );
  for (const [latest, ...earlier] of grouped(saved.reverse(), likenessOf).values()) {
    if (sightings.length >= MAX_READ || entries >= MAX_READ_ENTRIES) unread += 1 + earlier.length;
    else await add(latest!.path, load, earlier.reverse());
  }
  for (const folder of withSlots(dir)) if (hasRing(nodeDisk, folder)) await add(folder, ringAsOfNow);
  return { sightings, unread };
}

export async function groupsIn(dir: string, picked: Picked): Promise<Groups> {
  const { sightings, unread } = await sightingsIn(dir);
  const latestFirst = sightings.sort((a, b) => timeOf(b.trail) - timeOf(a.trail));
  const judged = [{ ...picked, before: [] }, ...latestFirst].flatMap((sighting, index) => {
    const { ok, fact, rooted } = diagnose(sighting.trail);
    const { tool, code, site, n } = rooted?.root ?? {};
    // A ring and several snapshots may show one and the same failure.
    const occasion = [sighting.trail.session, sighting.trail.pid, n].join();
    const key = fact ? JSON.stringify([tool, code, site]) : String(ok);
    return index === 0 || fact ? { ...sighting, occasion, key } : [];
  });
  const groups = [...grouped(judged, ({ key }) => key).values()].map((alike): Group => {
    const { path, trail } = alike[0]!;
    const before = alike.flatMap((each) => each.before);
    const count = Math.max(
      new Set(alike.map(({ occasion }) => occasion)).size + before.length,
      ...alike.map((each) => Number(each.trail.runFacts?.alike) || 0),
    );
    const [first] = [
      ...before.map((each) => ({ path: each.path, at: each.header.at })),
      ...alike.map((each) => ({ path: each.path, at: incidentTimeOf(each.trail) })),
    ].sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
    return { path, trail, count, ...(count > 1 && first!.path !== path && { first }) };
  });
  const ring = sightings.find(({ path }) => path === dirname(dirname(picked.path)));
  const isNew = ring && !groups.some(({ trail }) => trail.head === ring.trail.head) && ring.trail.entries.length > 0;
  return { groups, unread, ...(isNew && !picked.trail.writer && { latest: ring }) };
}

const timeOf = (trail: Trail): number => Date.parse(incidentTimeOf(trail)) || 0;
