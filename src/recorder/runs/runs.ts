// A recorder's runs: which one the bot is in now, and what each of them keeps.
import type { AsyncLocalStorage } from 'node:async_hooks';
import type { Fields } from '../../chain/entry.js';
import { badOption, quietly } from '../../errors.js';
import type { RunScope } from '../../fields/redactor.js';
import { defaultRunLimits, type RunLimits } from '../../ring/runs/limits.js';
import { OpenRuns } from '../../ring/runs/open-runs.js';
import type { Line } from '../../ring/writer/backlog.js';
import { isoNow } from '../../clock.js';
import type { RecorderCore } from '../core.js';
import {
  answeredBy,
  type CallArgs,
  type Exchange,
  type KeptCall,
  type ReadArgs,
  unwrittenStart,
} from '../results/exchange.js';
import { inEveryLog, readWithin, ResultsLog } from '../results/log.js';
import { currentRerun } from '../results/rerun-slot.js';
import { argsEncoder } from '../results/values.js';
import type { RunOptions } from '../types.js';
import { tokensOf, TOKENS_REASON } from '../watchdog/tokens.js';
import {
  type EnclosingCall,
  insideCall,
  insideRun,
  isKeeping,
  isOpen,
  labelsOf,
  type Run,
  type Scope,
} from './scope.js';
import { RunSnapshots } from './snapshots.js';

const MAX_NAME_CHARS = 200;

function readOptions(given: RunOptions<unknown> | undefined): RunOptions<unknown> {
  try {
    return { input: given?.input, results: given?.results };
  } catch {
    return {};
  }
}

export class Runs {
  readonly #core: RecorderCore;
  readonly #limits: Partial<RunLimits> | undefined;
  readonly #snapshots: RunSnapshots;
  /** By the very `runSeq` array of a line's fields. */
  readonly #runsOfLine = new WeakMap<number[], Run[]>();
  // Both are made by the first run. On Node 20, an AsyncLocalStorage slows every `await` of the process.
  #storage: AsyncLocalStorage<Scope> | undefined;
  #open: OpenRuns | undefined;

  constructor(core: RecorderCore, limits?: Partial<RunLimits>) {
    this.#core = core;
    this.#limits = limits;
    this.#snapshots = new RunSnapshots(core);
    core.writer.onRunLine = (line) => this.#keepLine(line);
  }

  get scope(): Scope | undefined {
    return this.#storage?.getStore();
  }

  /** What a line that is written now says of its run. */
  labels(scope = this.scope): RunScope | undefined {
    return scope && labelsOf(scope);
  }

  run(id: unknown, fn: (input: unknown) => unknown, given?: RunOptions<unknown>): Promise<unknown> {
    if (typeof fn !== 'function') return Promise.reject(badOption('fn', 'a function', fn));
    const { input, results } = readOptions(given);
    if (this.#core.writer.isClosed || currentRerun()) return new Promise((resolve) => resolve(fn(input)));
    const run = this.#begin(id, input, results === true);
    const scope = insideRun(this.scope, run);
    this.#runsOfLine.set(scope.labels.runSeq, scope.runs);
    return this.#storage!.run(scope, async () => {
      try {
        return await fn(input);
      } catch (error) {
        quietly(() => this.#snapshots.threw(run, labelsOf(scope), error));
        throw error;
      } finally {
        this.#end(run);
      }
    });
  }

  capture(name: unknown, fn: () => unknown): unknown {
    const [rerun, logs = []] = [currentRerun(), this.scope?.logs];
    if (!rerun && logs.length === 0) return fn();
    const shown = this.#core.redactor.name(name, MAX_NAME_CHARS);
    if (rerun) return rerun.capture(shown);
    let value: unknown;
    try {
      value = this.#unkept(fn);
    } catch (error) {
      for (const log of logs) log.capture(shown, 'error', error);
      throw error;
    }
    for (const log of logs) log.capture(shown, 'value', value);
    return value;
  }

