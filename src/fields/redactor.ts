// Builds a line's fields from what a bot gave. Whatever it copies from there is masked by the class that it extends.
import { type Fault, FAULTS, type Fields, type JsonText, type Role, ROLES } from '../chain/entry.js';
import { withoutQuotedSource } from '../chain/frames.js';
import { canonicalJson, quote } from '../chain/json.js';
import { type Failure, readFailure } from '../outcome/failure.js';
import { peek } from '../outcome/peek.js';
import { withoutPayload } from '../outcome/reason.js';
import { cut, detach } from '../redact/marks.js';
import { DIGEST_CHARS, MAX_LABEL_CHARS, type RedactorOptions, ValueRedactor, WITHHELD } from '../redact/redactor.js';
import { isDigest, readEvent, readModel, type RawEvent } from './event.js';
import { fitLine, type Part, shrinkText } from './fit.js';

export type { RedactorOptions, ValueSource } from '../redact/redactor.js';

export type RunScope = Pick<Fields, 'run' | 'runSeq' | 'parent'>;

const MAX_PLACE_CHARS = 1200;
const MAX_RUN_CHARS = 100;
const NO_ARGS = '{}' as JsonText;
const NOTHING: readonly never[] = [];
const FROM_START: readonly Part[] = ['tool', 'args', 'id', 'agent'];

export function createRedactor(options: RedactorOptions): Redactor {
  return new Redactor(options);
}

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;
const finite = (value: unknown): number | null => (Number.isFinite(value) ? (value as number) : null);

const statusOf = ({ status }: RawEvent): number => (Number.isInteger(status) ? (status as number) : 0);
const hasFailed = (event: RawEvent): boolean => isGiven(event.error ?? event.code) || statusOf(event) >= 400;
/** A guard's line counts too, since it gives the reason for a freeze. */
const isTrouble = (event: RawEvent): boolean =>
  event.ok === false || event.kind === 'guard' || isGiven(event.stack) || hasFailed(event);
const isAnswer = (event: RawEvent): boolean =>
  event.phase !== 'start' && isGiven(event.ok ?? event.code ?? event.error ?? event.status);

export class Redactor extends ValueRedactor {
  /** Any value at all to a line's fields. `scope` is safe already: it is copied as it is, also to the outcome. */
  event(given: unknown, scope?: RunScope): Fields {
    const event = readEvent(given);
    this.begin();
    const failure = this.prepareOutcome(event);
    const kind = event.kind === 'write' || event.kind === 'guard' ? event.kind : 'read';
    const args = isGiven(event.args) ? this.value(event.args) : NO_ARGS;
    const fields = emptyFields(this.tool(event.tool), kind, args);
    if (event.phase === 'start') fields.phase = 'start';
    if (ROLES.includes(event.role as Role)) fields.role = event.role as Role;
    const secretsInArgs = this.echoes.count;
    if (isAnswer(event)) this.recall(fields.tool, isGiven(event.stack));
    this.addOutcome(fields, event, failure, null);
    if (this.echoes.count > secretsInArgs && args !== NO_ARGS) fields.args = this.withoutEchoes(event.args, args);
    if (this.options.redact!.args === 'digest' && args !== NO_ARGS) {
      fields.args = `{"digest":"${this.mask(args)}"}` as JsonText;
    }
    if (isGiven(event.id)) fields.id = this.label(event.id);
    if (isGiven(event.agent)) fields.agent = this.describe(event.agent, 'public', MAX_LABEL_CHARS);
    if (scope) copyScope(scope, fields);
    this.keepSecrets(fields);
    return fitLine(fields, this.limits.maxLineBytes, NOTHING);
  }

  /** The result line of `start`, the very object that `event` gave. `ms` is used when the outcome has none. */
  outcome(start: Fields, given: unknown, ms: number | null): Fields {
    const outcome = readEvent(given);
    this.begin(start);
    const fields = emptyFields(start.tool, start.kind, start.args);
    this.addOutcome(fields, outcome, this.prepareOutcome(outcome), finite(ms));
    if (start.role !== undefined) fields.role = start.role;
    if (start.id !== undefined) fields.id = start.id;
    if (start.agent !== undefined) fields.agent = start.agent;
    if (start.meta !== undefined) fields.meta ??= start.meta;
    copyScope(start, fields);
    this.secretsOfLastCall = this.echoes.call;
    return fitLine(fields, this.limits.maxLineBytes, FROM_START);
  }

  /** Frames of the bot's code, masked and bounded. */
  place(frames: string): string {
    return this.name(frames, MAX_PLACE_CHARS);
  }

  /** Adds to a failed call's line where the call was made. */
  addPlace(fields: Fields, place: string | undefined): void {
    if (place === undefined) return;
    fields.place = this.place(place);
    fitLine(fields, this.limits.maxLineBytes, FROM_START);
  }

