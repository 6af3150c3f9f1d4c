// Picks the trail that tells of a folder's latest incident. What is wrong in a trail is for the post-mortem to say.
import { pairCalls } from '../chain/calls.js';
import { isChild } from '../chain/line-type.js';
import { isRequestRun } from '../chain/served.js';
import { endOf } from '../chain/time.js';
import type { Trail } from '../chain/trail.js';
import { type Diagnosis, diagnose as diagnoseAnew } from '../postmortem/diagnose.js';
import { type Fact, PROCESS_TOOL } from '../postmortem/fact.js';
import { hasRing } from '../ring/folder.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readState } from '../ring/state.js';
import type { Header } from '../snapshot/header.js';
import { lastNOf, type ListedSnapshot, listSnapshots } from '../snapshot/list.js';
import { load, typeOfPath } from '../snapshot/load.js';
import type { HeldTrail } from '../chain/held.js';
import { withUsedSlots } from './list.js';
import { ringAsOfNow } from './live-ring.js';

export interface Picked {
  path: string;
  trail: HeldTrail;
  /** What `path` is, if it was picked from a folder. */
  place?: 'the ring in' | 'the newest snapshot,' | 'the snapshot';
  why?: string;
  /** The ring, if a snapshot of the same process was picked. It knows what the bot has been waiting for since. */
  later?: Trail;
}

export interface Saved {
  path: string;
  header: Header;
}

export interface PickOptions {
  /** Takes the ring, whatever snapshots there are. */
  ring?: boolean;
  onUnreadable?(path: string): void;
}

const diagnoses = new WeakMap<Trail, Diagnosis>();

function diagnose(trail: Trail): Diagnosis {
  if (!diagnoses.has(trail)) diagnoses.set(trail, diagnoseAnew(trail));
  return diagnoses.get(trail)!;
}

/** Picks `path` if it is a file. In a folder, picks the ring if its writer died or it has news, and otherwise a snapshot. */
export async function pickIncident(path: string, options: PickOptions = {}): Promise<Picked> {
  if (typeOfPath(nodeDisk, path) === 'file') return { path, trail: await load(path) };
  const saved = options.ring ? [] : savedAmong(listSnapshots(nodeDisk, path), options);
  const newest = saved.at(-1);
  if (newest && !hasRing(nodeDisk, path)) return pickSnapshot(newest, 'the newest snapshot,');
  const ring = await ringAsOfNow(path);
  const picked = await pickBeside(path, ring, saved);
  if (picked.trail === ring) return picked;
  if (isSameWriter(ring, picked.trail)) return { ...picked, later: ring };
  return ring.writer === 'live' ? { ...picked, why: `process ${ring.pid} has started since, and is running` } : picked;
}

/** Of the trails that `report` gives for a folder and its slots, the latest in which something went wrong. */
export async function pickAmongSlots(dir: string, options: PickOptions): Promise<Picked & { folder: string }> {
  const folders = options.ring && hasRing(nodeDisk, dir) ? [dir] : await withUsedSlots(dir);
  let best: { picked: Picked; folder: string; rank: number } | undefined;
  for (const folder of folders) {
    const picked = await pickIncident(folder, options);
    const rank = folders.length > 1 ? rankOf(picked.trail) : 0;
    const isLater = best && rank > 0 && rank === best.rank && endOf(picked.trail) > endOf(best.picked.trail);
    if (!best || rank > best.rank || isLater) best = { picked, folder, rank };
  }
  return { ...best!.picked, folder: best!.folder };
}

/** Higher for a trail that tells more. A parent knows only that its child failed, and a bare ending has no cause. */
export function rankOf(trail: Trail): number {
  const { ok, fact } = diagnose(trail);
  if (ok !== false) return Number(ok === null);
  if (fact?.root && isChild(fact.root)) return 2;
  return fact?.tellsEnding && !fact.cause ? 3 : 4;
}

async function pickBeside(path: string, trail: Trail, saved: Saved[]): Promise<Picked> {
  const newest = saved.at(-1);
  const ring = (why?: string): Picked => ({ path, trail, place: 'the ring in', why });
  if (!newest) return ring(trail.writer === 'dead' ? 'its writer died' : undefined);
  const { fact } = diagnose(trail);
  const request = fact && (await requestThatLeft(trail, fact, saved));
  if (trail.writer === 'dead') return request ?? (await runBeforeDeath(trail, saved)) ?? ring('its writer died');

  const snapshot = await pickSnapshot(newest, 'the newest snapshot,');
  const first = fact && (await firstSnapshotOfRun(trail, fact, saved));
  if (first && first.path !== newest.path) return first;
  const isOver = hasPassed(snapshot.trail, newest.header, trail);
  if (fact && (isOver || isNews(path, trail, fact, snapshot.trail, newest.header)))
    return request ?? ring('it holds trouble newer than any snapshot');
  if (isOver) return ring(`the bot has recovered since ${newest.path}`);
  return (await runBeforeDeath(snapshot.trail, saved)) ?? snapshot;
}

