// Time and timers that a bot's tests cannot fake. Faked ones would stop the recorder, or be run for ever by the test.
import timers from 'node:timers';

/** Gives the function behind a wrapper of the `handles` source, which may be another copy's. */
export const UNWRAPPED = Symbol.for('black-box-recorder.unwrapped');

/** Vitest also fakes `node:timers`, and Jest `nextTick`. If one did so before this import, the fake's clock has the real one. */
function real<Holder, Name extends keyof Holder & string>(holder: Holder, name: Name): Holder[Name] {
  const { clock } = holder[name] as { clock?: Record<string, Holder[Name]> };
  const unfaked = clock?.[`_${name}`] ?? holder[name];
  return (unfaked as { [UNWRAPPED]?: Holder[Name] })[UNWRAPPED] ?? unfaked;
}

export const setTimeout = real(timers, 'setTimeout');
export const clearTimeout = real(timers, 'clearTimeout');
export const setImmediate = real(timers, 'setImmediate');
export const setInterval = real(timers, 'setInterval');
export const clearInterval = real(timers, 'clearInterval');
export const nextTick = real(process, 'nextTick');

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
