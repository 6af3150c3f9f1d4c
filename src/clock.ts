// Time and timers that a bot's tests cannot fake. Faked ones would stop the recorder, or be run for ever by the test.
import timers from 'node:timers';

/** Vitest also fakes `node:timers`. If it did so before this import, the real function is on the fake one's clock. */
function realTimer<Name extends keyof typeof timers>(name: Name): (typeof timers)[Name] {
  const { clock } = timers[name] as { clock?: Record<string, (typeof timers)[Name]> };
  return clock?.[`_${name}`] ?? timers[name];
}

export const setTimeout = realTimer('setTimeout');
export const clearTimeout = realTimer('clearTimeout');
export const setImmediate = realTimer('setImmediate');
export const setInterval = realTimer('setInterval');
export const clearInterval = realTimer('clearInterval');
export const { nextTick } = process;

/** For durations: no step of the wall clock moves it. Unlike `hrtime` and `performance`, `uptime` is never faked. */
export function monotonicMs(): number {
  return process.uptime() * 1000;
}

export function msSince(startMs: number): number {
  return Math.round(10 * (monotonicMs() - startMs)) / 10;
}

let cachedMs: number | undefined;
let cachedIso = '';

export function isoNow(): string {
  const now = Date.now();
  if (now !== cachedMs) cachedIso = new Date((cachedMs = now)).toISOString();
  return cachedIso;
}
