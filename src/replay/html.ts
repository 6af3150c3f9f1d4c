// The page as a file. Its top is plain HTML, so the verdict shows at once, and also in previews that run no script.
import { hash } from 'node:crypto';
import { printable } from '../printable.js';
import { type Folder, folderHtml } from './html-folder.js';
import { summaryHtml } from './html-summary.js';
import { escaped } from './html-text.js';
import { labelsOf } from './labels.js';
import type { ViewSource } from './source.js';
import type { ViewOptions } from './view-model.js';

declare const REPLAY_PAGE_SCRIPT: string;
declare const REPLAY_PAGE_STYLE: string;

/** The page's script builds the view itself, to show times in the reader's zone. */
export interface PageData {
  /** The page's own trail, and then those of its folder that it holds. */
  sources: ViewSource[];
  options: ViewOptions;
}

/** What the folder's other trails may add to the page. */
const MAX_OTHERS_CHARS = 2_000_000;

/** The browser runs our script and style and nothing else, and fetches nothing. */
function contentPolicy(): string {
  const only = (source: string): string => `'sha256-${hash('sha256', source, 'base64')}'`;
  const own = `script-src ${only(REPLAY_PAGE_SCRIPT)}; style-src ${only(REPLAY_PAGE_STYLE)}`;
  return `default-src 'none'; ${own}; img-src data:; base-uri 'none'; form-action 'none'`;
}

/** The page is made to be passed on, so it holds only what it draws. What a process remembers may be of other runs. */
function jsonOf(source: ViewSource): string {
  const { host, pid, loggedErrors, failedRequests, failingTools, watchedCalls, silences, ...rest } = source.trail;
  const { waits, heapGrowth, builtFiles, ...trail } = rest;
  return printable(JSON.stringify({ ...source, trail })).replaceAll('<', '\\u003c');
}

/** One self-contained page. It holds as many of the folder's other trails as fit. */
export function replayPage(source: ViewSource, options: ViewOptions = {}, folder?: Folder): string {
  const labels = labelsOf(source.lang);
  const held = new Map([[source, jsonOf(source)]]);
  let room = MAX_OTHERS_CHARS;
  for (const other of folder?.listed.slice(1) ?? []) {
    const json = jsonOf(other.source);
    if (json.length > room) continue;
    held.set(other.source, json);
    room -= json.length;
  }
  const sources = [...held.keys()];
  const [summary, ...others] = sources.map((each, index) => summaryHtml(each, index, labels));
  return `<!doctype html>
<html lang="${source.lang}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${contentPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<title>${escaped(source.narration.verdict.text)} · BLACKBOX</title>
<style>${REPLAY_PAGE_STYLE}</style>
</head>
<body>
<header><p class="brand">BLACKBOX</p><p id="imported">${source.trail.imported ? labels.chainImported : ''}</p><p id="about" class="dim"></p></header>
<main>
${summary}
${folder ? folderHtml(folder, sources, labels) : ''}
<noscript>${labels.needsScript}</noscript>
<div id="panels"></div>
</main>
${others.map((other) => `<template>${other}</template>`).join('\n')}
<script type="application/json" id="data">{"options":${JSON.stringify(options)},"sources":[${[...held.values()].join()}]}</script>
<script>${REPLAY_PAGE_SCRIPT}</script>
</body>
</html>
`;
}
