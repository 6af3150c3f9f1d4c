// One object of a foreign log, in the recorder's own fields and types.
import { isObject } from '../chain/json.js';
import type { RawEvent } from '../fields/event.js';
import { isKnownFreeze } from '../recorder/freezes.js';
import { readTime, type Time } from './time.js';

export interface LogFields extends Omit<RawEvent, 'meta'> {
  n?: number;
  of?: number;
  at?: Time;
  meta?: Record<string, unknown>;
}

/** Gives `undefined` for a value that the field cannot hold. */
type Reader = (value: unknown) => unknown;

// Renumbering must not reach the end of the safe integers.
const MAX_N = 2 ** 50;
const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/;
const NOTHING = /^\s*(null|None|NULL|NaN)?\s*$/;
const BOOLEANS = new Map(Object.entries({ true: true, yes: true, 1: true, false: false, no: false, 0: false }));
const CALL_KEY = /^\s*(tool|args|ok|of)\s*$/i;
const OTHER_TIME_KEYS = ['ts', 'time', 'timestamp'];
/** These keys describe the bytes of the source, so they are dropped. */
const CHAIN_KEYS = new Set(['prev', 'xxh', 'unsynced']);

const word = (value: unknown): string => (typeof value === 'object' ? '' : String(value).trim().toLowerCase());
const asGiven: Reader = (value) => value;
const asBoolean: Reader = (value) => BOOLEANS.get(word(value));

function asNumber(value: unknown): number | undefined {
  return NUMBER.test(word(value)) ? Number(value) : undefined;
}

function asLineNumber(value: unknown): number | undefined {
  const n = asNumber(value) ?? NaN;
  return Number.isInteger(n) && n >= 0 && n <= MAX_N ? n : undefined;
}

function oneOf(...words: string[]): Reader {
  return (value) => words.find((each) => each === word(value));
}

const READERS = new Map<string, Reader>(
  Object.entries({
    ...{ n: asLineNumber, of: asLineNumber, at: readTime, ms: asNumber, retry_after_ms: asNumber },
    ...{ ok: asBoolean, duplicate: asBoolean, kind: oneOf('read', 'write', 'guard'), phase: oneOf('start', 'end') },
    ...{ tool: asGiven, args: asGiven, code: asGiven, note: asGiven, stack: asGiven, result: asGiven },
    ...{ id: asGiven, agent: asGiven, error: (value: unknown) => (value === false ? null : value) },
    meta: (value: unknown) => (isObject(value) ? value : undefined),
  }),
);
/** In these fields, the text `None` or `null` is a real value, not a missing one. */
const FREE_TEXTS = new Set(['tool', 'args', 'note', 'result', 'id', 'agent']);

/** Whether an object has one of the keys that make it a call. */
export function isCall(object: Record<string, unknown>): boolean {
  for (const key in object) if (CALL_KEY.test(key)) return true;
  return false;
}

/** Whether a line says in the recorder's own keys how its call went, so that a level beside them adds nothing. */
export function statesOutcome(object: Record<string, unknown>): boolean {
  const { tool, ok, phase, of, kind, err } = object;
  return tool !== undefined && err === undefined && ((ok ?? phase ?? of) !== undefined || kind === 'guard');
}

/** What has no field goes under `meta`. `unread` names the fields whose values went there, as `source_<field>`. */
export function readFields(object: Record<string, unknown>): { fields: LogFields; unread: string[] } {
  const known: Record<string, unknown> = {};
  const others: [string, unknown][] = [];
  const unread: string[] = [];
  const timeKey = 'at' in object ? 'at' : OTHER_TIME_KEYS.find((key) => readTime(object[key]));
  for (const [key, value] of Object.entries(object)) {
    const name = key === timeKey ? 'at' : key.trim().toLowerCase();
    const read = READERS.get(name);
    if (!read || name in known) {
      if (!CHAIN_KEYS.has(name)) others.push([key, value]);
    } else if (value !== null && (typeof value !== 'string' || FREE_TEXTS.has(name) || !NOTHING.test(value))) {
      known[name] = read(value);
      if (known[name] !== undefined) continue;
      unread.push(name);
      others.push([`source_${name}`, value]);
    }
  }
  const fields: LogFields = known;
  if (isFreezeByName(fields)) {
    if (fields.ok) others.push(['source_ok', fields.ok]);
    fields.ok = false;
  }
  if (others.length > 0) fields.meta = withOthers(fields.meta ?? {}, others);
  return { fields, unread };
}

/** Other writers do not know that a freeze is `ok: false`. */
function isFreezeByName({ kind, code, tool, note }: LogFields): boolean {
  return kind === 'guard' && code === undefined && isKnownFreeze(word(tool), word(note));
}

function withOthers(meta: Record<string, unknown>, others: [string, unknown][]): Record<string, unknown> {
  const renamed = others.map(([key, value]) => [Object.hasOwn(meta, key) ? `source_${key}` : key, value]);
  return { ...Object.fromEntries(renamed), ...meta };
}
