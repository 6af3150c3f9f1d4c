// Whether a value is secret, given what its name says.
import type { Span } from '../marks.js';
import { countOddPairs, isOpaque, isPath, isReference, JUDGED_CHARS, looksGenerated, namesASecret } from './looks.js';
import { isSensitive, isToken, type Verdict } from './names.js';

export const SCHEME =
  /^(?:bearer|basic|token|digest|negotiate|ntlm|bot|oauth|api-?(?:key|token)|key|ssws|splunk|dpop|hawk|[a-z]{2,12}-(?:auth-key|oauthtoken|api-key)|sharedkey|geniekey|aws4-hmac-sha256) +/i;
export const SEED_PHRASE = /^(?:(?!(?:the|and|for|are|was|not|with) )[a-z]{3,8} ){11,23}[a-z]{3,8}/;
// USDC or stETH, a contract's address, a count, or a piece of text as a tokenizer cuts it.
const HARMLESS_TOKEN =
  /^(?:(?!TOKEN)[a-z]{0,2}[A-Z]{2,5}|0x[\da-fA-F]{40}|#[\da-fA-F]{6}|\W{1,4}|\d{1,2}| \w{1,12}|<\|?\/?\w+\|?>)$/;
// PENDLE, 1INCH, JitoSOL, sUSDe, USDC.e, $WIF, BTC-USD, ETHUSDT. The group is the letters of its name.
const TICKER =
  /^(?:\$|10{0,6}|[A-Za-z][a-z]{0,3}(?=[A-Z]{3,4}e?$))?([A-Z]{2,10}?)(?:\.?e|[-/]?USD[CT]?|[-/](?:EUR|KRW|BTC|ETH|PERP))?$/;
const NUMBERED_TICKER = /^[A-Z]{2,4}\d$/;
// What follows `credentials:` in a call of fetch, and words for a state, a type, a way to log in or a package's build.
const SETTING =
  /^(?:include|omit|same-origin|inherit|required|optional|none|yes|no|on|off|enabled|disabled|accepted|string|function|object|read|write|bearer|basic|oauth2?|amd64\.?|arm64\.?|all|latest|[01])$/i;
// Under a name that only mentions a secret: the name of a field or a method, a selector or a number.
const LABEL =
  /^[a-z _.-]*password[a-z _.-]*$|^(?:pass|auth|api.?key|token|jwt|digest|ldap|saml|oidc|sso|iam|ok|failed)$|^[#.[]|^\d\.\d$|^[a-z]+\.[a-z]+(?:\.\w+)*$|-(?:md5|sha-?\d+)$|[:.]$|^\P{L}{1,2}$/iu;
// Where an address is a wallet's or a socket's, or a zip is a file.
const IMPERSONAL =
  /^(?:0x[\da-f]+|[a-z\d]{26,}|localhost(?::\d+)?|(?:127\.0\.0\.1|0\.0\.0\.0|::1?)(?::\d+)?|https?:.*)$/i;
// A UUID, an id after a label, or too short for a session's secret.
const AN_ID = /[\da-f]{8}-[\da-f]{4}-|^[a-z]{2,10}[_-]|^(?:.{1,11}|[^A-Z]{1,23})$/;
const COOKIE = /(?<=^|[;,] ?)([^=;,\s]{1,100})=("[^"\n]{0,1000}"|[^;\s]+)/g;
const SESSION_COOKIE = /sess|sid$|auth|token|jwt|key|secret|pass/i;
const HARMLESS_COOKIE =
  /^\$?(?:path|port|domain|expires|max-age|samesite|priority|version|comment|theme|lang(?:uage)?|locale|tz|timezone|currency|consent)$/i;

/** The parts of `value` that are secret because of the name it stands under. */
export function findNamed(value: string, verdict: Verdict): Span[] {
  if (!isSensitive(verdict) || value === '') return [];
  if (verdict === 'private' || verdict === 'listed') return [[0, value.length]];
  if (verdict === 'cookie') return findCookies(value);
  const start = verdict === 'personal' ? 0 : (SCHEME.exec(value)?.[0].length ?? 0);
  const isBearer = start > 0 && /^Bearer \S{8,}$/.test(value.slice(0, JUDGED_CHARS));
  if (!isSecret(value.slice(start), isBearer ? 'token' : verdict)) return [];
  const isGuess = verdict === 'doubtful' || verdict === 'generated' || verdict === 'personal';
  return [[start, value.length, isGuess && !isBearer ? 'call' : undefined]];
}

function isSecret(value: string, verdict: Verdict): boolean {
  if (isReference(value)) return false;
  if (verdict === 'doubtful') return isOpaque(value);
  if (verdict === 'generated') return looksGenerated(value) && !AN_ID.test(value);
  if (verdict === 'seed') return SEED_PHRASE.test(value) || (value.length >= 28 && isOpaque(value));
  if (value.length > JUDGED_CHARS) return true;
  if (verdict === 'likely' && LABEL.test(value)) return isOpaque(value);
  if (isToken(verdict) && HARMLESS_TOKEN.test(value)) return false;
  if (verdict === 'token-or-coin' && isTicker(value)) return false;
  if (verdict === 'personal' && IMPERSONAL.test(value)) return false;
  return !SETTING.test(value) && !isPath(value);
}

/** A long ticker is a word, and a code of capital letters is none. */
function isTicker(value: string): boolean {
  if (NUMBERED_TICKER.test(value)) return true;
  const letters = TICKER.exec(value)?.[1];
  if (letters === undefined || namesASecret(letters)) return false;
  return letters.length <= 4 || countOddPairs(letters) <= letters.length / 4;
}

function findCookies(header: string): Span[] {
  const cookies = [...header.matchAll(COOKIE)];
  if (/^[^=]*=+$/.test(header)) return findNamed(header, 'doubtful');
  if (cookies.length === 0) return findNamed(header, 'likely');
  return cookies.flatMap(({ 0: cookie, 1: name = '', 2: value = '', index }): Span[] => {
    if (!isSecret(value, HARMLESS_COOKIE.test(name) ? 'doubtful' : 'secret') || /^domain$/i.test(name)) return [];
    return [
      [
        index + name.length + 1,
        index + cookie.length,
        isOpaque(value) || SESSION_COOKIE.test(name) ? undefined : 'here',
      ],
    ];
  });
}

/** Whether a number is secret under this verdict: a PIN is, a count of tokens is not. */
export function isSecretNumber(digits: string, verdict: Verdict): boolean {
  if (verdict === 'private' || verdict === 'listed') return true;
  if (verdict === 'secret') return /^-?\d{3}/.test(digits);
  return (isToken(verdict) || verdict === 'likely' || verdict === 'personal') && /^-?\d{4}/.test(digits);
}
