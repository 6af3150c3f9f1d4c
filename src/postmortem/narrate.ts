// A diagnosis in plain sentences, for a person who has never seen this tool.
import { Events } from '../chain/events.js';
import type { Trail } from '../chain/trail.js';
import {
  type Analysis,
  analysisOf,
  type AnalyzeOptions,
  leadsIn,
  type Verdict,
  verdictOf,
  waitingIn,
} from './analyze.js';
import { diagnose } from './diagnose.js';
import { checkedFixes } from './fix.js';
import { retriesIn } from './retries.js';
import { waitsOf } from './waits.js';
import { type Lang, PHRASES } from './words/index.js';
import { duration } from './words/text.js';

export interface StoryPart {
  /** What happened, what the bot did about it, or how it ended. */
  part: 'failed' | 'next' | 'ended';
  text: string;
  /** The `n` of the lines that it rests on. Some may have left the ring. */
  lines: number[];
}

export interface Narration {
  verdict: Verdict;
  /** In order. Empty if no fact stands. */
  story: StoryPart[];
  leads: Analysis['leads'];
  waiting: Analysis['waiting'];
  /** `null` if there is nothing to change. */
  fix: string | null;
}

/** The analysis of a trail, and the same in `lang` for a person. The waits are those of `later`, if it has any. */
export function narrate(
  trail: Trail,
  lang: Lang,
  { fixes, later }: AnalyzeOptions & { later?: Trail } = {},
): Narration & { analysis: Analysis } {
  const [diagnosis, say] = [diagnose(trail, checkedFixes(fixes)), PHRASES[lang]];
  const waits = later ? waitsOf(new Events(later)) : [];
  if (waits.length > 0) diagnosis.waits = waits;
  const { events, fact, what, ended, freeze, fix } = diagnosis;
  const story: StoryPart[] = fact ? [{ part: 'failed', text: what(say), lines: fact.lines }] : [];
  const retries = retriesIn(events, fact?.cause?.streak ?? []);
  if (retries.length > 0) {
    const text = say.retried(retries.length, retries.filter(({ ignored }) => ignored).length);
    story.push({ part: 'next', text, lines: retries.map(({ call }) => call.n) });
  }
  if (fact && ended) story.push({ part: 'ended', text: ended(say), lines: fact.stopped && freeze ? [freeze.n] : [] });
  return {
    analysis: analysisOf(trail, diagnosis),
    verdict: verdictOf(diagnosis, say),
    story,
    leads: leadsIn(diagnosis, say),
    waiting: waitingIn(diagnosis, say),
    fix: fix ? asSentence(fix.text(say)) : null,
  };
}

/** The lines that a person reads first. */
export function openingLines({ verdict, leads, waiting }: Omit<Narration, 'story' | 'fix'>, lang: Lang): string[] {
  const say = PHRASES[lang];
  return [verdict.text, ...leads.map(({ text }) => say.lead(text)), ...waiting.map(({ text }) => say.waiting(text))];
}

/** The English fix is worded for the report's last line, which uses the names of a line's keys. */
function asSentence(fix: string): string {
  const plain = fix
    .replace(/\b(at|after) n (\d+)/g, '$1 line $2')
    .replace(/\bretry_after_ms \((\d+)\)/g, (_, ms: string) => duration(Number(ms)));
  return /[.!?]$/.test(plain) ? plain : `${plain}.`;
}
