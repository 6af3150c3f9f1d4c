// The report's `then` line: what came after the root, in order. It claims no cause.
import { type Call, lostLines } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import type { Result } from '../chain/streaks.js';
import { RECENT_CALLS } from '../chain/thresholds.js';
import { stallOf } from '../chain/trail.js';
import { grouped } from '../grouped.js';
import type { Diagnosis } from './diagnose.js';
import type { Rooted } from './fact.js';
import { openCallsOf } from './open-calls.js';
import { codeOf } from './origin.js';
import { retriesIn } from './retries.js';
import { nameOf } from './words/text.js';

const MAX_STEPS = 8;
/** When there are too many steps, the least important are left out. */
const [MINOR, NOTABLE, VITAL] = [0, 1, 2];

interface Step {
  text: string;
  /** The lines it rests on. */
  lines: number[];
  importance: number;
  /** Its place in the order, if not that of its first line. */
  n?: number;
}

export function thenOf(diagnosis: Diagnosis): { text: string; lines: number[] } {
  const placeOf = ({ n, lines }: Step): number => n ?? lines[0]!;
  // Steps that begin on the same line keep the order in which they were made.
  const steps = stepsOf(diagnosis).sort((a, b) => placeOf(a) - placeOf(b));
  const byImportance = steps.toSorted((a, b) => b.importance - a.importance || placeOf(b) - placeOf(a));
  const chosen = new Set(byImportance.slice(0, MAX_STEPS));
  const kept = steps.filter((step) => chosen.has(step));
  const text = kept.map((step) => step.text).join(' -> ') || 'nothing';
  return {
    text: kept.length < steps.length ? `${text} (and ${steps.length - kept.length} more)` : text,
    lines: kept.flatMap(({ lines }) => lines),
  };
}

function stepsOf({ events, fact, rooted, freeze }: Diagnosis): Step[] {
  const lines = linesInView(events, rooted);
  const stall = stallOf(events.trail);
  const last = [fact?.lastStep, stall && `watchdog ${nameOf(stall)}`].flatMap((text) => text ?? []);
  const losses = lines.filter((line) => lostLines(line) > 0);
  const lost = losses.reduce((sum, line) => sum + lostLines(line), 0);
  const lostText = `recorder lost ${lost} ${lost === 1 ? 'line' : 'lines'}`;
  return [
    ...(rooted ? [...retrySteps(events, rooted), ...failureSteps(events, rooted), ...recoverySteps(rooted)] : []),
    ...counted(
      lines.filter(
        ({ duplicate, agent }) => duplicate === true && (!rooted?.cause || agent === rooted.cause.origin.agent),
      ),
      () => 'duplicate',
    ),
    ...decisionSteps(events, lines, freeze),
    ...(lost > 0 ? [{ text: lostText, lines: losses.map(({ n }) => n), importance: NOTABLE }] : []),
    ...openCallSteps(events, rooted),
    ...last.map((text) => ({ text, lines: [], importance: VITAL, n: Number.MAX_SAFE_INTEGER })),
  ];
}

const isIn = ({ run }: Pick<Entry, 'run'>, rooted: Rooted | undefined): boolean =>
  rooted?.run === undefined || run === rooted.run;

/** The lines of the root's run from the root on, without the quiet stretch between a recovery and the last calls. */
function linesInView({ trail, calls, sessionN }: Events, rooted: Rooted | undefined): Entry[] {
  const recentN = Math.max(calls.at(-RECENT_CALLS)?.n ?? 0, sessionN);
  const [fromN, untilN] = [rooted?.root?.n ?? recentN, rooted?.recoveredBy?.n ?? Infinity];
  return trail.entries.filter(
    (line) => line.n >= fromN && (line.n <= untilN || line.n >= recentN) && isIn(line, rooted),
  );
}

/** One step for each distinct text, with its count. */
function counted(lines: Entry[], textOf: (line: Entry) => string): Step[] {
  return Array.from(grouped(lines, textOf), ([text, alike]) => ({
    text: alike.length > 1 ? `${text} x${alike.length}` : text,
    lines: alike.map(({ n }) => n),
    importance: NOTABLE,
  }));
}

