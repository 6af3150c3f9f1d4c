import stableStringify from 'fast-json-stable-stringify';
import type { Json, JsonText } from './entry.js';

const LINE_SEPARATORS = /[\u2028\u2029]/g;
// eslint-disable-next-line no-control-regex
const MAY_NEED_ESCAPE = /["\\\u0000-\u001f\u2028\u2029\ud800-\udfff]/;

// Some readers split lines at these two, and JSON.stringify leaves them bare.
function escapeSeparators(json: string): string {
  return json.replace(LINE_SEPARATORS, (char) => (char === '\u2028' ? '\\u2028' : '\\u2029'));
}

/** Compact JSON with keys sorted at every depth. The value must be plain data, without cycles or getters. */
export function canonicalJson(value: Json | object): JsonText {
  return escapeSeparators(stableStringify(value)) as JsonText;
}

export function quote(text: string): string {
  return MAY_NEED_ESCAPE.test(text) ? escapeSeparators(JSON.stringify(text)) : `"${text}"`;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
