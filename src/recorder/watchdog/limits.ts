import type { RecorderOptions, WatchdogOptions } from '../options.js';

export type StallLimits = Required<WatchdogOptions> & { isOn: boolean };

/** The guard that the watchdog's snapshots name. */
export const WATCHDOG = 'watchdog';

export function limitsOf(watchdog: RecorderOptions['watchdog']): StallLimits {
  const given = watchdog === true ? {} : watchdog || { blockedMs: Infinity, stuckCallMs: Infinity };
  const { blockedMs = 5000, stuckCallMs = 120_000, idleMs = Infinity, expect = {}, maxTokens = Infinity } = given;
  return { blockedMs, stuckCallMs, idleMs, expect, maxTokens, isOn: !!watchdog };
}
