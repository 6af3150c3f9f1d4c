// The top of the page: the verdict, its parts, and the report's four lines.
import { formatReport } from '../postmortem/report.js';
import { escaped, type Linker, linkerOf } from './html-text.js';
import { fill, type Labels } from './labels.js';
import type { ViewSource } from './source.js';
import { type Part, type SourceLine, type Verdict, verdictOf } from './verdict.js';

/** Further items are folded away, so that they do not push the rest off the screen. */
const MAX_OPEN_ITEMS = 5;

export function listHtml(items: string[], labels: Labels): string {
  const list = (some: string[]): string => `<ul>${some.map((item) => `<li>${item}</li>`).join('\n')}</ul>`;
  const rest = items.slice(MAX_OPEN_ITEMS);
  const more = `<details><summary>${fill(labels.hiddenRows, { count: rest.length })}</summary>${list(rest)}</details>`;
  return list(items.slice(0, MAX_OPEN_ITEMS)) + (rest.length > 0 ? more : '');
}

function codeBlock(lines: string[]): string {
  return `<div class="text">${lines.map((line) => `<samp>${line}</samp>`).join('\n')}</div>`;
}

function sourceHtml(source: SourceLine[]): string {
  const rows = source.map(({ line, text, isMarked }) => {
    const tag = isMarked ? 'mark' : 'span';
    return `<${tag}><i>${Number(line)}</i><code>${escaped(text)}</code></${tag}>`;
  });
  return `<div class="source">${rows.join('\n')}</div>`;
}

function partHtml({ name, title, points }: Part, linked: Linker, labels: Labels): string {
  const items = points.map(({ text, n, source }) => linked(text, n) + (source ? sourceHtml(source) : ''));
  return `<div id="${name}"><h2>${escaped(title)}</h2>${listHtml(items, labels)}</div>`;
}

function stacksHtml({ stacks }: Verdict, isFirstOpen: boolean): string {
  const all = stacks.map(
    ({ title, lines }, index) =>
      `<details${isFirstOpen && index === 0 ? ' open' : ''}><summary>${escaped(title)}</summary>${codeBlock(lines.map(escaped))}</details>`,
  );
  return all.length > 0 ? `<div class="stack">${all.join('\n')}</div>` : '';
}

/** The first sentence is set bolder than the rest. A message in brackets may hold full stops of its own. */
function headlineHtml(text: string, linked: Linker): string {
  const isOutsideBrackets = (start: string): boolean => start.split('(').length <= start.split(')').length;
  const end = [...text.matchAll(/\. /g)].find(({ index }) => isOutsideBrackets(text.slice(0, index)))?.index;
  if (end === undefined) return `<h1>${linked(text)}</h1>`;
  return `<h1>${linked(text.slice(0, end + 2))}<span>${linked(text.slice(end + 2))}</span></h1>`;
}

/** `index` is the trail's number in the page. */
export function summaryHtml(source: ViewSource, index: number, labels: Labels): string {
  const verdict = verdictOf(source, labels);
  const { tone, mark, status, text, gaps, parts } = verdict;
  const linked = linkerOf(source.trail, index, labels);
  const blocks = parts.map((part) => partHtml(part, linked, labels));
  const hasPlace = parts[0]?.name === 'place';
  blocks.splice(Number(hasPlace), 0, stacksHtml(verdict, !hasPlace));
  const gapItems = gaps.map((gap) => linked(gap));
  const report = formatReport(source.analysis).split('\n');
  return `<section id="summary" class="verdict-${tone}" tabindex="-1">
<div id="verdict"><span class="mark" aria-hidden="true">${mark}</span>
<div>${status && `<p class="status">${status}</p>`}${headlineHtml(text, linked)}</div></div>
${gaps.length > 0 ? `<div id="gaps"><h2>${labels.gaps}</h2>${listHtml(gapItems, labels)}</div>` : ''}
${blocks.join('\n')}
<div id="report"><h2>${labels.report}</h2>${codeBlock(report.map((line) => linked(line)))}</div>
</section>`;
}
