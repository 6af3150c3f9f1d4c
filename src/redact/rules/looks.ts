// What a value looks like. Every test here sees only the start of its text, so it costs a bounded time.

export const JUDGED_CHARS = 256;

/** One pattern that matches what any of several does. */
export function anyOf(patterns: RegExp[], frame = '(?:%)', flags = ''): RegExp {
  return new RegExp(frame.split('%').join(patterns.map((pattern) => pattern.source).join('|')), flags);
}

const WORDS = /[A-Z]?[a-z]{3,}|(?<=^|[a-z]{2})[A-Z][a-z]{2}(?=[A-Z][a-z]|$)|(?<![A-Za-z0-9])[A-Z]{3,}(?![a-z])/g;
const UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{5}(?<!ssphr)|q[^ul]|[jqxz][^aeiouyptcs]/i;
const HUMPS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g;

/** Most of its letters and digits stand in speakable words. In a random token about 15% do. */
export function isWordy(whole: string): boolean {
  const text = whole.slice(0, JUDGED_CHARS);
  const spoken = (text.match(WORDS) ?? []).filter((word) => !UNSPEAKABLE.test(word));
  return spoken.join('').length > 0.6 * text.replace(/[^A-Za-z0-9]/g, '').length;
}

// Each letter, then those that often follow it in English and in programs: 92% of the pairs in words, 33% of all pairs.
const USUAL_PAIRS = `abcdgiklmnprstuvy baeilorsu cacehiklortu dadeiosu eabcdefglmnpqrstvwx faefiloru gaeinrsu haeio
  iabcdefglmnoprstvz j kei ladeilostuy mabeimopsu nacdefginostuv obcdgilmnoprstuvw paeiloprstu qu racdegimnorstuy
  sacehilopstuy tacehilorstuy uabceilmnprst vaei waehio xpt yps ze`.split(/\s+/);

/** How many of a word's pairs of letters are rare in words. */
export function countOddPairs(given: string): number {
  const word = given.toLowerCase();
  let count = 0;
  for (let i = 1; i < word.length; i++) if (!USUAL_PAIRS[word.charCodeAt(i - 1) - 97]!.includes(word[i]!, 1)) count++;
  return count;
}

/** A long name that acronyms and numbers keep from being wordy: `SEC_PKCS12AddCertAndKey`, `glXGetFBConfigs`. */
export function readsAsWords(whole: string): boolean {
  const given = whole.slice(0, JUDGED_CHARS);
  const text = /[a-z]/.test(given) ? given : given.toLowerCase();
  let score = 0;
  for (const word of text.match(/[A-Z]?[a-z]+/g) ?? []) score += word.length - 1 - 3 * countOddPairs(word);
  return score >= Math.max(9, text.length / 3) && !/(?:\d+\D+){5}/.test(text);
}

// A number is a size only after a type or an algorithm. After any other word, it is how people make up passwords.
const SIZED_TYPE = /^(?:u?int|float|utf|base|bytes|sha|aes|crc|keccak|ed|curve|win|arm|amd|x)$/i;
const WORD_AND_SIZE = /([A-Z]?[a-z]{1,20}|^X(?=509))(?:8|16|32|64|256|512|25519|(?<=X)509)(?!\d)/g;

/** Like a name in a program, acronyms and all: `toJSON`, `Uint8Array`, and with `mayHaveDigits`, `v3.OAuth1`. */
export function isName(whole: string, mayHaveDigits = false): boolean {
  const given = whole.slice(0, JUDGED_CHARS);
  const text = mayHaveDigits
    ? given.replace(/(?<=[A-Za-z_])(?:\d|25519)(?!\d)/g, '')
    : given.replace(WORD_AND_SIZE, (sized, word: string) => (SIZED_TYPE.test(word) ? word : sized));
  if (/\d/.test(text)) return false;
  if (/[.:]/.test(text)) return text.split(/[.:]+/).every((part) => part.length <= 6 || isName(part));
  const humps = text.match(HUMPS) ?? [];
  const odd = humps.filter((hump) => hump.length === 1 || (hump.length > 4 && UNSPEAKABLE.test(hump)));
  const letterCount = humps.join('').length;
  return letterCount <= 4 || (letterCount >= 3 * humps.length && odd.length <= (isWordy(text) ? 1 : 0));
}

