// A recorder's open runs, and what each of them keeps.
import { attached } from '../../attached.js';
import type { Fields } from '../../chain/entry.js';
import { isServed, requestRunId } from '../../chain/served.js';
import { isoNow } from '../../clock.js';
import { quietly } from '../../errors.js';
import { ResultsLog } from '../../rerun/results/log.js';
import { defaultRunLimits, type RunLimits } from '../../ring/runs/limits.js';
import { OpenRuns } from '../../ring/runs/open-runs.js';
import type { Line } from '../../ring/writer/backlog.js';
import type { RecorderCore } from '../core.js';
import { insideRun, isOpen, labelsOf, type Run, type Scope } from '../tap/scope.js';
import type { OpenRun } from '../tap/types.js';
import type { RunOptions } from '../types.js';
import { tokensOf, TOKENS_REASON } from '../watchdog/tokens.js';
import { RunSnapshots } from './snapshots.js';

const MAX_NAME_CHARS = 200;

interface RequestRun {
  run: Run & Required<Pick<Run, 'request'>>;
  scope: Scope;
  /** `result` is the line of its failure, and `error` the redacted message that was logged in it. */
  save(state: 'threw' | 'stuck', result: Fields, error: string | undefined): void;
  end(): void;
}

export class Runs {
  readonly #core: RecorderCore;
  readonly #limits: Partial<RunLimits> | undefined;
  readonly #snapshots: RunSnapshots;
  /** By the very `runSeq` array of a line's fields. */
  readonly #runsOfLine = attached<number[], Run[]>();
  /** Made by the first run. */
  #open: OpenRuns | undefined;
  #lastRequestN = 0;

  constructor(core: RecorderCore, limits?: Partial<RunLimits>) {
    this.#core = core;
    this.#limits = limits;
    this.#snapshots = new RunSnapshots(core);
    core.writer.onRunLine = (line) => this.#keepLine(line);
  }

  open(id: unknown, { input, results }: RunOptions<unknown>): OpenRun {
    const { context, redactor } = this.#core;
    const open = this.#openRuns();
    const kept = open.open(redactor.runId(id), isoNow(), results === true);
    const run: Run = {
      kept,
      tokens: 0,
      results: results === true ? new ResultsLog(open, kept, redactor, input) : undefined,
    };
    const scope = this.#scopeOf(run, context.scope);
    return {
      inside: (fn) => context.bind(scope, fn),
      fail: (error) => {
        if (scope.runs[0]!.request) scope.runs[0]!.request.isToldOf = true;
        quietly(() => this.#snapshots.threw(run, labelsOf(scope)!, error));
      },
      end() {
        run.results?.end();
        open.end(kept);
      },
    };
  }

  /** The run of an incoming request. It is in no other, whichever context its connection has. */
  openRequest(): RequestRun {
    const open = this.#openRuns();
    // The `n` of its first line, which unlike a count does not begin again with the next process.
    const id = requestRunId((this.#lastRequestN = Math.max(this.#lastRequestN, this.#core.writer.buffer.lastN) + 1));
    const run: RequestRun['run'] = { kept: open.open(id, isoNow(), false, true), tokens: 0, request: {} };
    return {
      run,
      scope: this.#scopeOf(run, undefined),
      save: (...failure) => this.#snapshots.served(run, ...failure),
      end() {
        open.end(run.kept);
        run.request.note = undefined;
      },
    };
  }

  capture(name: unknown, fn: () => unknown): unknown {
    const { context, redactor } = this.#core;
    const { answerer, scope } = context;
    if (!answerer && !scope?.logs.length) return fn();
    const shown = redactor.name(name, MAX_NAME_CHARS);
    if (answerer) return answerer.capture(shown);
    const { logs } = scope!;
    let value: unknown;
    try {
      value = context.bind({ ...scope!, logs: [] }, fn)();
    } catch (error) {
      for (const log of logs) log.capture(shown, 'error', error);
      throw error;
    }
    for (const log of logs) log.capture(shown, 'value', value);
    return value;
  }

  /** Takes a guard's line. Gives `undefined` outside a run, and otherwise the path of the snapshot, if one was saved. */
  guarded(fields: Fields): string | null | undefined {
    const run = this.#innermostOf(fields);
    return run && this.#snapshots.guarded(run, fields);
  }

  /** Saves the run of a call that is stuck. Returns false if it is in no open run. */
  stuck(start: Fields): boolean {
    const runs = this.#runsOfLine.get(start.runSeq!) ?? [];
    const run = runs.findLast(isOpen);
    if (run && run !== runs[0] && runs[0]!.request) runs[0]!.request.isToldOf = true;
    if (run) this.#snapshots.stuck(run, `stuck ${start.tool}`);
    return run !== undefined;
  }

  /** Counts a line's tokens for each of the bot's runs that it is in, and saves those that reach the limit. False if none. */
  countTokens(fields: Fields, maxTokens: number): boolean {
    const [runs, tokens] = [this.#ownRunsOf(fields), tokensOf(fields)];
    for (const run of tokens > 0 ? runs.filter(isOpen) : []) {
      if (run.tokens < maxTokens && (run.tokens += tokens) >= maxTokens) this.#snapshots.stuck(run, TOKENS_REASON);
    }
    return runs.length > 0;
  }

  /** Takes the line of an uncaught error, and saves the run that it was thrown in. */
  crashed(fields: Fields): void {
    const run = this.#innermostOf(fields);
    if (run) this.#snapshots.crashed(run, fields);
  }

  #openRuns(): OpenRuns {
    this.#core.context.followAwaits();
    return (this.#open ??= new OpenRuns({ ...defaultRunLimits(), ...this.#limits }, this.#core.runsFile));
  }

  #scopeOf(run: Run, outer: Scope | undefined): Scope {
    const scope = insideRun(outer, run);
    this.#runsOfLine.set(scope.labels.runSeq, scope.runs);
    return scope;
  }

  #ownRunsOf({ runSeq }: Fields): Run[] {
    return this.#runsOfLine.get(runSeq!)?.filter(({ request }) => !request) ?? [];
  }

  #innermostOf(fields: Fields): Run | undefined {
    return this.#ownRunsOf(fields).findLast(isOpen);
  }

  #keepLine({ fields, n, start }: Line): void {
    const { current, lastLineStart } = this.#core.writer.buffer;
    const [of, { phase }, { bytes, length }] = [start?.n ?? undefined, fields, current];
    for (const run of this.#runsOfLine.get(fields.runSeq!) ?? []) {
      this.#open!.addLine(run.kept, { n: n!, of, phase, bytes, start: lastLineStart, end: length });
      if (fields.ok === false && fields.kind !== 'guard' && !isServed(fields))
        run.lastFailure = `${fields.tool} ${fields.code}`;
    }
  }
}
