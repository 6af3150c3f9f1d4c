// Writes the lines of calls, with their links, and has the watchdog follow those that are open.
import { type Fields, isIntent } from '../../chain/entry.js';
import { monotonicMs, msSince } from '../../clock.js';
import { peek } from '../../outcome/peek.js';
import type { Line } from '../../ring/writer/backlog.js';
import type { Durability } from '../../ring/writer/durability.js';
import type { Refusal, Writing, Written } from '../../ring/writer/line-writer.js';
import type { RecorderCore } from '../core.js';
import { isPlainData } from '../plain-data.js';
import type { Outcome, Recorded, Recorder, RecordEvent } from '../types.js';
import type { Stalls, Watch } from '../watchdog/stalls.js';
import type { CallLog } from './call.js';
import { type MadeBy, madeHere, placeOf } from './callers.js';
import type { CallLines } from './turn.js';
import type { Start } from './types.js';

const MAX_EXPLANATION_CHARS = 300;

/** Where lines go, and how. Recorders that share a trail each have their own. */
export interface LineTarget {
  core: RecorderCore;
  stalls: Stalls;
  strict: boolean;
  durability: Durability;
}

function notCalled(refusal: NonNullable<Refusal>): Outcome {
  return { code: refusal.code, error: 'not called: its start line was refused' };
}

function startNamedBy(event: RecordEvent): { n: number } | undefined {
  try {
    const n = event.of;
    return Number.isSafeInteger(n) ? { n: n! } : undefined;
  } catch {
    return undefined;
  }
}

/** What a start says beside its line's fields. The bot may have given anything for it. */
function readHints(start: Start): Pick<Start, 'stuckCallMs' | 'explain' | 'isBrief'> {
  try {
    return { stuckCallMs: start.stuckCallMs, explain: start.explain, isBrief: start.isBrief };
  } catch {
    return {};
  }
}

function redactedExplanation({ redactor }: RecorderCore, explain: () => unknown): string | undefined {
  const text = explain();
  return text ? redactor.text(text, MAX_EXPLANATION_CHARS) : undefined;
}

/** A failure gets the place that called `above`. A source's own lines have none: they are written wherever it hears of them. */
export function recordLine(target: LineTarget, event: RecordEvent, above?: Recorder['record']): Recorded {
  const { core, strict, durability } = target;
  const { redactor, links, context } = core;
  const fields = redactor.event(event, context.labels());
  const error = fields.ok === false ? peek(event, 'error') : undefined;
  if (fields.ok === false) {
    if (above && fields.kind !== 'guard') redactor.addPlace(fields, placeOf(madeHere(above)));
    links.addSameError(fields, error, peek(event, 'fault'));
  }
  const { n, line, refusal } = core.write(fields, startNamedBy(event), strict, durability);
  const lines = { start: line?.start ?? line, result: line };
  links.remember(lines, error);
  if (line && fields.ok !== null && fields.kind !== 'guard') links.wake(lines);
  if (!strict || !refusal) return { n };
  // The call will not be made, and the trail must not show it as hanging once the disk heals.
  const isStart = fields.phase === 'start';
  if (isStart || isIntent({ ...fields, of: line?.start?.n ?? undefined }))
    core.write(redactor.outcome(fields, notCalled(refusal), null), isStart ? line : undefined);
  throw refusal;
}

export class WrittenCall implements CallLog, CallLines {
  n: number | null = null;
  readonly fields: Fields;
  /** A brief call has none at first, and may never get one. */
  start: Line | undefined;
  result: Line | undefined;
  readonly beganAfter: number | undefined;
  readonly open: Watch;
  /** Pass this to `admit`, once it has settled. */
  readonly started: Writing['done'] = { n: null };
  /** Its failure gets the link to the call that began this turn, as a thrown error does. */
  isLinkedToTurn = false;
  /** Until it ends, since a stack holds the bot's values. */
  madeBy: MadeBy | undefined;
  #place: { text: string | undefined } | undefined;
  readonly #target: LineTarget;
  #startMs: number | undefined;
  #ended: Recorded | undefined;

