// The top of every form of the replay: the verdict, the story, the fix, and what is wrong with the trail itself.
import type { Entry } from '../chain/entry.js';
import type { Break, Trail } from '../chain/trail.js';
import { printable, shorten } from '../printable.js';
import { badgeOf } from './badge.js';
import { describe, MAX_CODE_CHARS } from './describe.js';
import { counted, fill, type Labels } from './labels.js';
import type { ViewSource } from './source.js';
import { keptLines } from './whole-line.js';

export interface StoryStep {
  title: string;
  text: string;
  /** A line that shows it, if the trail still holds one. */
  n: number | null;
  /** The root's call, such as `move to=e4 → RATE_LIMITED`. It can stand in for a `text` that the verdict has given already. */
  call?: string;
}

export interface Verdict {
  ok: boolean | null;
  mark: string;
  tone: 'green' | 'red' | 'yellow';
  /** `Something went wrong`. Empty for a good verdict, which `text` then says by itself. */
  status: string;
  text: string;
  /** What failed first, what the bot did next and how it ended, each if the trail tells. */
  story: StoryStep[];
  /** What is wrong or odd but is tied to nothing, each with a line that shows it if the trail still holds one. */
  leads: Pick<StoryStep, 'text' | 'n'>[];
  waiting: string[];
  fix: string | null;
  /** A sentence for each break in the chain, and for the lines that a run has lost. */
  gaps: string[];
  /** Where the event loop was blocked, and who called `process.exit`. */
  stacks: { title: string; lines: string[] }[];
}

/** `line 3`, `lines 3–5`. A run's own lines are not numbered in a row, so there a break has a count and no range. */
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

type KeptLine = Partial<Entry> & Pick<Entry, 'tool' | 'kind' | 'args'>;

function callText(line: KeptLine): string {
  const code =
    line.ok === false && (line.code ?? null) !== null
      ? `→ ${shorten(printable(String(line.code)), MAX_CODE_CHARS)}`
      : '';
  return [badgeOf(line).text, describe(line).text, code].filter(Boolean).join(' ');
}

function storyOf(
  { narration, analysis: { root } }: ViewSource,
  held: Map<number, KeptLine>,
  labels: Labels,
): StoryStep[] {
  // Where the trail cannot tell, no call is shown as the one that failed.
  const rootLine = root && narration.verdict.ok !== null && held.get(root.n);
  return narration.story.map(({ part, text, lines }) => ({
    title: labels[`story-${part}`],
    text: printable(text),
    n: lines.find((n) => held.has(n)) ?? null,
    ...(part === 'failed' && rootLine && rootLine.tool === root.tool && { n: root.n, call: callText(rootLine) }),
  }));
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

function stacksOf({ trail }: ViewSource, labels: Labels): Verdict['stacks'] {
  const stacks = [
    [labels.blockedAt, trail.stack ?? (trail.block?.ended ? undefined : trail.block?.stack)],
    [labels.exitedAt, trail.ending?.code ? trail.ending.stack : undefined],
  ] as const;
  return stacks.flatMap(([title, stack]) =>
    typeof stack === 'string' && stack.trim()
      ? [
          {
            title,
            lines: stack
              .trim()
              .split(/\s*\n\s*/)
              .map(printable),
          },
        ]
      : [],
  );
}

export function verdictOf(source: ViewSource, labels: Labels): Verdict {
  const { verdict, leads, waiting, fix } = source.narration;
  const held = new Map(keptLines(source.trail).map((line) => [line.n, line]));
  return {
    ...lookOf(source, labels),
    ok: verdict.ok,
    text: printable(verdict.text),
    story: storyOf(source, held, labels),
    waiting: waiting.map(({ text }) => printable(text)),
    leads: leads.map(({ text, lines }) => ({ text: printable(text), n: lines.findLast((n) => held.has(n)) ?? null })),
    fix: fix ? printable(fix) : null,
    gaps: [...breakSentences(source.trail, labels), ...runLossSentences(source.trail, labels)],
    stacks: stacksOf(source, labels),
  };
}

/** The story, or nothing if it would only say the verdict again. */
export function storyBeyond({ story, text }: Verdict): StoryStep[] {
  return story.some((step) => step.call !== undefined || !text.includes(step.text)) ? story : [];
}
