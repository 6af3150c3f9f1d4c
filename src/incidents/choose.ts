// Chooses between a folder's ring and its snapshots for the person.
import { trailOfRun } from '../chain/run.js';
import type { Trail } from '../chain/trail.js';
import { type Analysis, analyze } from '../postmortem/analyze.js';
import { endedWell } from '../postmortem/ending.js';
import { PROCESS_TOOL } from '../postmortem/finding.js';
import { endOf, isRunFailure, stallOf } from '../postmortem/history.js';
import { labelsOf } from '../replay/labels.js';
import { ageOf } from '../replay/times.js';
import { hasRing, slotFolders } from '../ring/folder.js';
import { probeLock } from '../ring/lock.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readState } from '../ring/state.js';
import type { Header } from '../snapshot/header.js';
import { lastNOf, type ListedSnapshot, listSnapshots, oldestFirst } from '../snapshot/list.js';
import { load, typeOfPath } from '../snapshot/load.js';
import { tell } from '../cli/output.js';

export interface Chosen {
  path: string;
  trail: Trail;
}

/** A folder and its slots. The folder itself is left out if only they hold anything. */
export function withSlots(dir: string): string[] {
  const slots = slotFolders(nodeDisk, dir);
  const isUsed = hasRing(nodeDisk, dir) || listSnapshots(nodeDisk, dir).length > 0;
  return isUsed || slots.length === 0 ? [dir, ...slots] : slots;
}

/** The snapshots of a folder and its slots, oldest first. */
export function snapshotsWithSlots(dir: string): ListedSnapshot[] {
  const [first = [], ...others] = withSlots(dir).map((folder) => listSnapshots(nodeDisk, folder));
  // Within one folder, the order of the chain beats that of a clock which may have stepped back.
  return others.some(({ length }) => length > 0) ? first.concat(...others).sort(oldestFirst) : first;
}

/** As `withSlots`, without the slots of children and workers that recorded nothing and ended well. */
export async function withUsedSlots(dir: string): Promise<string[]> {
  const all = withSlots(dir);
  const used: string[] = [];
  for (const folder of all) {
    const isBareSlot = folder !== dir && listSnapshots(nodeDisk, folder).length === 0;
    const trail = isBareSlot && readState(nodeDisk, folder)?.lastN === 0 && (await load(folder));
    if (!trail || trail.entries.length > 0 || !endedWell(trail)) used.push(folder);
  }
  return used.length > 0 ? used : all;
}

interface Saved {
  path: string;
  header: Header;
}

/** A writer whose lock accepts a connection and gives no answer within this time is frozen. */
const FROZEN_AFTER_MS = 2000;
/** A writer may be waiting for this very command, so a short silence says nothing. */
const UNSEEN_BLOCK_MS = 5000;

export async function isFrozen(dir: string, ring: Trail): Promise<boolean> {
  return ring.writer === 'live' && (await probeLock(nodeDisk, dir, FROZEN_AFTER_MS)) === 'silent';
}

/** A reader knows that a live writer is alive now, which its folder may not say for a moment. */
function asOfNow(ring: Trail): Trail {
  return ring.writer === 'live' ? { ...ring, aliveAt: new Date().toISOString() } : ring;
}

/** Without a watchdog, a blocked writer leaves no trace, and its ring would read as calm. */
async function withUnseenBlock(dir: string, ring: Trail): Promise<Trail> {
  const ms = Date.now() - Date.parse(endOf(ring));
  const now = asOfNow(ring);
  if (!(ms >= UNSEEN_BLOCK_MS) || hasTrouble(analyze(now)) || !(await isFrozen(dir, ring))) return now;
  return { ...now, block: { at: endOf(ring), ms, n: ring.entries.at(-1)?.n ?? 0 } };
}

function hasTrouble({ root }: Analysis): boolean {
  return root?.recovered === false;
}

function hasNewerTrouble(dir: string, ring: Trail, snapshot: Trail, header: Header): boolean {
  const analysis = analyze(ring);
  if (!hasTrouble(analysis)) return false;
  const { root, evidence } = analysis;
  if (root!.tool === PROCESS_TOOL) return analyze(snapshot).root?.code !== root!.code || !isSameWriter(ring, header);
  const latestN = Math.max(root!.n, ...evidence.root, ring.entries.findLast(isRunFailure)?.n ?? 0);
  // Time is the last resort, as the clock may have stepped back.
  const isSameChain = header.chainId
    ? header.chainId === readState(nodeDisk, dir)?.chainId
    : isSameWriter(ring, header);
  const at = ring.entries.find(({ n }) => n >= latestN)?.at ?? '';
  if (isSameChain ? latestN > lastNOf(header) : at >= header.at) return true;
  // A call may have begun before the snapshot, and only since then have taken too long.
  return isSameWriter(ring, header) && analyze(snapshot).verdict.ok !== false;
}

