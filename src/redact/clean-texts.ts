import type { KnownSecrets } from './known.js';
import { detach } from './marks.js';
import type { Verdict } from './rules/names.js';

const MAX_TEXTS = 256;
const MAX_TEXT_CHARS = 400;

/** Recent short texts in which the rules found nothing. A bot repeats its URLs, statements and messages. */
export class CleanTexts {
  private readonly verdicts = new Map<string, Verdict>();
  private learnedCount = 0;

  constructor(private readonly known: KnownSecrets) {}

  has(text: string, verdict: Verdict): boolean {
    // Any of them may hold a secret that has become known since, also in an escaped form.
    if (this.learnedCount !== this.known.learnedCount) this.clear();
    return text.length <= MAX_TEXT_CHARS && this.verdicts.get(text) === verdict;
  }

  add(text: string, verdict: Verdict): void {
    if (text.length > MAX_TEXT_CHARS) return;
    if (this.verdicts.size >= MAX_TEXTS) this.clear();
    this.verdicts.set(detach(text), verdict);
  }

  private clear(): void {
    this.verdicts.clear();
    this.learnedCount = this.known.learnedCount;
  }
}
