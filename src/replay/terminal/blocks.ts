// The blocks of the screen, each as lines of at most `columns`.
import { type Part, pointText, sourceText } from '../../postmortem/parts.js';
import type { Incident } from '../incidents.js';
import { fill } from '../labels.js';
import { whenOf } from '../rows.js';
import { cutLine, fit, gap, widthOf, wrap } from '../spans.js';
import { timelineOf } from '../timeline.js';
import type { Span } from '../tones.js';
import { noIncidentText, type ReplayView } from '../view-model.js';
import { badgeSpan, descriptionSpans, rootSpan } from './table.js';

const MAX_GAPS = 3;

export const dim = (text: string): Span => ({ text, tone: 'dim' });
const red = (text: string): Span => ({ text, tone: 'red' });

/** `left` and `right` at the two ends of a line. If both do not fit, `left` is cut. */
export function leftAndRight(left: Span[], right: Span[], columns: number): Span[] {
  return [...fit(left, columns - widthOf(right) - 2), gap(2), ...right];
}

/** The verdict, and under it the gaps in the trail. */
export function verdictLines({ verdict: { mark, tone, text, gaps }, labels }: ReplayView, columns: number): Span[][] {
  const more = gaps.length > MAX_GAPS ? [fill(labels.hiddenRows, { count: gaps.length - MAX_GAPS })] : [];
  const marked = (sign: Span, words: string, style: Omit<Span, 'text'>): Span[][] =>
    wrap(words, columns - 2).map((line, index) => [index === 0 ? sign : gap(2), { text: line, ...style }]);
  const gapText = [...gaps.slice(0, MAX_GAPS), ...more].join(' ');
  return [
    ...marked({ text: `${mark} `, tone, bold: true }, text, { bold: true }),
    ...(gapText ? marked({ text: '! ', tone: 'yellow' }, gapText, { tone: 'yellow' }) : []),
  ];
}

/** Source is cut, since wrapping would lose its shape. */
function besideTitles(parts: Part[], columns: number): Span[][] {
  const items = parts.map(({ name, title, points }): Definition => [
    name === 'fix' ? { text: title, tone: 'green', bold: true } : dim(title),
    points.flatMap((point) => [pointText(point) || [], ...sourceText(point.source).map((text) => ({ text }))].flat()),
  ]);
  return definitionLines(items, columns - 2).map((line) => [gap(2), ...line]);
}

/**
 * All the parts if they fit in `height`. Else a place keeps only its marked line, and then only the code and the fix
 * stay. `left` has the titles of the others.
 */
export function partLines(
  { verdict: { parts } }: ReplayView,
  columns: number,
  height: number,
): { lines: Span[][]; left: string[] } {
  const brief = parts.map((part) => ({
    ...part,
    points: part.points.map((point) => ({ ...point, source: point.source?.filter(({ isMarked }) => isMarked) })),
  }));
  const least = brief.flatMap((part) => {
    const { source } = part.points[0]!;
    return source ? { ...part, points: [{ text: '', n: null, source }] } : part.name === 'fix' ? part : [];
  });
  const shown = [parts, brief].find((each) => besideTitles(each, columns).length <= height) ?? least;
  const left = parts.filter(({ name }) => !shown.some((part) => part.name === name));
  return { lines: besideTitles(shown, columns), left: left.map(({ title }) => title) };
}

export function headerLines(view: ReplayView, columns: number): Span[][] {
  const { labels, counts, chain, incidents } = view;
  const subject = view.run === null ? view.reason : fill(labels.run, { run: view.run });
  const title: Span[] = [{ text: 'BLACKBOX', bold: true }, dim(' · '), { text: subject }];
  const tally: Span[] = [dim(`${counts.calls} · `), { text: counts.incidents, tone: incidents[0] ? 'yellow' : 'dim' }];
  const more = [counts.runs, counts.tokens].filter(Boolean).join(' · ');
  return [
    leftAndRight(title, [{ text: chain.text, tone: chain.tone }], columns),
    leftAndRight([dim(`${view.at} · ${labels.session} ${view.session}`)], tally, columns),
    ...(more ? [[dim(more)]] : []),
  ];
}

/** The track between its first and last time, and under it the pointer to incident number `current`. */
export function timelineLines(view: ReplayView, current: number, columns: number): Span[][] {
  const times = [view.rows.find(({ time }) => time), view.rows.findLast(({ time }) => time)];
  const [start, end] = times.map((row) => dim(row ? whenOf(row) : ' '.repeat(8))) as [Span, Span];
  const inset = widthOf([start]) + 1;
  const { cells, pointers } = timelineOf(view.rows, view.incidents, Math.max(1, columns - 2 * inset));
  const track = [start, gap(1), ...cells, gap(1), end];
  const incident = view.incidents[current];
  if (!incident)
    return [track, [gap(inset), { text: noIncidentText(view), tone: view.verdict.tone === 'green' ? 'green' : 'dim' }]];

  const at = inset + pointers[current]!;
  const heading: Span = { text: incident.heading, bold: true };
  const needed = widthOf([heading]) + 1;
  const fitsRight = at + 1 + needed <= columns;
  return [track, fitsRight ? [gap(at), red('▲ '), heading] : [gap(at - needed), heading, red(' ▲')]];
}

export function cardTitle({ labels }: ReplayView, { title, root }: Incident, columns: number): Span[] {
  const mark = root ? [gap(2), rootSpan(labels)] : [];
  return [...cutLine([{ text: title, tone: 'red', bold: true }], columns - widthOf(mark)), ...mark];
}

export function cardBody({ rows }: ReplayView, incident: Incident, columns: number): Span[][] {
  const row = rows[incident.row]!;
  const badge = badgeSpan(row.badge, Math.floor(columns / 2));
  return [
    [badge, gap(1), ...descriptionSpans(row, columns - widthOf([badge]) - 1)],
    ...incident.messageLines.flatMap((line) => wrap(line, columns)).map((text) => [red(text)]),
    [dim(incident.facts.join(' · '))],
  ];
}

export function cardLines(view: ReplayView, incident: Incident, columns: number): Span[][] {
  const title = cardTitle(view, incident, columns - 6);
  const rule = (length: number): string => '─'.repeat(Math.max(0, length));
  return [
    [red('╭─ '), ...title, red(` ${rule(columns - widthOf(title) - 5)}╮`)],
    ...cardBody(view, incident, columns - 4).map((line) => [red('│ '), ...fit(line, columns - 4), red(' │')]),
    [red(`╰${rule(columns - 2)}╯`)],
  ];
}

export type Definition = [term: Span, lines: (string | Span)[]];

/** Each term, with its lines beside it. A text is wrapped, and a span is cut. */
export function definitionLines(items: Definition[], columns: number): Span[][] {
  const inset = Math.min(Math.max(...items.map(([term]) => widthOf([term]))), Math.floor(columns / 3));
  const room = columns - inset - 2;
  return items.flatMap(([term, lines]) =>
    lines
      .flatMap((line) =>
        typeof line === 'string' ? wrap(line, room).map((text) => [{ text }]) : [cutLine([line], room)],
      )
      .map((spans, index) => [...fit(index === 0 ? [term] : [], inset), gap(2), ...spans]),
  );
}
