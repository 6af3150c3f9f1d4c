// Memory ran out, or keeps growing.
import { endedWell, wasAskedToStop, wasKilled } from '../../chain/ending.js';
import type { Events } from '../../chain/events.js';
import { framesOf, ownFrame, packageOf } from '../../chain/frames.js';
import type { HeapGrowth, Vitals } from '../../chain/process.js';
import { GROWTH, MOST_SHARE } from '../../chain/thresholds.js';
import { elapsedMs } from '../../chain/time.js';
import type { Trail } from '../../chain/trail.js';
import { sentences } from '../clauses.js';
import { type Fact, processRoot } from '../fact.js';
import type { Growth } from '../words/en.js';
import type { Words } from '../words/index.js';
import { duration, frameText, nameOf, topFrame } from '../words/text.js';

interface Holder {
  place: string;
  text: Words;
}

/** More than a recorder keeps. */
const MAX_SAMPLES = 64;

const megabytes = (bytes: number): number => Math.round(bytes / 2 ** 20);
const msBetween = (first: { at: string }, last: { at: string }): number => elapsedMs(first.at, last.at) ?? 0;

export function outOfMemory(events: Events): Fact[] {
  const { trail } = events;
  if (trail.ending?.how !== 'out-of-memory') return [];
  const [isLikely, vitals] = [trail.ending.likely === true, vitalsOf(trail)];
  const last = vitals.at(-1);
  const isContainer =
    !!last?.residentLimitBytes && last.residentBytes / last.residentLimitBytes > last.heapBytes / last.heapLimitBytes;
  const isOutside = !!last && (isContainer || !isHalfFull(last)) && grewOutside(vitals[0]!, last);
  const growth = isOutside ? undefined : heapGrowthOf(trail);
  const holder = growth && last && filledHeap(growth, last, isContainer) ? holderOf(growth) : undefined;
  const advice: Words = (say) => (isOutside ? say.fix.outsideHeap : say.fix.memory(isContainer, holder?.place));
  const fact: Fact = {
    ...processRoot(events, 'OUT_OF_MEMORY', holder && growth?.place),
    rule: `the process ${isLikely ? 'died with its memory nearly full' : 'ran out of memory'}, after this line`,
    what: sentences(
      (say) => say.outOfMemory(isLikely, growthOf(vitals, isContainer)),
      isOutside ? (say) => say.outsideHeap : holder?.text,
    ),
    fix: { text: advice, lines: [], basis: holder ? 'the samples of the heap' : 'how the process ended' },
    lastStep: 'out of memory',
    tellsEnding: true,
  };
  return [fact];
}

/** The leads of a bot whose memory has kept growing. One that finished its work needed what it took. */
export function growingMemory({ trail }: Events): { text: Words; lines: number[] }[] {
  if (trail.ending?.how === 'out-of-memory' || (endedWell(trail) && !wasAskedToStop(trail))) return [];
  const texts = [growingHeap(trail), growingOutside(trail)];
  return texts.flatMap((text) => (text ? { text, lines: [] } : []));
}

function growingHeap(trail: Trail): Words | undefined {
  const [growth, last] = [heapGrowthOf(trail), vitalsOf(trail).at(-1)];
  if (!growth || !last) return undefined;
  const { fromBytes, toBytes, ms, count } = growth;
  const isLarge = toBytes - fromBytes >= GROWTH.heapBytes && toBytes >= GROWTH.factor * fromBytes;
  // V8's collections may be far apart, so the samples tell whether the growth has gone on since the last one.
  const [expectedBytes, grownBytes] = [bytesAtItsPace(growth, last), last.heapBytes - fromBytes];
  const isStillFast = isFast(expectedBytes, ms + msBetween(growth, last)) && grownBytes >= MOST_SHARE * expectedBytes;
  const isLasting = ms >= GROWTH.warmUpMs || isStillFast || isHalfFull({ ...last, heapBytes: toBytes });
  const hasSlowed = expectedBytes > GROWTH.paceFactor * grownBytes;
  if (!isLarge || count < GROWTH.times || !isLasting || hasSlowed) return undefined;
  const grew: Words = (say) => say.keptGrowing(true, megabytes(fromBytes), megabytes(toBytes), duration(ms));
  return sentences(grew, holderOf(growth)?.text);
}

/** Any growth may be why a process was killed, while one that lives may still be warming up. */
function growingOutside(trail: Trail): Words | undefined {
  const vitals = vitalsOf(trail);
  const last = vitals.at(-1)!;
  const first = vitals.find((sample, index) => grewOutside(sample, last) && grewThroughout(vitals.slice(index)));
  if (!first) return undefined;
  const [grownBytes, ms] = [last.outsideBytes! - first.outsideBytes!, msBetween(first, last)];
  const isLasting = ms >= GROWTH.warmUpMs || isFast(grownBytes, ms) || (wasKilled(trail) && !wasAskedToStop(trail));
  if (grownBytes < GROWTH.outsideBytes || !isLasting) return undefined;
  return sentences(
    (say) => say.keptGrowing(false, megabytes(first.residentBytes), megabytes(last.residentBytes), duration(ms)),
    (say) => say.outsideHeap,
  );
}

