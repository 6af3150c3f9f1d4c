// Finds the function that fills the heap. The heap's size counts garbage too, so a rise only prompts a reading,
// which tells how much is alive. The profiler stays on for as long as that keeps growing.
import type { HeapGrowth, Vitals } from '../../chain/process.js';
import { monotonicMs } from '../../clock.js';
import { oldGenerationBytes } from '../../recorder/process/vitals.js';
import type { Source, Tap } from '../../recorder/tap/types.js';
import { type Held, Profiler } from './profiler.js';

const MB = 2 ** 20;
/** A rise passes the highest size so far by this much, so garbage that comes and goes soon makes no more of them. */
const RISE = { leastBytes: 4 * MB, share: 0.1 };
/** A start-up is one or two. One is enough if its pace would fill the heap within `SOON_MS`. */
const RISES_FOR_READING = 3;
const SOON_MS = 60_000;
/** What is alive varies by this much in a bot that has settled. */
const NOISE = { leastBytes: MB, share: 0.01 };
/** A reading stops the bot for a time that grows with the heap, and near the limit it could hasten the end. */
const MAX_READ = { bytes: 512 * MB, share: 0.75 };
/** The heap has settled if it does not grow for twice as long as its rises took, within these bounds. */
const PATIENCE_MS = { least: 5000, most: 3_600_000 };
/** The least time between readings, as a multiple of what one takes. */
const REST_FACTOR = { rising: 4, otherwise: 50 };
/** Less than this has too few samples to be shared out. */
const MIN_GROWTH_BYTES = 4 * MB;
/** V8's estimates can be twice too high. If more is new than this many times the growth, a cache has replaced old objects. */
const MAX_TURNOVER = 2.5;

interface Reading {
  atMs: number;
  aliveBytes: number;
  held: Map<string, Held>;
}

/** Absent if what is new says nothing of what has grown. */
function growthBetween(first: Reading, last: Reading): Pick<HeapGrowth, 'place' | 'share' | 'mayBeCaller'> | undefined {
  const grownBytes = last.aliveBytes - first.aliveBytes;
  const gains = [...last.held]
    .map(([key, held]) => ({ ...held, bytes: Math.max(0, held.bytes - (first.held.get(key)?.bytes ?? 0)) }))
    .sort((a, b) => b.bytes - a.bytes);
  const newBytes = gains.reduce((sum, { bytes }) => sum + bytes, 0);
  if (newBytes > MAX_TURNOVER * grownBytes) return undefined;
  const { place, mayBeCaller, bytes = 0 } = gains[0] ?? {};
  return place ? { place, mayBeCaller, share: Math.round((100 * bytes) / Math.max(newBytes, grownBytes)) / 100 } : {};
}

class HeapWatch {
  growth: HeapGrowth | undefined;
  readonly #profiler = new Profiler();
  #highest: { bytes: number; atMs: number } | undefined;
  #rises = 0;
  #first: Reading | undefined;
  /** The last reading that showed growth, or that ended the sampling. */
  #known = { atMs: monotonicMs(), aliveBytes: Infinity };
  #timesGrown = 0;
  #patienceMs = 0;
  #restedMs = 0;
  #readAgainMs = Infinity;

  look({ at, heapBytes, heapLimitBytes, residentLimitBytes = Infinity }: Vitals): void {
    const limitBytes = Math.min(heapLimitBytes, residentLimitBytes);
    this.#countRise(heapBytes, limitBytes);
    this.#known.aliveBytes = Math.min(this.#known.aliveBytes, heapBytes);
    if (this.growth && heapBytes < (this.growth.fromBytes + this.growth.toBytes) / 2) this.growth = undefined;
    const hasRisen = this.#rises >= RISES_FOR_READING && monotonicMs() >= this.#restedMs;
    if (!hasRisen && !this.#profiler.isOn) return;
    if (this.#profiler.isWanted) return this.#stop();
    if (heapBytes > Math.min(MAX_READ.bytes, MAX_READ.share * limitBytes)) {
      // What has been found stands, since no later reading will come.
      if (monotonicMs() > this.#readAgainMs + this.#patienceMs) this.#stop();
    } else if (hasRisen || monotonicMs() >= this.#readAgainMs) this.#read(at, hasRisen);
  }

  #countRise(heapBytes: number, limitBytes: number): void {
    const now = { bytes: heapBytes, atMs: monotonicMs() };
    const { bytes, atMs } = (this.#highest ??= now);
    const [riseBytes, roomBytes] = [heapBytes - bytes, limitBytes - heapBytes];
    if (riseBytes < Math.max(RISE.leastBytes, RISE.share * Math.min(bytes, roomBytes))) return;
    this.#highest = now;
    this.#rises += (roomBytes / riseBytes) * (now.atMs - atMs) < SOON_MS ? RISES_FOR_READING : 1;
  }

  #read(at: string, hasRisen: boolean): void {
    const [startMs, known] = [monotonicMs(), this.#known];
    this.#rises = 0;
    if (!this.#profiler.isOn) this.#profiler.start();
    if (!this.#profiler.isOn) return;
    const reading = { held: this.#profiler.read(), aliveBytes: oldGenerationBytes(), atMs: monotonicMs() };
    const { aliveBytes, atMs } = reading;
    this.#restedMs = atMs + REST_FACTOR.rising * (atMs - startMs);
    if (aliveBytes - known.aliveBytes >= Math.max(NOISE.leastBytes, NOISE.share * aliveBytes)) {
      const wantedMs = Math.max(this.#patienceMs, PATIENCE_MS.least, hasRisen ? 2 * (atMs - known.atMs) : 0);
      this.#patienceMs = Math.min(PATIENCE_MS.most, wantedMs);
      this.#readAgainMs = atMs + Math.max(this.#patienceMs, REST_FACTOR.otherwise * (atMs - startMs));
      this.#known = { atMs, aliveBytes };
      this.#noteGrowth(at, reading);
    } else if (!this.#first || atMs - known.atMs >= this.#patienceMs) {
      this.#known = { atMs, aliveBytes };
      this.growth = undefined;
      this.#stop();
    }
  }

  #noteGrowth(at: string, last: Reading): void {
    const first = (this.#first ??= last);
    if (last.aliveBytes - first.aliveBytes < MIN_GROWTH_BYTES) return;
    const found = growthBetween(first, last);
    if (!found) return void (this.#first = last);
    const [fromBytes, toBytes, ms] = [first.aliveBytes, last.aliveBytes, Math.round(last.atMs - first.atMs)];
    this.growth = { at, ms, fromBytes, toBytes, count: ++this.#timesGrown, ...found };
  }

  #stop(): void {
    this.#profiler.stop();
    this.#first = undefined;
    this.#rises = this.#timesGrown = this.#patienceMs = 0;
    this.#readAgainMs = Infinity;
  }
}

function install(tap: Tap): void {
  const { versions, features, permission } = process;
  if (versions.bun || versions.deno || !features.inspector || permission) throw new Error('There is no heap profiler.');
  const watch = new HeapWatch();
  tap.probeHeap((sample) => (watch.look(sample), watch.growth));
}

export const heap: Source = { name: 'heap', install };
