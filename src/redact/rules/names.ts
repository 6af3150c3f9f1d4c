/** What a name says of its value. */
export type Verdict =
  /** Nothing. */
  | 'plain'
  /** It describes something, as `type` and `user` do, and is no secret even inside `credentials`. */
  | 'descriptive'
  /** Descriptive too. A path under it is a URL's, and not a file's. */
  | 'url'
  /** An id, a hash or a cursor: it may look random and is still harmless. */
  | 'public'
  /** Doubtful in a URL or a form, as `sig` and `code` are, and plain elsewhere. */
  | 'grant'
  /** A secret if it looks like one, as with `key`. */
  | 'doubtful'
  /** A secret if it looks generated and is no id, as with `session`. */
  | 'generated'
  /** A secret if it is long enough to make a wallet. A game's seed is not. */
  | 'seed'
  /** A secret, unless it is a label or a setting, as with `auth` and `password_field`. */
  | 'likely'
  /** A secret, unless it is a ticker symbol, an address or a count. */
  | 'token'
  /** The same under the bare name `token`, which trading bots give to any coin. */
  | 'token-or-coin'
  | 'cookie'
  | 'secret'
  /** Personal data, when `redact.personal` is on. */
  | 'personal'
  /** A private goal or a Kubernetes Secret's data: masked whole, though `Goal: …` in a prompt is only prose. */
  | 'private'
  /** Named in `redact.keys`: masked whole, whatever it holds. */
  | 'listed';

/** What a rule may ask of the scanner that runs it. */
export interface Scan {
  /** With the user's options applied. */
  verdictOn(name: string): Verdict;
  /** Whether `redact.allow` lists this name or value. */
  isAllowed(text: string): boolean;
  /** Whether the process has this common word as a password. */
  isPasswordWord(word: string): boolean;
  /** Runs the rules on text that was decoded out of the text being scanned. */
  holdsSecret(decoded: string): boolean;
}

export const MAX_NAME_CHARS = 100;

/** In a text, every name that can be sensitive holds a match of one of these, ignoring case. */
export const NAME_STEMS = [
  ...`pass pw psw secret token key auth cred cookie bearer jwt phrase mnemonic communit signature session sess?id srf
    dockerc assertion samlres kennwort contrase 비밀번호 密码 パスワード`.split(/\s+/),
  // These are also parts of common words, so a sign must follow, or they must be a flag.
  ...'sign? api access code sid pin pat otp psk cv[vc] goal seed hmac appid ticket pepper salt senha 2fa mfa factor license verifier'
    .split(' ')
    .map((stem) => `${stem}s?(?:(?=["']? ?[:=>])|(?<=--${stem})(?= ))`),
];

const setOf = (words: string): Set<string> => new Set(words.split(/\s+/));

// Words that follow a name without changing what it names: `password_confirm`, `API_KEY_PROD`.
const NEUTRAL = setOf(`value val base hex string strings str raw plain plaintext text data json pem bytes content header
  prod production dev staging test live old new confirm confirmation again repeat input enc encoded encrypted v b`);
const PUBLIC = setOf(`id ids uid uuid guid ulid cid oid arn hash hashes digest digests checksum sha md etag integrity
  fingerprint thumbprint cursor after before next prev offset marker continuation nonce address addr account mint
  commit revision rev ref version trace traceparent txid tx image thumbnail blob pubkey certificate cert challenge
  signature slug model branch tag sku kid sitekey boundary`);
const DESCRIPTIVE = setOf(`name names type kind path paths file filename dir directory host hostname
  domain port region user username login email owner scope scopes description title label format method mode scheme
  provider source algorithm alg count length len size limit usage budget used remaining expires expiry expiration
  expired ttl at in time timeout lifetime age date status state error message reason policy rule rules required enabled
  prefix suffix hint env var symbol decimals index location strategy issuer audience role site namespace`);
// As those, but a random value under `secret_manager` or `token_template` may be the secret itself.
const MOSTLY_DESCRIPTIVE = setOf(`types msg class backend manager handler callback pattern regex re prompt template view
  form help iterations rounds attempts hashers validators strength days seconds ms`);
// What makes a `key`, a `token` or a `pass` one that opens nothing.
const HARMLESS_KEYS = setOf(`public pub publishable site sort partition primary foreign unique range hash row cache
  idempotency idempotence dedup dedupe deduplication object s bucket file storage routing shard group lookup search
  index map issue project parameter config setting translation message i18n meta ctrl shift alt hot short query lock
  start end next last evaluated item record entity parent task job event metric flag feature tag partial host websocket recv`);
const HARMLESS_TOKENS = setOf(`page paging pagination next prev previous continuation continue cursor sync delta resume
  skip scroll forward backward starting idempotency request cancel cancellation progress change lock fencing eos bos pad unk
  sep cls mask stop start end first last per max min num total input output prompt completion cached reasoning special
  from to base quote sell buy unexpected design`);
const HARMLESS_PASSES = setOf(`first second last single multi render boarding proxy fastcgi test tests must map gpio
  version by com sur tres over under encom sub`);
