// Saves the snapshot of a run that throws, is frozen or is stuck.
import { type Entry, type Fields, RUN_TOOL } from '../../chain/entry.js';
import { ownFrame } from '../../chain/frames.js';
import type { RunFacts } from '../../chain/run-facts.js';
import { quietly } from '../../errors.js';
import { classNames, isError, peek } from '../../outcome/peek.js';
import type { RunScope } from '../../fields/redactor.js';
import { verifyContents } from '../../ring/contents.js';
import type { SnapshotCause } from '../../snapshot/header.js';
import { contentsOfRun } from '../../snapshot/run-snapshot.js';
import type { RecorderCore } from '../core.js';
import { Freezes } from '../freezes.js';
import { WATCHDOG } from '../watchdog/limits.js';
import type { Run } from '../tap/scope.js';
import { SnapshotThrottle, type Verdict } from './throttle.js';

export class RunSnapshots {
  readonly #core: RecorderCore;
  readonly #throttle = new SnapshotThrottle();

  constructor(core: RecorderCore) {
    this.#core = core;
  }

  /** Writes the line that holds the run's error, and saves the run. */
  threw(run: Run, labels: RunScope, error: unknown): void {
    const { redactor, writer, links } = this.#core;
    const { id } = run.kept.opening;
    const event = { tool: RUN_TOOL, kind: 'guard', ok: false, error };
    const { code, status, error: message = '' } = redactor.event(event);
    const name = isError(error) ? [classNames(error)[0], peek(error, 'name')].join() : typeof error;
    // An error that passes through nested runs counts once at each depth.
    const cause = [run.lastFailure, name, code, status, labels.runSeq?.length].join();
    const verdict = this.#throttle.judge({ cause, message, id });
    let stack: unknown;
    // Redacting a stack takes long, and in an outage they are all the same.
    quietly(() => (stack = verdict.isWanted && isError(error) ? error.stack : undefined));
    const fields = redactor.event({ ...event, args: { alike: verdict.alike }, stack }, labels);
    // Without a code, the line would read as a freeze.
    fields.code ??= 'ERROR';
    links.addToThrown(fields, error);
    // Nothing waits for this line, and in an outage thousands come at once.
    const durability = writer.durability === 'disk' ? 'background' : writer.durability;
    const { line } = writer.write(fields, undefined, false, durability);
    links.remember({ start: line, result: line }, error);
    this.#save(run, 'threw', { reason: `run ${id} failed`, trigger: 'run' }, verdict);
  }

  /** Saves an incoming request with its logged error, which as a repeat may have no line yet. */
  served(run: Run, state: 'threw' | 'stuck', { tool, code }: Fields, message = ''): void {
    const { note, isToldOf } = run.request!;
    if (isToldOf) return;
    // The route is no part of the cause, since a site may have one for each of its pages.
    const cause = [code, state, note ? ownFrame(note.stack)?.site : run.lastFailure].join();
    const verdict = this.#throttle.judge({ cause, message, isRequest: true });
    if (verdict.isWanted && note && !note.isWritten) this.#core.notes.write(note);
    this.#save(run, state, { reason: `${tool} failed`, trigger: 'run' }, verdict);
  }

  /** An error that is thrown from a timer or a listener leaves its run open. */
  crashed(run: Run, { tool, code, error = '' }: Fields): void {
    const verdict = this.#throttle.judge({ cause: `${tool} ${code}`, message: error });
    this.#save(run, 'open', { reason: 'crash', trigger: 'run' }, verdict);
  }

  /** Takes each decision of a guard, so that one that keeps saying RED saves the run once. */
  guarded(run: Run, { tool, note, ok }: Fields): string | null {
    const decision = note ?? 'frozen';
    if (ok !== false) run.freezes?.forget(tool);
    if (ok !== false || run.freezes?.continues(tool, decision)) return null;
    (run.freezes ??= new Freezes()).remember(tool, decision);
    const verdict = this.#throttle.judge({ cause: `${tool} ${decision}`, message: run.lastFailure ?? '' });
    return this.#save(run, 'frozen', { reason: `${tool} ${decision}`, trigger: 'freeze', guard: tool }, verdict);
  }

  stuck(run: Run, reason: string): void {
    // Nested calls get stuck together.
    const lastN = run.kept.lines.at(-1)?.n;
    if (run.stuckAtN === lastN || run.request?.isToldOf) return;
    run.stuckAtN = lastN;
    const verdict = this.#throttle.judge({ cause: reason, message: '', isRequest: !!run.request });
    this.#save(run, 'stuck', { reason, trigger: 'watchdog', guard: WATCHDOG }, verdict);
  }

  #save(run: Run, state: RunFacts['state'], cause: SnapshotCause, verdict: Verdict): string | null {
    const { writer } = this.#core;
    if (writer.isClosed || !verdict.isWanted) return null;
    const save = (): string | null | undefined => {
      this.#core.briefCalls.writeStarts();
      const lastRows = run.results?.lastRows(state === 'threw') ?? [];
      const record = run.kept.record(state, writer.identity, writer.buffer.lastN, this.#waitingLines(run));
      record.results = record.results.concat(lastRows);
      record.facts.alike = verdict.alike;
      // A connection is in no run, though it may be why a request fails.
      const cut = run.request && writer.buffer.checkpoint().failingTools?.filter(({ role, run }) => role && !run);
      const contents = { ...contentsOfRun(record), failingTools: cut?.length ? cut : undefined };
      return this.#core.snapshot({ ...cause, likeness: verdict.likeness }, contents);
    };
    return verdict.timed(save) ?? null;
  }

  #waitingLines({ kept }: Run): Entry[] {
    const { writer } = this.#core;
    if (!writer.hasWaitingLines) return [];
    const { entries } = verifyContents(writer.contents());
    return entries.filter(({ n, runSeq }) => n > writer.buffer.lastN && runSeq?.includes(kept.opening.seq));
  }
}
