import { createHmac } from 'node:crypto';
import type { Fields, Json, JsonText } from '../chain/entry.js';
import { canonicalJson } from '../chain/json.js';
import { readFailure } from './failure.js';
import { withDefaults, type Limits, type RedactOptions } from './options.js';
import { isInspectable, peek } from './peek.js';

export interface Redactor {
  /** Any value at all to a line's fields. Never throws. */
  event(event: unknown): Fields;
  /** The result line of `start`. `ms` is used when the outcome has none. Never throws. */
  outcome(start: Fields, outcome: unknown, ms: number | null): Fields;
  /** Masked, well-formed and bounded. */
  text(value: unknown, maxChars: number): string;
}

export interface RedactorOptions {
  key: Uint8Array;
  redact?: RedactOptions;
  limits?: Limits;
  env?: Record<string, string | undefined>;
}

const SECRET_NAME = /^(key|key_ref|goal|authorization)$|password|secret|api_?key|token$/i;
const SECRET_TEXT = /(?<=token=|password=|api_key=|Bearer )[^\s&"'•]+|\b(sk-|ghp_|xoxb-|AKIA)[\w-]{12,}/g;

export function createRedactor(options: RedactorOptions): Redactor {
  const limits = withDefaults(options.limits);
  const mask = (secret: string): string =>
    `•••${createHmac('sha256', options.key).update(secret).digest('hex').slice(0, 8)}`;
  const finite = (value: unknown): number | null => (Number.isFinite(value) ? (value as number) : null);

  function text(value: unknown, maxChars: number): string {
    const whole = typeof value === 'string' ? value : canonicalJson(plain(value, 0));
    return whole
      .slice(0, maxChars + 1024)
      .replace(SECRET_TEXT, mask)
      .slice(0, maxChars)
      .toWellFormed();
  }

  function plain(value: unknown, depth: number): Json {
    if (typeof value === 'string') return text(value, limits.maxStringChars);
    if (typeof value === 'number' || typeof value === 'boolean') return value;
    if (!isInspectable(value) || depth > 4) return null;
    const keys = Object.keys(value).slice(0, limits.maxItems);
    const item = (key: string): Json => {
      const found = peek(value, key);
      return typeof found === 'string' && SECRET_NAME.test(key) ? mask(found) : plain(found, depth + 1);
    };
    return Array.isArray(value) ? keys.map(item) : Object.fromEntries(keys.map((key) => [text(key, 200), item(key)]));
  }

  function json(value: unknown): JsonText {
    const whole = canonicalJson(plain(value, 0));
    return Buffer.byteLength(whole) > limits.maxLineBytes / 4 ? canonicalJson('[too large]') : whole;
  }

  function event(given: unknown): Fields {
    const get = (key: string): unknown => peek(given, key) ?? undefined;
    const label = (value: unknown): string | number => finite(value) ?? text(value, 200);
    const failure = readFailure(get('error'));
    const [kind, ok, duplicate, code] = [get('kind'), get('ok'), get('duplicate'), get('code') ?? failure.code];
    const fields: Fields = {
      tool: text(get('tool') ?? 'unknown', 200),
      kind: kind === 'write' || kind === 'guard' ? kind : 'read',
      args: json(get('args') ?? {}),
      ms: finite(get('ms')),
      ok: typeof ok === 'boolean' ? ok : code !== null || get('error') !== undefined ? false : null,
      code: code === null ? null : label(code),
      retry_after_ms: finite(get('retry_after_ms')) ?? failure.retry_after_ms,
      duplicate: typeof duplicate === 'boolean' ? duplicate : failure.duplicate,
      note: get('note') === undefined ? null : text(get('note'), 500),
    };
    if (get('phase') === 'start') fields.phase = 'start';
    if (get('error') !== undefined) fields.error = text(failure.messages.join(': ') || get('error'), 500);
    if (get('stack') !== undefined) fields.stack = text(get('stack'), 2000);
    if (get('id') !== undefined) fields.id = label(get('id'));
    if (get('agent') !== undefined) fields.agent = text(get('agent'), 200);
    if (get('meta') !== undefined) fields.meta = json(get('meta'));
    if (get('result') !== undefined) fields.result = json(get('result'));
    return fields;
  }

  function outcome(start: Fields, given: unknown, ms: number | null): Fields {
    const { phase, ...end } = event(given);
    const { tool, kind, args, id, agent } = start;
    return { ...end, tool, kind, args, id, agent, meta: end.meta ?? start.meta, ms: end.ms ?? ms };
  }

  return { event, outcome, text };
}
