// Builds the table of mapped sites for a snapshot or a ring, from the files on this machine.
import os from 'node:os';
import { SITE } from '../../chain/frames.js';
import { KEYS_WITH_SITES, mapSites } from '../../chain/mapped-sites.js';
import type { ProcessFacts } from '../../chain/process.js';
import type { MappedSite, MappedSites } from '../../chain/trail.js';
import { monotonicMs } from '../../clock.js';
import { quietly } from '../../errors.js';
import { createRedactor, type RedactorOptions } from '../../fields/redactor.js';
import { grouped } from '../../grouped.js';
import type { Contents } from '../../ring/contents.js';
import type { Disk } from '../../ring/disk.js';
import { digestKey } from '../../ring/folder.js';
import { readState } from '../../ring/state.js';
import { listSnapshots } from '../list.js';
import { builtAtStart, changedMs, isLoadable, PROCESS_START_MS, STARTING_MS } from './loaded.js';
import { type FindOriginal, readSourceMap } from './read.js';

const MB = 1024 * 1024;
const MAX_SITES = 1000;
/** For each key, the newest texts that are read, and how many different ones are kept. */
const [MAX_READ_TEXTS, MAX_TEXTS] = [4000, 500];
const MAX_SITE_CHARS = 600;
/** A header must stay well under what readers open. */
const MAX_TABLE_BYTES = 64 * 1024;
const MAX_CACHED_SITES = 2000;
/** A bot that goes on working spends less memory on a map, and so less time, than a reader or a bot that is ending. */
const ROOM_BYTES = { atWork: 256 * MB, otherwise: 1024 * MB };
/** V8's limit counts the young generation, in which a map does not stay. */
const YOUNG_BYTES = (parseInt(process.versions.v8) >= 13 ? 192 : 48) * MB;
/** No further map is opened once this time is spent. A bot at work earns it back at 2% of the time that passes. */
const BUDGET_MS = { atWork: 1000, otherwise: 5000 };
const EARNED_SHARE = 0.02;

interface Writer {
  startMs: number;
  isThisProcess: boolean;
  isAtWork: boolean;
  /** Of this process's old generation. */
  heapLimitBytes?: number;
  builtFiles?: ProcessFacts['builtFiles'];
}

/** What was looked up, also in vain. Parsed maps are large, and are not kept. */
const cache = new Map<string, MappedSite | undefined>();
let earnedBackAtMs = 0;

/** Those of the header first, and then the newest first. Parsing every line would take far longer. */
function sitesIn({ body, process, failingTools }: Contents, stack: string | undefined): string[] {
  const sites = new Set<string>();
  const add = (site: string): undefined => {
    if (isLoadable(site) && SITE.test(site) && site.length <= MAX_SITE_CHARS && sites.size < MAX_SITES) sites.add(site);
  };
  mapSites({ stack, ...process, failingTools }, add);
  for (const key of KEYS_WITH_SITES) {
    const [opening, seen] = [Buffer.from(`"${key}":"`), new Set<string>()];
    for (let at = body.length, read = 0; read < MAX_READ_TEXTS && seen.size < MAX_TEXTS; read++) {
      at = body.lastIndexOf(opening, at - 1);
      if (at <= 0) break;
      const start = at + opening.length - 1;
      seen.add(body.toString('utf8', start, body.indexOf('","', start + 1) + 1));
    }
    for (const json of seen) if (/:\d+:\d/.test(json)) quietly(() => mapSites(JSON.parse(json), add, key));
  }
  return [...sites];
}

/** Absent unless it ran on this machine, at a known time. Only then can the files here be shown to be its own. */
function writerOf(disk: Disk, dir: string, { session, pid, host, process: facts }: Contents): Writer | undefined {
  if (host !== os.hostname()) return undefined;
  const { builtFiles } = facts ?? {};
  // In a container, each start has the same pid.
  if (pid === process.pid && Date.parse(facts?.aliveAt ?? '') >= PROCESS_START_MS) {
    const heapLimitBytes = facts?.vitals?.at(-1)?.heapLimitBytes;
    return { startMs: PROCESS_START_MS, isThisProcess: true, isAtWork: !facts?.ending, heapLimitBytes, builtFiles };
  }
  const state = readState(disk, dir);
  if (state?.session !== session || state.pid !== pid) return undefined;
  return { startMs: Date.parse(state.startedAt), isThisProcess: false, isAtWork: false, builtFiles };
}

function roomBytes({ isAtWork, heapLimitBytes }: Writer): number {
  const heap = process.getBuiltinModule('node:v8').getHeapStatistics();
  const limitBytes = Math.min(heapLimitBytes ?? heap.heap_size_limit - YOUNG_BYTES, heap.heap_size_limit);
  const freeBytes = Math.min(limitBytes - heap.used_heap_size, process.availableMemory());
  return Math.min(freeBytes / 2, isAtWork ? ROOM_BYTES.atWork : ROOM_BYTES.otherwise);
}

