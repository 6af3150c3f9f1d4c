import os from 'node:os';
import type { HeapSpaceInfo } from 'node:v8';
import type { Vitals } from '../../chain/process.js';
import { isoNow } from '../../clock.js';
import { askedHeapBytes } from './heap-limit.js';

const RECENT_SAMPLES = 12;
const MAX_OLDER_SAMPLES = 32;

type Limits = Pick<Vitals, 'heapLimitBytes' | 'residentLimitBytes'>;

/**
 * V8 tells only the limit of the whole heap. By default the young generation is a small part of that,
 * but beside a small old generation that was asked for, it is the larger part.
 */
function oldGenerationLimit(): number {
  return Math.min(process.getBuiltinModule('node:v8').getHeapStatistics().heap_size_limit, askedHeapBytes());
}

function readLimits(): Limits {
  // Without a container's limit, this is 0, undefined or a huge number, by the version of Node.
  const containerBytes = process.constrainedMemory?.();
  const hasLimit = containerBytes > 0 && containerBytes < os.totalmem();
  return { heapLimitBytes: oldGenerationLimit(), ...(hasLimit && { residentLimitBytes: containerBytes }) };
}

const heapSpaces = (): HeapSpaceInfo[] => process.getBuiltinModule('node:v8').getHeapSpaceStatistics();

export function oldGenerationBytes(spaces = heapSpaces()): number {
  return spaces.reduce((sum, space) => (space.space_name.startsWith('new_') ? sum : sum + space.space_used_size), 0);
}

/** One sample that stands for two: the later one, with the worse delay. */
function merged(earlier: Vitals | undefined, later: Vitals): Vitals {
  return { ...later, delayMs: Math.max(earlier?.delayMs ?? 0, later.delayMs) };
}

/** The last few samples, and before them a few that are spread evenly over the session. */
export class VitalsLog {
  readonly #recent: Vitals[] = [];
  #older: Vitals[] = [];
  /** How many samples an older one stands for, and the one that is being put together. */
  #stride = 1;
  #gathered: { count: number; sample?: Vitals } = { count: 0 };
  #limits: Limits | undefined;

  sample(delayMs: number): Vitals {
    this.#limits ??= readLimits();
    const [spaces, residentBytes] = [heapSpaces(), process.memoryUsage.rss()];
    const sample: Vitals = {
      at: isoNow(),
      heapBytes: oldGenerationBytes(spaces),
      residentBytes,
      outsideBytes: Math.max(
        0,
        spaces.reduce((rest, space) => rest - space.physical_space_size, residentBytes),
      ),
      ...this.#limits,
      delayMs: Math.max(0, Math.round(delayMs)),
    };
    if (this.#recent.push(sample) > RECENT_SAMPLES) this.#keepOlder(this.#recent.shift()!);
    return sample;
  }

  list(): Vitals[] {
    const { sample } = this.#gathered;
    return [...this.#older, ...(sample ? [sample] : []), ...this.#recent];
  }

  #keepOlder(sample: Vitals): void {
    this.#gathered = { count: this.#gathered.count + 1, sample: merged(this.#gathered.sample, sample) };
    if (this.#gathered.count < this.#stride) return;
    this.#older.push(this.#gathered.sample!);
    this.#gathered = { count: 0 };
    if (this.#older.length < MAX_OLDER_SAMPLES) return;
    this.#older = this.#older.flatMap((each, index, all) => (index % 2 === 1 ? merged(all[index - 1], each) : []));
    this.#stride *= 2;
  }
}
