// The members that record a bot's calls.
import { type Fields, isIntent } from '../chain/entry.js';
import { peek } from '../outcome/peek.js';
import { outcomeOfValue } from '../outcome/value.js';
import { isOwnCall } from '../own-calls.js';
import { monotonicMs, msSince } from '../clock.js';
import type { RecorderCore } from './core.js';
import { follow, isThenable } from './follow.js';
import { plainCall, type StartedCall } from './internals.js';
import type { Written } from '../ring/writer/line-writer.js';
import type { RecorderOptions } from './options.js';
import { isPlainData } from './plain-data.js';
import { invokeKept } from './results/invoke.js';
import { currentRerun } from './results/rerun-slot.js';
import type { Runs } from './runs/runs.js';
import type { Scope } from './runs/scope.js';
import type { CallLines } from './turn.js';
import type { Begun, CallOptions, Outcome, Recorder, RecordEvent, StartEvent } from './types.js';
import type { Stalls, Watch } from './watchdog/stalls.js';

export interface CallMembers extends Pick<Recorder, 'record' | 'begin' | 'call' | 'wrap'> {
  start(event: StartEvent, stuckCallMs?: number): StartedCall;
}

/** A call whose start line is written. */
interface OpenedCall extends Pick<StartedCall, 'n' | 'end'> {
  fields: Fields;
  /** Absent outside a run. */
  scope: Scope | undefined;
  watch: Watch;
  lines: CallLines;
  /** As `end`, where the bot does not hear of it. */
  finish: StartedCall['end'];
}

const UNRECORDED: Begun = { n: null, end: () => ({ n: null }) };
const NOT_CALLED = 'not called: its start line was refused';

/** A copy, since the given object may be anything, and may change later. */
function readOptions<Value>(given: CallOptions<Value> = {}): CallOptions<Value> {
  try {
    const { kind, role, id, agent, meta, stuckCallMs, result, classify } = given;
    return { kind, role, id, agent, meta, stuckCallMs, result, classify };
  } catch {
    return {};
  }
}

function eventOf(
  tool: string,
  args: unknown,
  { kind, role, id, agent, meta }: Omit<CallOptions, 'classify'>,
): StartEvent {
  return { tool, kind, role, args, id, agent, meta };
}

function outcomeOf<Value>(value: Value, { classify, result }: CallOptions<Value>): Outcome {
  const outcome = outcomeOfValue(value, classify);
  return result === true ? { result: value, ...outcome } : outcome;
}

function startNamedBy(event: RecordEvent): { n: number } | undefined {
  try {
    const n = event.of;
    return Number.isSafeInteger(n) ? { n: n! } : undefined;
  } catch {
    return undefined;
  }
}

