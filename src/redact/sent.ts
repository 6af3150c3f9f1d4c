// The credentials that the process sends in its requests' headers.
import { isUtf8 } from 'node:buffer';
import { classNames, isInspectable, peek } from '../outcome/peek.js';
import { looksGenerated } from './rules/looks.js';
import { findNamed } from './rules/named.js';
import { isSensitive } from './rules/names.js';
import type { Scanner } from './scanner.js';

const MAX_HEADER_CHARS = 16_384;
const MIN_KEY_CHARS = 12;
const FIELD = /(?<![\w-])([\w-]{1,40})="?([^\s",=]+)/g;

/** From an object, pairs, names and values in turn, a `Headers`, a `Map` or a request's head. It consumes nothing. */
function forEachHeader(headers: unknown, visit: (value: unknown, name: unknown) => void): void {
  if (typeof headers === 'string') {
    for (const [, name, value] of headers.matchAll(/^([\w-]+): ?(.*)/gm)) visit(value, name);
  } else if (!isInspectable(headers)) {
    // A proxy's traps are the bot's code.
  } else if (Array.isArray(headers)) {
    for (let at = 0; at < headers.length; at++) {
      const item = peek(headers, at);
      if (isInspectable(item)) visit(peek(item, 1), peek(item, 0));
      else visit(peek(headers, ++at), item);
    }
  } else if (classNames(headers).some((name) => /^(?:_?Headers|Map)$/.test(name))) {
    (headers as Headers).forEach(visit);
  } else {
    for (const name of Object.keys(headers)) visit(peek(headers, name), name);
  }
}

/** What a server may quote of a `Basic` login. A key is often sent as the user, with no password or a dummy one. */
function partsOfLogin(base64: string): string[] {
  const bytes = Buffer.from(base64, 'base64');
  const [, user = '', password = ''] = /^([^:]*):(.*)/s.exec(bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1')) ?? [];
  return password === '' || looksGenerated(user) ? [user, password] : [password];
}

function learnHeader(name: string, header: string, scanner: Scanner): void {
  if (header.length > MAX_HEADER_CHARS) return;
  const learn = (secret: string): void => void (scanner.isAllowed(secret) || scanner.known.learn(secret, 'sent'));
  // A browser's WebSocket can send no other header, so some services take their key among its protocols.
  if (/^sec-websocket-protocol$/i.test(name)) return header.split(/, ?/).filter(looksGenerated).forEach(learn);
  const named = scanner.verdictOn(name);
  if (!isSensitive(named) || named === 'personal') return;
  // `key` names many harmless things in a program, and few in a header.
  const verdict = named === 'doubtful' && header.length >= MIN_KEY_CHARS && /key$/i.test(name) ? 'token' : named;
  for (const [start, end, reach] of findNamed(header, verdict)) {
    // A cookie that is a word or a number is a setting.
    if (reach === 'here') continue;
    const value = header.slice(start, end).replace(/^"(.*)"$/, '$1');
    learn(value);
    if (/^basic /i.test(header)) partsOfLogin(value).forEach(learn);
    // As in `Token token="…"`.
    for (const [, field = '', part = ''] of verdict === 'cookie' ? [] : value.matchAll(FIELD))
      if (findNamed(part, scanner.verdictOn(field)).length > 0) learn(part);
  }
}

export function learnHeaders(headers: unknown, scanner: Scanner): void {
  forEachHeader(headers, (given, name) => {
    for (const value of Array.isArray(given) ? (given as unknown[]) : [given])
      if (typeof name === 'string' && typeof value === 'string') learnHeader(name, value.trim(), scanner);
  });
}