  /** A run's id, masked and bounded. Long ids that differ stay different. */
  runId(id: unknown): string {
    this.begin();
    const masked = this.describe(id, 'public', this.limits.maxLineBytes);
    if (masked.length <= MAX_RUN_CHARS && Buffer.byteLength(quote(masked)) <= 2 * MAX_RUN_CHARS) return masked;
    const digest = this.digest(typeof id === 'string' ? id : masked);
    return detach(`${shrinkText(masked, MAX_RUN_CHARS - DIGEST_CHARS)}~${digest}`);
  }

  /** Reads what went wrong, if anything did, and brings the known secrets up to date for it. */
  private prepareOutcome(event: RawEvent): Failure | undefined {
    const failure = hasFailed(event) || statusOf(event) > 0 ? readFailure(event.error, event) : undefined;
    if (isGiven(event.stack)) this.given.learn();
    else if (isTrouble(event)) {
      const said = [failure?.code, ...(failure?.messages.length ? failure.messages : [event.error])];
      this.given.learnBeforeFailure([...said, event.note, event.meta, event.result]);
    }
    return failure;
  }

  private addOutcome(fields: Fields, event: RawEvent, failure: Failure | undefined, ms: number | null): void {
    this.echoes.isInFailure = isTrouble(event);
    fields.ms = finite(event.ms) ?? ms;
    fields.ok = typeof event.ok === 'boolean' ? event.ok : hasFailed(event) ? false : null;
    fields.retry_after_ms = finite(event.retry_after_ms) ?? failure?.retry_after_ms ?? null;
    fields.duplicate = typeof event.duplicate === 'boolean' ? event.duplicate : (failure?.duplicate ?? null);
    if (fields.ok === false) {
      const fault = FAULTS.includes(event.fault as Fault) ? (event.fault as Fault) : failure?.fault;
      if (failure?.status) fields.status = failure.status;
      if (fault) fields.fault = fault;
    }
    if (isGiven(event.model))
      fields.model = canonicalJson(readModel(event.model, (name) => this.describe(name, 'public', MAX_LABEL_CHARS)));
    if (isDigest(event.digest)) fields.digest = event.digest;

    const mayShowValues = !this.echoes.call?.isIncomplete;
    const secretsBefore = this.echoes.count;
    const messages = failure?.messages ?? NOTHING;
    this.addQuotable(fields, event, messages, mayShowValues);
    // A secret that one part names may stand, with no name, in a part that was written before it.
    if (this.echoes.count > secretsBefore && isGiven(event.meta ?? event.error ?? event.stack ?? event.note)) {
      this.addQuotable(fields, event, messages, mayShowValues);
    }
    const code = event.code ?? (fields.ok === false || isGiven(event.error) ? failure?.code : null);
    if (isGiven(code)) fields.code = this.label(code) ?? null;
    this.echoes.isInFailure = false;
  }

  /** Adds the parts that may quote a secret of the call. */
  private addQuotable(fields: Fields, event: RawEvent, messages: readonly string[], mayShowValues: boolean): void {
    if (isGiven(event.meta)) fields.meta = this.value(mayShowValues ? event.meta : WITHHELD);
    if (event.result !== undefined) fields.result = this.value(mayShowValues ? event.result : WITHHELD);
    if (isGiven(event.error)) {
      // Each message is masked apart, or the `: ` between two would read as an assignment.
      const texts = (messages.length > 0 ? messages : [event.error]).map((each) => this.errorText(each));
      fields.error =
        texts.length > 1 ? detach(cut([...new Set(texts)].join(': '), this.limits.maxStringChars)) : texts[0];
    }
    const { stack } = event;
    if (isGiven(stack))
      fields.stack = this.errorText(typeof stack === 'string' ? ownPartOf(stack, event.error) : stack);
    if (isGiven(event.note)) fields.note = this.quotable(event.note);
  }

  private errorText(text: unknown): string {
    return this.quotable(typeof text === 'string' ? withoutPayload(text) : text);
  }
}

/** A message may quote another program's stack, whose frames would be taken for the error's own. */
function ownPartOf(stack: string, error: unknown): string {
  const message = peek(error, 'message');
  const quotesFrames = typeof message === 'string' && /\n[ \t]*at /.test(message);
  return withoutQuotedSource(quotesFrames ? stack.replace(message, () => message.split('\n', 1)[0]!) : stack);
}

function copyScope({ run, runSeq, parent }: RunScope, fields: Fields): void {
  if (run !== undefined) fields.run = run;
  if (runSeq !== undefined) fields.runSeq = runSeq;
  if (parent !== undefined) fields.parent = parent;
}

function emptyFields(tool: string, kind: Fields['kind'], args: JsonText): Fields {
  return { tool, kind, args, ms: null, ok: null, code: null, retry_after_ms: null, duplicate: null, note: null };
}
