import { type Call, lastGapN } from '../chain/calls.js';
import { type Entry, isFreeze, type OpenCall } from '../chain/entry.js';
import { typeOf } from '../chain/line-type.js';
import { isServed } from '../chain/served.js';
import { isRunning, type Break, type Trail } from '../chain/trail.js';
import { grouped } from '../grouped.js';
import type { Analysis } from '../postmortem/analyze.js';
import { ownFrameText } from '../postmortem/words/text.js';
import { printable, shorten } from '../printable.js';
import { type Badge, badgeOf } from './badge.js';
import { describe, type Description, MAX_CODE_CHARS } from './describe.js';
import { fill, type Labels } from './labels.js';
import type { ViewSource } from './source.js';
import { clockOf, dateOf, latencyOf } from './times.js';
import { type Tokens, tokensOf } from './tokens.js';
import type { Tone } from './tones.js';
import { placeOf } from './verdict.js';

export type IncidentKind = 'error' | 'denial' | 'digest' | 'freeze' | 'inFlight';
export type RowState = IncidentKind | 'ok' | 'running' | 'unfinished' | 'unknown' | 'guard' | 'break';

/** A call with its result, an entry that is no call, or a break in the chain. Every text in it is printable. */
export interface Row {
  type: 'call' | 'guard' | 'break';
  /** Its first line. */
  n: number;
  /** The line with its outcome; `n` if there is no other. */
  lastN: number;
  /** The one number by which a reader knows it: `lastN`, unless the report cites `n`. */
  shownN: number;
  /** When it began. `at`, `time` and `tool` are empty on a break. */
  at: string;
  /** `2026-12-25`, local. Empty if the whole trail lies within one day. */
  date: string;
  /** `16:57:01`, local. */
  time: string;
  tool: string;
  badge: Badge;
  /** The subagent that called. Its rows carry `↳`. */
  agent: string | null;
  run: string | null;
  /** The `n` of the call that it was made inside. */
  parent: number | null;
  description: Description;
  ms: number | null;
  latency: string;
  model: string | null;
  tokens: Tokens | null;
  state: RowState;
  /** `mark` says the same as `tone`, without colour. `text` is the tool's own code, or a label. */
  outcome: { mark: string; text: string; tone: Tone };
  /** The kind of failure in plain words, such as `rate limit`. Empty if unknown. */
  fault: string;
  incident: boolean;
  root: boolean;
  /** The loop that it is part of, as an index into the view's loops. */
  loop?: number;
}

const LOOKS: Record<RowState, { mark: string; tone: Tone }> = {
  ok: { mark: '✓', tone: 'green' },
  error: { mark: '✕', tone: 'red' },
  denial: { mark: '⊘', tone: 'red' },
  digest: { mark: '≠', tone: 'red' },
  freeze: { mark: '■', tone: 'red' },
  inFlight: { mark: '◌', tone: 'red' },
  running: { mark: '›', tone: 'yellow' },
  unfinished: { mark: '◌', tone: 'dim' },
  unknown: { mark: '?', tone: 'dim' },
  guard: { mark: '◇', tone: 'yellow' },
  break: { mark: '!', tone: 'yellow' },
};

/** What one line says of itself. */
function stateOf(line: Entry): RowState {
  if (line.ok !== false) return line.kind === 'guard' ? 'guard' : line.ok ? 'ok' : 'unknown';
  if (isFreeze(line)) return 'freeze';
  return line.code === 'DENIED' ? 'denial' : line.code === 'DIGEST_MISMATCH' ? 'digest' : 'error';
}

function textOrNull(value: unknown): string | null {
  return value === undefined || value === null ? null : printable(String(value));
}

/** Where the arguments say nothing that the tool's name does not, the outcome's entry may. */
function descriptionOf(first: OpenCall, result: Entry | undefined, labels: Labels): Description {
  const saying = (note: string): Description => describe({ kind: first.kind, args: null, note });
  const type = result && typeOf(result);
  if (type === 'run-error') return saying(labels.runFailed);
  if (type === 'logged' || type === 'uncaught')
    return saying(result!.note ?? ownFrameText(result!.stack) ?? String(result!.error ?? ''));
  const asked = result?.model?.calls;
  if (Array.isArray(asked) && asked.length > 0) return saying(fill(labels.asked, { tools: asked.join(', ') }));
  const status = isServed(first) && (result?.result as { status?: unknown } | null | undefined)?.status;
  return typeof status === 'number' ? saying(`HTTP ${status}`) : describe({ ...first, note: result?.note });
}

