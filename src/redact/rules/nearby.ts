// The last resort for syntax that no row knows: a random-looking value close to a sign that there is a secret.
import type { Span } from '../marks.js';
import { isIdentifier, isOpaque, isReference } from './looks.js';
import { isSensitive } from './names.js';
import type { Scan } from './scan.js';

const SECRET_WORD = /pass(?:w|ph)|pwd|secret|token|key|credential|auth/i;
const LITERAL = /(["'`])([^\s"'`\\$<>{}()[\],;]{10,256})\1/g;
const OWN_NAME = /([\w-]+)["']?\]? ?(?:=>|[:=]) ?$/;
const NAME = /[A-Za-z][\w-]{2,}/g;
const NEAR_CHARS = 48;
const USER_FLAG = /\s(?:-[uU]|--user(?:name)?)[ =]/;
const PASSWORD_FLAG = /\s-[pPwW] ?["']?([^\s"':]{8,256})/dg;

function looksGenerated(value: string): boolean {
  const isSlug = value
    .split(/[_./-]/)
    .some((piece) => piece.length >= 4 && /^[a-z]*[g-z][a-z]*$/.test(piece) && piece !== value && isIdentifier(piece));
  return isOpaque(value) && !isReference(value) && !isSlug;
}

/** A quoted value with no name of its own, near a secret's name on its line: `var apiKey string = "…"`. */
export function findNearNames(text: string, scan: Scan, found: Span[]): void {
  if (!/["'`]/.test(text) || !SECRET_WORD.test(text)) return;
  for (const { 0: literal, 2: value = '', index } of text.matchAll(LITERAL)) {
    const before = text
      .slice(Math.max(0, index - NEAR_CHARS), index)
      .split('\n')
      .at(-1)!;
    const after = text.slice(index + literal.length, index + literal.length + NEAR_CHARS).split('\n')[0]!;
    const near = `${before} ${after}`;
    if (!SECRET_WORD.test(near) || after.startsWith(':') || !looksGenerated(value)) continue;
    const ownName = OWN_NAME.exec(before)?.[1];
    if (ownName !== undefined && !/^(?:string|str|val|value|default|text)$/i.test(ownName)) continue;
    const saysSecret = (name: string): boolean => isSensitive(scan.verdictOn(name)) && !/^keys?$/i.test(name);
    if (near.match(NAME)?.some(saysSecret)) found.push([index + 1, index + literal.length - 1]);
  }
}

/** `-p …` of any program that is also given a user. */
export function findNearUsers(text: string, found: Span[]): void {
  if (!USER_FLAG.test(text)) return;
  for (const { 1: value = '', index, indices } of text.matchAll(PASSWORD_FLAG)) {
    const near = text.slice(Math.max(0, index - 2 * NEAR_CHARS), indices![1]![1] + NEAR_CHARS);
    if (USER_FLAG.test(near) && looksGenerated(value)) found.push(indices![1]!);
  }
}
