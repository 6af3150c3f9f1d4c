import { type Fields, isIntent, type JsonText } from '../chain/entry.js';
import { type CallSecrets, Echoes } from './echoes.js';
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

export interface ValueSource {
  /** The call whose secrets the value may quote. */
  start?: Fields;
  /** The value is an error, or the body of a failed reply. */
  isFailure?: boolean;
}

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

export const MAX_LABEL_CHARS = 200;
export const DIGEST_CHARS = 8;
export const WITHHELD = '[Withheld, as the call held too many secrets to check]';
const MAX_CACHED_TOOLS = 1000;
const MAX_OPEN_INTENTS = 64;

/**
 * Masks values and texts, and remembers the secrets of each call for the lines that may quote them.
 * Nothing that it keeps holds on to a value of the bot's. Only `whole` and `pieces` throw.
 */
export class ValueRedactor {
  protected limits!: Required<Limits>;
  private masker!: Masker;
  private writer!: JsonWriter;
  protected readonly mask: Mask;
  /** The secrets that are masked by their value, for a process that must hand their digests on to the next. */
  readonly known = new KnownSecrets();
  protected given!: GivenSecrets;
  protected readonly echoes = new Echoes();
  /** The same for the parts of URLs. */
  readonly urlParts = this.echoes.urlParts;
  private readonly secretsOfStart = new WeakMap<Fields, CallSecrets>();
  /** By tool, since an intent is answered by that tool's next outcome. */
  private readonly secretsOfIntent = new Map<string, CallSecrets>();
  /** A crash may quote the call before it. */
  protected secretsOfLastCall: CallSecrets | undefined;
  private readonly tools = new Map<unknown, string>();

  /** A copy, since some programs take their flags out of the list as they read them. */
  private readonly argv: string[];

  /** `options` stay those in force, from which another thread can make an equal redactor. */
  constructor(public options: RedactorOptions) {
    this.argv = (options.argv ?? process.argv).slice(1);
    this.mask = createMask(options.key);
    // Read here, so that it reaches every way of recording, also those that take no options.
    this.extend({ personal: /^(?:1|true)$/i.test((options.env ?? process.env).BLACKBOX_PERSONAL ?? '') });
  }

  /** Adds checked options to those in force, from the next line on. Lists are joined, and a given limit replaces the old. */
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

  /** A snapshot's reason or a stack: masked as a failure is, well-formed and at most `maxChars` long. */
  text(value: unknown, maxChars: number): string {
    this.given.learn();
    this.begin();
    this.echoes.isInFailure = true;
    return this.describe(value, 'plain', maxChars);
  }

  /** The same for a name, which is masked as arguments are. */
  name(value: unknown, maxChars: number): string {
    this.begin();
    return this.describe(value, 'plain', maxChars);
  }

  /** Masks the credentials among a request's headers from now on. They may be in any form that a client takes. */
  learnHeaders(headers: unknown): void {
    learnHeaders(headers, this.masker.scanner);
  }

  /** The same for a request's URL, or its path and query. */
  learnUrl(url: string): void {
    this.begin();
    this.masker.collect(url.slice(0, this.limits.maxLineBytes), 'url');
  }

  /** Masks from now on whatever would be masked in this value, which is not itself recorded. */
  learn(value: unknown): void {
    this.begin();
    this.writer.write(value);
  }

  /** The texts that a line could show of some JSON values, not masked, for a caller that knows secrets only by digest. */
  textsIn(values: unknown[]): string[] {
    return new TextLister(this.masker, this.limits.maxDepth).textsIn(values);
  }

  /**
   * A masked deep copy with nothing cut, for a rerun. `source` is the call that the value belongs to.
   * Throws a RangeError past `maxChars`, or if the call held too many secrets to check. Unlike a line, it shares strings.
   */
  whole(value: unknown, describe: Describe, maxChars: number, source: ValueSource = {}): unknown {
    const maskBytes = (bytes: Uint8Array): Uint8Array => maskBody([bytes], true, this.masker)[0]!;
    return this.uncut(source, () => new MaskedCopier(this.masker, describe, maxChars, maskBytes).copy(value));
  }

