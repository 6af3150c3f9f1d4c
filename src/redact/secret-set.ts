import { type Form, plainForms } from './forms.js';
import { detach, type Span } from './marks.js';

/** A shorter value would be found in ordinary words and numbers, and its masks would spell it out. */
export const MIN_SECRET_CHARS = 4;
// Up to this many forms, a search for each is faster than one pass with the index.
const FEW_FORMS = 8;
const BASE64_CHAR = /[\w+/=-]/;

/** Exact secrets, found in a text also where it escapes them. Only those that end alike add to the time. */
export class SecretSet {
  readonly secrets = new Map<string, Form[]>();
  longestChars = 0;
  private shortestChars = Infinity;
  private few: Form[] = [];
  private index: FormIndex | undefined;

  /** Returns the copy that it keeps, if the secret is new. */
  add(given: string, formsOf = plainForms): string | undefined {
    if (given.length < MIN_SECRET_CHARS || this.secrets.has(given)) return undefined;
    const secret = detach(given);
    const forms = formsOf(secret).filter(({ text }) => text.length >= MIN_SECRET_CHARS);
    this.secrets.set(secret, forms);
    if (!this.index && this.few.length + forms.length > FEW_FORMS) this.index = new FormIndex(this.few.splice(0));
    for (const form of forms) {
      if (this.index) this.index.add(form);
      else this.few.push(form);
      this.shortestChars = Math.min(this.shortestChars, form.text.length);
      this.longestChars = Math.max(this.longestChars, form.text.length);
    }
    return secret;
  }

  delete(secret: string): void {
    if (this.index) for (const form of this.secrets.get(secret) ?? []) this.index.delete(form);
    else this.few = this.few.filter((form) => form.secret !== secret);
    this.secrets.delete(secret);
  }

  isIn(text: string): boolean {
    if (text.length < this.shortestChars) return false;
    return this.index ? this.index.search(text) : this.few.some((form) => text.includes(form.text));
  }

  /** Returns the secrets that it found. */
  find(text: string, found: Span[]): string[] {
    if (text.length < this.shortestChars) return [];
    const hits: Hit[] = [];
    this.index?.search(text, hits);
    for (const form of this.few) {
      const { length } = form.text;
      for (let at = text.indexOf(form.text); at >= 0; at = text.indexOf(form.text, at + length)) hits.push([at, form]);
    }
    let reached = 0;
    return hits
      .sort((a, b) => a[0] - b[0])
      .flatMap(([at, { text: form, kind, secret }]) => {
        let [start, end] = [at, at + form.length];
        if (end <= reached || (kind === 'number' && /\d/.test((text[start - 1] ?? '') + (text[end] ?? '')))) return [];
        if (kind === 'base64') {
          // The characters at both edges of base64 mix the secret's bits with its neighbours'.
          while (start > reached && BASE64_CHAR.test(text[start - 1]!) && text[start - 1] !== '=') start--;
          while (BASE64_CHAR.test(text[end] ?? '')) end++;
        }
        found.push([start, (reached = end), 'known']);
        return secret;
      });
  }
}

type Hit = [start: number, form: Form];

const SLOT_BITS = 15;
// A hash of the last four characters, which takes in one character at a time.
const roll = (hash: number, charCode: number): number => ((hash << 7) ^ charCode) & 0xfffffff;
const slotOf = (hash: number): number => Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);

function endingOf({ text }: Form): number {
  let hash = 0;
  for (let at = text.length - MIN_SECRET_CHARS; at < text.length; at++) hash = roll(hash, text.charCodeAt(at));
  return hash;
}

/** Forms by their last four characters, since tokens of one kind start alike. */
class FormIndex {
  private readonly byEnding = new Map<number, Form[]>();
  /** How many endings fall into each slot. It spares nearly every position a look-up in the map. */
  private readonly slots = new Uint16Array(1 << SLOT_BITS);

  constructor(forms: Form[]) {
    for (const form of forms) this.add(form);
  }

  add(form: Form): void {
    const ending = endingOf(form);
    if (this.byEnding.get(ending)?.push(form)) return;
    this.byEnding.set(ending, [form]);
    this.slots[slotOf(ending)]!++;
  }

  delete(form: Form): void {
    const ending = endingOf(form);
    const alike = this.byEnding.get(ending)!;
    alike.splice(alike.indexOf(form), 1);
    if (alike.length > 0) return;
    this.byEnding.delete(ending);
    this.slots[slotOf(ending)]!--;
  }

  /** Without `hits`, it stops at the first form that it meets and returns true. */
  search(text: string, hits?: Hit[]): boolean {
    const { slots } = this;
    for (let end = 1, hash = 0; end <= text.length; end++) {
      hash = roll(hash, text.charCodeAt(end - 1));
      if (slots[slotOf(hash)] === 0) continue;
      for (const form of this.byEnding.get(hash) ?? []) {
        if (!text.endsWith(form.text, end)) continue;
        if (!hits) return true;
        hits.push([end - form.text.length, form]);
      }
    }
    return false;
  }
}
