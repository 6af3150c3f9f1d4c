// Calls that succeeded, but took far longer than their tool usually does.
import { argument, type Entry } from '../chain/entry.js';
import { type Streak, streaksOf } from '../chain/streaks.js';
import { LATE_FACTOR, SLOW_MS, SLOW_SAMPLES } from '../chain/thresholds.js';
import { cached } from './cached.js';

/** The latest latencies of one kind of call. */
class Baseline {
  readonly #samples: number[] = [];
  #heldSlowMs: number | undefined;

  /** The median, if `ms` is beyond Tukey's outer fence on a log scale, which widens for a tool of many speeds. */
  outrunBy(ms: number): number | undefined {
    if (this.#samples.length < SLOW_SAMPLES.least) return undefined;
    const sorted = this.#samples.toSorted((a, b) => a - b);
    const quantile = (share: number): number => sorted[Math.floor(share * (sorted.length - 1))]!;
    const spread = quantile(0.75) / Math.max(1, quantile(0.25));
    return ms > quantile(0.75) * Math.max(LATE_FACTOR, spread ** 3) ? quantile(0.5) : undefined;
  }

  // Slow calls in a row count as one sample, once they are over: a long slowdown must not become the normal speed.
  add(ms: number, isSlow: boolean): void {
    if (isSlow) return void (this.#heldSlowMs ??= ms);
    if (this.#heldSlowMs !== undefined) this.#samples.push(this.#heldSlowMs);
    this.#heldSlowMs = undefined;
    this.#samples.push(ms);
    while (this.#samples.length > SLOW_SAMPLES.most) this.#samples.shift();
  }
}

/** Equal for the calls whose latencies can be compared: those of one tool, and of one command if that is a shell. */
export function latencyKey(call: Pick<Entry, 'tool' | 'args'>): string {
  const command = argument(call, 'command') ?? argument(call, 'cmd');
  return typeof command === 'string' ? `${call.tool}\n${command}` : call.tool;
}

interface SlowCalls {
  /** Each lasts until its operation is fast again. */
  streaks: Streak[];
  /** What each slow call usually takes, by the `n` of its result. */
  usualMs: Map<number, number>;
}

export const slowCallsOf = cached((events): SlowCalls => {
  const baselines = new Map<string, Baseline>();
  const baselineOf = (key: string): Baseline => baselines.get(key) ?? baselines.set(key, new Baseline()).get(key)!;
  const usualMs = new Map<number, number>();

  /** A long answer is slow and healthy, so a model's call is slow only if its time for each token is too. */
  function isSlowForOutput({ tool, model }: Entry, ms: number): boolean {
    if (typeof model?.outputTokens !== 'number') return !model;
    const [baseline, msPerToken] = [baselineOf(`\n${tool}`), ms / Math.max(1, model.outputTokens)];
    const isSlow = baseline.outrunBy(msPerToken) !== undefined;
    baseline.add(msPerToken, isSlow);
    return isSlow;
  }

  const successes = events.results.filter(({ isBad, role }) => !isBad && role !== 'wait');
  for (const { line } of successes) {
    if (line.ms === null) continue;
    const baseline = baselineOf(latencyKey(line));
    const usual = isSlowForOutput(line, line.ms) && line.ms >= SLOW_MS ? baseline.outrunBy(line.ms) : undefined;
    baseline.add(line.ms, usual !== undefined);
    if (usual !== undefined) usualMs.set(line.n, usual);
  }
  const judged = usualMs.size > 0 ? successes.map((result) => ({ ...result, isBad: usualMs.has(result.line.n) })) : [];
  return { streaks: streaksOf(judged, events.sessionN), usualMs };
});
