import { type Fault, FAULTS, type Fields, type JsonText, isIntent, type Role, ROLES } from '../chain/entry.js';
import { canonicalJson, quote } from '../chain/json.js';
import { type Failure, readFailure } from '../outcome/failure.js';
import { type CallSecrets, Echoes } from './echoes.js';
import { isDigest, readEvent, readModel, type RawEvent } from './event.js';
import { fitLine, type Part, shrinkText } from './fit.js';
import { type Environment, GivenSecrets } from './given.js';
import { KnownSecrets } from './known.js';
import { createMask, cut, detach, type Mask } from './marks.js';
import { Masker } from './masker.js';
import { joinRules, withDefaults, type Limits, type RedactOptions } from './options.js';
import type { Verdict } from './rules/names.js';
import { usualSpelling } from './rules/personal.js';
import { Scanner } from './scanner.js';
import { learnHeaders } from './sent.js';
import { describePrimitive } from './values/stand-ins.js';
import { TextLister } from './values/texts.js';
import { JsonWriter } from './values/writer.js';
import { maskBody } from './whole/body.js';
import { type Describe, MaskedCopier } from './whole/copy.js';

/** Nothing that a redactor keeps or returns holds on to a value of the bot's. Only `whole` and `pieces` throw. */
export interface Redactor {
  /** Any value at all to a line's fields. `scope` is safe already: it is copied as it is, also to the outcome. */
  event(event: unknown, scope?: RunScope): Fields;
  /** The result line of `start`, the very object that `event` gave. `ms` is used when the outcome has none. */
  outcome(start: Fields, outcome: unknown, ms: number | null): Fields;
  /** A snapshot's reason or a stack: masked as a failure is, well-formed and at most `maxChars` long. */
  text(value: unknown, maxChars: number): string;
  /** The same for a name, which is masked as arguments are. */
  name(value: unknown, maxChars: number): string;
  /** Masks the credentials among a request's headers from now on. They may be in any form that a client takes. */
  learnHeaders(headers: unknown): void;
  /** The same for a request's URL, or its path and query. */
  learnUrl(url: string): void;
  /** Masks from now on whatever would be masked in this value, which is not itself recorded. */
  learn(value: unknown): void;
  /** The texts that a line could show of some JSON values, not masked, for a caller that knows secrets only by digest. */
  textsIn(values: unknown[]): string[];
  /** The secrets that are masked by their value, for a process that must hand their digests on to the next. */
  readonly known: KnownSecrets;
  /** The same for the parts of URLs. */
  readonly urlParts: KnownSecrets;
  /**
   * A masked deep copy with nothing cut, for a rerun. `source` is the call that the value belongs to.
   * Throws a RangeError past `maxChars`, or if the call held too many secrets to check. Unlike a line, it shares strings.
   */
  whole(value: unknown, describe: Describe, maxChars: number, source?: ValueSource): unknown;
  /** An HTTP body, masked as a whole, in as many chunks. JSON stays JSON. Throws as `whole` does. */
  pieces(chunks: Uint8Array[], isComplete: boolean, source?: ValueSource): Uint8Array[];
  /** A run's id, masked and bounded. Long ids that differ stay different. */
  runId(id: unknown): string;
  /** Equal texts get equal digests within a folder, and nobody without its key can test a guess against one. */
  digest(text: string): string;
  /** Adds checked options to those in force, from the next line on. Lists are joined, and a given limit replaces the old. */
  extend(redact?: RedactOptions, limits?: Limits): void;
  /** The options in force, from which another thread can make an equal redactor. */
  readonly options: RedactorOptions;
}

export interface ValueSource {
  /** The call whose secrets the value may quote. */
  start?: Fields;
  /** The value is an error, or the body of a failed reply. */
  isFailure?: boolean;
}

export type RunScope = Pick<Fields, 'run' | 'runSeq' | 'parent'>;

export interface RedactorOptions {
  /** Keys the digests in masks. */
  key: Uint8Array;
  redact?: RedactOptions;
  limits?: Limits;
  /** Default `process.env`. */
  env?: Environment;
  /** Default `process.argv`. */
  argv?: readonly string[];
}

const MAX_LABEL_CHARS = 200;
const MAX_RUN_CHARS = 100;
const MAX_CACHED_TOOLS = 1000;
const MAX_OPEN_INTENTS = 64;
const DIGEST_CHARS = 8;
const NO_ARGS = '{}' as JsonText;
const NOTHING: readonly never[] = [];
const FROM_START: readonly Part[] = ['tool', 'args', 'id', 'agent'];
const WITHHELD = '[Withheld, as the call held too many secrets to check]';

export function createRedactor(options: RedactorOptions): Redactor {
  return new LineRedactor(options);
}

const isGiven = (value: unknown): boolean => value !== undefined && value !== null;
const finite = (value: unknown): number | null => (Number.isFinite(value) ? (value as number) : null);

