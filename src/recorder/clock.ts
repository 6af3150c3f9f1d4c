// Taken now, so that a bot's tests can fake their timers without confusing the recorder.
const { hrtime } = process;

/** For durations: no step of the wall clock moves it. */
export function monotonicMs(): number {
  const [seconds, nanoseconds] = hrtime();
  return seconds * 1e3 + nanoseconds / 1e6;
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
