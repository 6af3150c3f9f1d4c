// How a request is named, in the trail and by a rerun.
import { detach } from './redact/marks.js';

export interface Endpoint {
  /** A post-mortem takes a later success of the same tool for a recovery, so ids are left out. */
  name: string;
  path: string;
  /** The host and path. */
  place: string;
}

const MAX_SEGMENTS = 8;
const MAX_WORD_CHARS = 32;
const MAX_REMEMBERED = 256;
const MAX_REMEMBERED_CHARS = 2048;
// Inside camelCase, only these may have under three letters or several capitals. Any others would let in many short ids.
const SHORT_WORDS = 'As|At|By|Do|Id|If|In|Is|Me|My|Of|On|Or|To|Up|ID|URL|API';
const CAMEL_CASE = `[a-z._-]*(?:[A-Z][a-z._-]{2,})*|(?:[a-z._-]{2,}|[A-Z][a-z._-]{2,})(?:[A-Z][a-z._-]{2,}|${SHORT_WORDS})+`;
// Words, versions and Discord's aliases. Anything else may be an id, or a secret such as a webhook's.
const WORD = new RegExp(`^(?:${CAMEL_CASE}|v\\d[a-z\\d.]{0,8}|oauth2|@me|@original)$`);
// Google puts a method after a resource's name (AIP-136). Elsewhere a colon may come before a password, so on other hosts,
// such as gateways, only the methods of its model APIs are known.
const GOOGLE_HOST = /\.googleapis\.com$/;
const MODEL_METHOD =
  /^(?:(?:stream|batch)?(?:(?:generate|embed)Contents?|(?:raw)?predict(?:LongRunning)?)|(?:count|compute)Tokens)$/i;

// Parsing a URL is dear, each layer that a request passes asks, and a bot calls few endpoints.
const remembered = new Map<string, Endpoint>();

export function endpointOf(url: string): Endpoint {
  if (url.length > MAX_REMEMBERED_CHARS) return endpointAt(url, 'relative:/');
  const queryAt = url.indexOf('?');
  const key = queryAt < 0 ? url : url.slice(0, queryAt);
  const known = remembered.get(key);
  if (known) return known;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const kept = detach(key);
  const endpoint = endpointAt(kept, 'relative:/');
  remembered.set(kept, endpoint);
  return endpoint;
}

const isWord = (text: string): boolean => text.length <= MAX_WORD_CHARS && WORD.test(text);

function nameOf(segment: string, host: string): string {
  if (isWord(segment)) return segment;
  const method = /:([a-z][A-Za-z]+)$/.exec(segment)?.[1];
  const isMethod = method && (MODEL_METHOD.test(method) || (GOOGLE_HOST.test(host) && isWord(method)));
  return isMethod ? `:id:${method}` : ':id';
}

export function endpointAt(url: string, base: string): Endpoint {
  let parsed: URL;
  try {
    parsed = new URL(url, base);
  } catch {
    return { name: 'invalid-url', path: '', place: '' };
  }
  const { protocol, host, pathname: path } = parsed;
  if (host === '' && protocol !== 'relative:') return { name: protocol, path: '', place: '' };
  const segments = path.split('/', MAX_SEGMENTS + 1).map((segment) => nameOf(segment, host));
  return { name: host + segments.join('/'), path, place: host + path };
}

/** Whether an earlier release, which knew fewer words, may have given the name `recorded` to what is named `now`. */
export function isEarlierName(recorded: string, now: string): boolean {
  const [before, after] = [recorded.split('/'), now.split('/')];
  return before.length === after.length && before.every((segment, index) => [after[index], ':id'].includes(segment));
}
