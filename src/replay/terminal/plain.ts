import { partsText } from '../../postmortem/parts.js';
import { paint } from '../spans.js';
import type { Span } from '../tones.js';
import { listing, type ReplayView } from '../view-model.js';
import { cardBody, cardTitle, definitionLines, headerLines, timelineLines, verdictLines } from './blocks.js';
import { tableLines } from './table.js';

const TIMELINE_COLUMNS = 100;

/** The report's root and what followed it, for a trail in which something happened. */
function postmortemLines({ postmortem, verdict, labels }: ReplayView): Span[][] {
  if (!postmortem || (verdict.ok && postmortem.root === labels.none)) return [];
  return definitionLines(
    (['root', 'then'] as const).map((term) => [{ text: labels[term] }, [postmortem[term]]]),
    Infinity,
  );
}

/** The verdict and the latest incident, for a pipe: no colour, and no line of it is wrapped, so that it can be searched. */
export function plainText(view: ReplayView): string {
  const current = view.incidents.length - 1;
  const incident = view.incidents[current];
  const { title, rows } = listing(view, current);
  const listed = rows.map((index) => view.rows[index]!);
  const card = incident ? [cardTitle(view, incident, Infinity), ...cardBody(view, incident, Infinity)] : [];
  const blocks: Span[][][] = [
    verdictLines(view, Infinity),
    partsText(view.verdict.parts)
      .slice(1)
      .map((text) => [{ text }]),
    headerLines(view, TIMELINE_COLUMNS),
    timelineLines(view, current, TIMELINE_COLUMNS),
    [[{ text: title }], ...tableLines(listed, Infinity, view.labels)],
    card.map((line) => [{ text: '┃ ' }, ...line]),
    postmortemLines(view),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map((line) => `${paint(line, false).trimEnd()}\n`).join(''))
    .join('\n');
}
