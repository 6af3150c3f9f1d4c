import type { ModelUse } from '../chain/entry.js';
import { isInspectable, peek } from '../outcome/peek.js';

const EVENT_FIELDS = [
  'tool',
  'kind',
  'role',
  'args',
  'phase',
  'id',
  'agent',
  'meta',
  'ms',
  'ok',
  'code',
  'error',
  'status',
  'fault',
  'model',
  'digest',
  'stack',
  'retry_after_ms',
  'duplicate',
  'note',
  'result',
] as const;

/** What a bot gave, not yet redacted or even of the right types. */
export type RawEvent = Partial<Record<(typeof EVENT_FIELDS)[number], unknown>>;

/** Reads the fields of whatever was given as an event. A lone string is taken for the tool's name. Never throws. */
export function readEvent(given: unknown): RawEvent {
  if (typeof given === 'string') return { tool: given };
  if (typeof given !== 'object' || given === null) return {};
  try {
    // Spelled out, because a loop over the names would cost more than redacting a small call.
    const event = given as RawEvent;
    return {
      tool: event.tool,
      kind: event.kind,
      role: event.role,
      args: event.args,
      phase: event.phase,
      id: event.id,
      agent: event.agent,
      meta: event.meta,
      ms: event.ms,
      ok: event.ok,
      code: event.code,
      error: event.error,
      status: event.status,
      fault: event.fault,
      model: event.model,
      digest: event.digest,
      stack: event.stack,
      retry_after_ms: event.retry_after_ms,
      duplicate: event.duplicate,
      note: event.note,
      result: event.result,
    };
  } catch {
    return Object.fromEntries(EVENT_FIELDS.map((field) => [field, peek(given, field)]));
  }
}

const MAX_MODEL_CALLS = 64;
const MAX_MODEL_RESULTS = 16;

/** As `Redactor.digest` gives. Anything else in a digest's place could be a secret. */
export function isDigest(value: unknown): value is string {
  return typeof value === 'string' && /^[0-9a-f]{8}$/.test(value);
}

/** The keys of a line's `model` that are given with the right types. `label` masks and bounds each text. */
export function readModel(given: unknown, label: (text: string) => string): ModelUse {
  const model: ModelUse = {};
  for (const key of ['name', 'finish', 'requestId'] as const) {
    const text = peek(given, key);
    if (typeof text === 'string') model[key] = label(text);
  }
  for (const key of ['inputTokens', 'outputTokens', 'messages', 'requestBytes', 'responseBytes'] as const) {
    const count = peek(given, key);
    if (Number.isSafeInteger(count) && (count as number) >= 0) model[key] = count as number;
  }
  const conversation = peek(given, 'conversation');
  if (isDigest(conversation)) model.conversation = conversation;
  model.calls = firstItems(peek(given, 'calls'), MAX_MODEL_CALLS)
    ?.filter((name) => typeof name === 'string')
    .map(label);
  model.results = firstItems(peek(given, 'results'), MAX_MODEL_RESULTS)?.flatMap((result) => {
    const [tool, digest] = [peek(result, 'tool'), peek(result, 'digest')];
    return typeof tool === 'string' ? [{ tool: label(tool), digest: isDigest(digest) ? digest : undefined }] : [];
  });
  return model;
}

function firstItems(list: unknown, count: number): unknown[] | undefined {
  if (!isInspectable(list) || !Array.isArray(list)) return undefined;
  return Array.from({ length: Math.min(list.length, count) }, (_, i) => peek(list, i));
}
