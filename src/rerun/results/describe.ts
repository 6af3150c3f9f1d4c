// What is kept of the values that are not plain data. Their own code is never run. src/rerun/revive.ts is the way back.
import { types } from 'node:util';
import {
  classNames,
  isError,
  isInspectable,
  peek,
  peekWithClassGetters,
  platformPrototype,
} from '../../outcome/peek.js';

/** An object of some class. Its code cannot be kept, so a rerun needs to know which of its members are code. */
export interface KeptInstance {
  className: string;
  fields: Record<string, unknown>;
  /** The fields that are not enumerable, such as an error's `message` and `cause`. */
  hidden: Record<string, unknown>;
  methods: string[];
  getters: string[];
  /** For an error, the nearest built-in class. */
  builtIn?: string;
  /** What it holds, if it is an array, a Map or a Set. */
  content?: unknown[] | Map<unknown, unknown> | Set<unknown>;
}

export type Described =
  | { tag: 'instance'; data: KeptInstance }
  /** `data` says what it was, as in "a function". */
  | { tag: 'unkept' | 'function' | 'getter' | 'URL' | 'URLSearchParams'; data: string }
  | { tag: 'RegExp'; data: [source: string, flags: string] }
  | { tag: 'Headers' | 'FormData' | 'entries'; data: [string, unknown][] };

export const BUILT_IN_ERRORS = [
  'AggregateError',
  'DOMException',
  'EvalError',
  'RangeError',
  'ReferenceError',
  'SyntaxError',
  'TypeError',
  'URIError',
  'Error',
];
// Live things, which no copy of their fields would stand in for.
const LIVE =
  /^(?:Stream|\w+Stream|EventEmitter|EventTarget|Promise|Weak\w+|Blob|Request|Response|KeyObject|CryptoKey|AbortController|Timeout|FileHandle)$/;
const BUILT_IN_CLASSES = ['Object', 'Array', 'Map', 'Set', ...BUILT_IN_ERRORS];
const ERROR_FIELDS = ['name', 'message', 'stack', 'code', 'status'];
const MAX_MEMBERS = 200;

function codeOf(value: object): Pick<KeptInstance, 'methods' | 'getters'> {
  const code: Pick<KeptInstance, 'methods' | 'getters'> = { methods: [], getters: [] };
  for (let holder = Object.getPrototypeOf(value); isInspectable(holder); holder = Object.getPrototypeOf(holder)) {
    const className = peek(holder, 'constructor') && classNames(Object.create(holder))[0];
    if (BUILT_IN_CLASSES.includes(className as string)) break;
    for (const [key, { get, value: member }] of Object.entries(Object.getOwnPropertyDescriptors(holder))) {
      if (get) code.getters.push(key);
      else if (typeof member === 'function' && key !== 'constructor') code.methods.push(key);
    }
  }
  return { methods: code.methods.slice(0, MAX_MEMBERS), getters: code.getters.slice(0, MAX_MEMBERS) };
}

function contentOf(value: object): KeptInstance['content'] {
  if (types.isMap(value)) return new Map(Map.prototype.entries.call(value));
  if (types.isSet(value)) return new Set(Set.prototype.values.call(value));
  return Array.isArray(value) ? [] : undefined;
}

function describeInstance(value: object, classes: string[]): KeptInstance {
  const kept: KeptInstance = { className: classes[0] ?? 'Object', fields: {}, hidden: {}, ...codeOf(value) };
  const content = contentOf(value);
  if (content) kept.content = content;
  for (const [key, property] of Object.entries(Object.getOwnPropertyDescriptors(value))) {
    if (Array.isArray(content) && /^(?:\d+|length)$/.test(key)) Object.defineProperty(content, key, property);
    else if (property.get) kept.getters.push(key);
    else if (key !== '__proto__') kept[property.enumerable ? 'fields' : 'hidden'][key] = property.value;
  }
  if (!isError(value)) return kept;
  kept.builtIn = classes.find((name) => BUILT_IN_ERRORS.includes(name)) ?? 'Error';
  for (const key of ERROR_FIELDS.filter((field) => !(field in kept.fields))) {
    // From Node 22 on, `stack` is a getter of V8's own.
    const field = key === 'stack' && types.isNativeError(value) ? value.stack : peekWithClassGetters(value, key);
    if (field !== undefined) kept.hidden[key] = field;
  }
  return kept;
}

function describeObject(value: object): Described {
  const classes = classNames(value);
  const is = (name: string): boolean =>
    classes.includes(name) && Object.prototype.isPrototypeOf.call(platformPrototype(name) ?? {}, value);
  if (is('URL')) return { tag: 'URL', data: peek(value, 'href') as string };
  if (is('URLSearchParams')) return { tag: 'URLSearchParams', data: URLSearchParams.prototype.toString.call(value) };
  if (is('Headers')) return { tag: 'Headers', data: [...Headers.prototype.entries.call(value)] };
  if (is('FormData')) return { tag: 'FormData', data: [...FormData.prototype.entries.call(value)] };
  if (types.isRegExp(value)) {
    const read = (key: string): string => Reflect.get(RegExp.prototype, key, value) as string;
    return { tag: 'RegExp', data: [read('source'), read('flags')] };
  }
  // Its bytes can only be read later. Its size at least tells one upload from another.
  if (is('Blob')) return { tag: 'unkept', data: `a Blob of ${Reflect.get(Blob.prototype, 'size', value)} bytes` };
  const isLive = classes.some((name) => LIVE.test(name)) || peek(value, Symbol.asyncIterator) !== undefined;
  if (isLive || types.isBoxedPrimitive(value) || types.isGeneratorObject(value)) {
    return { tag: 'unkept', data: `a ${classes[0] ?? 'generator'}` };
  }
  return { tag: 'instance', data: describeInstance(value, classes) };
}

/** The redactor asks this of whatever it does not copy itself. `undefined` stands for a getter. */
export function describe(value: unknown): Described {
  if (value === undefined) return { tag: 'getter', data: 'a getter' };
  if (typeof value === 'function') return { tag: 'function', data: 'a function' };
  if (!isInspectable(value))
    return { tag: 'unkept', data: typeof value === 'object' ? 'a Proxy' : `a ${typeof value}` };
  try {
    return describeObject(value);
  } catch {
    return { tag: 'unkept', data: 'an object that cannot be read' };
  }
}

/** A header cannot hold a mask's bullets, which are not Latin-1. */
export function headersOf(pairs: [string, string][]): Headers {
  return new Headers(pairs.map(([name, value]) => [name, value.replaceAll('•', '*')]));
}