  /** With `isSoon`, the start line is synced off the event loop. */
  constructor(target: LineTarget, start: Start, madeBy?: MadeBy, isSoon = false) {
    const { core, stalls } = (this.#target = target);
    this.fields = core.redactor.event(start, core.context.labels());
    this.fields.phase = 'start';
    const { stuckCallMs, explain, isBrief } = readHints(start);
    this.open = stalls.newWatch(this.fields, stuckCallMs);
    if ((this.madeBy = madeBy)) this.open.place = () => this.#redactedPlace();
    if (typeof explain === 'function') this.open.explain = () => redactedExplanation(core, explain);
    if (isBrief === true) this.beganAfter = core.briefCalls.add(this, core.writer.buffer.lastN);
    else this.started = this.writeStart(isSoon);
  }

  get openMs(): number | null {
    return this.#startMs === undefined ? null : msSince(this.#startMs);
  }

  writeStart(isSoon = false): Writing['done'] {
    if (this.#ended) return this.#ended;
    const { core, stalls, strict, durability } = this.#target;
    const written = core.writer[isSoon ? 'writeSoon' : 'write'](this.fields, undefined, strict, durability);
    // Watched from here, since the sync needs a thread of the pool, and the bot may have blocked them all.
    stalls.watch(this.open, (this.start = written.line));
    return 'done' in written ? written.done : written;
  }

  /** Throws if a strict recorder could not write the start line. The call then ends, as it will not be made. */
  admit({ n, refusal }: Written): this {
    if (this.#target.strict && refusal) {
      this.end(notCalled(refusal));
      throw refusal;
    }
    this.n = n;
    this.#startMs = monotonicMs();
    return this;
  }

  end(outcome?: Outcome): Recorded {
    return this.#ended ?? this.#finish(outcome, 'write', this.#target.durability).recorded;
  }

  /** As `end`, with the sync off the event loop. Gives what to await before the bot gets `value`, if anything. */
  endSoon(outcome: Outcome, value?: unknown): Writing['done'] | undefined {
    const { durability } = this.#target;
    if (durability !== 'disk' || this.#ended) return void this.end(outcome);
    // While we waited for the sync, a stream or a child could emit an event that the caller is not yet listening for.
    if (!isPlainData(value)) return void this.#finish(outcome, 'write', 'background');
    return this.#finish(outcome, 'writeSoon', durability).done;
  }

  wake(failures: unknown[]): void {
    const { links } = this.#target.core;
    for (const failure of failures) links.remember(this, failure);
    links.wake(this);
  }

  heard(endUnread?: () => void): void {
    this.#target.stalls.noteChunk(this.open, endUnread);
  }

  #redactedPlace(): string | undefined {
    if (!this.#place) {
      const place = placeOf(this.madeBy);
      this.#place = { text: place && this.#target.core.redactor.place(place) };
    }
    return this.#place.text;
  }

  #finish(
    outcome: Outcome | undefined,
    method: 'write' | 'writeSoon',
    durability: Durability,
  ): { recorded: Recorded; done?: Writing['done'] } {
    const { core, stalls } = this.#target;
    stalls.endCall(this.open);
    if (!this.start) core.briefCalls.delete(this);
    const fields = core.redactor.outcome(this.fields, outcome, this.openMs);
    const error = fields.ok === false ? peek(outcome, 'error') : undefined;
    if (fields.ok === false) core.redactor.addPlace(fields, placeOf(this.madeBy));
    this.madeBy = this.open.place = undefined;
    if (this.isLinkedToTurn) core.links.addToThrown(fields, error);
    else if (fields.ok === false) core.links.addToFailedCall(fields, error, this.n, peek(outcome, 'fault'));
    const written: Partial<Written & Writing> = core.writer[method](fields, this.start, false, durability);
    this.result = written.line;
    core.links.remember(this, error);
    return { recorded: (this.#ended = { n: written.n ?? null }), done: written.done };
  }
}
