// What the terminal, the page and the Claude Code pane all draw: plain JSON, in which every text is printable.
import { pairCalls } from '../chain/calls.js';
import { isRunning, type Trail } from '../chain/trail.js';
import { badOption } from '../errors.js';
import { hasHoles, lacksStart } from '../chain/held.js';
import type { Analysis } from '../postmortem/analyze.js';
import { printable } from '../printable.js';
import { type Incident, incidentsOf, leadUpPicker } from './incidents.js';
import { counted, fill, type Labels, labelsOf, type Lang, tokensText, total } from './labels.js';
import { type LoopView, markLoops } from './loops.js';
import { type Row, rowsOf } from './rows.js';
import type { ViewSource } from './source.js';
import { type Timeline, timelineOf } from './timeline.js';
import { dateAndClockOf, latencyOf, zoneOf } from './times.js';
import { sumTokens } from './tokens.js';
import type { Tone } from './tones.js';
import { type Verdict, verdictOf } from './verdict.js';
import { heldIn } from './whole-line.js';

export const DEFAULT_BEFORE = 5;
export const MAX_BEFORE = 20;

export interface ViewOptions {
  /** How many calls to show before an incident, from 1 to 20. */
  before?: number;
  /** The width of `timeline`. */
  columns?: number;
}

export interface ReplayView {
  lang: Lang;
  labels: Labels;
  verdict: Verdict;
  session: string;
  /** The id of the run, if the trail holds one run alone. */
  run: string | null;
  reason: string;
  /** `2026-12-25 16:57:01`, in `zone`, as are the rows' times. */
  at: string;
  zone: string;
  /**
   * `128 calls`, `3 incidents`. Runs and tokens are there if it has any. If entries are gone, each says `at least`,
   * and `calls` says if those are the earlier ones.
   */
  counts: { lines: string; calls: string; incidents: string; runs?: string; tokens?: string };
  /** Whether entries are gone, and which runs may lack some. */
  partial: { trail: boolean; runs: string[] };
  chain: { state: 'ok' | 'broken' | 'imported'; text: string; tone: Tone };
  /** The report's three conclusions. `root` is `line 12 · move · RATE_LIMITED`. There is none while a live writer is well. */
  postmortem: { root: string; then: string; fix: string } | null;
  rows: Row[];
  /** Oldest first. */
  incidents: Incident[];
  /** The incident to begin with, or -1. */
  opening: number;
  loops: LoopView[];
  /** What to show when there is no incident, as indexes into `rows`. */
  latest: number[];
  timeline: Timeline;
}

function chainStateOf({ chain, imported }: Trail, labels: Labels): ReplayView['chain'] {
  if (!chain.ok) return { state: 'broken', text: `! ${fill(labels.chainBroken, { n: chain.brokenAt! })}`, tone: 'red' };
  if (imported) return { state: 'imported', text: `? ${labels.chainImported}`, tone: 'yellow' };
  return { state: 'ok', text: `✓ ${labels.chainOk}`, tone: 'green' };
}

function postmortemOf({ root, then, fix, caughtBy }: Analysis, labels: Labels): ReplayView['postmortem'] {
  if (!root) return { root: labels.none, then: printable(then), fix: printable(fix) };
  const facts = [
    fill(labels.line, { n: root.n }),
    root.tool,
    root.code === 'slow' ? `${labels.slow} ${latencyOf(root.ms ?? null)}`.trim() : String(root.code),
    root.recovered && labels.recovered,
    caughtBy && fill(labels.caughtBy, { guard: caughtBy }),
  ];
  return { root: printable(facts.filter(Boolean).join(' · ')), then: printable(then), fix: printable(fix) };
}

/** The root, or else the first incident that the verdict's parts cite, or else the latest. */
function openingOf(incidents: Incident[], rows: Row[], { narration }: ViewSource): number {
  const cited = narration.parts.flatMap(({ points }) => points.map(({ n }) => n));
  const wanted = [rows.find(({ root }) => root)?.shownN, ...cited];
  const found = wanted.map((n) => incidents.findIndex(({ row }) => rows[row]!.shownN === n));
  return found.find((index) => index !== -1) ?? incidents.length - 1;
}

export function buildView(source: ViewSource, { before = DEFAULT_BEFORE, columns = 60 }: ViewOptions = {}): ReplayView {
  const { trail, analysis, lang } = source;
  if (!Number.isInteger(before) || before < 1 || before > MAX_BEFORE) {
    throw badOption('before', `a whole number from 1 to ${MAX_BEFORE}`, before);
  }
  const labels = labelsOf(lang);
  const held = { ...trail, ...heldIn(trail) };
  const calls = pairCalls(held);
  const rows = rowsOf({ ...source, trail: held }, calls, labels);
  const runs = [...new Set(rows.flatMap(({ run }) => run ?? []))];
  const tokens = sumTokens(rows.map((row) => row.tokens));
  const incidents = incidentsOf(rows, held.entries, before, labels);
  const [isCut, isHoled] = [lacksStart(trail), hasHoles(trail)];
  const isPartial = (run?: string): boolean => isHoled || (isCut && lacksStart(trail, run));
  const sum = (text: string): string => total(labels, text, isPartial());
  const callCount = sum(counted(labels, 'calls', rows.filter(({ type }) => type === 'call').length));
  return {
    lang,
    labels,
    verdict: verdictOf(source, labels),
    session: printable(trail.session),
    run: trail.run === undefined ? null : printable(String(trail.run)),
    reason: printable(trail.reason),
    at: dateAndClockOf(trail.at),
    zone: zoneOf(trail.at),
    counts: {
      lines: sum(counted(labels, 'lines', held.entries.length)),
      calls: isCut
        ? `${callCount} (${trail.run === undefined ? labels.earlierGone : labels.earlierMayBeGone})`
        : callCount,
      incidents:
        incidents.length === 0 && isPartial() ? labels.noneKept : sum(counted(labels, 'incidents', incidents.length)),
      ...(runs.length > 0 && { runs: total(labels, counted(labels, 'runs', runs.length), isPartial() && !trail.run) }),
      ...(tokens && { tokens: sum(tokensText(labels, tokens)) }),
    },
    partial: { trail: isPartial(), runs: runs.filter(isPartial) },
    chain: chainStateOf(trail, labels),
    postmortem: isRunning(trail) && !analysis.root ? null : postmortemOf(analysis, labels),
    rows,
    incidents,
    opening: openingOf(incidents, rows, source),
    loops: markLoops(rows, calls, isPartial, labels),
    latest: leadUpPicker(rows, before)(Infinity),
    timeline: timelineOf(rows, incidents, Math.max(1, columns)),
  };
}

/** The rows listed for incident number `current`, or for a trail that has none, and what to call them. */
export function listing(view: ReplayView, current: number): { title: string; rows: number[] } {
  const { labels, incidents, latest } = view;
  const { before, row = -1 } = incidents[current] ?? {};
  const nothing = view.rows[row]?.run === null ? labels.nothingBefore : labels.nothingBeforeInRun;
  if (before) return { title: before.length > 0 ? labels.callsBefore : nothing, rows: before };
  return { title: latest.length > 0 ? labels.latestCalls : labels.nothingRecorded, rows: latest };
}

/** What stands in place of an incident's heading when there is none. Only a good verdict earns the tick. */
export function noIncidentText({ verdict, labels }: ReplayView): string {
  return verdict.tone === 'green' ? `✓ ${labels.noIncidents}` : labels.noFailedCall;
}
