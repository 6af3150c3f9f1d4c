import { type Call, pairCalls } from '../chain/calls.js';
import { type Entry, isFreeze, type OpenCall } from '../chain/entry.js';
import { isRunning, type Break, type Trail } from '../chain/trail.js';
import { printable, shorten } from '../printable.js';
import { type Badge, badgeOf } from './badge.js';
import { describe, type Description } from './describe.js';
import { fill, type Labels } from './labels.js';
import { clockOf, latencyOf } from './times.js';
import type { Tone } from './tones.js';

export type IncidentKind = 'error' | 'denial' | 'digest' | 'freeze' | 'inFlight';
export type RowState = IncidentKind | 'ok' | 'running' | 'unknown' | 'guard' | 'break';

/** A call with its result, a guard's line, or a break in the chain. Every text in it is printable. */
export interface Row {
  type: 'call' | 'guard' | 'break';
  /** Its first line. */
  n: number;
  /** The line with its outcome; `n` if there is no other. */
  lastN: number;
  /** When it began. `at`, `time` and `tool` are empty on a break. */
  at: string;
  /** `16:57:01`, local. */
  time: string;
  tool: string;
  badge: Badge;
  /** The subagent that called. Its rows carry `↳`. */
  agent: string | null;
  description: Description;
  ms: number | null;
  latency: string;
  state: RowState;
  /** `mark` says the same as `tone`, without colour. `text` is the tool's own code, or a label. */
  outcome: { mark: string; text: string; tone: Tone };
  incident: boolean;
  root: boolean;
}

/** What rows need of the post-mortem. */
export interface Findings {
  rootN: number | undefined;
  inFlight: Set<number>;
}

const MAX_CODE_CHARS = 40;

export const LOOKS: Record<RowState, { mark: string; tone: Tone }> = {
  ok: { mark: '✓', tone: 'green' },
  error: { mark: '✕', tone: 'red' },
  denial: { mark: '⊘', tone: 'red' },
  digest: { mark: '≠', tone: 'red' },
  freeze: { mark: '■', tone: 'red' },
  inFlight: { mark: '◌', tone: 'red' },
  running: { mark: '›', tone: 'yellow' },
  unknown: { mark: '?', tone: 'dim' },
  guard: { mark: '◇', tone: 'yellow' },
  break: { mark: '!', tone: 'yellow' },
};

/** What one line says of itself. */
export function stateOf(line: Entry): RowState {
  if (line.ok !== false) return line.kind === 'guard' ? 'guard' : line.ok ? 'ok' : 'unknown';
  if (isFreeze(line)) return 'freeze';
  return line.code === 'DENIED' ? 'denial' : line.code === 'DIGEST_MISMATCH' ? 'digest' : 'error';
}

export function rowOf(first: OpenCall, result: Entry | undefined, state: RowState, labels: Labels): Row {
  const code = state === 'error' || state === 'ok' ? printable(String(result?.code ?? '')) : '';
  const ms = typeof result?.ms === 'number' ? result.ms : null;
  return {
    type: first.kind === 'guard' ? 'guard' : 'call',
    n: first.n,
    lastN: result?.n ?? first.n,
    at: printable(first.at),
    time: clockOf(first.at),
    tool: printable(first.tool),
    badge: badgeOf(first),
    agent: first.agent === undefined ? null : printable(String(first.agent)),
    description: describe({ ...first, note: result?.note }),
    ms,
    latency: latencyOf(ms),
    state,
    outcome: { ...LOOKS[state], text: shorten(code, MAX_CODE_CHARS) || labels[state] },
    incident: LOOKS[state].tone === 'red',
    root: false,
  };
}

function breakRow({ n, lines, cause }: Break, labels: Labels): Row {
  const lastN = n + lines - 1;
  const place = fill(lines > 1 ? labels.lineRange : labels.line, { n, last: lastN });
  return {
    ...rowOf({ n, at: '', tool: '', kind: 'read', args: `${place} ${labels[cause]}` }, undefined, 'break', labels),
    type: 'break',
    lastN,
    time: '',
  };
}

function callState(call: Call, trail: Trail, { inFlight }: Findings): RowState {
  if (call.result) return stateOf(call.result);
  if (call.state === 'open' && isRunning(trail)) return 'running';
  return inFlight.has(call.n) ? 'inFlight' : 'unknown';
}

/** Calls, guards and breaks, in the order they began. */
export function rowsOf(trail: Trail, findings: Findings, labels: Labels): Row[] {
  const calls = pairCalls(trail).map((call) => rowOf(call, call.result, callState(call, trail, findings), labels));
  const guards = trail.entries
    .filter(({ kind }) => kind === 'guard')
    .map((line) => rowOf(line, line, stateOf(line), labels));
  const lines = [...calls, ...guards];
  const root = lines.find(({ n, lastN }) => findings.rootN === n || findings.rootN === lastN);
  if (root) root.root = true;
  return [...trail.chain.breaks.map((gap) => breakRow(gap, labels)), ...lines].sort((a, b) => a.n - b.n);
}
