import { unescape, withoutMargin } from './escapes.js';
import type { KnownSecrets } from './known.js';
import { detach, type Span } from './marks.js';
import type { RedactOptions } from './options.js';
import { findAfterNames } from './rules/links.js';
import { anyOf } from './rules/looks.js';
import { findNamed, isSecretNumber } from './rules/named.js';
import { isSensitive, MAX_NAME_CHARS, NAME_STEMS, type Scan, verdictOn, wordsOf, type Verdict } from './rules/names.js';
import { findPersonal, isPersonalName, mayBePersonal, PERSONAL_STEMS } from './rules/personal.js';
import { findByPosition } from './rules/positions.js';
import { findRandom, HEX_ID } from './rules/random.js';
import { findKeyBlocks, findShapes, findRuns, SHORT_SHAPE } from './rules/shapes.js';
import { findInManifests } from './rules/tables.js';
import { findInUrl, findInUrls, mayHoldUrlPart } from './rules/urls.js';

const MAX_CACHED_NAMES = 2000;
const MAX_ESCAPE_LAYERS = 3;
// With `redact.keys`, any word that a value could follow may be a name.
const ANY_NAME = /[\w\u3040-\ud7a3](?=["'\]]{0,2}[ \t]{0,9}[:=>,|\r\n]|["'<])|(?<=--)\w/;
// Each built-in rule needs a name's stem, a token's shape or one of these in the text, and most text has none.
const OTHER_SIGNS =
  // eslint-disable-next-line no-control-regex
  /[\\%@&\x1b]|[\s"']-[a-z-]|^-|:\/\/|:(?:\d{4,5}|\*):|hook|\/(?:reset|magic|verify|invite)|basic |header value|login|identified |securestring|_user |net use|connection\(|pdo\(|mysqli/;
const SHORTEST_SUSPECT_CHARS = 5;
const LONGEST_TESTED_CHARS = 400;
const SHORTEST_CARD_DIGITS = 14;

/** Finds the secrets in a text, by the built-in rules and the user's. */
export class Scanner implements Scan {
  private readonly verdicts = new Map<string, Verdict>();
  private readonly keys: (string | RegExp)[];
  private readonly allow: (string | RegExp)[];
  private readonly patterns: RegExp[];
  private readonly isPersonal: boolean;
  private readonly stems: RegExp;
  private readonly suspect: RegExp;
  private isInBase64 = false;

  constructor(
    { keys = [], allow = [], patterns = [], personal = false }: RedactOptions,
    readonly known: KnownSecrets,
  ) {
    // Copies, since a `g` or `y` flag would make a test depend on the one before.
    const copy = (pattern: RegExp, flags = ''): RegExp =>
      new RegExp(pattern.source, pattern.flags.replace(/[gy]/g, '') + flags);
    this.keys = keys.map((key) => (typeof key === 'string' ? key : copy(key)));
    this.allow = allow.map((item) => (typeof item === 'string' ? item : copy(item)));
    this.patterns = patterns.map((pattern) => copy(pattern, 'g'));
    this.isPersonal = personal;
    const stems = [
      anyWord([...NAME_STEMS, ...(personal ? PERSONAL_STEMS : [])]),
      ...(keys.length > 0 ? [ANY_NAME] : []),
    ];
    this.stems = anyOf(stems, '%', 'gi');
    this.suspect = anyOf([...stems, OTHER_SIGNS, SHORT_SHAPE], '%', 'i');
  }

  verdictOn(whole: string): Verdict {
    const name = whole.slice(-MAX_NAME_CHARS);
    let verdict = this.verdicts.get(name);
    if (verdict === undefined) {
      if (this.verdicts.size >= MAX_CACHED_NAMES) this.verdicts.clear();
      this.verdicts.set(detach(name), (verdict = this.usersVerdictOn(name) ?? this.builtInVerdictOn(name)));
    }
    return verdict;
  }

  private builtInVerdictOn(name: string): Verdict {
    const verdict = verdictOn(name);
    return this.isPersonal && (verdict === 'doubtful' || !isSensitive(verdict)) && isPersonalName(name)
      ? 'personal'
      : verdict;
  }

  private usersVerdictOn(name: string): Verdict | undefined {
    const spelled = (text: string): string => text.toLowerCase().replace(/[\s_.-]/g, '');
    const isEndOfName = (key: string): boolean =>
      /^\D+$/.test(key) &&
      ` ${wordsOf(name).join(' ')}`.endsWith(` ${wordsOf(key).join(' ')}`) &&
      wordsOf(key).length > 0;
    const isName = (item: string | RegExp): boolean =>
      typeof item === 'string' ? spelled(item) === spelled(name) : item.test(name);
    if (this.keys.some(isName)) return 'listed';
    if (this.allow.some(isName)) return 'public';
    return this.keys.some((key) => typeof key === 'string' && isEndOfName(key)) ? 'listed' : undefined;
  }

  isAllowed(value: string): boolean {
    return this.allow.some((item) => (typeof item === 'string' ? item === value : item.test(value)));
  }

  isPasswordWord(word: string): boolean {
    return this.known.words.has(word);
  }

  /** The one cheap test: false if `find` would find nothing in a value whose name says nothing. */
  isSuspect(text: string): boolean {
    // A long text nearly always passes, so the test would only add to its cost.
    if (this.patterns.length > 0 || text.length > LONGEST_TESTED_CHARS) return true;
    if (text.length < SHORTEST_SUSPECT_CHARS) return this.known.isIn(text);
    if (this.suspect.test(text) || this.known.isIn(text) || mayHoldUrlPart(text)) return true;
    return (
      (this.isPersonal && mayBePersonal(text)) || (text.length >= 20 && !HEX_ID.test(text) && findRuns(text).length > 0)
    );
  }

  isSecretNumber(digits: string, verdict: Verdict): boolean {
    if (isSecretNumber(digits, verdict) || this.known.isIn(digits)) return true;
    return this.isPersonal && digits.length >= SHORTEST_CARD_DIGITS && this.find(digits, verdict).length > 0;
  }

  /** In no order, and they may overlap. */
  find(text: string, verdict: Verdict): Span[] {
    const named = this.withoutAllowed(text, findNamed(text, verdict));
    // All of it, or all but a scheme such as `Bearer`.
    if (verdict !== 'cookie' && named[0]?.[1] === text.length) return named;
    if (verdict === 'url' && text[0] === '/') findInUrl(text, 0, this, named);
    return named.concat(this.findInLayers(text, verdict === 'public' && !/\s/.test(text), MAX_ESCAPE_LAYERS));
  }

  /** The secrets that a command's words hold by position. */
  findInCommand(command: string): Span[] {
    const found: Span[] = [];
    findByPosition(command, found);
    return this.withoutAllowed(command, found);
  }

  holdsSecret(decoded: string): boolean {
    if (this.isInBase64) return false;
    this.isInBase64 = true;
    try {
      return this.findInLayers(decoded, false, 0).length > 0;
    } finally {
      this.isInBase64 = false;
    }
  }

  private findInLayers(text: string, isPublic: boolean, layersLeft: number): Span[] {
    if (!this.isSuspect(text)) return [];
    const found = this.withoutAllowed(text, this.findBuiltIn(text, isPublic));
    this.known.find(text, found);
    for (const pattern of this.patterns) {
      for (const { 0: match, index } of text.matchAll(pattern)) if (match) found.push([index, index + match.length]);
    }
    const inner = layersLeft > 0 ? unescape(text) : undefined;
    return inner ? found.concat(this.findInLayers(inner.text, isPublic, layersLeft - 1).map(inner.sourceOf)) : found;
  }

  private findBuiltIn(text: string, isPublic: boolean): Span[] {
    const file = withoutMargin(text);
    const found = file ? this.findSecrets(file.text, isPublic).map(file.sourceOf) : this.findSecrets(text, isPublic);
    if (this.isPersonal) findPersonal(text, isPublic, found);
    return found;
  }

  private findSecrets(text: string, isPublic: boolean): Span[] {
    const found: Span[] = [];
    const runs = findRuns(text);
    findShapes(text, runs, found);
    findRandom(text, runs, this, found, isPublic);
    findKeyBlocks(text, found);
    findAfterNames(text, this.stems, this, found);
    findInManifests(text, found);
    findByPosition(text, found);
    findInUrls(text, this, found);
    return found;
  }

  private withoutAllowed(text: string, spans: Span[]): Span[] {
    return this.allow.length === 0 ? spans : spans.filter((span) => !this.isAllowed(text.slice(span[0], span[1])));
  }
}

/** As `anyOf`, for sources that each start with a plain character. Grouped by it, they are found faster. */
function anyWord(sources: string[]): RegExp {
  const rests = new Map<string, string[]>();
  for (const source of sources) rests.set(source[0]!, [...(rests.get(source[0]!) ?? []), source.slice(1)]);
  return new RegExp([...rests].map(([first, group]) => `${first}(?:${group.join('|')})`).join('|'));
}
