import { monotonicMs, setInterval } from '../../clock.js';

/** How often to look, to notice a limit being passed soon after it is. */
export function tickMsFor(limitMs: number): number {
  return Math.min(1000, Math.max(5, limitMs / 8));
}

/**
 * Calls `onTick` with the time that has passed while this thread could run. A late tick counts as
 * little more than a punctual one, so sleep, SIGSTOP or a debugger's pause is no stall.
 */
export function startTicker(tickMs: number, onTick: (awakeMs: number) => void): NodeJS.Timeout {
  let lastMs = monotonicMs();
  return setInterval(() => {
    const now = monotonicMs();
    const awakeMs = Math.min(now - lastMs, 2 * tickMs);
    lastMs = now;
    onTick(awakeMs);
  }, tickMs);
}