export function callMembers(
  { writer, redactor, links }: RecorderCore,
  stalls: Stalls,
  runs: Runs,
  options: RecorderOptions,
): CallMembers {
  const { strict = false, durability = 'disk' } = options;

  function startFields(event: unknown, scope: Scope | undefined): Fields {
    const fields = redactor.event(event, runs.labels(scope));
    fields.phase = 'start';
    return fields;
  }

  /** Under `strict` the call will not be made, and the trail must not show it as hanging once the disk heals. */
  function requireStart(fields: Fields, { line, refusal }: Written): void {
    if (!strict || !refusal) return;
    const isStart = fields.phase === 'start';
    if (isStart || isIntent({ ...fields, of: line?.start?.n ?? undefined })) {
      const outcome = redactor.outcome(fields, { code: refusal.code, error: NOT_CALLED }, null);
      writer.write(outcome, isStart ? line : undefined);
    }
    throw refusal;
  }

  const record: Recorder['record'] = (event) => {
    const fields = redactor.event(event, runs.labels());
    const error = fields.ok === false ? peek(event, 'error') : undefined;
    links.addSameError(fields, error);
    const written = writer.write(fields, startNamedBy(event), strict, durability);
    const lines = { start: written.line?.start ?? written.line, result: written.line };
    links.remember(lines, error);
    if (fields.ok !== null && fields.kind !== 'guard') links.wake(lines);
    requireStart(fields, written);
    return { n: written.n };
  };

  function open(event: StartEvent, stuckCallMs: number | undefined): OpenedCall {
    const { scope } = runs;
    const fields = startFields(event, scope);
    const started = writer.write(fields, undefined, strict, durability);
    requireStart(fields, started);
    const watch = stalls.watchCall(started.line, stuckCallMs);
    const startMs = monotonicMs();
    let ended: Written | undefined;
    const lines: CallLines = { start: started.line };
    const finish: StartedCall['end'] = (outcome) => {
      if (ended) return { n: ended.n };
      stalls.endCall(watch);
      const result = redactor.outcome(fields, outcome, msSince(startMs));
      const error = result.ok === false ? peek(outcome, 'error') : undefined;
      links.addSameError(result, error);
      ended = writer.write(result, started.line, false, durability);
      lines.result = ended.line;
      links.remember(lines, error);
      return { n: ended.n };
    };
    const end: StartedCall['end'] = (outcome) => {
      if (ended) return { n: ended.n };
      const recorded = finish(outcome);
      links.wake(lines);
      return recorded;
    };
    return { n: started.n, end, finish, lines, fields, scope, watch };
  }

  const begin: Recorder['begin'] = (event) => {
    const { n, end } = open(event, undefined);
    return { n, end };
  };

  function start(event: StartEvent, stuckCallMs?: number): StartedCall {
    if (isOwnCall()) return plainCall(UNRECORDED);
    const { n, end, finish, lines, fields, scope, watch } = open(event, stuckCallMs);
    return {
      n,
      end,
      within: (fn) => runs.inside(scope, watch, fn)(),
      invoke(fn) {
        if (currentRerun()) return runs.answer(event.tool, event.args);
        const kept = runs.keep(scope, fields, event.args);
        return kept ? invokeKept(kept, runs.inside(scope, watch, fn, kept)) : runs.inside(scope, watch, fn)();
      },
      wake(...failures) {
        for (const failure of failures) links.remember(lines, failure);
        links.wake(lines);
      },
      heard: () => stalls.noteChunk(watch),
      idle: (leftOutcome) => stalls.noteChunk(watch, () => finish(leftOutcome())),
    };
  }

  const call: Recorder['call'] = (tool, args, fn, given) =>
    (currentRerun() ? runs.answer(tool, args) : recordCall(tool, args, fn, given)) as never;

  async function recordCall<Value>(
    tool: string,
    args: unknown,
    fn: () => Value,
    given?: CallOptions<Awaited<Value>>,
  ): Promise<Awaited<Value>> {
    if (isOwnCall()) return await fn();
    const options = readOptions(given);
    const { scope } = runs;
    const fields = startFields(eventOf(tool, args, options), scope);
    const kept = runs.keep(scope, fields, args);
    const { line, done } = writer.writeSoon(fields, undefined, strict, durability);
    // Watched from here, since the sync needs a thread of the pool, and the bot may have blocked them all.
    const watch = stalls.watchCall(line, options.stuckCallMs);
    const started = await done;
    if (strict && started.refusal) {
      stalls.endCall(watch);
      kept?.reject(started.refusal);
    }
    requireStart(fields, started);
    const startMs = monotonicMs();
    const resultFields = (ms: number, outcome: Outcome): Fields => {
      stalls.endCall(watch);
      const result = redactor.outcome(fields, outcome, ms);
      links.addSameError(result, outcome.error);
      return result;
    };
    let value: Awaited<Value>;
    try {
      value = await runs.inside(scope, watch, fn, kept)();
    } catch (error) {
      const failed = writer.writeSoon(resultFields(msSince(startMs), { ok: false, error }), line, false, durability);
      const lines = { start: line, result: failed.line };
      links.remember(lines, error);
      await failed.done;
      links.wake(lines);
      kept?.reject(error);
      throw error;
    }
    const outcome = outcomeOf(value, options);
    const result = resultFields(msSince(startMs), outcome);
    let written: Written;
    if (durability !== 'disk') written = writer.write(result, line, false, durability);
    else if (isPlainData(value)) written = await writer.writeSoon(result, line, false, durability).done;
    // While we waited for the sync, a stream or a child could emit an event that the caller is not yet listening for.
    else written = writer.write(result, line, false, 'background');
    const lines = { start: line, result: written.line };
    links.remember(lines, outcome.error);
    links.wake(lines);
    kept?.resolve(value);
    return value;
  }

  const wrap = <This, Args extends unknown[], Value>(
    tool: string,
    fn: (this: This, ...args: Args) => Value,
    given?: CallOptions<Awaited<Value>>,
  ): never => {
    function wrapped(this: This, ...args: Args): unknown {
      const recorded = args.length > 1 ? args : args[0];
      if (currentRerun()) return runs.answer(tool, recorded);
      if (isOwnCall()) return new Promise((resolve) => resolve(Reflect.apply(fn, this, args)));
      try {
        const options = readOptions(given);
        const { end, fields, scope, watch } = open(eventOf(tool, recorded, options), options.stuckCallMs);
        const kept = runs.keep(scope, fields, recorded);
        const invoke = runs.inside(scope, watch, (): Value => Reflect.apply(fn, this, args), kept);
        const result = follow({ end, kept }, invoke, (value) => outcomeOf(value, options));
        return isThenable(result) ? result : Promise.resolve(result);
      } catch (error) {
        return Promise.reject(error);
      }
    }
    // Some frameworks read a handler's name, or count its parameters.
    return Object.defineProperties(wrapped, { name: { value: fn.name }, length: { value: fn.length } }) as never;
  };

  return { record, start, begin, call, wrap };
}
