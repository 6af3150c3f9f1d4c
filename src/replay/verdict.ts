// The top of every form of the replay: the verdict, its parts, and what is wrong with the trail itself.
import type { Break, Trail } from '../chain/trail.js';
import type { Narration } from '../postmortem/narrate.js';
import type { Part, Point, SourceLine } from '../postmortem/parts.js';
import { printable } from '../printable.js';
import { counted, fill, type Labels } from './labels.js';
import type { ViewSource } from './source.js';

export type { Part, Point, SourceLine };

/** `text` says what happened, and `parts` are drawn after it, all of them and in their order. */
export interface Verdict extends Pick<Narration, 'parts' | 'stacks'> {
  ok: boolean | null;
  mark: string;
  tone: 'green' | 'red' | 'yellow';
  /** `Something went wrong`. Empty for a good verdict, which `text` then says by itself. */
  status: string;
  text: string;
  /** A sentence for each break in the chain, and for the entries that a run has lost. */
  gaps: string[];
}

/** `entry 3`, `entries 3–5`. A run's own entries are not numbered in a row, so there a break has a count and no range. */
export function placeOf({ n, lines, inResults }: Break, { runFacts }: Trail, labels: Labels): string {
  if (inResults) return labels.keptResults;
  // Lines count from 1.
  if (n === 0) return labels.header;
  const several = runFacts ? labels.linesFrom : labels.lineRange;
  return fill(lines > 1 ? several : labels.line, { n, count: lines, last: n + lines - 1 });
}

function lookOf({ narration, trail }: ViewSource, labels: Labels): Pick<Verdict, 'mark' | 'tone' | 'status'> {
  const { ok } = narration.verdict;
  if (ok === false) return { mark: '✕', tone: 'red', status: labels.verdictBad };
  if (ok === null) return { mark: '?', tone: 'yellow', status: labels.verdictUnknown };
  // Lines that were changed or removed could have held anything, so they earn no tick.
  if (!trail.chain.ok) return { mark: '?', tone: 'yellow', status: labels.verdictDamaged };
  return { mark: '✓', tone: 'green', status: '' };
}

function breakSentences(trail: Trail, labels: Labels): string[] {
  return trail.chain.breaks.map((gap) => {
    const sentence = fill(labels[`break-${gap.cause}`], { place: placeOf(gap, trail, labels) });
    return sentence[0]!.toUpperCase() + sentence.slice(1);
  });
}

export function runLossSentences({ runFacts }: Trail, labels: Labels): string[] {
  const { dropped, incomplete } = runFacts ?? {};
  return [
    ...(dropped
      ? [printable(fill(labels.runDropped, { ...dropped, lines: counted(labels, 'lines', dropped.lines) }))]
      : []),
    ...(incomplete ? [labels.runIncomplete] : []),
  ];
}

export function verdictOf(source: ViewSource, labels: Labels): Verdict {
  const { verdict, parts, stacks } = source.narration;
  return {
    ...{ ...lookOf(source, labels), ...verdict, parts, stacks },
    gaps: [...breakSentences(source.trail, labels), ...runLossSentences(source.trail, labels)],
  };
}
