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
// Words, camelCase and versions. Anything else may be an id, or a secret such as a webhook's.
const WORD = /^(?:[a-z._-]*(?:[A-Z][a-z._-]{2,})*|v\d[a-z\d.]{0,8}|oauth2)$/;
// Google puts the method after the model's name.
const GOOGLE_METHOD = /:(?:generateContent|streamGenerateContent|rawPredict|streamRawPredict)$/;

// Parsing a URL is dear, each layer that a request passes asks, and a bot calls few endpoints.
const remembered = new Map<string, Endpoint>();

export function endpointOf(url: string): Endpoint {
  if (url.length > MAX_REMEMBERED_CHARS) return endpointAt(url, 'relative:/');
  const key = url.split('?', 1)[0]!;
  if (!remembered.has(key)) {
    if (remembered.size >= MAX_REMEMBERED) remembered.clear();
    const kept = detach(key);
    remembered.set(kept, endpointAt(kept, 'relative:/'));
  }
  return remembered.get(key)!;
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
  const segments = path.split('/', MAX_SEGMENTS + 1).map((segment) => {
    const isWord = segment.length <= MAX_WORD_CHARS && WORD.test(segment);
    return isWord ? segment : `:id${GOOGLE_METHOD.exec(segment)?.[0] ?? ''}`;
  });
  return { name: host + segments.join('/'), path, place: host + path };
}
