/** What a name says of its value. */
export type Verdict =
  /** Nothing. */
  | 'plain'
  /** It describes something, as `type` and `user` do, and is no secret even inside `credentials`. */
  | 'descriptive'
  /** An id, a hash or a cursor: it may look random and is still harmless. */
  | 'public'
  /** A secret if it looks like one, as with `key`. */
  | 'doubtful'
  /** Doubtful, and secret as `user:password`. */
  | 'login'
  /** A secret if it is long enough to make a wallet. A game's seed is not. */
  | 'seed'
  /** Doubtful in a URL or a form, as `sig` and `code` are, and plain elsewhere. */
  | 'grant'
  /** A secret, unless it is a ticker symbol, an address or a count. */
  | 'token'
  /** A secret, after a scheme such as `Bearer`. */
  | 'authorization'
  | 'cookie'
  | 'secret'
  /** A private goal or a Kubernetes Secret's data: masked whole, though `Goal: …` in a prompt is only prose. */
  | 'private'
  /** Named in `redact.keys`: masked whole, whatever it holds. */
  | 'listed';

export const MAX_NAME_CHARS = 100;

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

// Words that follow a name without changing what it names: `password_confirm`, `API_KEY_PROD`.
const NEUTRAL = setOf(`value val b64 base64 hex string str raw plain plaintext text data json pem bytes content header
  prod production dev staging test live old new confirm confirmation again repeat input enc encoded encrypted v`);
const PUBLIC = setOf(`id ids uid uuid guid ulid cid oid arn hash hashes digest digests checksum sha md etag integrity
  fingerprint thumbprint cursor after before next prev offset marker continuation nonce address addr account mint
  commit revision rev ref version trace traceparent txid tx image thumbnail blob pubkey certificate cert challenge
  signature slug model branch tag sku kid sitekey boundary`);
const DESCRIPTIVE = setOf(`name names type kind path paths file filename dir directory url uri endpoint host hostname
  domain port region user username login email owner scope scopes description title label format method mode scheme
  provider source algorithm alg count length len size limit usage budget used remaining expires expiry expiration
  expired ttl at in time timeout lifetime age date status state error message reason policy rule rules required enabled
  field prefix suffix hint env var symbol decimals index location strategy issuer audience role site namespace`);
// What makes a `key` or a `token` one that opens nothing.
const HARMLESS_KEYS = setOf(`public pub publishable site sort partition primary foreign unique range hash row cache
  idempotency idempotence dedup dedupe deduplication object s bucket file storage routing shard group lookup search
  index map issue project parameter config setting translation message i18n meta ctrl shift alt hot short query lock
  start end next last evaluated item record entity parent task job event metric flag feature tag partial host websocket recv`);
const HARMLESS_TOKENS = setOf(`page paging pagination next prev previous continuation continue cursor sync delta resume
  skip scroll forward backward starting idempotency request cancel cancellation progress change lock fencing eos bos pad unk
  sep cls mask stop start end first last per max min num total input output prompt completion cached reasoning special
  from to base quote sell buy unexpected design`);
const SECRET_KEYS = new RegExp(
  '(?:api|access|secret|priv(?:ate)?|signing|encryption|decryption|master|license|licence|auth|account|app|' +
    'application|client|consumer|subscription|service|role|admin|session|shared|deploy|ssh|hmac|jwt|webhook|wallet|' +
    'functions|developer|write|server|crypto|cipher|aes|tls|ssl|gpg|pgp|recovery|unseal|security)keys?$',
);
const SECRET_ENDINGS = new RegExp(
  '(?:passw(?:or)?ds?|passphrase|passcode|passwort|secrets?|credentials?|mnemonic|(?:seed|recovery|secret)(?:phrase|words)|' +
    '(?:store|key|db|ssh|user|admin|root|smtp|require)pass|(?:db|mysql|user|admin)pwd|masterauth|secretkeybase|keyrefs?|' +
    '(?:auth|authorization|recovery|backup|mfa|otp|totp|security|access)codes?|codeverifier|clientassertion|' +
    'jsessionid|phpsessid|dockerconfig|accesssignature|samlresponse|pincode|비밀번호|密码|パスワード)$',
);
const SECRET_WORDS = setOf('pwd pw pswd psk otp totp cvv cvc creds jwt bearer');
const DOUBTFUL_WORDS = setOf('pat authentication keys tokens pepper license xsrf csrf');
const GRANT_WORDS = setOf('sig code sid session sessionid ticket hmac appid');
const MENTIONS_SECRET = /passw|secret|token(?!i[sz])|apikey|accesskey|privatekey|credential/;
const SWITCH = /^(?:has|is|use|needs?|requires?|allow|no|include|show|ask|skip|enable|disable)$/;
const PRIVATE = /^(?:(?:private|secret|hidden)\w*)?goals?$/;

