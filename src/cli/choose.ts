// Asks `incidents` for a trail, and tells the person which one it picked.
import type { Trail } from '../chain/trail.js';
import { type Picked, pickAmongSlots, pickIncident } from '../incidents/pick.js';
import { pickRun } from '../incidents/runs.js';
import { withWholeRuns } from '../incidents/whole-runs.js';
import { labelsOf } from '../replay/labels.js';
import { ageOf } from '../replay/times.js';
import { hasRing } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { load, typeOfPath } from '../snapshot/load.js';
import { tell } from './output.js';

const RUN_PLACES = {
  snapshot: 'its snapshot',
  'open run': 'the open runs in',
  ring: 'the ring in',
  'part of a snapshot': 'the snapshot',
};

export function tellUnreadable(path: string, why = 'its header cannot be read.'): void {
  tell(`Skipping ${path}: ${why}`);
}

interface Choice {
  ring?: boolean;
  run?: string;
}

/** The trail of a file, or of one folder without its slots. */
export async function chooseTrail(path: string, { ring, run }: Choice): Promise<Picked> {
  if (run !== undefined) return chooseRun(path, run);
  return announce(await pickIncident(path, { ring, onUnreadable: tellUnreadable }), path, ring);
}

/** One trail for a folder and its slots. */
export async function chooseAmongSlots(path: string, { ring, run }: Choice): Promise<Picked> {
  if (run !== undefined || typeOfPath(nodeDisk, path) === 'file') return chooseTrail(path, { run });
  const { folder, ...picked } = await pickAmongSlots(path, { ring, onUnreadable: tellUnreadable });
  return announce(picked, folder, ring);
}

async function announce(picked: Picked, folder: string, isRingAlone = false): Promise<Picked> {
  const { place, why, trail } = picked;
  if (!place) return picked;
  const ageMs = Date.now() - Date.parse(trail.at);
  const age = Number.isNaN(ageMs) ? '' : `, ${ageOf(ageMs, labelsOf('en'))} old`;
  tell(`Reading ${place} ${picked.path}${age}${why ? `: ${why}` : ''}.`);
  return isRingAlone ? picked : { ...picked, trail: await withWholeRuns(folder, trail) };
}

async function chooseRun(path: string, id: string): Promise<Picked> {
  const { place, ...picked } = await pickRun(path, id, tellUnreadable);
  if (typeOfPath(nodeDisk, path) === 'folder') tell(`Reading the run from ${RUN_PLACES[place]} ${picked.path}.`);
  return picked;
}

/** A file is itself, and a folder is its ring. A folder with no ring, as `import` makes, is its newest snapshot. */
export async function loadLatest(path: string): Promise<Trail> {
  const hasOnlySnapshots = typeOfPath(nodeDisk, path) === 'folder' && !hasRing(nodeDisk, path);
  return hasOnlySnapshots ? (await chooseTrail(path, {})).trail : load(path);
}
