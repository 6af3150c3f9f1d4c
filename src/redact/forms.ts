// The ways in which a text may spell a secret.
import { unescape } from 'node:querystring';

export interface Form {
  text: string;
  secret: string;
  /** A `number` is not found inside a longer one. `base64` is only the middle of what encodes the secret. */
  kind?: 'number' | 'base64';
}

// Shorter parts are in too many harmless texts.
const MIN_PART_CHARS = 8;

/** As it is, and as URLs, forms, JSON, SQL, CSV and shells write it. */
export function plainForms(secret: string): Form[] {
  if (!/[^\w.~-]/.test(secret)) return [{ text: secret, secret }];
  const encoded = encodeURIComponent(secret.toWellFormed());
  const texts = new Set([secret, encoded, encoded.replaceAll('%20', '+'), JSON.stringify(secret).slice(1, -1)]);
  // It may have been met in a URL or a cookie.
  if (secret.includes('%')) texts.add(unescape(secret));
  for (const escape of /['"]/.test(secret) ? ['$&$&', '\\$&', '$&\\$&$&'] : []) {
    for (const quotes of [/'/g, /"/g, /['"]/g]) texts.add(secret.replace(quotes, escape));
  }
  return [...texts].map((text) => ({ text, secret }));
}

/** A PIN is often a part of some timestamp. */
export function numberForms(secret: string): Form[] {
  return [{ text: secret, secret, kind: 'number' }];
}

/** Also line by line and in base64, which is too slow for secrets that come by the thousand. */
export function allForms(secret: string): Form[] {
  // A log puts its own prefix before each line, and a shell drops the quotes and spaces around a value.
  const lines = secret.split(/[\r\n]/).map((line) => line.trim().replace(/^(["'])(.*)\1$/, '$2'));
  const parts = new Set([secret, ...lines.filter((line) => line.length >= MIN_PART_CHARS)]);
  return [
    ...[...parts].flatMap(plainForms).map(({ text }) => ({ text, secret })),
    ...inBase64(secret).map((text): Form => ({ text, secret, kind: 'base64' })),
  ];
}

/** Base64 writes a value in three ways, by where it starts in a group of three bytes. */
function inBase64(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const groups = [0, 1, 2].map((skip) => bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)));
  const texts = groups.flatMap((group) => [group.toString('base64'), group.toString('base64url')]);
  return [...new Set([...texts, bytes.toString('base64')])].filter((text) => text.length >= MIN_PART_CHARS);
}
