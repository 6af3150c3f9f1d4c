// Keeps what is known of the process up to date in the folder's state, so that it outlives a kill.
import { name as packageName, version } from '../../../package.json';
import type { Ending, HeapGrowth, ProcessFacts, Vitals } from '../../chain/process.js';
import { quietly } from '../../errors.js';
import type { StoredFacts } from '../../ring/process-state.js';
import { builtFilesIn, PROCESS_START_MS } from '../../snapshot/source-maps/loaded.js';
import { clearInterval, isoNow, monotonicMs, setInterval } from '../../clock.js';
import type { RecorderCore } from '../core.js';
import type { Watchdog } from '../watchdog/watchdog.js';
import { keepEmitWrapped } from './events.js';
import { VitalsLog } from './vitals.js';
import { Waits } from './waits.js';

const SAMPLE_MS = 250;
const STORE_MS = 1000;
/** A signal belongs to an ending that comes within this time. systemd waits 90 seconds before it kills. */
const RECENT_SIGNAL_MS = 100_000;
/** Bun and Deno claim a version of Node too. */
const RUNTIME = ['bun', 'deno'].find((runtime) => runtime in process.versions) ?? 'node';
const STARTED_AT = new Date(PROCESS_START_MS).toISOString();
const VERSIONS = { [RUNTIME]: process.versions[RUNTIME]!, [packageName]: version };

/** Past half of a limit, the next sample may be the last. */
function isShortOfMemory({ heapBytes, heapLimitBytes, residentBytes, residentLimitBytes = Infinity }: Vitals): boolean {
  return 2 * heapBytes > heapLimitBytes || 2 * residentBytes > residentLimitBytes;
}

export class ProcessMonitor {
  readonly waits: Waits;
  /** Is shown each sample, and says how the heap has grown. */
  heapProbe: ((sample: Vitals) => HeapGrowth | undefined) | undefined;
  readonly #core: RecorderCore;
  readonly #watchdog: Watchdog;
  readonly #vitals = new VitalsLog();
  readonly #timer = setInterval(() => this.#tick(), SAMPLE_MS).unref();
  /** Each source, and whether it is on now. */
  readonly #watched = new Map<string, boolean>();
  #tickedMs = monotonicMs();
  #sampledMs = this.#tickedMs;
  #storedMs = -Infinity;
  #stored: ProcessFacts = {};
  #signal: { name: string; atMs: number } | undefined;
  #ending: Ending | undefined;
  #heapGrowth: HeapGrowth | undefined;

  constructor(core: RecorderCore, watchdog: Watchdog) {
    this.waits = new Waits(core.redactor);
    this.#core = core;
    this.#watchdog = watchdog;
    this.#storeEarly();
  }

  /** A bot that awaits only its own calls never lets a timer fire, so its lines take the samples. */
  noteLine(): void {
    if (!this.#ending && monotonicMs() - this.#sampledMs > 1.2 * SAMPLE_MS) this.#sample();
  }

  noteSources(names: string[]): void {
    if (names.every((name) => this.#watched.get(name))) return;
    for (const name of names) this.#watched.set(name, true);
    if (!this.#ending) this.#storeEarly();
  }

  /** It is stored with the next sample, since a source pauses in the middle of the bot's work. */
  notePause(name: string): void {
    this.#watched.set(name, false);
    this.#storedMs = -Infinity;
  }

  noteSignal(name: string): void {
    this.#signal = { name, atMs: monotonicMs() };
    this.#core.isStopping = name === 'SIGTERM' || name === 'SIGINT';
    this.store();
  }

  /** The next sample takes this back, if the process lives to take it. */
  noteSignalUnheard(name: string): void {
    if (name !== this.#recentSignal()) return;
    this.store({ signalIsFatal: true });
    this.#storedMs = -Infinity;
  }

  /** Returns the ending, with the signal that came before it. */
  noteEnding(ending: Ending): Ending {
    const signal = this.#recentSignal();
    clearInterval(this.#timer);
    return (this.#ending = { ...ending, ...(signal && { signal }) });
  }

  /** As of now, for a snapshot. */
  facts(): ProcessFacts {
    const vitals = this.#vitals.list();
    const block = this.#watchdog.blocks?.block();
    const [loggedErrors, failedRequests] = [this.#core.notes.list(), this.#core.routes.failed];
    // A bot that stops on request closes what it was waiting for.
    const waits = this.#ending?.signal ? (this.#stored.waits ?? []) : this.waits.list();
    return {
      aliveAt: isoNow(),
      startedAt: STARTED_AT,
      versions: VERSIONS,
      watched: [...this.#watched].map(([name, isOn]) => (isOn ? name : `${name} (paused)`)),
      ...(waits.length > 0 && { waits }),
      ...(vitals.length > 0 && { vitals }),
      ...(this.#heapGrowth && { heapGrowth: this.#redacted(this.#heapGrowth) }),
      ...(block && { block }),
      ...(loggedErrors.length > 0 && { loggedErrors }),
      ...(failedRequests.length > 0 && { failedRequests }),
      ...this.#watchdog.facts(),
      ...(this.#ending && { ending: this.#ending }),
    };
  }

  /** As a reader of the folder has them. */
  storedFacts(): ProcessFacts {
    return this.#stored;
  }

  store(more?: StoredFacts): void {
    this.#storedMs = monotonicMs();
    this.#stored = this.facts();
    const { failingTools } = this.#core.writer.buffer.checkpoint();
    Object.assign(this.#stored, builtFilesIn({ ...this.#stored, vitals: undefined, failingTools }));
    this.#core.writer.storeFacts({ ...this.#stored, signal: this.#recentSignal(), ...more });
    this.#watchdog.blocks?.noteFacts(this.#stored);
  }

  /** Stores the facts now, and still stores the next sample. */
  #storeEarly(): void {
    this.store();
    this.#storedMs = -Infinity;
  }

  #redacted({ place, ...growth }: HeapGrowth): HeapGrowth {
    return { ...growth, ...(place && { place: this.#core.redactor.place(place) }) };
  }

  #recentSignal(): string | undefined {
    return this.#signal && monotonicMs() - this.#signal.atMs < RECENT_SIGNAL_MS ? this.#signal.name : undefined;
  }

  #tick(): void {
    this.#sample();
    this.#tickedMs = this.#sampledMs;
    quietly(keepEmitWrapped);
    this.#core.writer.checkFiles();
  }

  #sample(): void {
    const nowMs = (this.#sampledMs = monotonicMs());
    this.#core.isStopping &&= this.#recentSignal() !== undefined;
    let isUrgent = false;
    quietly(() => {
      const [sample, known] = [this.#vitals.sample(nowMs - this.#tickedMs - SAMPLE_MS), this.#heapGrowth];
      isUrgent = isShortOfMemory(sample);
      this.#heapGrowth = this.heapProbe?.(sample);
      isUrgent ||= this.#heapGrowth !== known;
    });
    if (isUrgent || nowMs - this.#storedMs >= STORE_MS - SAMPLE_MS / 2) this.store();
  }
}
