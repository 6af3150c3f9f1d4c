// Finds the function that fills the heap. Sampling is cheap, and is on for as long as the heap keeps rising. Reading the
// samples stops the bot for a collection, so it waits until V8's own collections show that much more is alive.
import type { HeapGrowth, Vitals } from '../../chain/process.js';
import { GROWTH, MOST_SHARE } from '../../chain/thresholds.js';
import { monotonicMs } from '../../clock.js';
import { quietly } from '../../errors.js';
import { oldGenerationBytes } from '../../recorder/process/vitals.js';
import type { Source, Tap } from '../../recorder/tap/types.js';
import { type Held, Profiler } from './profiler.js';

const MB = 2 ** 20;
/** A rise passes the highest size so far by a tenth, so garbage that comes and goes soon makes no more of them. */
const RISE_FACTOR = 1.1;
/** The heap has settled if it does not rise for twice as long as its rises took, and at least this long. */
const SETTLED_MS = 5000;
/** A reading takes longer the more is alive, so a large heap is read well before it is half full. */
const LARGE_BYTES = 512 * MB;
/** V8 lets a heap grow fourfold between collections, so the first to show that size may come at four times it. */
const MAX_READ_BYTES = { first: 4 * LARGE_BYTES, later: 2 * LARGE_BYTES };
/** Less than this has too few samples to be shared out. */
const MIN_GROWTH_BYTES = 4 * MB;
/** V8's estimates can be twice too high. If more is new than this many times the growth, a cache has replaced old objects. */
const MAX_TURNOVER = 2.5;

interface Reading {
  atMs: number;
  aliveBytes: number;
  held: Map<string, Held>;
}

/** From the start of the profiler until the heap settles. */
interface Sampling {
  startMs: number;
  /** When the heap had last risen before that. */
  sinceMs: number;
  rises: number;
  /** The most that was alive in the first minutes, when a healthy bot grows too. */
  warmBytes: number;
  /** Where the growth is counted from, and the latest reading. At the start, both are one that holds nothing. */
  first: Reading;
  last: Reading;
}

/** Empty if what is new says nothing of what has grown. */
function holderBetween(first: Reading, last: Reading): Pick<HeapGrowth, 'place' | 'share' | 'mayBeCaller'> {
  const grownBytes = last.aliveBytes - first.aliveBytes;
  const gains = [...last.held]
    .map(([key, held]) => ({ ...held, bytes: Math.max(0, held.bytes - (first.held.get(key)?.bytes ?? 0)) }))
    .sort((a, b) => b.bytes - a.bytes);
  const newBytes = gains.reduce((sum, { bytes }) => sum + bytes, 0);
  const { place, mayBeCaller, bytes = 0 } = gains[0] ?? {};
  if (!place || grownBytes < MIN_GROWTH_BYTES || newBytes > MAX_TURNOVER * grownBytes) return {};
  return { place, mayBeCaller, share: Math.round((100 * bytes) / Math.max(newBytes, grownBytes)) / 100 };
}

/** Whether what is alive has doubled, or taken an eighth of the limit. In a small heap, warming up does not count. */
function isWorthReading({ rises, last, warmBytes }: Sampling, aliveBytes: number, limitBytes: number): boolean {
  const isLarge = aliveBytes >= Math.min(LARGE_BYTES, limitBytes / 2);
  const fromBytes = Math.max(last.aliveBytes, isLarge ? 0 : warmBytes);
  const stepBytes = Math.min(Math.max(fromBytes, GROWTH.heapBytes), limitBytes / 8);
  // Near its limit V8 gives up if it collects too often, so only a first reading is worth that risk.
  const maxBytes = last.held.size === 0 ? MAX_READ_BYTES.first : Math.min(MAX_READ_BYTES.later, 0.7 * limitBytes);
  return rises >= GROWTH.times && aliveBytes >= fromBytes + stepBytes && aliveBytes <= maxBytes;
}

class HeapWatch {
  growth: HeapGrowth | undefined;
  readonly #profiler = new Profiler();
  /** Only a full collection clears what is registered, and it leaves little garbage. */
  readonly #collections = new FinalizationRegistry(() => quietly(() => this.#noteCollection()));
  #aliveBytes = 0;
  #highest: { bytes: number; atMs: number } | undefined;
  #sampling: Sampling | undefined;

