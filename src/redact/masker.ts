import { cut, maskAroundMasks, splitNote, type Mask, type Span } from './marks.js';
import { isSensitive, type Verdict } from './rules/names.js';
import type { Scanner } from './scanner.js';

// How far past a cut the rules read, to recognise a secret that starts before it.
const LOOKAHEAD_CHARS = 1024;
const MAX_ECHOES = 96;
const MIN_ECHO_CHARS = 6;

/** Turns one string into its masked, bounded and well-formed self. */
export class Masker {
  /** Secrets met in the call being recorded. An error or a result that quotes one has no name to give it away. */
  echoes: readonly string[] = [];

  constructor(
    readonly scanner: Scanner,
    readonly mask: Mask,
  ) {}

  /** `given` are spans that the caller knows to be secret. */
  text(text: string, verdict: Verdict, maxChars: number, given?: Span[]): string {
    try {
      const isUnremarkable = text.length <= maxChars && !given && !isSensitive(verdict);
      return isUnremarkable && !this.scanner.isSuspect(text) && !this.echoes.some((echo) => text.includes(echo))
        ? text.toWellFormed()
        : this.scan(text, verdict, maxChars, given);
    } catch {
      // A pattern can run out of stack. What was not checked is not written.
      return cut('', maxChars, text.length);
    }
  }

  private scan(whole: string, verdict: Verdict, maxChars: number, given: Span[] = []): string {
    const [text, cutBefore] = splitNote(whole);
    const window = text.slice(0, maxChars + LOOKAHEAD_CHARS + this.scanner.known.longestChars);
    const spans = this.scanner.find(window, verdict).concat(given, this.findEchoes(window));
    if (spans.length === 0 && whole.length <= maxChars) return whole.toWellFormed();

    // Only text before `maxChars` is kept, however much the masks shorten it: the rules saw all that follows it.
    let [masked, read] = ['', 0];
    for (const [start, end] of merge(spans)) {
      if (start >= maxChars || masked.length > maxChars) break;
      masked += window.slice(read, start) + this.hide(window.slice(start, end));
      read = end;
    }
    const keptUpTo = masked.length > maxChars ? read : Math.max(read, Math.min(text.length, maxChars));
    const splitsPair = keptUpTo > read && text.codePointAt(keptUpTo - 1)! > 0xffff;
    const end = splitsPair ? keptUpTo - 1 : keptUpTo;
    return cut((masked + window.slice(read, end)).toWellFormed(), maxChars, Math.max(0, text.length - end) + cutBefore);
  }

  private hide(secret: string): string {
    const isWorthSeeking =
      secret.length >= MIN_ECHO_CHARS && secret.length <= LOOKAHEAD_CHARS && !/^[a-z]{1,9}$/.test(secret);
    if (isWorthSeeking && this.echoes.length < MAX_ECHOES && !this.echoes.includes(secret)) {
      const escaped = [encodeURIComponent(secret.toWellFormed()), JSON.stringify(secret).slice(1, -1)];
      this.echoes = [...new Set([...this.echoes, secret, ...escaped])];
    }
    return maskAroundMasks(secret, this.mask);
  }

  private findEchoes(text: string): Span[] {
    const spans: Span[] = [];
    for (const echo of this.echoes) {
      for (let at = text.indexOf(echo); at >= 0; at = text.indexOf(echo, at + echo.length)) {
        spans.push([at, at + echo.length]);
      }
    }
    return spans;
  }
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