function vitalsOf({ vitals }: Trail): Vitals[] {
  return Array.isArray(vitals) ? vitals.slice(-MAX_SAMPLES).filter(Boolean) : [];
}

function heapGrowthOf({ heapGrowth: growth }: Trail): HeapGrowth | undefined {
  const numbers = [growth?.fromBytes, growth?.toBytes, growth?.ms, growth?.count];
  return numbers.every(Number.isFinite) && typeof growth!.at === 'string' ? growth : undefined;
}

function isFast(grownBytes: number, ms: number): boolean {
  return ms >= GROWTH.fast.ms && (1000 * grownBytes) / ms >= GROWTH.fast.bytesPerSecond;
}

function isHalfFull({ heapBytes, heapLimitBytes, residentLimitBytes = Infinity }: Vitals): boolean {
  return 2 * heapBytes > Math.min(heapLimitBytes, residentLimitBytes);
}

function grewOutside(first: Vitals, last: Vitals): boolean {
  const [grownBytes, outsideBytes] = [
    last.residentBytes - first.residentBytes,
    last.outsideBytes! - first.outsideBytes!,
  ];
  return last.residentBytes > GROWTH.factor * first.residentBytes && outsideBytes >= MOST_SHARE * grownBytes;
}

/** Whether each part of the time brought a fair part of the growth outside the heap, which loading one large thing does not. */
function grewThroughout(vitals: Vitals[]): boolean {
  const [first, last, parts] = [vitals[0]!, vitals.at(-1)!, GROWTH.times];
  const sizeAfter = (part: number): number =>
    vitals.findLast((sample) => parts * msBetween(first, sample) <= part * msBetween(first, last))?.outsideBytes ?? NaN;
  const leastBytes = (last.outsideBytes! - first.outsideBytes!) / parts / GROWTH.paceFactor;
  return Array.from({ length: parts }, (_, part) => sizeAfter(part + 1) - sizeAfter(part)).every(
    (bytes) => bytes >= leastBytes,
  );
}

/** How much the heap would have grown by the last sample, had it gone on as it did while it was sampled. */
function bytesAtItsPace(growth: HeapGrowth, last: Vitals): number {
  return (growth.toBytes - growth.fromBytes) * (1 + msBetween(growth, last) / growth.ms);
}

/** Whether the growth that was sampled is the one that ended the process, and not an earlier and smaller one. */
function filledHeap(growth: HeapGrowth, last: Vitals, isContainer: boolean): boolean {
  const limitBytes = isContainer ? last.residentLimitBytes! : last.heapLimitBytes;
  // A heap that was less than half full at its last sample was filled by something sudden.
  const allBytes = Math.max(last.heapBytes, limitBytes / 2) - growth.fromBytes;
  const paceShare = bytesAtItsPace(growth, last) / allBytes;
  const wasMostlySampled = 2 * (growth.toBytes - growth.fromBytes) >= allBytes;
  return wasMostlySampled || (paceShare >= 1 / 2 && paceShare <= GROWTH.paceFactor);
}

/** The function that allocated most of the growth, if one did. */
function holderOf({ place: stack, share, mayBeCaller, fromBytes, toBytes }: HeapGrowth): Holder | undefined {
  const [place, site] = [topFrame(stack), ownFrame(stack)?.site];
  if (!place || typeof share !== 'number' || share < MOST_SHARE || share > 1) return undefined;
  const [inner, outer] = framesOf(stack);
  const [dependency, caller] = [
    packageOf(inner?.file),
    mayBeCaller === true && inner?.site === site && frameText(outer),
  ];
  const text: Words = (say) =>
    say.allocated(
      place,
      caller || undefined,
      dependency && nameOf(dependency),
      Math.round(100 * share),
      megabytes(toBytes - fromBytes),
    );
  return { place, text };
}

/** Absent unless the samples saw the memory grow by half, which they cannot if it filled within one tick. */
function growthOf(vitals: Vitals[], isContainer: boolean): Growth | undefined {
  const [first, last] = [vitals[0], vitals.at(-1)];
  if (!first || !last) return undefined;
  const used = (sample: Vitals): number => megabytes(isContainer ? sample.residentBytes : sample.heapBytes);
  const limit = megabytes(isContainer ? last.residentLimitBytes! : last.heapLimitBytes);
  const [from, to, time] = [used(first), used(last), duration(msBetween(first, last))];
  return to > GROWTH.factor * from ? { from, to, limit, time, isContainer } : undefined;
}