const statusOf = ({ status }: RawEvent): number => (Number.isInteger(status) ? (status as number) : 0);
const hasFailed = (event: RawEvent): boolean => isGiven(event.error ?? event.code) || statusOf(event) >= 400;
/** A guard's line counts too, since it gives the reason for a freeze. */
const isTrouble = (event: RawEvent): boolean =>
  event.ok === false || event.kind === 'guard' || isGiven(event.stack) || hasFailed(event);

class LineRedactor implements Redactor {
  private limits!: Required<Limits>;
  private masker!: Masker;
  private writer!: JsonWriter;
  private readonly mask: Mask;
  readonly known = new KnownSecrets();
  private given!: GivenSecrets;
  private readonly echoes = new Echoes();
  readonly urlParts = this.echoes.urlParts;
  private readonly secretsOfStart = new WeakMap<Fields, CallSecrets>();
  /** By tool, since an intent is answered by that tool's next outcome. */
  private readonly secretsOfIntent = new Map<string, CallSecrets>();
  /** A crash may quote the call before it. */
  private secretsOfLastCall: CallSecrets | undefined;
  private readonly tools = new Map<unknown, string>();

  /** A copy, since some programs take their flags out of the list as they read them. */
  private readonly argv: string[];

  constructor(public options: RedactorOptions) {
    this.argv = (options.argv ?? process.argv).slice(1);
    this.mask = createMask(options.key);
    // Read here, so that it reaches every way of recording, also those that take no options.
    this.extend({ personal: /^(?:1|true)$/i.test((options.env ?? process.env).BLACKBOX_PERSONAL ?? '') });
  }

  extend(redact?: RedactOptions, limits?: Limits): void {
    this.limits = withDefaults(limits, this.options.limits);
    const rules = joinRules(this.options.redact, redact);
    this.options = { ...this.options, redact: rules, limits: this.limits };
    const mask = rules.personal ? (value: string) => this.mask(usualSpelling(value)) : this.mask;
    const scanner = new Scanner(rules, this.known);
    // What the new options allow may have been learned under the old ones.
    if (redact?.allow?.length)
      this.known.forget((secret, origin) => origin === 'given' || (origin !== 'listed' && scanner.isAllowed(secret)));
    for (const secret of rules.secrets ?? []) if (secret) this.known.learn(secret, 'listed');
    this.given = new GivenSecrets(scanner, this.options.env ?? process.env, this.argv);
    // Now, since a careful bot deletes a variable once it has read it.
    this.given.learn();
    this.masker = new Masker(scanner, this.echoes, mask);
    this.writer = new JsonWriter(this.masker, this.limits);
    this.tools.clear();
  }

