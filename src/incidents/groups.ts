// Every incident of a folder and its slots, with the alike ones together.
import { resolve } from 'node:path';
import { incidentTimeOf } from '../chain/time.js';
import { grouped } from '../grouped.js';
import { type Bug, bugOf, firstAlike } from '../postmortem/bug.js';
import { diagnose } from '../postmortem/diagnose.js';
import { hasRing } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import type { Header } from '../snapshot/header.js';
import { load } from '../snapshot/load.js';
import { snapshotsWithSlots, withSlots } from './list.js';
import { ringAsOfNow } from './live-ring.js';
import { isSameWriter, type Picked, type Saved, savedAmong } from './pick.js';

/** Past this, the folder's older snapshots are only counted. */
const MAX_READ = 30;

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
  /** If a fact stands. */
  bug?: Bug;
  /** Equal for snapshots that show one and the same failure. */
  occasion: string;
  header?: Header;
  /** The earlier snapshots whose headers say that they are like it. */
  before?: Saved[];
}

function sightingOf({ path, trail }: Stored): Sighting {
  const diagnosis = diagnose(trail);
  const occasion = [trail.session, trail.pid, diagnosis.rooted?.root?.n].join();
  return { path, trail, occasion, bug: diagnosis.fact && bugOf(diagnosis.events, diagnosis.fact).bug };
}

function likenessOf({ path, header }: Saved): string {
  const { likeness, trigger = 'manual', reason, stack } = header;
  return trigger === 'manual' ? path : JSON.stringify(likeness ?? [reason, stack]);
}

/** `alike` show one bug, and the first of them stands for all. */
function groupOf(alike: Sighting[]): Group {
  const { path, trail } = alike[0]!;
  const before = alike.flatMap((each) => each.before ?? []).filter((each) => each.path !== path);
  // The recorder's own counts go on where no snapshot was kept.
  const counted = alike.flatMap(({ header, trail }) => [header?.crashes?.count, trail.runFacts?.alike]);
  // A ring shows again what its writer has saved.
  const isSaved = (ring: Sighting): boolean =>
    alike.some(({ trail }) => !trail.writer && isSameWriter(ring.trail, trail) && trail.pid === ring.trail.pid);
  const occasions = alike.filter((each) => !each.trail.writer || !isSaved(each)).map(({ occasion }) => occasion);
  const seen = new Set(occasions).size + before.length;
  const count = Math.max(seen, ...counted.filter((each): each is number => Number.isSafeInteger(each)));
  const [first] = [...before, ...alike]
    .flatMap(({ path, header }) => (header ? { path, at: header.at } : []))
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
  return { path, trail, count, ...(count > 1 && first?.path !== path && { first }) };
}

/** It reads the rings, and the latest snapshot of each likeness until those have held `maxEntries`. */
export async function groupsIn(dir: string, picked: Picked, maxEntries: number): Promise<Groups> {
  const sightings: Sighting[] = [];
  let [read, entries, unread] = [0, 0, 0];
  const saved = savedAmong(snapshotsWithSlots(dir));
  for (const [latest, ...before] of grouped(saved.reverse(), likenessOf).values()) {
    const isAllowed = read++ < MAX_READ && entries < maxEntries;
    const trail = isAllowed && (await load(latest!.path).catch(() => undefined));
    if (trail) sightings.push({ ...sightingOf({ ...latest!, trail }), header: latest!.header, before });
    else unread += 1 + before.length;
    if (trail) entries += trail.entries.length;
  }
  let ring: Stored | undefined;
  for (const path of withSlots(dir).filter((folder) => folder !== picked.path && hasRing(nodeDisk, folder))) {
    const trail = await ringAsOfNow(path).catch(() => undefined);
    const sighting = trail && sightingOf({ path, trail });
    // A cluster's rings are large, so one that is well is not kept.
    if (sighting?.bug !== undefined) sightings.push(sighting);
    if (!picked.trail.writer && resolve(path) === resolve(picked.path, '../..')) ring = sighting;
  }
  const timeOf = ({ trail }: Stored): number => Date.parse(incidentTimeOf(trail)) || 0;
  const others = sightings.filter(({ bug }) => bug !== undefined).sort((a, b) => timeOf(b) - timeOf(a));
  const bugs: Bug[] = [];
  const groups = [...grouped([sightingOf(picked), ...others], ({ bug }) => bug && firstAlike(bugs, bug)).values()].map(
    groupOf,
  );
  const isNew = ring?.trail.entries[0] && !groups.some(({ trail }) => trail.head === ring.trail.head);
  return { groups, unread, ...(isNew && { latest: ring }) };
}
