// A trail as OpenTelemetry spans, by the GenAI conventions for `execute_tool`.
import { type Call, pairCalls } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import { isRunning, type Trail } from '../chain/trail.js';
import { badOption } from '../errors.js';

export interface TraceOptions {
  /** `true` adds each call's redacted arguments, which the conventions leave out unless asked. */
  args?: boolean;
}

type Time = [seconds: number, nanoseconds: number];
type Attributes = Record<string, string | number | boolean | undefined>;

interface Context {
  getValue(key: symbol): unknown;
  setValue(key: symbol, value: unknown): Context;
  deleteValue(key: symbol): Context;
}

interface Span {
  setStatus(status: { code: number; message?: string }): unknown;
  end(time: Time): void;
}

interface Tracer<Made extends Span> {
  startSpan(name: string, options: { startTime: Time; attributes: Attributes }, context: Context): Made;
}

interface Plan {
  name: string;
  startMs: number;
  endMs: number;
  attributes: Attributes;
  /** The status message of a span that failed. */
  failure?: string;
}

const STATUS_ERROR = 2;
// Registered globally by @opentelemetry/api, so that its copies agree. A tracer finds a span's parent under it.
const SPAN_KEY = Symbol.for('OpenTelemetry Context Key SPAN');

function contextOf(values: Record<symbol, unknown>): Context {
  return {
    getValue: (key) => values[key],
    setValue: (key, value) => contextOf({ ...values, [key]: value }),
    deleteValue: (key) => contextOf({ ...values, [key]: undefined }),
  };
}

function timeOf(epochMs: number): Time {
  const micros = Math.round(epochMs * 1000);
  return [Math.floor(micros / 1e6), (micros % 1e6) * 1000];
}

/** A latency is monotonic, so it is trusted over the distance between two lines' times. */
function periodOf({ at, start, result, state }: Call, trail: Trail): Pick<Plan, 'startMs' | 'endMs'> {
  const ms = result?.ms ?? undefined;
  const startMs = start || !result ? Date.parse(at) : Date.parse(result.at) - (ms ?? 0);
  const lastSeenMs = Date.parse(result?.at ?? (state === 'open' ? trail.at : at));
  return { startMs, endMs: Math.max(startMs, ms === undefined ? lastSeenMs : startMs + ms) };
}

function planCall(call: Call, trail: Trail, options: TraceOptions): Plan {
  const { tool, state, result } = call;
  const neverEnded = state === 'open' && !isRunning(trail);
  const code = neverEnded ? 'IN_FLIGHT' : state === 'failed' ? String(result?.code ?? 'ERROR') : undefined;
  return {
    name: `execute_tool ${tool}`,
    ...periodOf(call, trail),
    failure: code && (result?.error ?? code),
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': tool,
      'gen_ai.tool.call.id': call.id?.toString(),
      'gen_ai.tool.call.arguments': options.args ? JSON.stringify(call.args) : undefined,
      'gen_ai.agent.name': call.agent,
      'error.type': code,
      'blackbox.n': call.n,
      'blackbox.kind': call.kind,
      'blackbox.state': state,
      'blackbox.retry_after_ms': result?.retry_after_ms ?? undefined,
      'blackbox.duplicate': result?.duplicate ?? undefined,
    },
  };
}

// A span of its own rather than an event, of which an SDK keeps only 128.
function planGuard({ n, at, tool, note, ok, code }: Entry): Plan {
  const type = ok === false ? String(code ?? 'FROZEN') : undefined;
  return {
    name: `guard ${tool}`,
    startMs: Date.parse(at),
    endMs: Date.parse(at),
    failure: type && (note ?? type),
    attributes: { 'error.type': type, 'blackbox.n': n, 'blackbox.decision': note ?? undefined },
  };
}

function planRoot(trail: Trail, children: Plan[]): Plan {
  const { session, reason, head, chain, guard, stack } = trail;
  const atMs = Date.parse(trail.at);
  return {
    name: `blackbox ${reason}`,
    startMs: children.reduce((first, { startMs }) => Math.min(first, startMs), atMs),
    endMs: children.reduce((last, { endMs }) => Math.max(last, endMs), atMs),
    failure: reason === 'crash' || guard !== undefined ? reason : undefined,
    attributes: {
      'session.id': session,
      'blackbox.reason': reason,
      'blackbox.head': head,
      'blackbox.chain.ok': chain.ok,
      'blackbox.guard': guard,
      'blackbox.stack': stack,
    },
  };
}

/** Makes one trace of a trail: a root span, which it returns, and under it a span for each call and guard line. */
export function traceTrail<Made extends Span>(tracer: Tracer<Made>, trail: Trail, options: TraceOptions = {}): Made {
  if (!Array.isArray(trail?.entries)) throw badOption('trail', 'what load resolves to', trail);

  function emit(
    { name, startMs, endMs, attributes, failure }: Plan,
    parent?: Made,
    within?: (span: Made) => void,
  ): Made {
    const given = Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));
    const context = contextOf({ [SPAN_KEY]: parent });
    const span = tracer.startSpan(name, { startTime: timeOf(startMs), attributes: given }, context);
    if (failure !== undefined) span.setStatus({ code: STATUS_ERROR, message: failure });
    within?.(span);
    span.end(timeOf(endMs));
    return span;
  }

  const children = [
    ...pairCalls(trail).map((call) => planCall(call, trail, options)),
    ...trail.entries.filter(({ kind }) => kind === 'guard').map(planGuard),
  ];
  return emit(planRoot(trail, children), undefined, (root) => children.forEach((plan) => emit(plan, root)));
}
