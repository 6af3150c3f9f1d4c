// Makes kept values live again. Stored text is only ever parsed, and names only classes from a fixed list.
import { unflatten } from 'devalue';
import { BUILT_IN_ERRORS, type Described, headersOf, type KeptInstance } from './results/describe.js';
import type { Flattened } from './results/records.js';

/** Called when the bot uses something that was not kept, as in "a function". It throws while the rerun is under way. */
export type OnUnkept = (what: string) => void;

const unkeptKinds = new WeakMap<object, string>();
/** Stands where a getter was, until its holder is known. */
const GETTER = {};

/** If `value` only stands in for something that could not be kept: what that was. */
export function unkeptKind(value: unknown): string | undefined {
  return unkeptKinds.get(value as object);
}

function standInFunction(what: string, onUnkept: OnUnkept): () => void {
  const standIn = (): void => onUnkept(what);
  unkeptKinds.set(standIn, what);
  return standIn;
}

function standInObject(what: string, onUnkept: OnUnkept): object {
  const traps = (['get', 'set', 'has', 'ownKeys', 'getPrototypeOf'] as const).map((name) => [
    name,
    (...args: unknown[]) => (onUnkept(what), Reflect.apply(Reflect[name], undefined, args)),
  ]);
  const standIn = new Proxy({ notKept: what }, Object.fromEntries(traps));
  unkeptKinds.set(standIn, what);
  return standIn;
}

function define(target: object, key: string, value: unknown, enumerable: boolean): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true });
}

function defineGetter(target: object, key: string, enumerable: boolean, onUnkept: OnUnkept): void {
  const get = standInFunction(`the getter ${key}`, onUnkept);
  const set = (value: unknown): void => define(target, key, value, true);
  Object.defineProperty(target, key, { get, set, enumerable, configurable: true });
}

function emptyInstance({ className, builtIn, hidden, content }: KeptInstance): object {
  if (typeof content === 'object') return content;
  const baseName = BUILT_IN_ERRORS.find((name) => name === builtIn) ?? 'Object';
  const Base = (globalThis as unknown as Record<string, new (...args: unknown[]) => object>)[baseName]!;
  const Class =
    className === baseName ? Base : Object.defineProperty(class extends Base {}, 'name', { value: className });
  if (baseName === 'DOMException') return new Class(hidden.message, hidden.name);
  return baseName === 'AggregateError' ? new Class([]) : new Class();
}

function reviveInstance(kept: KeptInstance, onUnkept: OnUnkept): object {
  const instance = emptyInstance(kept);
  for (const key of kept.getters) defineGetter(instance, key, false, onUnkept);
  for (const key of kept.methods) define(instance, key, standInFunction(`the method ${key}`, onUnkept), false);
  for (const [key, value] of Object.entries(kept.hidden)) define(instance, key, value, false);
  for (const [key, value] of Object.entries(kept.fields)) define(instance, key, value, true);
  return instance;
}

function reviveDescribed(described: Described, onUnkept: OnUnkept): unknown {
  const { tag, data } = described;
  switch (tag) {
    case 'instance':
      // Under a secret's name, all of it has become a mask.
      return typeof data === 'string' ? data : reviveInstance(data, onUnkept);
    case 'URL':
      return URL.canParse(data) ? new URL(data) : data;
    case 'URLSearchParams':
      return new URLSearchParams(data);
    case 'RegExp':
      return new RegExp(...data);
    case 'Headers':
      return headersOf(data as [string, string][]);
    case 'entries':
      return Object.fromEntries(data);
    case 'function':
      return standInFunction(data, onUnkept);
    case 'getter':
      return GETTER;
    default:
      return standInObject(tag === 'unkept' ? data : `a ${tag}`, onUnkept);
  }
}

export function revive(flattened: Flattened, onUnkept: OnUnkept): unknown {
  if (typeof flattened === 'object' && 'json' in flattened) return flattened.json;
  const revivers = {
    Tagged([tag, data]: [string, unknown]) {
      try {
        return reviveDescribed({ tag, data } as Described, onUnkept);
      } catch {
        // A mask stands where its constructor allows none.
        return standInObject(`a masked ${tag}`, onUnkept);
      }
    },
    Buffer: (base64: string) => Buffer.from(base64, 'base64'),
  };
  function set(target: Record<string | number, unknown>, key: string | number, value: unknown): void {
    if (value === GETTER) defineGetter(target, String(key), true, onUnkept);
    else target[key] = value;
  }
  return unflatten(flattened, revivers, { operations: { set } });
}