const SECRET_KEYS = new RegExp(
  '(?:api|access|secret|priv(?:ate|acy)?|signing|(?:en|de)crypt(?:ion|ed)|master|licen[sc]e|auth(?:entication)?|account|' +
    'app(?:lication)?|client|consumer|subscription|service|role|admin|session|shared|deploy|ssh|gpg|pgp|hmac|jwt|webhook|wallet|' +
    'functions|developer|write|server|crypto|cipher|aes|tls|ssl|recovery|unseal|security|fernet|ingest|insert)keys?$',
);
const SECRET_ENDINGS = new RegExp(
  '(?:passw(?:(?:or)?ds?)?|pass(?:phrase|code|wort|key)|secrets?|credentials?|mnemonic|(?:seed|recovery|secret)(?:phrase|words)|' +
    '(?:store|key|db|ssh|user|admin|root|smtp|require)pass|pwd|masterauth|secretkeybase|keyrefs?|(?:passw(?:or)?d|pwd)hash|' +
    '(?:auth(?:orization)?|recovery|backup|mfa|otp|totp|security|access|pin)codes?|codeverifier|clientassertion|' +
    'authorization|jsessionid|sessid|connectsid|snmpcommunity|docker(?:cfg|config(?:json)?)|accesssignature|samlresponse|' +
    'kennwort|contrasena|senha|motdepasse|wachtwoord|비밀번호|密码|パスワード)$',
);
const SECRET_WORDS = setOf('pw pword pswd psk otp totp cvv cvc cred creds sessionid');
const DOUBTFUL_WORDS = setOf('pat tokens pepper salt license community');
const GRANT_WORDS = setOf('sig code sid ticket hmac appid');
const SWITCH = /^(?:has|is|use|needs?|requires?|allow|no|include|show|ask|skip|enable|disable)$/;
const ERROR_CLASS = /(?:^|[a-z])(?:Invalid|Unknown|Missing|Expired|Bad|Not?)[A-Z][a-z]/;
const PRIVATE = /^(?:(?:private|secret|hidden)\w*)?goals?$/;

/** `X-API-Key`, `apiKey` and `API_KEY_2` all end in `api`, `key`. */
export function wordsOf(name: string): string[] {
  return (name.replace('ñ', 'n').match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[\u00c0-\uffff]+/g) ?? []).map((word) =>
    word.toLowerCase(),
  );
}

export function verdictOn(name: string): Verdict {
  const words = wordsOf(name);
  if (/communitystrings?$/.test(words.join(''))) return 'secret';
  while (words.length > 1 && NEUTRAL.has(words.at(-1)!)) words.pop();
  const verdict = verdictOnWords(words);
  // `has_password` and `--no-auth` name a switch, and `InvalidToken` an error.
  return isSensitive(verdict) && (SWITCH.test(words[0]!) || (/^[A-Z]/.test(name) && ERROR_CLASS.test(name)))
    ? 'doubtful'
    : verdict;
}

function verdictOnWords(words: string[]): Verdict {
  const [joined, head] = [words.join(''), words.at(-1) ?? ''];
  // The word before the last, also where the two are written as one: `vaultkey`, `pagetoken`.
  const qualifier = /^(.+)(?:keys?|tokens?|pass)$/.exec(head)?.[1] ?? words.at(-2) ?? '';

  if (PRIVATE.test(joined)) return 'private';
  if (/(?:secret|configmap)keyref$/.test(joined)) return 'descriptive';
  if (SECRET_ENDINGS.test(joined) || SECRET_KEYS.test(joined) || SECRET_WORDS.has(head)) return 'secret';
  if (head.endsWith('pass') || head === 'pin') return HARMLESS_PASSES.has(qualifier) ? 'plain' : 'token';
  if (/cookies?$/.test(head)) return 'cookie';
  if (/tokens?$/.test(head) && HARMLESS_TOKENS.has(qualifier)) return 'public';
  if (joined === 'token') return 'token-or-coin';
  if (/token$|^(?:[cx]srf|jwt|bearer)$/.test(head) || /(?:oauth|amz|goog|hub)signature$/.test(joined)) return 'token';
  if (/keys?$/.test(head)) return HARMLESS_KEYS.has(qualifier) ? 'public' : 'doubtful';
  if (/^auth(?:entication)?$/.test(head) || /accesskeyid$|^(?:twofactor|m?fa)$/.test(joined)) return 'likely';
  if (head === 'seed' || joined === 'phrase') return 'seed';
  if (DOUBTFUL_WORDS.has(head) || /secret(?:uu)?id$/.test(joined)) return 'doubtful';
  if (/^(?:session|api|access)$/.test(head)) return 'generated';
  if (GRANT_WORDS.has(joined) || head === 'sig') return 'grant';
  if (PUBLIC.has(head) || /public$|clid$/.test(joined)) return 'public';
  if (/^(?:url|uri|endpoint)$/.test(head) || joined === 'href') return 'url';
  if (DESCRIPTIVE.has(head)) return 'descriptive';
  if (MOSTLY_DESCRIPTIVE.has(head))
    return /passw|secret|token|key|credential/.test(joined) ? 'doubtful' : 'descriptive';
  if (/passw(?:or)?d(?!less)|secret(?!ar|ion)|apikey|accountkey/.test(joined)) return 'likely';
  return /token(?!i[sz])|accesskey|privatekey|credential/.test(joined) || words[0] === 'key'
    ? 'doubtful'
    : /auth(?!or)|session/.test(joined)
      ? 'generated'
      : 'plain';
}

/** Whether a value under this verdict may be masked for its name alone. */
export function isSensitive(verdict: Verdict): boolean {
  return (
    verdict !== 'plain' && verdict !== 'descriptive' && verdict !== 'url' && verdict !== 'public' && verdict !== 'grant'
  );
}

export function isToken(verdict: Verdict): boolean {
  return verdict === 'token' || verdict === 'token-or-coin';
}

/** The verdict on a field inside an object that is itself under `outer`. */
export function inherit(outer: Verdict, own: Verdict): Verdict {
  if (outer === 'private' || outer === 'listed') return outer;
  if (!isSensitive(outer) || (own !== 'plain' && own !== 'grant' && own !== 'doubtful' && own !== 'generated'))
    return own;
  if (outer === 'generated') return own;
  return outer === 'secret' || outer === 'seed' || outer === 'personal' || outer === 'cookie' ? outer : 'doubtful';
}