function isSameWriter({ session, sinceN }: Trail, header: Header): boolean {
  return session === header.session && sinceN === header.sinceN;
}

/** Whether the bot has come out of a stall or an error by itself. A freeze is the bot's own word, and stands. */
function isOver(ring: Trail, snapshot: Trail, header: Header): boolean {
  const passes = header.trigger === 'run' || header.trigger === 'crash' || stallOf(snapshot) !== undefined;
  if (!passes || !isSameWriter(ring, header)) return false;
  const since = header.run === undefined ? ring : trailOfRun(ring, header.run);
  const wentOn = since.entries.some(({ n, ok }) => n > lastNOf(header) && ok === true);
  return wentOn && analyze(since).verdict.ok === true && analyze(ring).verdict.ok === true;
}

/** A server's death may show nothing, while one of its runs had gone wrong and left the ring. */
function failedRunOf(dead: Trail, saved: Saved[]): Saved | undefined {
  const run = saved.findLast(({ header }) => header.run !== undefined && isSameWriter(dead, header));
  return run && analyze(dead).verdict.ok === null && !hasTrouble(analyze(dead)) ? run : undefined;
}

/** A run's later turns get stuck behind one that hangs, and the snapshot of each shows only itself. */
async function firstStuckTurn(ring: Trail, latest: Trail, saved: Saved[]): Promise<Chosen | undefined> {
  if (latest.run === undefined || !stallOf(latest)) return undefined;
  const openNs = new Set(analyze(ring).inFlight.map(({ n }) => n));
  for (const { path, header } of saved.slice(0, -1)) {
    if (header.run !== latest.run || header.guard !== 'watchdog' || !isSameWriter(ring, header)) continue;
    const trail = await load(path);
    if (openNs.has(analyze(trail).root?.n ?? 0)) return { path, trail };
  }
  return undefined;
}

function announce(what: string, chosen: Chosen, why?: string): Chosen {
  const ageMs = Date.now() - Date.parse(chosen.trail.at);
  const age = Number.isNaN(ageMs) ? '' : `, ${ageOf(ageMs, labelsOf('en'))} old`;
  tell(`Reading ${what} ${chosen.path}${age}${why ? `: ${why}` : ''}.`);
  return chosen;
}

/** The snapshots to choose from, oldest first. A run that was merely open at a crash is told of by that crash. */
function savedIn(dir: string): Saved[] {
  return listSnapshots(nodeDisk, dir).flatMap(({ path, header }) => {
    if (!header) tell(`Skipping ${path}: its header cannot be read.`);
    return header && header.trigger !== 'open-run' ? [{ path, header }] : [];
  });
}

/** A file is itself. Of a folder: the ring if its writer died or it has news, else the newest snapshot. */
export async function chooseTrail(path: string, forceRing = false): Promise<Chosen> {
  if (typeOfPath(nodeDisk, path) === 'file') return { path, trail: await load(path) };
  const saved = forceRing ? [] : savedIn(path);
  const newest = saved.at(-1);
  const ring = !newest || hasRing(nodeDisk, path) ? { path, trail: await load(path) } : undefined;
  if (ring) ring.trail = newest ? asOfNow(ring.trail) : await withUnseenBlock(path, ring.trail);
  const hasDied = ring?.trail.writer === 'dead';
  const latest = !newest || hasDied ? ring! : { path: newest.path, trail: await load(newest.path) };
  if (ring && latest !== ring) {
    const compared = [ring.trail, latest.trail, newest!.header] as const;
    if (hasNewerTrouble(path, ...compared))
      return announce('the ring in', ring, 'it holds trouble newer than any snapshot');
    if (isOver(...compared)) return announce('the ring in', ring, `the bot has recovered since ${latest.path}`);
    const first = await firstStuckTurn(ring.trail, latest.trail, saved);
    if (first) return announce('the snapshot', first, 'later turns of its run are stuck behind it');
  }
  const run = latest.trail.run === undefined && failedRunOf(latest.trail, saved);
  if (run)
    return announce(
      'the snapshot',
      { path: run.path, trail: await load(run.path) },
      'a run went wrong before the writer died',
    );
  return latest === ring
    ? announce('the ring in', ring, hasDied ? 'its writer died' : undefined)
    : announce('the newest snapshot,', latest);
}

/** A file is itself, and a folder is its ring. A folder with no ring, as `import` makes, is its newest snapshot. */
export async function loadLatest(path: string): Promise<Trail> {
  const hasOnlySnapshots = typeOfPath(nodeDisk, path) === 'folder' && !hasRing(nodeDisk, path);
  return hasOnlySnapshots ? (await chooseTrail(path)).trail : load(path);
}
