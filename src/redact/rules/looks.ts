// What a value looks like. Every test here sees only the start of its text, so it costs a bounded time.

export const JUDGED_CHARS = 256;

const WORDS = /[A-Z]?[a-z]{3,}|(?<![A-Za-z0-9])[A-Z]{3,}(?![a-z])/g;
const UNSPEAKABLE = /^[^aeiouy]+$|[^aeiouy]{5}|q[^ul]|[jqxz][^aeiouyptcs]/i;

/** The share of the letters and digits that stand in speakable words: near 1 for a name, near 0.15 for a token. */
function wordShare(text: string): number {
  const words = text.match(WORDS) ?? [];
  const spoken = words.reduce((sum, word) => (UNSPEAKABLE.test(word) ? sum : sum + word.length), 0);
  return spoken / (text.replace(/[^A-Za-z0-9]/g, '').length || 1);
}

export function isWordy(text: string): boolean {
  return wordShare(text.slice(0, JUDGED_CHARS)) > 0.6;
}

const REFERENCE = new RegExp(
  '^(?:' +
    [
      /\$(?:env:)?(?:[A-Z_][A-Z0-9_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d)/, // $TOKEN
      /[$#]\{[^]*\}|\$\([^]*\)|\{\{[^]*\}\}|<%[^]*%>/, // ${TOKEN}, $(cat file), {{ secrets.TOKEN }}
      /\{[A-Za-z_.]*\}|%[A-Z_]+%|%(?:\(\w+\))?[sv]|\?/, // {token}, %TOKEN%, %s
      /<[A-Za-z _-]+>|\[(?:REDACTED|redacted|Redacted|FILTERED|hidden|masked)\]|REDACTED|[*•xX.…]{3,}/,
      /(?:your|YOUR)[_-][A-Za-z_-]+/,
      /(?:process\.env\.|os\.environ\/|env:)[A-Z0-9_]+|op:\/\/[\w /-]+|arn:aws:[\w:/.-]+/,
      /true|false|null|undefined|None|True|False|nil|NULL/,
    ]
      .map((pattern) => pattern.source)
      .join('|') +
    ')$',
);

/** It stands for a secret, or for the lack of one, and is none itself. */
export function isReference(value: string): boolean {
  return value.length <= JUDGED_CHARS && REFERENCE.test(value);
}

const PATH = /^(?:~|\.{1,2}|\$\{?[A-Z_]+\}?)?\/[\w.@ -]+(?:\/[\w.@ -]*)*$|^[A-Z]:\\[\w.\\ -]+$/;
export const FILE_EXTENSION =
  /\.(?:jsonl?|ya?ml|toml|txt|csv|pem|key|pub|crt|p12|env|log|md|pdf|png|jpe?g|gif|webp|svg|mp[34]|zip|gz|tgz|[cm]?[jt]sx?|css|html?|py|map|bin|tmp|wasm|woff2?|parquet)$/;

export function isPath(value: string): boolean {
  if (value.length > JUDGED_CHARS) return false;
  // One base64 secret in 64 starts with a slash.
  if (PATH.test(value)) return value.includes('.') || isWordy(value);
  return /^[\w./=-]+$/.test(value) && FILE_EXTENSION.test(value);
}

const LOCATOR =
  /^(?:https?:\/\/|[a-z][a-z_-]{1,20}[:/](?:[a-z_-]+[:/]|[\da-f-]+(?:$|[:/]))|[\w.+-]+@[a-z\d-]+\.[a-z.]+$)/;
const PLAIN_PIECE = /^(?:.{0,4}|\d{1,13}|[a-z]{1,12}|[A-Z][a-z]{1,11}|[A-Z]{1,12}|\d+T\d+Z?)$/;

/** Whether a value under a doubtful name is more like a credential than like a word, a path or a label. */
export function isOpaque(whole: string): boolean {
  const value = whole.slice(0, JUDGED_CHARS);
  if (value.length < 6 || /[\s\u0100-\uffff]/.test(value) || isPath(value) || LOCATOR.test(value)) return false;
  if (/[a-z]-secret|secret-[a-z\d]/i.test(value)) return true;
  const pieces = value.split(/[^A-Za-z0-9]+/);
  // A licence key: many short groups, none of them a word.
  if (pieces.length >= 4 && value.length >= 16 && /[A-Z]\d|\d[A-SU-Y]/.test(value) && !isWordy(value)) return true;
  return pieces.some((piece) => !PLAIN_PIECE.test(piece) && (/\d/.test(piece) || !isWordy(piece)));
}