  /** An HTTP body, masked as a whole, in as many chunks. JSON stays JSON. Throws as `whole` does. */
  pieces(chunks: Uint8Array[], isComplete: boolean, source: ValueSource = {}): Uint8Array[] {
    return this.uncut(source, () => maskBody(chunks, isComplete, this.masker));
  }

  /** Equal texts get equal digests within a folder, and nobody without its key can test a guess against one. */
  digest(text: string): string {
    return this.mask(text).slice(-DIGEST_CHARS);
  }

  /** Call before masking anything. `start` is the line of the call that it belongs to, if that was written earlier. */
  protected begin(start?: Fields): void {
    this.echoes.call = start && this.secretsOfStart.get(start);
    this.echoes.isInFailure = false;
    this.given.learnIfDue();
  }

  private uncut<Masked>({ start, isFailure = false }: ValueSource, mask: () => Masked): Masked {
    this.begin(start);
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
  protected recall(tool: string, isCrash: boolean): void {
    if (this.secretsOfIntent.size === 0 && !this.secretsOfLastCall) return;
    const earlier = this.secretsOfIntent.get(tool) ?? (isCrash ? this.secretsOfLastCall : undefined);
    this.secretsOfIntent.delete(tool);
    for (const secret of earlier?.secrets.keys() ?? []) this.echoes.add(secret);
    if (earlier?.isIncomplete) this.echoes.giveUp();
  }

  protected keepSecrets(fields: Fields): void {
    const secrets = this.echoes.call;
    if (fields.kind !== 'guard') this.secretsOfLastCall = secrets;
    if (!secrets) return;
    this.secretsOfStart.set(fields, secrets);
    if (!isIntent(fields)) return;
    if (this.secretsOfIntent.size >= MAX_OPEN_INTENTS)
      this.secretsOfIntent.delete(this.secretsOfIntent.keys().next().value!);
    this.secretsOfIntent.set(fields.tool, secrets);
  }

  protected quotable(text: unknown): string {
    return this.echoes.call?.isIncomplete ? WITHHELD : this.describe(text, 'plain', this.limits.maxStringChars);
  }

  protected value(value: unknown): JsonText {
    const secretsBefore = this.echoes.count;
    const json = this.writer.write(value);
    return this.echoes.count > secretsBefore && typeof value !== 'string' ? this.withoutEchoes(value, json) : json;
  }

  /** Writes a value again if it may quote a secret that was named only later. A cut can have left a part of one. */
  protected withoutEchoes(value: unknown, json: JsonText): JsonText {
    return this.echoes.call!.isIn(json) || json.includes(' chars]') ? this.writer.write(value) : json;
  }

  protected tool(name: unknown): string {
    let shown = this.tools.get(name);
    if (shown !== undefined && !this.masker.holdsKnown(shown)) return shown;
    shown = this.describe(name ?? 'unknown', 'public', MAX_LABEL_CHARS);
    if (this.tools.size >= MAX_CACHED_TOOLS) this.tools.clear();
    if (shown === name) this.tools.set(shown, shown);
    return shown;
  }

  protected label(value: unknown): string | number | undefined {
    const isPlainNumber = typeof value === 'number' && !this.masker.isSecretNumber(String(value), 'public');
    if (!isPlainNumber) return this.describe(value, 'public', MAX_LABEL_CHARS);
    return Number.isFinite(value) ? value : undefined;
  }

  protected describe(value: unknown, verdict: Verdict, maxChars: number): string {
    if (typeof value !== 'object' || value === null) {
      return detach(this.masker.text(typeof value === 'string' ? value : describePrimitive(value), verdict, maxChars));
    }
    const json = this.value(value);
    return detach(cut(json[0] === '"' ? (JSON.parse(json) as string) : json, maxChars));
  }
}