async function pickSnapshot({ path }: Saved, place: Picked['place'], why?: string): Promise<Picked> {
  return { path, trail: await load(path), place, why };
}

/** A run that was merely open at a crash is told of by that crash. */
export function savedAmong(listed: ListedSnapshot[], { onUnreadable }: PickOptions = {}): Saved[] {
  return listed.flatMap(({ path, header }) => {
    if (!header) onUnreadable?.(path);
    return header && header.trigger !== 'open-run' ? [{ path, header }] : [];
  });
}

export function isSameWriter({ session, sinceN }: Trail, saved: Header | Trail): boolean {
  return session === saved.session && sinceN === saved.sinceN;
}

/** A server's death may have no recorded cause, while one of its runs had gone wrong and left the ring. */
async function runBeforeDeath(dead: Trail, saved: Saved[]): Promise<Picked | undefined> {
  const run = saved.findLast(({ header }) => header.run !== undefined && isSameWriter(dead, header));
  if (!run || dead.run !== undefined) return undefined;
  const { ok, fact } = diagnose(dead);
  if (ok !== null || fact?.root) return undefined;
  return pickSnapshot(run, 'the snapshot', 'a run went wrong before the writer died');
}

/** The ring only remembers that a request failed. Its snapshot has its calls and its error. */
async function requestThatLeft(ring: Trail, { run, lines, root }: Fact, saved: Saved[]): Promise<Picked | undefined> {
  const hasLeft = isRequestRun(run) && lines.every((n) => n < ring.entries[0]!.n);
  const ofWriter = hasLeft ? saved.filter(({ header }) => isSameWriter(ring, header)) : [];
  // Of requests that fail alike, only the first few are saved.
  const own =
    ofWriter.findLast(({ header }) => header.run === run) ??
    ofWriter.findLast(({ header }) => header.reason === `${root?.tool} failed`);
  return own ? pickSnapshot(own, 'the snapshot', 'the request that failed has left the ring') : undefined;
}

/** A run's later turns get stuck behind one that hangs, and the snapshot of each shows only itself. */
async function firstSnapshotOfRun(ring: Trail, { openCall }: Fact, saved: Saved[]): Promise<Picked | undefined> {
  for (const each of openCall?.run === undefined ? [] : saved) {
    if (each.header.run !== openCall!.run || !isSameWriter(ring, each.header)) continue;
    const picked = await pickSnapshot(each, 'the snapshot', 'later calls are stuck behind the one that it shows');
    if (diagnose(picked.trail).fact?.openCall?.n === openCall!.n) return picked;
  }
  return undefined;
}

/** Whether the ring's fact is one that the snapshot does not show, or shows less of. */
function isNews(dir: string, ring: Trail, fact: Fact, snapshot: Trail, header: Header): boolean {
  const isSame = isSameWriter(ring, header);
  const shown = diagnose(snapshot).fact;
  if (fact.root?.tool === PROCESS_TOOL) return !isSame || shown?.root?.code !== fact.root.code;
  const latestN = fact.lines.reduce((latest, n) => Math.max(latest, n), 0);
  const isSameChain = header.chainId ? header.chainId === readState(nodeDisk, dir)?.chainId : isSame;
  // Time is the last resort, as the clock may have stepped back.
  if (!isSameChain) return (ring.entries.find(({ n }) => n >= latestN)?.at ?? '') >= header.at;
  // A call may have begun before the snapshot, and only since then have taken too long.
  return latestN > lastNOf(header) || (isSame && (!shown || shown.isInDoubt === true));
}

/**
 * Whether the fact of a stall or an error is over in the snapshot's trail, continued by the same process's ring.
 * A freeze and a snapshot by hand are the bot's own word, and stand.
 */
function hasPassed(snapshot: Trail, header: Header, ring: Trail): boolean {
  const canPass = header.trigger === 'run' || header.trigger === 'crash' || header.trigger === 'watchdog';
  if (!canPass || !isSameWriter(ring, header)) return false;
  if (!ring.entries.some(({ n, ok }) => n > lastNOf(header) && ok === true)) return false;
  const stillOpen = new Set(ring.openCalls?.map(({ n }) => n));
  const ended = new Set(
    pairCalls(snapshot).flatMap(({ n, state }) => (state === 'open' && !stillOpen.has(n) ? n : [])),
  );
  const earlier = snapshot.entries.filter(({ n }) => n < ring.entries[0]!.n && !ended.has(n));
  const { fact } = diagnose({ ...ring, entries: earlier.concat(ring.entries) });
  // Requests overlap, so an earlier line may belong to another request than the snapshot's.
  const isItsLine = (n: number): boolean =>
    isRequestRun(header.run) ? snapshot.entries.some((line) => line.n === n) : n <= lastNOf(header);
  return !fact?.lines.some(isItsLine);
}