function isAsLoaded(file: string, { startMs, isThisProcess, builtFiles }: Writer): boolean {
  const fileMs = changedMs(file);
  return fileMs <= startMs || fileMs === builtFiles?.[file] || (isThisProcess && fileMs === builtAtStart(file));
}

function openMap(file: string, writer: Writer): FindOriginal | undefined {
  const untilMs = writer.startMs + (changedMs(file) > writer.startMs ? STARTING_MS : 0);
  return readSourceMap(file, roomBytes(writer), (mapPath) => changedMs(mapPath) <= untilMs);
}

/** `mayOpen` is asked only for sites that were not looked up before. */
function lookUp(file: string, sites: string[], writer: Writer, mayOpen: () => boolean): [string, MappedSite][] {
  const build = `${writer.startMs} ${writer.isAtWork} ${changedMs(file)} `;
  if (sites.some((site) => !cache.has(build + site)) && mayOpen()) {
    let find: FindOriginal | undefined;
    quietly(() => (find = openMap(file, writer)));
    if (cache.size > MAX_CACHED_SITES) cache.clear();
    for (const site of sites) {
      const [, , line, column] = SITE.exec(site)!;
      // A copy, since a part of a text keeps all of it alive.
      cache.set(structuredClone(build + site), find?.(Number(line), Number(column)));
    }
  }
  return sites.flatMap((site) => (cache.get(build + site) ? [[site, cache.get(build + site)!]] : []));
}

/** What the writer mapped itself still holds after a deploy. */
function mappedByWriter(disk: Disk, dir: string, { session, pid, sinceN }: Contents): MappedSites {
  const own = listSnapshots(disk, dir).filter(
    ({ header }) => header?.session === session && header.pid === pid && header.sinceN === sinceN,
  );
  return Object.assign({}, ...own.map(({ header }) => header!.mappedSites)) as MappedSites;
}

function findAll(disk: Disk, dir: string, contents: Contents, sites: string[], writer: Writer): [string, MappedSite][] {
  const found: [string, MappedSite][] = [];
  const startMs = monotonicMs();
  const owedMs = writer.isAtWork ? Math.max(0, earnedBackAtMs - startMs) * EARNED_SHARE : 0;
  const spentMs = (): number => owedMs + monotonicMs() - startMs;
  const mayOpen = (): boolean => spentMs() < (writer.isAtWork ? BUDGET_MS.atWork : BUDGET_MS.otherwise);
  const ofOtherBuilds: string[] = [];
  for (const [file, inFile] of grouped(sites, (site) => SITE.exec(site)![1]!)) {
    let isLoaded = false;
    quietly(() => {
      if ((isLoaded = isAsLoaded(file, writer))) found.push(...lookUp(file, inFile, writer, mayOpen));
    });
    if (!isLoaded) ofOtherBuilds.push(...inFile);
  }
  if (writer.isAtWork) earnedBackAtMs = monotonicMs() + spentMs() / EARNED_SHARE;
  // A dead writer's open runs are saved by the thousand, and each would list all the others.
  const earlier = ofOtherBuilds.length > 0 && !contents.header ? mappedByWriter(disk, dir, contents) : {};
  for (const site of ofOtherBuilds) if (typeof earlier[site]?.site === 'string') found.push([site, earlier[site]]);
  return found;
}

/** A map's paths have passed no redactor yet, and may be those of the machine that built the bot. */
function maskedTable(found: [string, MappedSite][], redaction: RedactorOptions): MappedSites {
  const redactor = createRedactor(redaction);
  const table: MappedSites = {};
  let bytes = 0;
  for (const [site, mapped] of found) {
    const masked = { ...mapped, site: redactor.name(mapped.site, MAX_SITE_CHARS) };
    bytes += Buffer.byteLength(JSON.stringify([site, masked]));
    if (bytes <= MAX_TABLE_BYTES) table[site] = masked;
  }
  return table;
}

/** Never throws. `stack` is that of the header, and `redaction` is the writer's, where it is known. */
export function mappedSitesOf(
  disk: Disk,
  dir: string,
  contents: Contents,
  { stack, redaction }: { stack?: string; redaction?: RedactorOptions } = {},
): { mappedSites: MappedSites } | undefined {
  try {
    const writer = writerOf(disk, dir, contents);
    const found = writer ? findAll(disk, dir, contents, sitesIn(contents, stack), writer) : [];
    if (found.length === 0) return undefined;
    // The writer may have hidden users' names, unless its own paths show one.
    const personal = !found.some(([site]) => /[\\/](?:home|Users)[\\/]/.test(site));
    return { mappedSites: maskedTable(found, redaction ?? { key: digestKey(disk, dir), redact: { personal } }) };
  } catch {
    return undefined;
  }
}
