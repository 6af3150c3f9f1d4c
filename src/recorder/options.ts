import crypto, { type KeyObject } from 'node:crypto';
import { isObject } from '../chain/json.js';
import { badOption, BlackboxError } from '../errors.js';
import { checkRedactOptions, type Limits, type RedactOptions } from '../redact/options.js';
import type { Durability } from '../ring/writer/durability.js';

const DURABILITIES = ['disk', 'background', 'process', 'memory'];

export type { Durability };

/** `Infinity` turns a check off. */
export interface WatchdogOptions {
  /** How long the event loop may be blocked. Default 5000. */
  blockedMs?: number;
  /** How long a call may be open. Default 120000. */
  stuckCallMs?: number;
  /** How long nothing may be recorded. Off by default. */
  idleMs?: number;
  /** Tools that must be heard from, each with the milliseconds within which it must write a line. */
  expect?: Record<string, number>;
  /** How many tokens one run, or a session without runs, may use. Off by default. */
  maxTokens?: number;
}

export interface RecorderOptions {
  /** A local folder, with one writer. Default `BLACKBOX_DIR`, else `.blackbox`. */
  dir?: string;
  /** Even. The ring holds from half this many lines to all. Default: the folder's own, else 500. */
  capacity?: number;
  /** Named in snapshots and reports. Default: a fresh id. */
  session?: string;
  /**
   * `disk`, the default, survives a power cut. `background` syncs off the event loop, so a power cut can take its
   * last moments. `process` survives only `kill -9`. `memory` writes nothing but snapshots.
   */
  durability?: Durability;
  /** `true`: a disk failure throws from `record`, `begin` or the start of `call`, so the bot never acts unrecorded. */
  strict?: boolean;
  /** Hears of each cause of failure once. Default: a process warning. */
  onError?: (error: BlackboxError) => void;
  onSnapshot?: (snapshot: { path: string; reason: string }) => void;
  /** `true` prints the verdict and the report to stderr with each automatic snapshot. */
  printReport?: boolean;
  /**
   * Sends a snapshot elsewhere. It is called for each one until it has resolved once, across restarts.
   * From the third crash of a crash loop, it gets one an hour.
   * `verdict` is for a person, and is empty if the incident has been told in the last hour.
   */
  ship?: (snapshot: { path: string; reason: string; verdict: string }) => unknown;
  /** How long to wait for a live writer before BLACKBOX_LOCKED. Default 0. */
  waitMs?: number;
  /** `true`: if `dir` has a live writer, take the lowest free `<dir>/<k>`. */
  slots?: boolean;
  /** Bounds the automatic snapshots. Default 100. */
  maxSnapshots?: number;
  redact?: RedactOptions;
  limits?: Limits;
  /** `false` installs no listener for uncaught errors. */
  captureCrashes?: boolean;
  watchdog?: boolean | WatchdogOptions;
  /** An Ed25519 private key, as PEM or a KeyObject, that signs each snapshot. */
  signingKey?: string | Uint8Array | { readonly type: string; readonly asymmetricKeyType?: string };
}

type Rule = [expected: string, accepts: (value: unknown) => boolean];

const MAX_CAPACITY = 1_000_000;
export const MAX_SESSION_CHARS = 200;

const isWholeFrom = (value: unknown, least: number, most = Number.MAX_SAFE_INTEGER): value is number =>
  Number.isInteger(value) && (value as number) >= least && (value as number) <= most;

const BOOLEAN: Rule = ['true or false', (value) => typeof value === 'boolean'];
const FUNCTION: Rule = ['a function', (value) => typeof value === 'function'];
const DURATION: Rule = [
  'a number of milliseconds above 0, or Infinity',
  (value) => typeof value === 'number' && value > 0,
];
const CHECKED_ELSEWHERE: Rule = ['', () => true];

const RULES: Record<keyof RecorderOptions, Rule> = {
  dir: ["a folder's path", (value) => typeof value === 'string' && value !== '' && !value.includes('\0')],
  capacity: [
    `an even whole number from 2 to ${MAX_CAPACITY}`,
    (value) => isWholeFrom(value, 2, MAX_CAPACITY) && value % 2 === 0,
  ],
  session: [
    `a string of 1 to ${MAX_SESSION_CHARS} characters`,
    (value) => typeof value === 'string' && isWholeFrom(value.length, 1, MAX_SESSION_CHARS),
  ],
  durability: ['"disk", "background", "process" or "memory"', (value) => DURABILITIES.includes(value as string)],
  strict: BOOLEAN,
  onError: FUNCTION,
  onSnapshot: FUNCTION,
  printReport: BOOLEAN,
  ship: FUNCTION,
  waitMs: ['a number of milliseconds from 0', (value) => typeof value === 'number' && value >= 0],
  slots: BOOLEAN,
  maxSnapshots: ['a whole number from 1', (value) => isWholeFrom(value, 1)],
  redact: CHECKED_ELSEWHERE,
  limits: CHECKED_ELSEWHERE,
  captureCrashes: BOOLEAN,
  watchdog: [
    'true, false or { blockedMs, stuckCallMs, idleMs, expect, maxTokens }',
    (value) => typeof value === 'boolean' || isObject(value),
  ],
  signingKey: CHECKED_ELSEWHERE,
};

const WATCHDOG_RULES: Record<keyof WatchdogOptions, Rule> = {
  blockedMs: DURATION,
  stuckCallMs: DURATION,
  idleMs: DURATION,
  expect: ['a plain object from tools to milliseconds', (value) => isObject(value) && !(value instanceof Map)],
  maxTokens: ['a number above 0, or Infinity', (value) => typeof value === 'number' && value > 0],
};

function checkEach(options: Record<string, unknown>, rules: Record<string, Rule>, prefix: string): void {
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      const known = Object.keys(rules).join(', ');
      throw new BlackboxError('BLACKBOX_BAD_OPTION', `${prefix}${name} is not an option. The options are ${known}.`);
    }
    const [expected, accepts] = rules[name]!;
    if (value !== undefined && !accepts(value)) throw badOption(prefix + name, expected, value);
  }
}

/** Throws BLACKBOX_BAD_OPTION for the first option that is wrong or unknown. */
export function checkOptions(options: unknown): void {
  if (!isObject(options)) throw badOption('options', 'an object', options);
  checkEach(options, RULES, '');
  if (isObject(options.watchdog)) {
    checkEach(options.watchdog, WATCHDOG_RULES, 'watchdog.');
    const [expected, accepts] = DURATION;
    for (const [tool, ms] of Object.entries(options.watchdog.expect ?? {})) {
      if (!accepts(ms)) throw badOption(`watchdog.expect[${JSON.stringify(tool)}]`, expected, ms);
    }
  }
  checkRedactOptions(options.redact, options.limits);
}

export function parseSigningKey(given: RecorderOptions['signingKey']): KeyObject | undefined {
  if (given === undefined) return undefined;
  // The error never quotes the value, which may be a real key.
  const refuse = (got: string): BlackboxError =>
    new BlackboxError(
      'BLACKBOX_BAD_OPTION',
      `signingKey must be an Ed25519 private key, as PEM or a KeyObject, got ${got}.`,
    );
  let key: KeyObject;
  try {
    key = given instanceof crypto.KeyObject ? given : crypto.createPrivateKey(given as string);
  } catch {
    throw refuse(`${given === null ? 'null' : `a value of type ${typeof given}`} that holds no private key`);
  }
  if (key.type !== 'private' || key.asymmetricKeyType !== 'ed25519')
    throw refuse(`a ${key.type} ${key.asymmetricKeyType ?? 'symmetric'} key`);
  return key;
}