function rowOf(first: OpenCall, result: Entry | undefined, state: RowState, labels: Labels): Row {
  const code = state === 'error' || state === 'ok' ? printable(String(result?.code ?? '')) : '';
  const ms = typeof result?.ms === 'number' ? result.ms : null;
  const lastN = result?.n ?? first.n;
  return {
    type: first.kind === 'guard' || (result && typeOf(result) === 'uncaught') ? 'guard' : 'call',
    n: first.n,
    lastN,
    shownN: lastN,
    at: printable(first.at),
    date: '',
    time: clockOf(first.at),
    tool: printable(first.tool),
    badge: badgeOf(first),
    agent: textOrNull(first.agent),
    run: textOrNull(first.run),
    parent: typeof first.parent === 'number' && first.parent < first.n ? first.parent : null,
    description: descriptionOf(first, result, labels),
    ms,
    latency: latencyOf(ms),
    model: textOrNull(result?.model?.name),
    tokens: tokensOf(result),
    state,
    outcome: { ...LOOKS[state], text: shorten(code, MAX_CODE_CHARS) || labels[state] },
    fault: '',
    incident: LOOKS[state].tone === 'red',
    root: false,
  };
}

function breakRow(gap: Break, trail: Trail, labels: Labels): Row {
  const args = `${placeOf(gap, trail, labels)} ${labels[gap.cause]}`;
  return {
    ...rowOf({ n: gap.n, at: '', tool: '', kind: 'read', args }, undefined, 'break', labels),
    type: 'break',
    lastN: trail.runFacts ? gap.n : gap.n + gap.lines - 1,
    time: '',
  };
}

function callRows({ trail, analysis, narration, faults }: ViewSource, calls: Call[], labels: Labels): Row[] {
  const inFlight = new Set(analysis.inFlight.map(({ n }) => n));
  const gapN = lastGapN(trail);
  function stateWithoutResult({ n, state }: Call): RowState {
    // Its result may have been among the lines that are gone.
    if (n < gapN) return 'unknown';
    if (state === 'open' && isRunning(trail)) return 'running';
    if (!inFlight.has(n)) return 'unknown';
    return narration.verdict.ok === true ? 'unfinished' : 'inFlight';
  }
  return calls.map((call) => {
    const row = rowOf(call, call.result, call.result ? stateOf(call.result) : stateWithoutResult(call), labels);
    const fault = row.state === 'error' && (faults[row.lastN] ?? call.result!.fault);
    if (fault) row.fault = labels[`fault-${fault}`] ?? '';
    return row;
  });
}

/** No row is blamed if its outcome is unknown, or if the root is the process, which bears the last line's number. */
function markRoot(rows: Row[], root: Analysis['root']): void {
  const row = root && rows.find(({ n, lastN }) => root.n === n || root.n === lastN);
  if (row && row.state !== 'unknown' && (root.tool !== 'process' || row.tool === 'process'))
    Object.assign(row, { root: true, shownN: root.n });
}

function addDates(rows: Row[], endAt: string): void {
  const dates = rows.map(({ at }) => dateOf(at));
  const endDate = dateOf(endAt);
  if (dates.some((date) => date !== '' && date !== endDate)) rows.forEach((row, index) => (row.date = dates[index]!));
}

/** Calls, guards and breaks, in the order they began. */
export function rowsOf(source: ViewSource, calls: Call[], labels: Labels): Row[] {
  const { trail, analysis } = source;
  const guards = trail.entries
    .filter(({ kind }) => kind === 'guard')
    .map((line) => {
      const row = rowOf(line, line, stateOf(line), labels);
      if (typeOf(line, trail.imported !== undefined) === 'note') row.outcome.text = labels.note;
      return row;
    });
  const rows = [...callRows(source, calls, labels), ...guards];
  const cited = new Set(source.narration.parts.flatMap(({ points }) => points.map(({ n }) => n)));
  for (const row of rows) if (cited.has(row.n) && !cited.has(row.lastN)) row.shownN = row.n;
  // With no fact, the root is only the latest streak.
  if (analysis.verdict.ok !== true) markRoot(rows, analysis.root);
  addDates(rows, trail.at);
  return [...trail.chain.breaks.map((gap) => breakRow(gap, trail, labels)), ...rows].sort((a, b) => a.n - b.n);
}

/** `16:57:01`, with its date if the trail has several days. */
export function whenOf({ date, time }: Row): string {
  return date ? `${date} ${time}` : time;
}

/** The indexes of the rows that share each key, in order. A row whose key is `null` is left out. */
export function groupRows<Key>(rows: Row[], keyOf: (row: Row) => Key | null): Map<Key, number[]> {
  const groups = grouped(rows.keys(), (index) => keyOf(rows[index]!));
  groups.delete(null);
  return groups as Map<Key, number[]>;
}
