// An incident to paste into a bug report. Recorded text stands only in plain words, code spans and code blocks.
// Backslash escapes would not do: GitHub finds mentions, issue numbers and addresses in the text after it has removed them.
import type { Trail } from '../chain/trail.js';
import { isObject } from '../chain/json.js';
import { type Part, pointText, sourceText } from '../postmortem/parts.js';
import { formatReport } from '../postmortem/report.js';
import { PHRASES } from '../postmortem/words/index.js';
import { printable, shorten } from '../printable.js';
import { packageVersions } from '../snapshot/source-lines.js';
import { fill, tokensText } from './labels.js';
import type { Row } from './rows.js';
import { viewSource, type ViewSource } from './source.js';
import { buildView, type ReplayView } from './view-model.js';

/** The incident's run, with its input as text if that was kept. */
interface SavedRun {
  trail: Trail;
  input?: string;
}

const CALLS_BEFORE = 5;
const [MAX_CALLS, MAX_RUN_CALLS] = [12, 30];
const MAX_GAPS = 3;
const MAX_INPUT_CHARS = 2000;
const [MAX_VERSIONS, MAX_VERSION_CHARS] = [12, 100];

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

/** The root, the calls just before it, and the entries that the verdict rests on. Where no root has failed, the latest calls. */
function rowsThatMatter({ rows, incidents, latest }: ReplayView, { analysis }: ViewSource): number[] {
  const cited = new Set(Object.values(analysis.evidence).flat());
  const evidence = rows.flatMap(({ n, lastN, root }, index) =>
    root || cited.has(n) || cited.has(lastN) ? [index] : [],
  );
  const before = incidents.find(({ root }) => root)?.before ?? latest;
  return [...before, ...evidence];
}

/** In order. Of too many, the first, the root and the last. */
function atMost(count: number, indexes: number[], { rows }: ReplayView): number[] {
  const all = [...new Set(indexes)].sort((a, b) => a - b);
  const half = count / 2;
  return all.filter((index, position) => position < half || position >= all.length - half || rows[index]!.root);
}

function callLine(row: Row, { labels, run }: ReplayView): string {
  const cells = [
    `#${row.shownN}`,
    row.at.slice(11, 23),
    row.badge.text,
    row.description.text,
    `${row.outcome.mark} ${row.outcome.text}`,
    row.latency,
    row.tokens && tokensText(labels, row.tokens),
    row.run !== null && row.run !== run && fill(labels.run, { run: row.run }),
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

function partBlocks({ name, title, points }: Part): string[] {
  const texts = points.map((point) => prose(pointText(point)));
  if (name !== 'place' && points.length > 1) return [`**${title}:**`, texts.map((text) => `- ${text}`).join('\n')];
  return points.flatMap(({ source }, index) => [
    `${index === 0 ? `**${title}:** ` : ''}${texts[index]}`,
    ...(source ? [codeBlock(sourceText(source))] : []),
  ]);
}

/** Those that the bot's process recorded, and never this one's. */
function versionsOf(trail: Trail, frames: string[]): string[] {
  const recorded = Object.entries(isObject(trail.versions) ? trail.versions : {});
  const texts = [...recorded, ...packageVersions(trail, frames)].flatMap(([name, version]) =>
    typeof version === 'string' ? code(shorten(printable(`${name} ${version}`), MAX_VERSION_CHARS)) : [],
  );
  return [...new Set(texts)].slice(0, MAX_VERSIONS);
}

function callsBlocks(view: ReplayView, source: ViewSource, runTrail: Trail | undefined): string[] {
  const [ofRun, { lang, analysis }] = [runTrail && viewSource(runTrail, { lang: view.lang }), source];
  const shown = ofRun ? buildView({ ...ofRun, analysis }) : view;
  const isWhole = shown.run !== null;
  const indexes = isWhole ? [...shown.rows.keys()] : rowsThatMatter(view, source);
  const lines = callLines(shown, atMost(isWhole ? MAX_RUN_CALLS : MAX_CALLS, indexes, shown));
  const title = isWhole ? PHRASES[lang].markdown.calls : view.labels.callsThatMatter;
  return lines.length > 0 ? [`**${title}:**`, codeBlock(lines)] : [];
}

/** What every output says, and then what it takes to fix the bug without the trail. No final newline. */
export function incidentMarkdown(source: ViewSource, run?: SavedRun): string {
  const { trail } = source;
  const view = buildView(source, { before: CALLS_BEFORE });
  const { verdict, labels, counts, chain, lang } = view;
  const titles = PHRASES[lang].markdown;
  const moreGaps =
    verdict.gaps.length > MAX_GAPS ? [fill(labels.hiddenRows, { count: verdict.gaps.length - MAX_GAPS })] : [];
  const gaps = [...verdict.gaps.slice(0, MAX_GAPS), ...moreGaps].join(' ');
  const frames = verdict.stacks.flatMap(({ lines }) => lines);
  const versions = versionsOf(trail, frames);
  const about = [
    view.run !== null && fill(labels.run, { run: code(view.run) }),
    counts.calls,
    counts.tokens,
    chain.text,
    `${labels.head} ${code(printable(trail.head))}`,
  ];
  return [
    `**${labels.verdict}:** ${prose(verdict.text)}`,
    gaps && `**${labels.gaps}:** ${prose(gaps)}`,
    ...verdict.parts.flatMap(partBlocks),
    codeBlock(formatReport(source.analysis).split('\n')),
    ...verdict.stacks.flatMap(({ title, lines }) => [`**${prose(title)}:**`, codeBlock(lines)]),
    ...(run?.input ? [`**${titles.input}:**`, codeBlock([shorten(run.input, MAX_INPUT_CHARS)])] : []),
    ...callsBlocks(view, source, run?.trail),
    versions.length > 0 && `**${titles.versions}:** ${versions.join(', ')}`,
    `BLACKBOX · ${about.filter(Boolean).join(' · ')}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}
