// An incident to paste into a bug report. Recorded text stands only in plain words, code spans and code blocks.
// Backslash escapes would not do: GitHub finds mentions, issue numbers and addresses in the text after it has removed them.
import type { Trail } from '../chain/trail.js';
import { printable } from '../printable.js';
import { fill, tokensText } from './labels.js';
import type { Row } from './rows.js';
import { type SourceOptions, viewSource, type ViewSource } from './source.js';
import { buildView, type ReplayView } from './view-model.js';

const CALLS_BEFORE = 3;
const MAX_CALLS = 12;
const MAX_GAPS = 3;
const MAX_STACK_LINES = 5;

/** Letters, digits and punctuation that no Markdown reads, with a hyphen only between letters and a dot only in a number. */
const PLAIN_WORD = /^(?:[\p{L}\p{M}\p{N}(),;"'?%…–“”]|(?<=\p{L})-(?=\p{L})|(?<=\d)\.(?=\d+$))*$/u;
const COMMIT_HASH = /(?=\d*[a-f])[\da-f]{7}|\d{7}/i;
/** Korean puts a particle straight after a word, or after its closing bracket. */
const PUNCTUATED = /^([("']*)([^]*?)([)"',;.:]*(?:[가-힣]{1,4}[,;.]?)?)$/;

function fenceFor(text: string, least: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(least, longest + 1));
}

function code(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = text.includes('`') ? ' ' : '';
  return `${fence}${padding}${text}${padding}${fence}`;
}

/** A sentence that may hold recorded text. Each word that Markdown or GitHub could act on becomes a code span. */
function prose(sentence: string): string {
  return printable(sentence).replace(/[^ ]+/g, (word) => {
    const [, before, inner, after] = PUNCTUATED.exec(word)!;
    return PLAIN_WORD.test(inner!) && !COMMIT_HASH.test(inner!) ? word : `${before}${code(inner!)}${after}`;
  });
}

function codeBlock(lines: string[]): string {
  const text = lines.map(printable).join('\n');
  const fence = fenceFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

/** The root, the calls just before it, and the lines that the verdict rests on. Without a root, the latest calls. */
function rowsThatMatter({ rows, incidents, latest }: ReplayView, { analysis }: ViewSource): number[] {
  const cited = new Set(Object.values(analysis.evidence).flat());
  const evidence = rows.flatMap(({ n, lastN, root }, index) =>
    root || cited.has(n) || cited.has(lastN) ? [index] : [],
  );
  const before = incidents.find(({ root }) => root)?.before ?? (rows.some(({ root }) => root) ? [] : latest);
  const all = [...new Set([...before, ...evidence])].sort((a, b) => a - b);
  if (all.length <= MAX_CALLS) return all;
  const root = all.filter((index) => rows[index]!.root);
  return [...new Set([...all.slice(0, MAX_CALLS - 5), ...root, ...all.slice(-4)])].sort((a, b) => a - b);
}

function callLine(row: Row, { labels }: ReplayView): string {
  const cells = [
    `#${row.shownN}`,
    row.at.slice(11, 23),
    row.badge.text,
    row.description.text,
    `${row.outcome.mark} ${row.outcome.text}`,
    row.latency,
    row.tokens && tokensText(labels, row.tokens),
    row.run !== null && fill(labels.run, { run: row.run }),
    row.root && `◆ ${labels.rootCause}`,
  ];
  return cells.filter(Boolean).join('  ');
}

/** Each message is given once: under the root, or else under the first call that has it. */
function callLines(view: ReplayView, indexes: number[]): string[] {
  const messages = new Map(view.incidents.map(({ row, message }) => [row, message]));
  const given = new Set(['', view.incidents.find(({ root }) => root)?.message]);
  return indexes.flatMap((index, position) => {
    const message = messages.get(index) ?? '';
    const isNew = view.rows[index]!.root ? message !== '' : !given.has(message);
    given.add(message);
    const skipped = position === 0 ? 0 : index - indexes[position - 1]! - 1;
    return [
      ...(skipped > 0 ? [`… ${fill(view.labels.hiddenRows, { count: skipped })}`] : []),
      callLine(view.rows[index]!, view),
      ...(isNew ? [`    ${message}`] : []),
    ];
  });
}

/** The verdict, the story, the fix, the calls that matter and the chain's head, in about one screen. No final newline. */
export function incidentMarkdown(trail: Trail, options: SourceOptions = {}): string {
  const source = viewSource(trail, options);
  const view = buildView(source, { before: CALLS_BEFORE });
  const { verdict, labels, counts, chain } = view;
  const story = verdict.story.filter(({ text }) => !verdict.text.includes(text));
  const moreGaps =
    verdict.gaps.length > MAX_GAPS ? [fill(labels.hiddenRows, { count: verdict.gaps.length - MAX_GAPS })] : [];
  const points = [
    ...story.map(({ title, text }) => [title, text]),
    ...verdict.leads.map(({ text }) => [labels.lead, text]),
    ...verdict.waiting.map((text) => [labels.waiting, text]),
    [labels.whatToChange, verdict.fix],
    [labels.gaps, [...verdict.gaps.slice(0, MAX_GAPS), ...moreGaps].join(' ')],
  ].flatMap(([title, text]) => (text ? [`- **${title}:** ${prose(text)}`] : []));
  const calls = callLines(view, rowsThatMatter(view, source));
  const about = [
    `${labels.session} ${code(view.session)}`,
    view.run !== null && fill(labels.run, { run: code(view.run) }),
    code(printable(source.trail.at)),
    counts.calls,
    counts.tokens,
    chain.text,
    `${labels.head} ${code(printable(trail.head))}`,
  ];
  return [
    `**${labels.verdict}:** ${prose(verdict.text)}`,
    points.join('\n'),
    ...verdict.stacks.map(({ title, lines }) => `${title}:\n\n${codeBlock(lines.slice(0, MAX_STACK_LINES))}`),
    calls.length > 0 && `${labels.callsThatMatter}:\n\n${codeBlock(calls)}`,
    `BLACKBOX · ${about.filter(Boolean).join(' · ')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
