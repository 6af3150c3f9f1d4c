// The members that record a bot's own calls and runs.
import { badOption } from '../errors.js';
import { posingAs } from '../intercept.js';
import { outcomeOfValue } from '../outcome/value.js';
import { isOwnCall } from '../own-calls.js';
import { AS_IT_IS } from '../rerun/results/exchange.js';
import { Call } from './tap/call.js';
import { type MadeBy, madeHere } from './tap/callers.js';
import { follow, isThenable } from './tap/follow.js';
import { type LineTarget, recordLine, WrittenCall } from './tap/lines.js';
import { hostOn, openCall } from './tap/tap.js';
import type { Start, Tap } from './tap/types.js';
import type { CallOptions, Outcome, Recorder, RunOptions } from './types.js';

type CallMembers = Pick<Recorder, 'record' | 'begin' | 'call' | 'wrap' | 'run'>;

/** A copy, since the given object may be anything, and may change later. */
function readOptions<Value>(given: CallOptions<Value> = {}): CallOptions<Value> {
  try {
    const { kind, role, id, agent, meta, stuckCallMs, result, classify } = given;
    return { kind, role, id, agent, meta, stuckCallMs, result, classify };
  } catch {
    return {};
  }
}

function readRunOptions(given: RunOptions<unknown> | undefined): RunOptions<unknown> {
  try {
    return { input: given?.input, results: given?.results };
  } catch {
    return {};
  }
}

function startOf(tool: string, args: unknown, options: Omit<CallOptions, 'classify'>): Start {
  const { kind, role, id, agent, meta, stuckCallMs } = options;
  return { tool, kind, role, args, id, agent, meta, stuckCallMs };
}

function outcomeOf<Value>(value: Value, { classify, result }: CallOptions<Value>): Outcome {
  const outcome = outcomeOfValue(value, classify);
  return result === true ? { result: value, ...outcome } : outcome;
}

export function callMembers(tap: Tap, target: LineTarget): CallMembers {
  const host = hostOn(target);

  const begin: Recorder['begin'] = (event) => {
    // Only the redactor reads the bot's event, which may be anything.
    const call = new Call(host, { tool: '' }, host.open(event, madeHere(begin)));
    return { n: call.n, end: (outcome) => call.end(outcome) };
  };

  function wrap(
    tool: string,
    fn: (...args: unknown[]) => unknown,
    given?: CallOptions,
  ): (...args: unknown[]) => unknown {
    function wrapped(this: unknown, ...args: unknown[]): unknown {
      try {
        const options = readOptions(given);
        const call = openCall(
          host,
          startOf(tool, args.length > 1 ? args : args[0], options),
          AS_IT_IS,
          madeHere(wrapped),
        );
        const invoke = (): unknown => Reflect.apply(fn, this, args);
        const result = follow(call, invoke, (value) => outcomeOf(value, options));
        return isThenable(result) ? result : Promise.resolve(result);
      } catch (error) {
        return Promise.reject(error);
      }
    }
    return posingAs(fn, wrapped);
  }

  /** As a call of the tap, with both syncs off the event loop. */
  async function callSoon(
    tool: string,
    args: unknown,
    fn: () => unknown,
    given: CallOptions | undefined,
    madeBy: MadeBy,
  ): Promise<unknown> {
    const options = readOptions(given);
    const start = startOf(tool, args, options);
    const written = new WrittenCall(target, start, madeBy, true);
    const open = new Call(host, start, written, AS_IT_IS);
    let value: unknown;
    try {
      written.admit(await written.started);
      value = await open.inside(fn)();
    } catch (error) {
      await written.endSoon({ ok: false, error });
      open.reject(error);
      throw error;
    }
    const outcome = outcomeOf(value, options);
    const syncing = written.endSoon(outcome, value);
    if (syncing) await syncing;
    open.resolve(value, () => outcome);
    return value;
  }

  function call(tool: string, args: unknown, fn: () => unknown, given?: CallOptions): unknown {
    const hasLines = !isOwnCall() && !tap.isAnswering();
    return hasLines ? callSoon(tool, args, fn, given, madeHere(call)) : wrap(tool, () => fn(), given)(args);
  }

  function run(id: unknown, fn: (input: unknown) => unknown, given?: RunOptions<unknown>): Promise<unknown> {
    if (typeof fn !== 'function') return Promise.reject(badOption('fn', 'a function', fn));
    const options = readRunOptions(given);
    const open = tap.run(id, options);
    return open.inside(async () => {
      try {
        return await fn(options.input);
      } catch (error) {
        open.fail(error);
        throw error;
      } finally {
        open.end();
      }
    })();
  }

  const record: Recorder['record'] = (event) => recordLine(target, event, record);

  return {
    record,
    begin,
    ...({ call, wrap, run } as Omit<CallMembers, 'record' | 'begin'>),
  };
}
