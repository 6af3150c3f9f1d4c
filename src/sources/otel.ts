// A trail as OpenTelemetry spans, by the GenAI conventions for tools and models.
import { type Call, pairCalls } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import { isRunning, type Trail } from '../chain/trail.js';
import { badOption } from '../errors.js';

export interface TraceOptions {
  /** `true` adds each call's redacted arguments, which the conventions leave out unless asked. */
  args?: boolean;
}

type Time = [seconds: number, nanoseconds: number];
type Attributes = Record<string, string | number | boolean | string[] | undefined>;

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
  startSpan(name: string, options: { startTime: Time; kind?: number; attributes: Attributes }, context: Context): Made;
}

interface Plan {
  name: string;
  startMs: number;
  endMs: number;
  attributes: Attributes;
  /** The status message of a span that failed. */
  failure?: string;
  kind?: number;
  parent?: Plan;
}

const STATUS_ERROR = 2;
const KIND_CLIENT = 2;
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

type Heading = Pick<Plan, 'name' | 'kind' | 'attributes'>;

function toolHeading({ tool, id, args }: Call, options: TraceOptions): Heading {
  return {
    name: `execute_tool ${tool}`,
    attributes: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.tool.name': tool,
      'gen_ai.tool.call.id': id?.toString(),
      'gen_ai.tool.call.arguments': options.args ? JSON.stringify(args) : undefined,
    },
  };
}

function modelHeading({ tool, start, result }: Call): Heading | undefined {
  const model = result?.model ?? start?.model;
  if (!model) return undefined;
  const asked = start?.model?.name ?? model.name;
  return {
    name: asked ? `chat ${asked}` : 'chat',
    kind: KIND_CLIENT,
    attributes: {
      'gen_ai.operation.name': 'chat',
      'gen_ai.request.model': asked,
      'gen_ai.response.model': model.finish && model.name,
      'gen_ai.response.id': model.requestId,
      'gen_ai.response.finish_reasons': model.finish && [model.finish],
      'gen_ai.usage.input_tokens': model.inputTokens,
      'gen_ai.usage.output_tokens': model.outputTokens,
      'blackbox.tool': tool,
    },
  };
}

function planCall(call: Call, trail: Trail, options: TraceOptions): Plan {
  const { state, result } = call;
  const neverEnded = state === 'open' && !isRunning(trail);
  const code = neverEnded ? 'IN_FLIGHT' : state === 'failed' ? String(result?.code ?? 'ERROR') : undefined;
  const { attributes, ...heading } = modelHeading(call) ?? toolHeading(call, options);
  return {
    ...heading,
    ...periodOf(call, trail),
    failure: code && (result?.error ?? code),
    attributes: {
      ...attributes,
      'gen_ai.conversation.id': call.run,
      'http.response.status_code': result?.status,
      'gen_ai.agent.name': call.agent,
      'error.type': code,
      'blackbox.n': call.n,
      'blackbox.kind': call.kind,
      'blackbox.state': state,
      'blackbox.fault': result?.fault,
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

/** A span, with the line or the open call that says where it belongs. */
interface Placed {
  plan: Plan;
  place: Pick<Entry, 'n' | 'tool' | 'kind' | 'run' | 'runSeq' | 'parent' | 'error'> & { code?: Entry['code'] };
}

/** Gives each span its parent, and returns a span for each run, outer ones first. */
function planRuns(spans: Placed[], { sinceN = 0 }: Trail): Plan[] {
  const runs = new Map<string, Plan>();
  const callsByN = new Map<number, { plan: Plan; run?: Plan }>();
  for (const { plan, place } of spans.toSorted((a, b) => a.place.n - b.place.n)) {
    const caller = callsByN.get(place.parent!);
    // A run's id may come again, and its serial number only in another session.
    const serials = Array.isArray(place.runSeq) ? place.runSeq : place.run === undefined ? [] : [`id ${place.run}`];
    let run: Plan | undefined;
    for (const serial of serials) {
      const key = `${place.n >= sinceN} ${serial}`;
      const parent = caller && caller.run === run ? caller.plan : run;
      if (!runs.has(key))
        runs.set(key, { name: 'run', startMs: plan.startMs, endMs: plan.endMs, attributes: {}, parent });
      run = runs.get(key)!;
      run.startMs = Math.min(run.startMs, plan.startMs);
      run.endMs = Math.max(run.endMs, plan.endMs);
    }
    if (run) {
      run.name = `run ${place.run}`;
      Object.assign(run.attributes, { 'gen_ai.conversation.id': place.run, 'blackbox.run': place.run });
      if (place.kind === 'guard' && place.tool === 'run' && plan.failure !== undefined) {
        run.failure = place.error ?? plan.failure;
        run.attributes['error.type'] = String(place.code ?? 'ERROR');
      }
    }
    plan.parent = caller && caller.run === run ? caller.plan : run;
    callsByN.set(place.n, { plan, run });
  }
  return [...runs.values()];
}

/** Makes one trace of a trail: a root span, which it returns, and under it a span for each run, call and guard line. */
export function traceTrail<Made extends Span>(tracer: Tracer<Made>, trail: Trail, options: TraceOptions = {}): Made {
  if (!Array.isArray(trail?.entries)) throw badOption('trail', 'what load resolves to', trail);
  const placed: Placed[] = [
    ...pairCalls(trail).map((call) => ({
      plan: planCall(call, trail, options),
      place: { ...(call.start ?? call.result ?? call), n: call.n },
    })),
    ...trail.entries.filter(({ kind }) => kind === 'guard').map((line) => ({ plan: planGuard(line), place: line })),
  ];
  const children = [...placed.map(({ plan }) => plan), ...planRuns(placed, trail)];
  const root = planRoot(trail, children);

  const spans = new Map<Plan, Made>();
  function spanOf(plan: Plan): Made {
    if (spans.has(plan)) return spans.get(plan)!;
    const attributes = Object.fromEntries(Object.entries(plan.attributes).filter(([, value]) => value !== undefined));
    const context = contextOf({ [SPAN_KEY]: plan === root ? undefined : spanOf(plan.parent ?? root) });
    const span = tracer.startSpan(plan.name, { startTime: timeOf(plan.startMs), kind: plan.kind, attributes }, context);
    if (plan.failure !== undefined) span.setStatus({ code: STATUS_ERROR, message: plan.failure });
    spans.set(plan, span);
    return span;
  }
  const plans = [...children, root];
  plans.forEach(spanOf);
  for (const plan of plans) spanOf(plan).end(timeOf(plan.endMs));
  return spanOf(root);
}
