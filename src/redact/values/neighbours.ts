// Values that are secret because of what stands beside them, not because of their own key.
import { peek } from '../../outcome/peek.js';
import type { Span } from '../marks.js';
import { inherit, isSensitive, isToken, MAX_NAME_CHARS, type Verdict } from '../rules/names.js';
import type { Scanner } from '../scanner.js';
import { GETTER } from './stand-ins.js';

const VALUE_KEY = /^(?:(?:parameter|string|default|current|new)?_?value|val|text|default)$/i;
const NAME_KEYS = ['name', 'Name', 'key', 'Key', 'ParameterKey', 'header', 'field', 'variable', 'param', 'id', 'path'];
// How a browser tool says which field it fills.
const TARGET_KEYS = ['selector', 'element', 'label', 'placeholder', 'locator', 'type', 'Type'];
const NAME = /^[\w./:#-]+(?: [\w-]+){0,3}$/;
const MAX_WORD_CHARS = 2048;

type Role = 'value' | 'data' | 'argv' | 'key' | 'jwk';

/** The keys whose meaning depends on other keys of the same object. */
function roleOf(key: string): Role | undefined {
  if (VALUE_KEY.test(key)) return 'value';
  if (key === 'key' || key === 'Key') return 'key';
  if (/^(?:[dkpqnxy]|d[pq]|qi)$/.test(key)) return 'jwk';
  if (key === 'data' || key === 'stringData') return 'data';
  return key === 'args' || key === 'argv' || key === 'arguments' ? 'argv' : undefined;
}

/** What a key says by itself. */
export interface Naming {
  name: string;
  verdict: Verdict;
  role: Role | undefined;
}

export function namingOf(name: string, scanner: Scanner): Naming {
  return { name, verdict: scanner.verdictOn(name), role: roleOf(name) };
}

/** The verdict on a field of `holder`, which itself stands under `outer`. */
export function verdictOnField(holder: object, key: Naming, outer: Verdict, scanner: Scanner): Verdict {
  const beside = key.role && key.verdict !== 'listed' && verdictBeside(holder, key.name, key.role, scanner);
  if (!beside && key.name === 'value' && (isToken(outer) || outer === 'likely')) return outer;
  return beside || (isSensitive(outer) ? inherit(outer, key.verdict) : key.verdict);
}

/** The verdict on an item of a list of `size` items, which itself stands under `outer`. */
export function verdictOnItem(
  previous: unknown,
  item: unknown,
  size: number,
  outer: Verdict,
  scanner: Scanner,
): Verdict {
  return (typeof previous === 'string' && verdictAfter(previous, item, size === 2, scanner)) || outer;
}

/** The verdict that `holder`'s other fields give to its field `key`, as in `{ name, value }`. */
function verdictBeside(holder: object, key: string, role: Role, scanner: Scanner): Verdict | undefined {
  switch (role) {
    case 'value': {
      const named = NAME_KEYS.map((each) => verdictOfName(peek(holder, each), scanner)).find(isSensitive);
      return named ?? (TARGET_KEYS.some((each) => isPasswordField(peek(holder, each))) ? 'secret' : undefined);
    }
    case 'key': {
      const namesValue = Object.hasOwn(holder, 'value') || Object.hasOwn(holder, 'Value');
      return namesValue && isSensitive(verdictOfName(peek(holder, key), scanner)) ? 'plain' : undefined;
    }
    case 'data':
      return peek(holder, 'kind') === 'Secret' ? 'private' : undefined;
    case 'jwk':
      if (!Object.hasOwn(holder, 'kty')) return undefined;
      return /[nxy]/.test(key) ? 'public' : 'secret';
    case 'argv':
      return undefined;
  }
}

function verdictOfName(name: unknown, scanner: Scanner): Verdict {
  return typeof name === 'string' && name.length <= MAX_NAME_CHARS && NAME.test(name)
    ? scanner.verdictOn(name)
    : 'plain';
}

function isPasswordField(target: unknown): boolean {
  return (
    typeof target === 'string' &&
    /passw(?:or)?d|api.?key|^secret$|^SecureString$/i.test(target.slice(0, MAX_NAME_CHARS))
  );
}

/** The verdict that an item gets from the one before it: `[name, value]`, raw headers, `--flag value`. */
function verdictAfter(previous: string, item: unknown, isPair: boolean, scanner: Scanner): Verdict | undefined {
  const verdict = previous.length > MAX_NAME_CHARS ? 'plain' : scanner.verdictOn(previous);
  if (!isSensitive(verdict) || !NAME.test(previous)) return undefined;
  if (typeof item !== 'string') return isPair ? verdict : undefined;
  if (previous[0] === '-') return /^--?[a-z-]+$/.test(item) ? undefined : verdict;
  // `['password', 'email']` is a list of names.
  const isName = /^[A-Za-z_]{1,20}$/.test(item) && /^(?:descriptive|url|public)$/.test(scanner.verdictOn(item));
  const isHeader = verdict === 'cookie' || /^x-|authorization$/i.test(previous);
  const isPassword = verdict === 'secret' && /passw(?:or)?d$/i.test(previous) && /\d/.test(item);
  return (isPair || isHeader || isPassword) && !isName ? verdict : 'doubtful';
}

/** Whether an object gets one mask, keys and all. A list of numbers under a secret's name is a key's bytes. */
export function isMaskedWhole(value: object, verdict: Verdict): boolean {
  if (verdict === 'secret') return Array.isArray(value) && typeof peek(value, 0) === 'number';
  return verdict === 'private' || verdict === 'listed';
}

/** The program that an `args` field belongs to. */
export function programBeside(holder: object): unknown {
  return peek(holder, 'command') ?? peek(holder, 'cmd') ?? peek(holder, 'program') ?? peek(holder, 'file');
}

/** For a list that may be a command's words, the secret spans of each item. */
export function findInArgv(items: unknown[], program: unknown, scanner: Scanner): (Span[] | undefined)[] | undefined {
  if ((typeof items[0] !== 'string' && items[0] !== GETTER) || (program === undefined && items.length < 2))
    return undefined;
  if (program === undefined && !items.some((item) => typeof item === 'string' && item[0] === '-')) return undefined;
  // Each item must stay one word, at its own length.
  const word = (item: unknown): string =>
    typeof item === 'string' ? item.slice(0, MAX_WORD_CHARS).replace(/[\s"'`;|&\\<]/g, '_') : '_';
  const words = items.map(word);
  const lead = typeof program === 'string' ? `${program.slice(0, MAX_NAME_CHARS)} ` : '';
  const spans = scanner.findInCommand(lead + words.join(' '));
  if (spans.length === 0) return undefined;
  let next = lead.length;
  return words.map(({ length }, i) => {
    const at = next;
    next += length + 1;
    const first = spans.find(([start]) => start >= at && start < at + length);
    return first && [[first[0] - at, first[1] < at + length ? first[1] - at : String(items[i]).length]];
  });
}