  constructor() {
    this.#collections.register({}, undefined);
  }

  look({ at, heapBytes, heapLimitBytes, residentLimitBytes = Infinity }: Vitals): void {
    const [nowMs, limitBytes] = [monotonicMs(), Math.min(heapLimitBytes, residentLimitBytes)];
    const hasRisen = this.#noteRise(heapBytes, nowMs);
    const [sampling, risenMs] = [this.#sampling, this.#highest!.atMs];
    if (!sampling) return;
    const hasSettled = nowMs - risenMs > Math.max(SETTLED_MS, 2 * (risenMs - sampling.sinceMs));
    if (hasSettled || this.#profiler.isWanted) return this.#stop();
    // V8 collects when the heap is halfway to its limit, so most of a heap this full is alive.
    const isNearlyFull = hasRisen && heapBytes > 0.75 * limitBytes;
    const aliveBytes = isNearlyFull ? heapBytes : Math.min(heapBytes, this.#aliveBytes);
    sampling.last.aliveBytes = Math.min(sampling.last.aliveBytes, heapBytes);
    if (nowMs - sampling.startMs < GROWTH.warmUpMs) sampling.warmBytes = Math.max(sampling.warmBytes, aliveBytes);
    if (this.growth && heapBytes < (this.growth.fromBytes + this.growth.toBytes) / 2) this.growth = undefined;
    if (isWorthReading(sampling, aliveBytes, limitBytes)) return this.#read(sampling, at);
    // Until a function is found, the growth alone is told.
    const toldBytes = this.growth ? RISE_FACTOR * this.growth.toBytes : sampling.first.aliveBytes + GROWTH.heapBytes;
    if (this.growth?.place || aliveBytes <= toldBytes) return;
    this.#noteGrowth(sampling, at, { atMs: nowMs, aliveBytes, held: new Map() });
  }

  #noteCollection(): void {
    this.#collections.register({}, undefined);
    this.#aliveBytes = oldGenerationBytes();
  }

  /** The first rise starts the sampling, since a function that V8 has inlined by then is sampled as its caller. */
  #noteRise(heapBytes: number, nowMs: number): boolean {
    const now = { bytes: heapBytes, atMs: nowMs };
    const { bytes, atMs } = (this.#highest ??= now);
    if (heapBytes < RISE_FACTOR * bytes) return false;
    this.#highest = now;
    if (!this.#sampling && this.#profiler.start()) {
      const first = { atMs: nowMs, aliveBytes: heapBytes, held: new Map() };
      this.#sampling = { startMs: nowMs, sinceMs: atMs, rises: 0, warmBytes: 0, first, last: first };
    }
    if (this.#sampling) this.#sampling.rises++;
    return true;
  }

  #read(sampling: Sampling, at: string): void {
    const reading = { atMs: monotonicMs(), held: this.#profiler.read(), aliveBytes: oldGenerationBytes() };
    // What another function gained earlier, as in a warm-up, is no part of this growth.
    const { place, share = 0 } = holderBetween(sampling.last, reading);
    if (share >= MOST_SHARE && place !== this.growth?.place) sampling.first = sampling.last;
    sampling.last = reading;
    this.#aliveBytes = reading.aliveBytes;
    this.#noteGrowth(sampling, at, reading);
  }

  #noteGrowth({ first, rises: count }: Sampling, at: string, last: Reading): void {
    const [fromBytes, toBytes, ms] = [first.aliveBytes, last.aliveBytes, Math.round(last.atMs - first.atMs)];
    this.growth = { at, ms, fromBytes, toBytes, count, ...holderBetween(first, last) };
  }

  #stop(): void {
    this.#profiler.stop();
    this.#sampling = this.growth = undefined;
  }
}

function install(tap: Tap): void {
  const { versions, features, permission } = process;
  if (versions.bun || versions.deno || !features.inspector || permission) throw new Error('There is no heap profiler.');
  const watch = new HeapWatch();
  tap.probeHeap((sample) => (watch.look(sample), watch.growth));
}

export const heap: Source = { name: 'heap', install };