  event(given: unknown, scope?: RunScope): Fields {
    const event = readEvent(given);
    this.begin(undefined);
    const failure = this.prepareOutcome(event);
    const kind = event.kind === 'write' || event.kind === 'guard' ? event.kind : 'read';
    const args = isGiven(event.args) ? this.value(event.args) : NO_ARGS;
    const fields = emptyFields(this.tool(event.tool), kind, args);
    if (event.phase === 'start') fields.phase = 'start';
    if (ROLES.includes(event.role as Role)) fields.role = event.role as Role;
    const secretsInArgs = this.echoes.count;
    if (this.secretsOfIntent.size > 0 || this.secretsOfLastCall) this.recall(fields, event);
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

  outcome(start: Fields, given: unknown, ms: number | null): Fields {
    const outcome = readEvent(given);
    this.begin(this.secretsOfStart.get(start));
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

  text(value: unknown, maxChars: number): string {
    this.given.learn();
    this.begin(undefined);
    this.echoes.isInFailure = true;
    return this.describe(value, 'plain', maxChars);
  }

  name(value: unknown, maxChars: number): string {
    this.begin(undefined);
    return this.describe(value, 'plain', maxChars);
  }

  learnHeaders(headers: unknown): void {
    learnHeaders(headers, this.masker.scanner);
  }

  learnUrl(url: string): void {
    this.begin(undefined);
    this.masker.collect(url.slice(0, this.limits.maxLineBytes), 'url');
  }

  learn(value: unknown): void {
    this.begin(undefined);
    this.writer.write(value);
  }

  textsIn(values: unknown[]): string[] {
    return new TextLister(this.masker, this.limits.maxDepth).textsIn(values);
  }

  whole(value: unknown, describe: Describe, maxChars: number, source: ValueSource = {}): unknown {
    const maskBytes = (bytes: Uint8Array): Uint8Array => maskBody([bytes], true, this.masker)[0]!;
    return this.uncut(source, () => new MaskedCopier(this.masker, describe, maxChars, maskBytes).copy(value));
  }

  pieces(chunks: Uint8Array[], isComplete: boolean, source: ValueSource = {}): Uint8Array[] {
    return this.uncut(source, () => maskBody(chunks, isComplete, this.masker));
  }

  runId(id: unknown): string {
    this.begin(undefined);
    const masked = this.describe(id, 'public', this.limits.maxLineBytes);
    if (masked.length <= MAX_RUN_CHARS && Buffer.byteLength(quote(masked)) <= 2 * MAX_RUN_CHARS) return masked;
    const digest = this.digest(typeof id === 'string' ? id : masked);
    return detach(`${shrinkText(masked, MAX_RUN_CHARS - DIGEST_CHARS)}~${digest}`);
  }

  digest(text: string): string {
    return this.mask(text).slice(-DIGEST_CHARS);
  }

  private begin(secrets: CallSecrets | undefined): void {
    this.echoes.call = secrets;
    this.echoes.isInFailure = false;
    this.given.learnIfDue();
  }

  private uncut<Masked>({ start, isFailure = false }: ValueSource, mask: () => Masked): Masked {
    this.begin(start && this.secretsOfStart.get(start));
    if (isFailure) this.given.learnBeforeFailure();
    this.echoes.isInFailure = isFailure;
    const secretsBefore = this.echoes.count;
    const masked = mask();
    if (this.echoes.call?.isIncomplete) throw new RangeError('The call held too many secrets to check.');
    if (start && this.echoes.call) this.secretsOfStart.set(start, this.echoes.call);
    // A secret may stand, with no name, before the place that names it.
    return this.echoes.count > secretsBefore ? mask() : masked;
  }

  /** Takes in the secrets of the earlier line that this one answers. */
  private recall({ tool, phase }: Fields, event: RawEvent): void {
    if (phase === 'start' || !isGiven(event.ok ?? event.code ?? event.error ?? event.status)) return;
    const earlier = this.secretsOfIntent.get(tool) ?? (isGiven(event.stack) ? this.secretsOfLastCall : undefined);
    this.secretsOfIntent.delete(tool);
    for (const secret of earlier?.secrets.keys() ?? NOTHING) this.echoes.add(secret);
    if (earlier?.isIncomplete) this.echoes.giveUp();
  }

  private keepSecrets(fields: Fields): void {
    const secrets = this.echoes.call;
    if (fields.kind !== 'guard') this.secretsOfLastCall = secrets;
    if (!secrets) return;
    this.secretsOfStart.set(fields, secrets);
    if (!isIntent(fields)) return;
    if (this.secretsOfIntent.size >= MAX_OPEN_INTENTS)
      this.secretsOfIntent.delete(this.secretsOfIntent.keys().next().value!);
    this.secretsOfIntent.set(fields.tool, secrets);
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
      const texts = (messages.length > 0 ? messages : [event.error]).map((each) => this.quotable(each));
      fields.error =
        texts.length > 1 ? detach(cut([...new Set(texts)].join(': '), this.limits.maxStringChars)) : texts[0];
    }
    if (isGiven(event.stack)) fields.stack = this.quotable(event.stack);
    if (isGiven(event.note)) fields.note = this.quotable(event.note);
  }

  private quotable(text: unknown): string {
    return this.echoes.call?.isIncomplete ? WITHHELD : this.describe(text, 'plain', this.limits.maxStringChars);
  }

  private value(value: unknown): JsonText {
    const secretsBefore = this.echoes.count;
    const json = this.writer.write(value);
    return this.echoes.count > secretsBefore && typeof value !== 'string' ? this.withoutEchoes(value, json) : json;
  }

  /** Writes a value again if it may quote a secret that was named only later. A cut can have left a part of one. */
  private withoutEchoes(value: unknown, json: JsonText): JsonText {
    return this.echoes.call!.isIn(json) || json.includes(' chars]') ? this.writer.write(value) : json;
  }

  private tool(name: unknown): string {
    let shown = this.tools.get(name);
    if (shown !== undefined && !this.masker.holdsKnown(shown)) return shown;
    shown = this.describe(name ?? 'unknown', 'public', MAX_LABEL_CHARS);
    if (this.tools.size >= MAX_CACHED_TOOLS) this.tools.clear();
    if (shown === name) this.tools.set(shown, shown);
    return shown;
  }

  private label(value: unknown): string | number | undefined {
    const isPlainNumber = typeof value === 'number' && !this.masker.isSecretNumber(String(value), 'public');
    return isPlainNumber ? (finite(value) ?? undefined) : this.describe(value, 'public', MAX_LABEL_CHARS);
  }

  private describe(value: unknown, verdict: Verdict, maxChars: number): string {
    if (typeof value !== 'object' || value === null) {
      return detach(this.masker.text(typeof value === 'string' ? value : describePrimitive(value), verdict, maxChars));
    }
    const json = this.value(value);
    return detach(cut(json[0] === '"' ? (JSON.parse(json) as string) : json, maxChars));
  }
}

function copyScope({ run, runSeq, parent }: RunScope, fields: Fields): void {
  if (run !== undefined) fields.run = run;
  if (runSeq !== undefined) fields.runSeq = runSeq;
  if (parent !== undefined) fields.parent = parent;
}

function emptyFields(tool: string, kind: Fields['kind'], args: JsonText): Fields {
  return { tool, kind, args, ms: null, ok: null, code: null, retry_after_ms: null, duplicate: null, note: null };
}
