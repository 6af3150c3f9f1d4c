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
import { bugOf } from './bug.js';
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

interface Saved {
  path: string;
  header: Header;
}

interface Sighting extends Stored {
  header?: Header;
  /** The earlier snapshots whose headers say that they are like it. */
  before?: Saved[];
}

interface Judged extends Sighting {
  occasion: string;
  /** That of its bug. */
  key?: string;
}

function likenessOf({ path, header }: Saved): string {
  const { likeness, trigger = 'manual', reason, stack } = header;
  return trigger === 'manual' ? path : JSON.stringify(likeness ?? [reason, stack]);
}

/** The rings, and the latest snapshot of each likeness. A run that was merely open at a crash is told of by that crash. */
async function sightingsIn(dir: string): Promise<{ sightings: Sighting[]; unread: number }> {
  const sightings: Sighting[] = [];
  let [entries, unread] = [0, 0];
  async function add(path: string, read: typeof load, known?: Pick<Sighting, 'header' | 'before'>): Promise<void> {
    const trail = await read(path).catch(() => undefined);
    if (trail) sightings.push({ path, trail, ...known });
    entries += trail?.entries.length ?? 0;
  }
  const saved = snapshotsWithSlots(dir).flatMap(({ path, header }) =>
    header && header.trigger !== 'open-run' ? { path, header } : [],
  );
  for (const [latest, ...before] of grouped(saved.reverse(), likenessOf).values()) {
    if (sightings.length >= MAX_READ || entries >= MAX_READ_ENTRIES) unread += 1 + before.length;
    else await add(latest!.path, load, { header: latest!.header, before });
  }
  for (const folder of withSlots(dir)) if (hasRing(nodeDisk, folder)) await add(folder, ringAsOfNow);
  return { sightings, unread };
}

/** `alike` show one bug, and the first of them stands for all. */
function groupOf(alike: Judged[]): Group {
  const { path, trail } = alike[0]!;
  const before = alike.flatMap((each) => each.before ?? []).filter((each) => each.path !== path);
  // The recorder's own counts go on where no snapshot was kept.
  const counted = alike.flatMap(({ header, trail }) => [header?.crashes?.count, trail.runFacts?.alike]);
  const seen = new Set(alike.map(({ occasion }) => occasion)).size + before.length;
  const count = Math.max(seen, ...counted.filter((each): each is number => Number.isSafeInteger(each)));
  const [first] = [...before, ...alike]
    .flatMap(({ path, header }) => (header ? { path, at: header.at } : []))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return { path, trail, count, ...(count > 1 && first?.path !== path && { first }) };
}

export async function groupsIn(dir: string, picked: Picked): Promise<Groups> {
  const { sightings, unread } = await sightingsIn(dir);
  const timeOf = ({ trail }: Stored): number => Date.parse(incidentTimeOf(trail)) || 0;
  const judged = [picked, ...sightings.sort((a, b) => timeOf(b) - timeOf(a))].flatMap(
    (sighting: Sighting): Judged[] => {
      const diagnosis = diagnose(sighting.trail);
      // A ring and several snapshots may show one and the same failure.
      const occasion = [sighting.trail.session, sighting.trail.pid, diagnosis.rooted?.root?.n].join();
      if (diagnosis.fact) return [{ ...sighting, occasion, key: bugOf(diagnosis).key }];
      return sighting === picked ? [{ ...sighting, occasion }] : [];
    },
  );
  const groups = [...grouped(judged, ({ key }) => key).values()].map(groupOf);
  const ring = sightings.find(({ path }) => path === dirname(dirname(picked.path)));
  const isNew = ring && !groups.some(({ trail }) => trail.head === ring.trail.head) && ring.trail.entries.length > 0;
  return { groups, unread, ...(isNew && !picked.trail.writer && { latest: ring }) };
}
