import type { RecorderOptions, WatchdogOptions } from '../options.js';

export type StallLimits = Required<WatchdogOptions>;

/** The guard that the watchdog's snapshots name. */
export const WATCHDOG = 'watchdog';

export function limitsOf(watchdog: RecorderOptions['watchdog']): StallLimits {
  if (!watchdog) return { blockedMs: Infinity, stuckCallMs: Infinity, idleMs: Infinity };
  const { blockedMs = 5000, stuckCallMs = 120_000, idleMs = Infinity } = watchdog === true ? {} : watchdog;
  return { blockedMs, stuckCallMs, idleMs };
}
