import type { Call } from '../chain/calls.js';
import { argument } from './history.js';

const FLOOR_MS = 500;
const MIN_SAMPLES = 5;
const MAX_SAMPLES = 32;
const MIN_FACTOR = 5;
/** A shell whose slowest command took at most this many times its fastest has one speed. */
const STEADY_RATIO = 10;

export interface Spike {
  /** The median that the call was judged against. */
  usualMs: number;
  /** A shell command judged against other commands, so it may be slow by nature. */
  doubtful: boolean;
}

/** The latest latencies of one tool, or of one shell command. */
class Baseline {
  readonly #samples: number[] = [];
  #heldSpikeMs: number | undefined;

  get isKnown(): boolean {
    return this.#samples.length >= MIN_SAMPLES;
  }

  get isSteady(): boolean {
    return Math.max(...this.#samples) <= STEADY_RATIO * Math.max(1, Math.min(...this.#samples));
  }

  /** The median, if `ms` is beyond Tukey's outer fence on a log scale, which widens for a tool of many speeds. */
  outrunBy(ms: number): number | undefined {
    if (!this.isKnown) return undefined;
    const sorted = this.#samples.toSorted((a, b) => a - b);
    const quantile = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))]!;
    const spread = quantile(0.75) / Math.max(1, quantile(0.25));
    return ms > quantile(0.75) * Math.max(MIN_FACTOR, spread ** 3) ? quantile(0.5) : undefined;
  }

  // A run of spikes counts as one sample, once it is over: a long slowdown must not become the normal speed.
  add(ms: number, isSpike: boolean): void {
    if (isSpike) {
      this.#heldSpikeMs ??= ms;
      return;
    }
    if (this.#heldSpikeMs !== undefined) this.#samples.push(this.#heldSpikeMs);
    this.#heldSpikeMs = undefined;
    this.#samples.push(ms);
    while (this.#samples.length > MAX_SAMPLES) this.#samples.shift();
  }
}

/** What a shell was asked to run. */
export function commandOf(call: Call): string | undefined {
  const command = argument(call, 'command') ?? argument(call, 'cmd');
  return typeof command === 'string' ? command : undefined;
}

function baselineIn(baselines: Map<string, Baseline>, key: string): Baseline {
  if (!baselines.has(key)) baselines.set(key, new Baseline());
  return baselines.get(key)!;
}

/** Judges successful calls, in the order they ended, against the earlier ones. */
export class Latencies {
  readonly #byTool = new Map<string, Baseline>();
  readonly #byCommand = new Map<string, Baseline>();

  judge(call: Call, ms: number | null): Spike | undefined {
    if (ms === null) return undefined;
    const command = commandOf(call);
    const ofTool = baselineIn(this.#byTool, call.tool);
    const ofCommand = command === undefined ? undefined : baselineIn(this.#byCommand, `${call.tool}\n${command}`);
    const spike = ms >= FLOOR_MS ? spikeOf(ms, ofTool, ofCommand) : undefined;
    ofTool.add(ms, spike !== undefined);
    ofCommand?.add(ms, spike !== undefined);
    return spike;
  }
}

function spikeOf(ms: number, ofTool: Baseline, ofCommand: Baseline | undefined): Spike | undefined {
  const doubtful = ofCommand !== undefined && !ofCommand.isKnown;
  if (doubtful && !ofTool.isSteady) return undefined;
  const usualMs = (ofCommand?.isKnown ? ofCommand : ofTool).outrunBy(ms);
  return usualMs === undefined ? undefined : { usualMs, doubtful };
}
