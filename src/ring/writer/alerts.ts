import { BlackboxError, messageOf, systemCode } from '../../errors.js';
import { monotonicMs } from '../../clock.js';

/** Takes a failure, tells the user if it is news, and returns it as our own error. */
export type Alert = (failure: unknown) => BlackboxError;

/** A cause that has been absent for this long is news again. */
const QUIET_MS = 60_000;

/** Runs one of the user's callbacks. Its failure, thrown or rejected, is not the bot's. */
export function notify<Value>(callback: ((value: Value) => unknown) | undefined, value: Value): void {
  try {
    Promise.resolve(callback?.(value)).catch(() => {});
  } catch {
    // As above.
  }
}

function warn(error: BlackboxError): void {
  process.emitWarning(error.message, { type: 'BlackboxWarning', code: error.code });
}

export function asDiskError(dir: string, failure: unknown): BlackboxError {
  if (failure instanceof BlackboxError) return failure;
  return new BlackboxError('BLACKBOX_DISK', `The recorder cannot write to ${dir}: ${messageOf(failure)}.`, {
    cause: failure,
  });
}

/** `listeners` may grow later. While it is empty, an error is a process warning. */
export function createAlert(dir: string, listeners: ((error: BlackboxError) => void)[]): Alert {
  const lastSeenMs = new Map<string, number>();
  return (failure) => {
    const error = asDiskError(dir, failure);
    const cause = `${error.code} ${causeOf(error)}`;
    const isNews = monotonicMs() - (lastSeenMs.get(cause) ?? -Infinity) > QUIET_MS;
    lastSeenMs.set(cause, monotonicMs());
    if (isNews) for (const listener of listeners.length > 0 ? listeners : [warn]) notify(listener, error);
    return error;
  };
}

/** The system's code where there is one, such as ENOSPC. */
export function causeOf(error: BlackboxError): string {
  return systemCode(error.cause) ?? error.code;
}