/** Like the name of a variable or a field that holds a secret: `db_password`, `apiKey`. */
export function namesASecret(value: string): boolean {
  return /^[A-Za-z_.-]{0,60}(?:passw|^pass$|pw|secret|token|key|auth|cred|cookie)[A-Za-z_.-]{0,60}\d?$/i.test(value);
}

// What a program fills in later: ${TOKEN}, $(cat file), {{ secrets.TOKEN }}; {user.pw}; %TOKEN%, %s, <your key>.
const PLACEHOLDER = anyOf([
  /[$#]\{[^]*\}|\$\([^]*\)|\{\{[^{}]*\}\}|<%.*%>|\{%.*%\}/,
  // ODBC puts a password in braces, so one word in them must be a likely name of a variable.
  /\{(?:\w{0,4}|[A-Za-z_]*(?:[Kk]ey|oken|ass|pw|ecret|cred|auth|value|name|KEY|TOKEN|PASS|SECRET)[A-Za-z_]*\d?|[A-Za-z_]+(?:![rsa]|[.[(:][^{}]*))\}(?![a-z\d])/,
  /%[A-Z_]+%|%(?:\(\w+\)|\d\$)?[sdrvq](?!\w)|<[A-Za-z][\w .-]*>(?!\w)/,
]);
const REFERENCES = [
  /\$(?:env:)?(?:[A-Z]+|[A-Z0-9]*_[A-Z0-9_]*|[A-Z]*(?:KEY|TOKEN|PASS|SECRET)\w*|(?=\w*(?:[_A-Z]|pass|pw|token|key|secret))[a-z_]+(?:[A-Z][a-z]+)*|\d)/, // $TOKEN
  /\[?(?:REDACTED|[Rr]edacted|FILTERED|Filtered)\]?|\[(?:hidden|masked)\]/,
  /(?:[a-z]{2,6}[_-]){0,2}[:\\]?[*•.…]{3,}|[^\p{L}\p{N}\p{So}]{0,3}|\\[nrt]/u, // ***, sk-..., mere punctuation
  /(?:process\.env\.|os\.environ\/|env:)[A-Z0-9_]+|op:\/\/[\w /-]+|arn:aws:[\w:/.-]+/,
  /true|false|null|undefined|None|True|False|nil|NULL/,
];
let anyReference: RegExp | undefined;
// A manual's example or a variable; a format string; parts of a regular expression; a package's version or a duration.
const TEMPLATE = anyOf([
  /^(?:(?:[a-z]{2,6}[_-]){0,2}[xX]{3,}\.*|(?:[Yy]our|YOUR)[ _-][A-Za-z _-]+|\$[a-z]+|%\d|<[\w|]+(?:>|$))$|^\$\w+->/,
  anyOf([PLACEHOLDER], '^["\'(:/]{0,2}%'),
  /\[(?:\^|[^\]]{0,40}(?:a-[fz]|abcdef|A-[FZ]|0-9|\\[wds]))|\\[wdsS][+*{]|\(\?[:=!P<i]|(?:^|[(^])\.[*+]/,
  /^[(~^<>=v]{1,2}\d{1,4}\.\d{1,6}(?:\.[\dx]{1,6}){0,2}(?:-[\w.-]{1,30})?(?:\)|\/go\.mod)?$|^\d{1,4}\.(?:day|hour|minute)/,
]);

/** It stands for a secret, or for the lack of one, and is none itself. */
export function isReference(value: string): boolean {
  anyReference ??= anyOf([PLACEHOLDER, ...REFERENCES], '^(?:%)$', 'u');
  return value.length <= JUDGED_CHARS && anyReference.test(value);
}

/** As `isReference`, for a value inside a text, which has more ways to be none. */
export const isTemplate = (value: string): boolean => isReference(value) || TEMPLATE.test(value.slice(0, JUDGED_CHARS));

const PATH = /^(?:[~#]|\.{1,2}|\$\{?[A-Z_]+\}?)?\/[\w.@ -]+(?:\/[\w.@ -]*)*$|^[A-Z]:\\[\w.\\ -]+$/;
export const FILE_EXTENSION =
  /\.(?:jsonl?|ya?ml|toml|txt|csv|pem|key|pub|crt|p12|env|log|md|pdf|parquet|bin|tmp|png|jpe?g|gif|webp|svg|mp[34]|zip|t?gz|[cm]?[jt]sx?|css|html?|py|map|wasm|woff2?|gpg|diff|patch)$/;

export function isPath(value: string): boolean {
  if (value.length > JUDGED_CHARS) return false;
  // One base64 secret in 64 starts with a slash.
  if (PATH.test(value)) return value.includes('.') || isWordy(value);
  return /^[\w./=-]+$/.test(value) && FILE_EXTENSION.test(value);
}

// A URL, a time, a store's key such as `user:42:profile`, an email address, a colour, a memory address, an alphabet.
const LOCATOR =
  /^(?:https?:\/\/|\d{4}-\d\d-\d\d[T:\d.Z+-]*$|[a-z][a-z_-]{1,20}[:/](?:[a-z_-]+[:/]|[\da-f-]+(?:$|[:/]))|[\w.+-]+@[a-z\d-]+\.[a-z.]+$|#[\da-fA-F]{6}$|0x[\da-fA-F]{1,16}>?$|\\u|ABCDEFGH[A-Z]{18}abcd[a-z]{22})/;
const PLAIN_PIECE = /^(?:.{0,4}|\d{1,13}|[A-Za-z][a-z]{1,11}|[A-Z]{1,12}|\d+T\d+Z?|o[Aa]uth2|sha\d+|(?:key|value)\d)$/;
const CONSTANT_OR_CLASS =
  /^[A-Z]{2,12}(?:_[A-Z\d]{1,8}){2,8}$|^[A-Z]{1,23}$|^(?=\D*(?:\d\D*){0,2}$).*(?:Password|Token|Auth)/;

/** Whether a value under a doubtful name is more like a credential than like a word, a path or a label. */
export function isOpaque(whole: string): boolean {
  const value = whole.slice(0, JUDGED_CHARS);
  if (value.length < 6 || /[\s\u0100-\uffff]/.test(value) || isPath(value) || LOCATOR.test(value)) return false;
  // `my-secret-key` says what it is.
  if (/[a-z]-?secret|secret(?:-?[a-z\d]{2}|\d)|^secrets?$|[A-Z]-SECRET|SECRET-|[_-]key[_-][a-z\d]{6}/.test(value))
    return true;
  const pieces = value.split(/[^A-Za-z0-9]+/);
  const isLicenceKey = pieces.length >= 4 && value.length >= 16 && /[A-Z]\d|\d[A-SU-Y]/.test(value) && !isWordy(value);
  return isLicenceKey || pieces.some((piece) => !PLAIN_PIECE.test(piece) && !isName(piece));
}

/** Opaque, and not several words that are joined as in a slug or a program. A person may have made it up. */
export function looksLikePassword(value: string): boolean {
  if (!isOpaque(value) || isTemplate(value)) return false;
  const pieces = value.slice(0, JUDGED_CHARS).split(/[_./-]/);
  return (
    pieces.length === 1 || !pieces.some((piece) => /^[a-z]{3,}$/.test(piece) && isWordy(piece)) || looksGenerated(value)
  );
}

/** Opaque, and with no word in it, so neither a slug nor a name in a program. */
export function looksGenerated(whole: string): boolean {
  const value = whole.slice(0, JUDGED_CHARS);
  if (value.length < 8 || !isOpaque(value) || isWordy(value) || isTemplate(value) || readsAsWords(value)) return false;
  const pieces = value.split(/[_./:-]/);
  const hasWord = pieces.some(
    (piece) => /^(?=.*[g-zG-Z])(?:[A-Z]?[a-z]{4,}|[A-Z]{5,})\d{0,3}$/.test(piece) && isWordy(piece),
  );
  const isSlug = pieces.length > 1 && hasWord && !pieces.some((piece) => piece.length >= 16 && !isWordy(piece));
  return !isSlug && !CONSTANT_OR_CLASS.test(value) && !(value.includes('.') && isName(value, true));
}