  /** `fn`, as the inside of a call that was begun in `scope`. It is bound, to add few frames to the bot's stack traces. */
  inside<Value>(scope: Scope | undefined, call: EnclosingCall, fn: () => Value, kept?: KeptCall): () => Value {
    if (!scope || this.#core.writer.isClosed) return fn;
    // An adapter may have kept the call since it began.
    const inner = insideCall(
      scope,
      call,
      kept !== undefined || (scope.logs.length > 0 && this.scope?.logs.length === 0),
    );
    return this.#storage!.run.bind(this.#storage, inner, fn) as () => Value;
  }

  /** Begins to keep a call, if a run around it has results. */
  keep(scope: Scope | undefined, start: Fields, args: unknown): KeptCall | undefined {
    return isKeeping(scope) ? this.#keep(scope, start, { args }) : undefined;
  }

  /** Only in a rerun. */
  answer(tool: string, args: unknown): Promise<unknown> {
    return this.exchange(tool, () => ({ args }))!.answer!;
  }

  /** A call as a rerun answers it, or as the runs around it keep it. */
  exchange(tool: string, readArgs: ReadArgs): Exchange | undefined {
    const [rerun, scope] = [currentRerun(), this.scope];
    if (!rerun && !isKeeping(scope)) return undefined;
    const [{ redactor }, read] = [this.#core, readArgs()];
    return rerun
      ? answeredBy(rerun, redactor, tool, read)
      : this.#keep(scope!, unwrittenStart(redactor, tool, read), read);
  }

  /** Takes a guard's line. Gives `undefined` outside a run, and otherwise the path of the snapshot, if one was saved. */
  guarded(fields: Fields): string | null | undefined {
    const run = this.#innermostOf(fields);
    return run && this.#snapshots.guarded(run, fields);
  }

  /** Saves the run of a call that is stuck. Returns false if it is in no open run. */
  stuck(start: Fields): boolean {
    const run = this.#innermostOf(start);
    if (run) this.#snapshots.stuck(run, `stuck ${start.tool}`);
    return run !== undefined;
  }

  /** Counts a line's tokens for each run that it is in, and saves those that reach the limit with it. */
  countTokens(fields: Fields, maxTokens: number): void {
    const tokens = tokensOf(fields);
    for (const run of (tokens > 0 && this.#runsOfLine.get(fields.runSeq!)?.filter(isOpen)) || []) {
      if (run.tokens < maxTokens && (run.tokens += tokens) >= maxTokens) this.#snapshots.stuck(run, TOKENS_REASON);
    }
  }

  /** Takes the line of an uncaught error, and saves the run that it was thrown in. */
  crashed(fields: Fields): void {
    const run = this.#innermostOf(fields);
    if (run) this.#snapshots.crashed(run, fields);
  }

  close(): void {
    this.#storage?.disable();
  }

  #begin(id: unknown, input: unknown, hasResults: boolean): Run {
    const { redactor, runsFile } = this.#core;
    this.#storage ??= new (process.getBuiltinModule('node:async_hooks').AsyncLocalStorage)();
    this.#open ??= new OpenRuns({ ...defaultRunLimits(), ...this.#limits }, runsFile);
    const kept = this.#open.open(redactor.runId(id), isoNow(), hasResults);
    return { kept, tokens: 0, results: hasResults ? new ResultsLog(this.#open, kept, redactor, input) : undefined };
  }

  #end(run: Run): void {
    run.results?.end();
    this.#open!.end(run.kept);
  }

  #keep({ logs }: Scope, start: Fields, read: CallArgs): KeptCall {
    const given = 'args' in read ? read : { later: readWithin(logs, read.readLater) };
    const encode = argsEncoder(this.#core.redactor, given, start);
    const logged = inEveryLog(logs.map((log) => log.call({ name: start.tool, start }, encode)));
    return Object.assign(logged, { within: this.#unkept });
  }

  readonly #unkept = <Value>(fn: () => Value): Value => {
    const { scope } = this;
    return scope ? this.#storage!.run({ ...scope, logs: [] }, fn) : fn();
  };

  #innermostOf({ runSeq }: Fields): Run | undefined {
    return runSeq && this.#runsOfLine.get(runSeq)?.findLast(isOpen);
  }

  #keepLine({ fields, n, start }: Line): void {
    const { current, lastLineStart } = this.#core.writer.buffer;
    const [of, { phase }, { bytes, length }] = [start?.n ?? undefined, fields, current];
    for (const run of this.#runsOfLine.get(fields.runSeq!) ?? []) {
      this.#open!.addLine(run.kept, { n: n!, of, phase, bytes, start: lastLineStart, end: length });
      if (fields.ok === false && fields.kind !== 'guard') run.lastFailure = `${fields.tool} ${fields.code}`;
    }
  }
}
