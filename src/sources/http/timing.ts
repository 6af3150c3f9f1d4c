// One timer for all the bodies that are being read. It never keeps the process alive.
import { setImmediate } from 'node:timers';
import { quietly } from '../../errors.js';
import { clearInterval } from '../../clock.js';
import { startTicker } from '../../recorder/watchdog/ticker.js';

interface Timed {
  tick(awakeMs: number): void;
}

const TICK_MS = 250;

const timed = new Set<Timed>();
let ticker: NodeJS.Timeout | undefined;

function tickAll(awakeMs: number): void {
  for (const each of timed) quietly(() => each.tick(awakeMs));
  if (timed.size > 0) return;
  clearInterval(ticker);
  ticker = undefined;
}

export function startTiming(body: Timed): void {
  timed.add(body);
  ticker ??= startTicker(TICK_MS, tickAll).unref();
}

export function stopTiming(body: Timed): void {
  timed.delete(body);
}

export function afterThisTurn(action: () => void): void {
  setImmediate(quietly, action);
}
