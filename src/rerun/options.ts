import { isObject } from '../chain/json.js';
import { badOption, BlackboxError } from '../errors.js';

/** A call that the recorded run did not make. For a capture, `tool` is its name. */
export interface MissedCall {
  tool: string;
  /** As the bot gave them. For a request: `{ method, url, body }`. */
  args: unknown;
}

export interface RerunOptions {
  /** Answers such a call with what it returns or throws. If it returns `undefined`, the rerun has diverged. */
  onMiss?: (call: MissedCall) => unknown;
  /** The arguments that may differ: a name at any depth, or the end of a path, as in `meta.sentAt`. */
  ignore?: readonly string[];
  /** What the rerun may really use: a host with or without its port, the path of a Unix socket, or a program's name. */
  allow?: readonly string[];
}

function isNames(value: unknown = []): boolean {
  return Array.isArray(value) && value.every((name) => typeof name === 'string' && name !== '');
}

export function checkArguments(path: unknown, fn: unknown, options: unknown): void {
  if (!(path instanceof URL) && (typeof path !== 'string' || path === '')) {
    throw badOption('path', "the path of a run's snapshot", path);
  }
  if (typeof fn !== 'function') throw badOption('fn', 'the function that was given to recorder.run', fn);
  if (!isObject(options)) throw badOption('options', 'an object', options);
  const { onMiss, ignore, allow, ...others } = options;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw badOption('Each key of options', 'onMiss, ignore or allow', unknown);
  if (onMiss !== undefined && typeof onMiss !== 'function') throw badOption('onMiss', 'a function', onMiss);
  if (!isNames(ignore)) throw badOption('ignore', "an array of arguments' names", ignore);
  if (!isNames(allow)) throw badOption('allow', 'an array of hosts and programs, such as "127.0.0.1:5432"', allow);
  const url = (allow as string[] | undefined)?.find((entry) => entry.includes('://'));
  // Not quoted, since a URL may hold a password.
  if (url)
    throw new BlackboxError('BLACKBOX_BAD_OPTION', 'allow takes a host such as "127.0.0.1:5432", and not a URL.');
}
