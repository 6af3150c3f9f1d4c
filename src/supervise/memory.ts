// A process that runs out of memory within one tick records nothing of it, and its stderr is not ours to read.
// So on Linux its parent watches from outside.
import fs from 'node:fs';
import v8 from 'node:v8';
import { quietly } from '../errors.js';
import { fullBytes, lookAgainMs, type Sample } from '../ring/full-heap.js';
import { nodeDisk } from '../ring/node-disk.js';
import { readFacts } from '../ring/process-state.js';
import type { State } from '../ring/state.js';

/** The signals with which V8 ends a process whose heap is full. */
const HEAP_SIGNALS = ['SIGABRT', 'SIGTRAP', 'SIGILL'];
const SEARCH_MS = 500;

export interface Writer {
  dir: string;
  state: State;
}

function numberIn(path: string, pattern: RegExp): number | undefined {
  let text: string | undefined;
  quietly(() => (text = pattern.exec(fs.readFileSync(path, 'latin1'))?.[1]));
  return text === undefined ? undefined : Number(text);
}

/** How many processes the kernel has killed in our control group for want of memory. */
export function countMemoryKills(root = ''): number {
  let groups = '';
  quietly(() => (groups = fs.readFileSync(`${root}/proc/self/cgroup`, 'latin1')));
  const paths = [
    `${/^0::(.*)/m.exec(groups)?.[1] ?? ''}/memory.events`,
    `/memory${/^\d+:memory:(.*)/m.exec(groups)?.[1] ?? ''}/memory.oom_control`,
    '/memory/memory.oom_control',
  ];
  const counts = paths.map((path) => numberIn(`${root}/sys/fs/cgroup${path}`, /^oom_kill (\d+)/m));
  return counts.find((count) => count !== undefined) ?? 0;
}

/** For a bot that has taken no sample yet: it began at about the size of this process, with the limit in its flags. */
function sampleAtStart(pid: number): Sample {
  const flag = /.*--max[-_]old[-_]space[-_]size[= \0]"?(\d+)/s;
  const askedMb = numberIn(`/proc/${pid}/cmdline`, flag) ?? numberIn(`/proc/${pid}/environ`, flag);
  const heapLimitBytes = askedMb ? askedMb * 2 ** 20 : v8.getHeapStatistics().heap_size_limit;
  return { residentBytes: process.memoryUsage.rss(), heapBytes: 0, heapLimitBytes };
}

export class MemoryWatch {
  readonly #findWriters: () => Writer[];
  /** The pids whose resident size, when last seen, had room for a full heap. */
  readonly #full = new Set<number>();
  readonly #startedMs = performance.now();
  #watched = new Map<number, number>();
  #nextSearchMs = 0;
  readonly #kills = countMemoryKills();
  #timer: NodeJS.Timeout | undefined;

  constructor(findWriters: () => Writer[]) {
    this.#findWriters = findWriters;
    if (process.platform === 'linux') this.#look();
  }

  stop(): void {
    clearTimeout(this.#timer);
  }

  /** Whether the process had room for a full heap when it was last seen. */
  wasFull(pid: number): boolean {
    return this.#full.has(pid);
  }

  /** Whether the process that `signal` has just ended ran out of memory, as far as its parent can tell. */
  ranOut(pid: number, signal: string, seemedFull: boolean): boolean {
    if (signal === 'SIGKILL') return countMemoryKills() > this.#kills;
    return HEAP_SIGNALS.includes(signal) && (seemedFull || this.#full.has(pid));
  }

  #search(): void {
    const watched = new Map<number, number>();
    for (const { dir, state } of this.#findWriters()) {
      // A later slot with the same pid is a worker thread's.
      if (!state.open || watched.has(state.pid) || !fs.existsSync(`/proc/${state.pid}`)) continue;
      watched.set(state.pid, fullBytes(readFacts(nodeDisk, dir, state).vitals?.at(-1) ?? sampleAtStart(state.pid)));
    }
    this.#watched = watched;
    // A bot can fill its heap as soon as it starts, so it is looked for often while it may be starting.
    const nowMs = performance.now();
    const waitMs = watched.size > 0 ? SEARCH_MS : (nowMs - this.#startedMs) / 100;
    this.#nextSearchMs = nowMs + Math.min(SEARCH_MS, waitMs);
  }

  #look(): void {
    if (performance.now() >= this.#nextSearchMs) quietly(() => this.#search());
    let waitMs = this.#nextSearchMs - performance.now();
    for (const [pid, limitBytes] of this.#watched) {
      const residentKb = numberIn(`/proc/${pid}/status`, /^VmRSS:\s*(\d+)/m);
      if (residentKb === undefined) {
        this.#watched.delete(pid);
        this.#nextSearchMs = waitMs = 0;
        continue;
      }
      const roomBytes = limitBytes - 1024 * residentKb;
      if (roomBytes <= 0) this.#full.add(pid);
      else this.#full.delete(pid);
      waitMs = Math.min(waitMs, lookAgainMs(roomBytes));
    }
    this.#timer = setTimeout(() => this.#look(), Math.max(lookAgainMs(0), waitMs));
  }
}
