import type { Span } from '../marks.js';
import { isOpaque } from './looks.js';
import { findNamed } from './named.js';
import type { Verdict } from './names.js';

export type Environment = Record<string, string | undefined>;

// Shorter values, such as `test` or `1`, are in too many harmless texts.
const MIN_FOUND_CHARS = 8;
const OPENING_CHARS = 12;
const BASE64_CHAR = /[\w+/=-]/;
const WORTH_A_VERDICT = /pass|pw|secret|token|key|auth|cred|pat|jwt|mnemonic|phrase|cookie/i;

/** Exact secrets, and the forms they take in URLs and in base64. */
export class KnownSecrets {
  /** Each form, and whether it is base64. */
  private readonly forms = new Map<string, boolean>();
  private openings: RegExp | undefined;
  private shortestChars = Infinity;
  longestChars = 0;

  /** Returns whether the secret is new. */
  add(secret: string): boolean {
    if (this.forms.has(secret)) return false;
    const encoded = encodeURIComponent(secret.toWellFormed());
    for (const form of base64Forms(secret)) this.forms.set(form, true);
    for (const form of [secret, encoded, encoded.replaceAll('%20', '+')]) this.forms.set(form, false);
    this.shortestChars = Math.min(this.shortestChars, secret.length);
    this.longestChars = Math.max(this.longestChars, encoded.length, 2 * secret.length);
    this.openings = undefined;
    return true;
  }

  mayBeIn(text: string): boolean {
    if (text.length < this.shortestChars) return false;
    this.openings ??= new RegExp([...this.forms.keys()].map((form) => literal(form.slice(0, OPENING_CHARS))).join('|'));
    return this.openings.test(text);
  }

  find(text: string, found: Span[]): void {
    if (!this.mayBeIn(text)) return;
    for (const [form, isBase64] of this.forms) {
      for (let from = 0, start; (start = text.indexOf(form, from)) >= 0;) {
        let end = start + form.length;
        // The characters at both edges mix the secret's bits with its neighbours'.
        while (isBase64 && start > from && BASE64_CHAR.test(text[start - 1]!) && text[start - 1] !== '=') start--;
        while (isBase64 && BASE64_CHAR.test(text[end] ?? '')) end++;
        found.push([start, end]);
        from = end;
      }
    }
  }
}

function literal(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
}

/** Base64 writes a value in three ways, by where it starts in a group of three bytes. */
function base64Forms(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const groups = [0, 1, 2].map((skip) => bytes.subarray(skip, bytes.length - ((bytes.length - skip) % 3)));
  const forms = groups.flatMap((group) => [group.toString('base64'), group.toString('base64url')]);
  return [...forms, bytes.toString('base64')].filter((form) => form.length >= MIN_FOUND_CHARS);
}

/** The values of variables whose names say secret, and the passwords of URLs in any variable. */
export function secretsIn(env: Environment, verdictOn: (name: string) => Verdict, hasOwnNames: boolean): string[] {
  const secrets: string[] = [];
  for (const name of Object.keys(env)) {
    const value = env[name];
    if (typeof value !== 'string' || value.length < MIN_FOUND_CHARS || /^(?:OLD)?PWD$/.test(name)) continue;
    const password = value.includes('@') ? /^[\w+]+:\/\/[^:/@]*:([^@]+)@/.exec(value)?.[1] : undefined;
    if (password !== undefined && isOpaque(password)) secrets.push(password);
    if (!hasOwnNames && !WORTH_A_VERDICT.test(name)) continue;
    for (const span of findNamed(value, verdictOn(name))) secrets.push(value.slice(...span).trim());
  }
  return secrets.filter((secret) => secret.length >= MIN_FOUND_CHARS);
}