function retrySteps(events: Events, { cause }: Rooted): Step[] {
  const failures = cause?.results.filter(({ line }) => !line.ok) ?? [];
  return [...grouped(failures, ({ operation }) => operation).values()].flatMap((streak: Result[]) => {
    const retries = retriesIn(events, streak);
    if (retries.length === 0) return [];
    const { tool } = streak[0]!.line;
    const early = retries.filter(({ ignored }) => ignored).length;
    const what = tool === cause!.origin.tool ? 'retry' : `retry ${nameOf(tool)}`;
    const text = `${what} x${retries.length}${early > 0 ? ` (${early} sooner than retry_after_ms)` : ''}`;
    return [{ text, lines: retries.map(({ call }) => call.n), importance: VITAL }];
  });
}

/** The later lines of the cause, and after a fact the failures that never recovered. The root's tool goes unnamed. */
function failureSteps(events: Events, rooted: Rooted): Step[] {
  const { root, cause } = rooted;
  const unrecovered = [...events.streaks, ...events.mismatches].flatMap((each) =>
    each.recoveredBy ? [] : each.failures,
  );
  const others = root!.recovered ? [] : [...unrecovered.map(({ line }) => line), ...events.linesOf('run-error')];
  const lines = new Set([
    ...(cause?.results.map(({ line }) => line) ?? []),
    ...others.filter((line) => isIn(line, rooted)),
    ...(root!.recovered ? [] : events.linesOf('uncaught')),
  ]);
  const later = [...lines].filter(
    (line) => line.n > root!.n || (line === cause?.origin && events.typeOf(line) === 'run-error'),
  );
  const steps = counted(
    later.sort((a, b) => a.n - b.n),
    (line) => {
      const type = events.typeOf(line);
      if (type === 'run-error') return 'run threw';
      if (type === 'uncaught') return line.code === null ? line.tool : `${line.tool} ${nameOf(line.code)}`;
      const isRootTool = cause && line.tool === root!.tool && type === events.typeOf(cause.origin);
      return isRootTool ? nameOf(codeOf(line)) : `${nameOf(line.tool)} ${nameOf(codeOf(line))}`;
    },
  );
  // What came first and what came last say the most.
  for (const edge of [steps[0], steps.at(-1)]) if (edge) edge.importance = VITAL;
  return steps;
}

function recoverySteps({ root, recoveredBy, cause }: Rooted): Step[] {
  if (!root!.recovered) return [];
  if (recoveredBy) return [{ text: `recovered at n ${recoveredBy.n}`, lines: [recoveredBy.n], importance: VITAL }];
  return [{ text: 'recovered by moving on', lines: [], importance: VITAL, n: cause!.results.at(-1)!.line.n }];
}

function decisionSteps(events: Events, lines: Entry[], freeze: Entry | undefined): Step[] {
  const decisions = lines.filter((line) => events.typeOf(line) === 'decision');
  return counted(decisions, ({ tool, note }) => (note ? `${nameOf(tool)} ${nameOf(note)}` : nameOf(tool))).map(
    (step) => {
      // A decision that was made several times stands where it was last made.
      const n = step.lines.at(-1)!;
      return { ...step, n, importance: n === freeze?.n ? VITAL : MINOR };
    },
  );
}

/** The open call to mention when none is blamed. */
export function unblamedCall(events: Events, rooted: Rooted | undefined): Call | undefined {
  return rooted?.openCall ? undefined : openCallsOf(events).find(({ call }) => isIn(call, rooted))?.call;
}

function openCallSteps(events: Events, rooted: Rooted | undefined): Step[] {
  const call = rooted?.openCall ?? unblamedCall(events, rooted);
  if (!call) return [];
  const state = rooted?.openCall ? 'IN_FLIGHT' : 'open';
  const what =
    rooted?.openCall && rooted.root!.n === call.n ? 'no result' : `${nameOf(call.tool)} ${state} at n ${call.n}`;
  const others = events.open.filter((open) => isIn(open, rooted)).length - 1;
  return [{ text: what + (others > 0 ? ` (${others} more open)` : ''), lines: [call.n], importance: VITAL }];
}
