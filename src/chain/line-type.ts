// What a stored line stands for. Its `kind` does not say: `guard` marks every line that is no call.
import { type Entry, LOG_TOOL, LOGGED_TOOL, RECORDER_TOOL, RUN_TOOL } from './entry.js';
import { isObject } from './json.js';

export type LineType =
  /** The start or the outcome of a call. */
  | 'call'
  /** An error that nothing caught. */
  | 'uncaught'
  /** The error that a run threw. */
  | 'run-error'
  /** An error that the bot logged. */
  | 'logged'
  /** A check of the bot's own, such as a digest. */
  | 'check'
  /** A guard's level, count or freeze. */
  | 'decision'
  /** A line of an imported log that tells of no failure. */
  | 'note'
  /** The recorder speaks of itself, as when it states a loss. */
  | 'recorder';

const UNCAUGHT_TOOLS = new Set(['uncaughtException', 'unhandledRejection']);

export function typeOf({ tool, kind, ok, code, run, meta }: Entry, isImported = false): LineType {
  if (ok === false && UNCAUGHT_TOOLS.has(tool)) return 'uncaught';
  if (isImported && ok !== false && tool === LOG_TOOL) return 'note';
  if (kind !== 'guard') return 'call';
  if (tool === RECORDER_TOOL) return 'recorder';
  if (tool === LOGGED_TOOL && ok === false) return 'logged';
  if (tool === RUN_TOOL && ok === false && run !== undefined) return 'run-error';
  if (isImported && ok === null && isObject(meta) && meta.level !== undefined) return 'note';
  return ok === true || (code ?? null) !== null ? 'check' : 'decision';
}

/** Whether it has the name that our sources give to a request or a WebSocket, such as `GET host/path`. */
export function isRequest({ tool }: Pick<Entry, 'tool'>): boolean {
  return /^[A-Z]+ \S+$/.test(tool);
}

/** The same for a child process. */
export function isChild({ tool }: Pick<Entry, 'tool'>): boolean {
  return tool.startsWith('spawn ');
}