/** `X-API-Key`, `apiKey` and `API_KEY_2` all end in `api`, `key`. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[\u00c0-\uffff]+/g) ?? []).map((word) => word.toLowerCase());
}

export function verdictOn(name: string): Verdict {
  const words = wordsOf(name.slice(-MAX_NAME_CHARS));
  while (words.length > 1 && NEUTRAL.has(words.at(-1)!)) words.pop();
  const verdict = verdictOnWords(words);
  // `has_password` and `--no-auth` name a switch.
  return isSensitive(verdict) && SWITCH.test(words[0]!) ? 'doubtful' : verdict;
}

function verdictOnWords(words: string[]): Verdict {
  const [joined, head, qualifier] = [words.join(''), words.at(-1) ?? '', words.at(-2) ?? ''];

  if (PRIVATE.test(joined)) return 'private';

  if (/(?:secret|configmap)keyref$/.test(joined)) return 'descriptive';
  if (SECRET_ENDINGS.test(joined) || SECRET_KEYS.test(joined) || SECRET_WORDS.has(head)) return 'secret';
  if (/(?:passw(?:or)?d|pwd)hash$/.test(joined)) return 'secret';
  if (head === 'pass' || head === 'pin') return HARMLESS_PASS.test(qualifier) ? 'plain' : 'token';
  if (head.endsWith('authorization')) return 'authorization';
  if (/cookies?$/.test(head)) return 'cookie';
  if (head.endsWith('token')) return HARMLESS_TOKENS.has(qualifier || head.slice(0, -5)) ? 'public' : 'token';
  if (head === 'key' || head === 'keys') return HARMLESS_KEYS.has(qualifier) ? 'public' : 'doubtful';
  if (head === 'tokens' && HARMLESS_TOKENS.has(qualifier)) return 'public';
  if (head === 'auth' || head === 'userpwd') return 'login';
  if (head === 'seed' || joined === 'phrase') return 'seed';
  if (DOUBTFUL_WORDS.has(head) || joined.endsWith('secretid')) return 'doubtful';
  if (GRANT_WORDS.has(joined) || head === 'sig') return 'grant';
  if (PUBLIC.has(head) || /public(?:key)?$|clid$/.test(joined)) return 'public';
  if (DESCRIPTIVE.has(head)) return 'descriptive';
  return MENTIONS_SECRET.test(joined) || words[0] === 'key' ? 'doubtful' : 'plain';
}

const HARMLESS_PASS = /^(?:first|second|last|single|multi|render|boarding|proxy|fastcgi|tests?|must|map|gpio|version)$/;

/** Whether a value under this verdict may be masked for its name alone. */
export function isSensitive(verdict: Verdict): boolean {
  return verdict !== 'plain' && verdict !== 'descriptive' && verdict !== 'public' && verdict !== 'grant';
}

/** The verdict on a field inside an object that is itself under `outer`. */
export function inherit(outer: Verdict, own: Verdict): Verdict {
  if (outer === 'private' || outer === 'listed') return outer;
  if (!isSensitive(outer) || (own !== 'plain' && own !== 'grant' && own !== 'doubtful')) return own;
  return outer === 'secret' || outer === 'seed' ? outer : 'doubtful';
}
