import { faultOfName } from '../outcome/vocabulary.js';
import { CleanTexts } from './clean-texts.js';
import { BATCH_SECRETS, type Echoes } from './echoes.js';
import { endsToRead } from './ends.js';
import { cut, joinEnds, maskAroundMasks, type Mask, type Reach, type Span } from './marks.js';
import { looksGenerated, looksLikePassword, namesASecret } from './rules/looks.js';
import { isSensitive, type Verdict } from './rules/names.js';
import { isInSource } from './rules/operand.js';
import { middleOf } from './rules/urls.js';
import type { Scanner } from './scanner.js';

/** The longest text that is searched whole for the secrets of a batch. */
export const MAX_BATCH_CHARS = 256 * 1024;

const MAX_COMMAND_CHARS = 400;
const MIN_GUESS_CHARS = 8;
const URL_VARIABLE_LEAD = /(?:^|\s)[A-Z][A-Z\d_]{1,60}=["']?[a-z+]{2,20}:\/\/\S*$/;
const SETTING_LEAD =
  /(?:^|\n)[ \t]{0,40}(?:\d{1,5}[\t→:][ \t]{0,40})?(?:export |- )?["']?[\w.-]{1,100}["']? ?[=:] ?["']?$/;

/** Turns one string into its masked, bounded and well-formed self. */
export class Masker {
  private readonly clean: CleanTexts;

  constructor(
    readonly scanner: Scanner,
    readonly echoes: Echoes,
    readonly mask: Mask,
  ) {
    this.clean = new CleanTexts(scanner.known);
  }

  /** `given` are spans that the caller knows to be secret, in a text short enough to be read whole. */
  text(text: string, verdict: Verdict, maxChars: number, given?: Span[]): string {
    try {
      return text.length <= maxChars && !given && this.isUnremarkable(text, verdict)
        ? text.toWellFormed()
        : this.maskAndCut(text, verdict, maxChars, given);
    } catch {
      // A pattern can run out of stack. What was not checked is not written.
      return joinEnds('', '', text.length, maxChars);
    }
  }

  /** A cheap test, true of most short texts, that there is nothing to mask. */
  isUnremarkable(text: string, verdict: Verdict): boolean {
    const needsRules = isSensitive(verdict) || this.scanner.isSuspect(text);
    return (!needsRules || this.clean.has(text, verdict)) && !this.echoes.areIn(text);
  }

  isSecretNumber(digits: string, verdict: Verdict): boolean {
    return this.scanner.isSecretNumber(digits, verdict) || this.echoes.areIn(digits);
  }

  /** Whether a text that once had nothing to mask now holds a secret that was met since. */
  holdsKnown(text: string): boolean {
    return this.scanner.known.isIn(text) || this.echoes.areIn(text);
  }

  /** Finds the secrets that the rules see in a text, and remembers each as far as it reaches. */
  collect(text: string, verdict: Verdict, given?: Span[]): Span[] {
    const spans = this.scanner.find(text, verdict);
    if (given) spans.push(...given);
    for (const span of spans) if (span[2] !== 'known') this.remember(text, span, verdict);
    return spans.map((span) => (span[2] === 'failures' ? middleOf(text, span) : span));
  }

  /** All that must be masked in a text, in order and without overlaps. */
  spansIn(text: string, verdict: Verdict, given?: Span[]): Span[] {
    const spans = this.collect(text, verdict, given);
    this.echoes.find(text, spans);
    return spans.length > 1 ? merge(spans) : spans;
  }

  private remember(text: string, [start, end, given]: Span, verdict: Verdict): void {
    const secret = text.slice(start, end);
    const { known } = this.scanner;
    if (given === 'failures') {
      // A .env file's URLs are learned as the environment's are.
      const isVariable = text.includes('=') && URL_VARIABLE_LEAD.test(leadOf(text, start));
      return isVariable ? known.learn(secret, 'masked') : this.echoes.urlParts.learn(secret, 'guessed');
    }
    const isField = isSensitive(verdict) && end === text.length;
    const isWords = /^[A-Za-z_ .:-]+$/.test(secret);
    const mayBeWords = (given === 'call' || isWords) && !isField && !looksGenerated(secret);
    const reach = mayBeWords && given !== 'here' ? reachOfWords(text, start, given) : given;
    if (reach !== 'here') this.echoes.add(secret);
    if (reach === undefined) known.learn(secret, 'masked');
    else if (secret.length >= MIN_GUESS_CHARS && looksLikePassword(secret)) known.learn(secret, 'guessed');
    else if (given !== 'here' && verdict !== 'personal' && !(isWords && isPartOfMessages(secret)))
      this.echoes.weakGuesses.learn(secret, 'guessed');
  }

  /** The text from `from` to `to`. A secret that reaches into it from either side is masked whole. */
  private apply(text: string, spans: Span[], from = 0, to = text.length): string {
    let [masked, read] = ['', from];
    for (const [start, end] of spans) {
      if (end <= read || start >= to || start === end) continue;
      masked += text.slice(read, start) + maskAroundMasks(text.slice(start, end), this.mask);
      read = end;
    }
    return masked + text.slice(read, to);
  }

  private maskAndCut(whole: string, verdict: Verdict, maxChars: number, given?: Span[]): string {
    // One more than is kept, since the character at the edge may be half of a pair.
    const endChars = Math.ceil(maxChars / 2) + 1;
    const { text, skippedChars } = given
      ? { text: whole, skippedChars: 0 }
      : endsToRead(whole, endChars, this.scanner.known.longestChars);
    const secretsBefore = this.echoes.count;
    const spans = this.spansIn(text, verdict, given);
    if (spans.length === 0) this.clean.add(whole, verdict);
    if (skippedChars === 0) return cut(this.apply(text, spans).toWellFormed(), maxChars);

    if (this.echoes.count - secretsBefore >= BATCH_SECRETS) {
      if (whole.length > MAX_BATCH_CHARS) this.echoes.giveUp();
      else this.collect(whole, verdict);
    }
    // Only the ends are kept, however much the masks shorten them: the rules saw what stands around those.
    const endOfSecretAt = (at: number): number => spans.find(([start, end]) => start < at && at < end)?.[1] ?? at;
    const headEnd = endOfSecretAt(endChars);
    if (headEnd >= text.length - endChars) return cut(this.apply(text, spans).toWellFormed(), maxChars);
    const tailStart = endOfSecretAt(text.length - endChars);
    const [head, tail] = [this.apply(text, spans, 0, headEnd), this.apply(text, spans, tailStart)];
    const totalChars = head.length + (tailStart - headEnd) + skippedChars + tail.length;
    return joinEnds(head, tail, totalChars, maxChars).toWellFormed();
  }
}

const leadOf = (text: string, start: number): string => text.slice(Math.max(0, start - MAX_COMMAND_CHARS), start);

/** One word, the name of a field such as `client_secret`, or an error's code. */
function isPartOfMessages(words: string): boolean {
  return /^[A-Za-z]+$/.test(words) || namesASecret(words) || faultOfName(words) !== undefined;
}

/**
 * Words that a setting, a command or a URL gives as a password are one. After a colon in a message they may be its
 * last words, and elsewhere in a file they are mostly an example, and common in it.
 */
function reachOfWords(text: string, start: number, given: Reach | undefined): Reach | undefined {
  const lead = leadOf(text, start);
  if (text.length <= MAX_COMMAND_CHARS && !text.includes('\n'))
    return lead.endsWith(': ') && !SETTING_LEAD.test(lead) ? 'call' : given;
  return (SETTING_LEAD.test(lead) || text[start - 1] === ':') && !isInSource(text, start) ? given : 'here';
}

function merge(spans: Span[]): Span[] {
  const merged: [number, number][] = [];
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else if (end > start) merged.push([start, end]);
  }
  return merged;
}
