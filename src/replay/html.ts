// The page as a file. Its top is plain HTML, so the verdict shows at once, and also in previews that run no script.
import { hash } from 'node:crypto';
import { formatReport } from '../postmortem/report.js';
import { printable } from '../printable.js';
import { fill, type Labels, labelsOf } from './labels.js';
import type { ViewSource } from './source.js';
import { storyBeyond, type Verdict, verdictOf } from './verdict.js';
import type { ViewOptions } from './view-model.js';

declare const REPLAY_PAGE_SCRIPT: string;
declare const REPLAY_PAGE_STYLE: string;

/** The page's script builds the view itself, to show times in the reader's zone. */
export interface PageData {
  source: ViewSource;
  options: ViewOptions;
}

/** Further gaps are folded away, so that they do not push the story off the screen. */
const MAX_OPEN_GAPS = 8;

function escaped(text: string): string {
  return printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

/** The browser runs our script and style and nothing else, and fetches nothing. */
function contentPolicy(): string {
  const only = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;
  const own = `script-src ${only(REPLAY_PAGE_SCRIPT)}; style-src ${only(REPLAY_PAGE_STYLE)}`;
  return `default-src 'none'; ${own}; img-src data:; base-uri 'none'; form-action 'none'`;
}

function codeBlock(lines: string[]): string {
  return `<div class="text">${lines.map((line) => `<samp>${escaped(line)}</samp>`).join('\n')}</div>`;
}

function gapsHtml({ gaps }: Verdict, labels: Labels): string {
  if (gaps.length === 0) return '';
  const list = (texts: string[]): string => `<ul>${texts.map((text) => `<li>${escaped(text)}</li>`).join('')}</ul>`;
  const rest = gaps.slice(MAX_OPEN_GAPS);
  const more = `<details><summary>${fill(labels.hiddenRows, { count: rest.length })}</summary>${list(rest)}</details>`;
  return `<div id="gaps"><h2>${labels.gaps}</h2>${list(gaps.slice(0, MAX_OPEN_GAPS))}${rest.length > 0 ? more : ''}</div>`;
}

function linkTo(n: number | null, labels: Labels): string {
  return n === null ? '' : ` <a href="#line-${Number(n)}">${escaped(fill(labels.line, { n }))}</a>`;
}

function listHtml(id: 'leads' | 'waiting', points: Verdict['leads'], labels: Labels): string {
  const items = points.map(({ text, n }) => `<li>${escaped(text)}${linkTo(n, labels)}</li>`);
  return items.length > 0 ? `<div id="${id}"><h2>${labels[id]}</h2><ul>${items.join('')}</ul></div>` : '';
}

function storyHtml(verdict: Verdict, labels: Labels): string {
  const steps = storyBeyond(verdict).map(({ title, text, n, call }) => {
    const said = call !== undefined && verdict.text.includes(text) ? `<code>${escaped(call)}</code>` : escaped(text);
    return `<li><h2>${title}</h2><p>${said}${linkTo(n, labels)}</p></li>`;
  });
  return steps.length > 0 ? `<ol id="story">${steps.join('\n')}</ol>` : '';
}

/** A verdict's second sentence, on how it ended, is set lighter than its first. */
function headlineHtml({ text, story }: Verdict): string {
  const ending = story.slice(1).find((step) => text.endsWith(` ${step.text}`))?.text ?? '';
  return `<h1>${escaped(text.slice(0, text.length - ending.length))}${ending && `<span>${escaped(ending)}</span>`}</h1>`;
}

function verdictHtml(verdict: Verdict, labels: Labels): string {
  const { tone, mark, status, fix, stacks } = verdict;
  const waiting = verdict.waiting.map((text) => ({ text, n: null }));
  return `<section id="summary" class="verdict-${tone}">
<div id="verdict"><span class="mark" aria-hidden="true">${mark}</span>
<div>${status && `<p class="status">${status}</p>`}${headlineHtml(verdict)}</div></div>
${gapsHtml(verdict, labels)}
${storyHtml(verdict, labels)}
${listHtml('leads', verdict.leads, labels)}${listHtml('waiting', waiting, labels)}
${fix ? `<div id="fix"><h2>${labels.whatToChange}</h2><p>${escaped(fix)}</p></div>` : ''}
${stacks.map(({ title, lines }) => `<div class="stack"><h2>${title}</h2>${codeBlock(lines)}</div>`).join('\n')}
</section>`;
}

/** One self-contained page. */
export function replayPage(source: ViewSource, options: ViewOptions = {}): string {
  const labels = labelsOf(source.lang);
  const verdict = verdictOf(source, labels);
  // The page is made to be passed on, and needs neither of these.
  const { host, pid, ...trail } = source.trail;
  const data: PageData = { source: { ...source, trail }, options };
  return `<!doctype html>
<html lang="${source.lang}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>${escaped(verdict.text)} · BLACKBOX</title>
<style>${REPLAY_PAGE_STYLE}</style>
</head>
<body>
<header><p class="brand">BLACKBOX</p>${trail.imported ? `<p id="imported">${labels.chainImported}</p>` : ''}</header>
<main>
${verdictHtml(verdict, labels)}
<noscript>${labels.needsScript}</noscript>
<details id="report"><summary>${labels.report}</summary>${codeBlock(formatReport(source.analysis).split('\n'))}</details>
</main>
<script type="application/json" id="data">${printable(JSON.stringify(data)).replaceAll('<', '\\u003c')}</script>
<script>${REPLAY_PAGE_SCRIPT}</script>
</body>
</html>
`;
}
