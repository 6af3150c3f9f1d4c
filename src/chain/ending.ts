// Whether a process ended well.
import type { Ending } from './process.js';
import type { Trail } from './trail.js';

/** The signals that ask a process to stop, each with the exit status that a shell gives for it. */
const STOP_SIGNALS = new Map([
  ['SIGHUP', 129],
  ['SIGINT', 130],
  ['SIGTERM', 143],
]);

/** Node's exit status when a top-level `await` can never settle. */
export const UNSETTLED_AWAIT = 13;

/** Whether the process ended in any way but by finishing, or by stopping when it was asked to. */
export function isBadEnding({ how, code, signal }: Ending): boolean {
  const stopStatus = STOP_SIGNALS.get(signal ?? '');
  if (how === 'signal') return stopStatus === undefined;
  if (how === 'exit' || how === 'drained') return !!code && code !== stopStatus;
  return how !== 'closed';
}

export function endedWell({ ending }: Trail): boolean {
  return ending !== undefined && !isBadEnding(ending);
}

export function endedBadly({ ending }: Trail): boolean {
  return ending !== undefined && isBadEnding(ending);
}

/** Whether the process chose to end, with a status that says it failed. */
export function exitedBadly(trail: Trail): boolean {
  return endedBadly(trail) && (trail.ending!.how === 'exit' || trail.ending!.how === 'drained');
}

/** Whether it was ended from outside or by native code, and so had no last word. */
export function wasKilled(trail: Trail): boolean {
  return endedBadly(trail) && ['killed', 'signal', 'reboot'].includes(trail.ending!.how);
}

/** Whether a signal of the processor or of `abort` ended it, which only native code causes. */
export function crashedNatively({ ending }: Trail): boolean {
  return ending?.how === 'signal' && /^SIG(SEGV|ABRT|BUS|ILL|FPE|TRAP)$/.test(ending.signal ?? '');
}

/** Whether it ended well after someone asked it to stop, as a deploy does. */
export function wasAskedToStop(trail: Trail): boolean {
  return endedWell(trail) && trail.ending!.signal !== undefined;
}
