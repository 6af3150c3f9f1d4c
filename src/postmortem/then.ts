import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import { type Diagnosis, type FaultRoot, laterFaults } from './diagnose.js';
import type { Fault } from './episodes.js';
import { argument, FAR_CALLS, type History, isCrash, isDecision, isRecorderNote, stallOf } from './history.js';
import { earlierFailures, findLoop, type Loop } from './loops.js';
import { retriesOf } from './retries.js';
import { nameOf } from './words.js';

const MAX_STEPS = 8;

/** One part of the `then` line. */
export interface Step {
  text: string;
  /** The lines it rests on. */
  lines: number[];
  /** Its place in the order. */
  n: number;
  /** When there are too many steps, those of the lowest rank go first. */
  rank: number;
}

const [MINOR, FAULT, VITAL] = [0, 1, 2];

/** What came after the root, in order. With no root, what the trail ends with. */
export function stepsAfter(diagnosis: Diagnosis): Step[] {
  const { history, root } = diagnosis;
  const steps = [
    ...('fault' in root
      ? [earlierSteps, retrySteps, faultSteps, recoverySteps].flatMap((of) => of(root, history))
      : []),
    ...loopSteps(diagnosis),
    ...lineSteps(diagnosis),
    ...endSteps(diagnosis),
  ];
  return steps.sort((a, b) => a.n - b.n);
}

/** The steps that fit one short line. */
export function keptSteps(steps: Step[]): Step[] {
  const kept = new Set(steps.toSorted((a, b) => b.rank - a.rank || b.n - a.n).slice(0, MAX_STEPS));
  return steps.filter((step) => kept.has(step));
}

export function thenLine(steps: Step[]): string {
  const kept = keptSteps(steps);
  const line = kept.map(({ text }) => text).join(' -> ') || 'nothing';
  return kept.length < steps.length ? `${line} (and ${steps.length - kept.length} more)` : line;
}

function step(text: string, lines: number[], rank: number, n = lines[0]!): Step {
  return { text, lines, n, rank };
}

/** One step for each distinct text, with its count. */
function counted(items: [text: string, n: number][], rank: number): Step[] {
  const groups = new Map<string, number[]>();
  for (const [text, n] of items) {
    if (!groups.has(text)) groups.set(text, []);
    groups.get(text)!.push(n);
  }
  return Array.from(groups, ([text, lines]) => step(lines.length > 1 ? `${text} x${lines.length}` : text, lines, rank));
}

function earlierSteps({ fault: { call, spike } }: FaultRoot, history: History): Step[] {
  const lines = call && !spike ? earlierFailures(history, call).map(({ n }) => n) : [];
  return lines.length > 0 ? [step(`same call had failed x${lines.length} since n ${lines[0]}`, lines, VITAL)] : [];
}

function retrySteps({ fault, trouble: { origin, latest } }: FaultRoot, history: History): Step[] {
  return [...new Set([origin, latest])].flatMap((episode) => {
    const retries = retriesOf(history, episode);
    if (retries.length === 0) return [];
    const early = retries.filter(({ ignored }) => ignored).length;
    const what = episode === origin ? 'retry' : `retry ${nameOf(episode.tool)}`;
    const text = `${what} x${retries.length}${early > 0 ? ` (${early} sooner than retry_after_ms)` : ''}`;
    const lines = retries.map(({ call }) => call.n);
    return [step(text, lines, VITAL, Math.max(lines[0]!, fault.line.n))];
  });
}

function faultText(root: Fault, { line, code, call }: Fault): string {
  if (isCrash(line)) return line.code === null ? line.tool : `${line.tool} ${nameOf(code)}`;
  const isRootTool = line.tool === root.line.tool && !call === !root.call;
  return isRootTool ? nameOf(code) : `${nameOf(line.tool)} ${nameOf(code)}`;
}

function faultSteps(root: FaultRoot): Step[] {
  const steps = counted(
    laterFaults(root).map((fault) => [faultText(root.fault, fault), fault.line.n]),
    FAULT,
  );
  // What came first and what came last say the most.
  for (const edge of [steps[0], steps.at(-1)]) if (edge) edge.rank = VITAL;
  return steps;
}

function recoverySteps({ rule, trouble: { origin } }: FaultRoot): Step[] {
  if (rule === 'recovered') return [step(`recovered at n ${origin.recoveredBy!.n}`, [origin.recoveredBy!.n], VITAL)];
  return rule === 'left-behind' ? [step('recovered by moving on', [], VITAL, origin.faults.at(-1)!.line.n)] : [];
}

/** The loop that the bot ended in, unless the retries already tell of it. */
export function loopOf({ history, root }: Diagnosis): Loop | undefined {
  const fault = 'fault' in root && root.rule !== 'recovered' && root.rule !== 'left-behind' ? root.fault : undefined;
  const isOfRoot = (call: Call): boolean =>
    call.agent === fault?.line.agent && (call.result ?? call).n >= fault!.line.n;
  const loop = findLoop(history, fault ? history.calls.filter(isOfRoot) : history.calls);
  const isRetrying = loop?.tools.length === 1 && loop.calls.some(({ state }) => state === 'failed');
  return isRetrying ? undefined : loop;
}

function loopSteps(diagnosis: Diagnosis): Step[] {
  const loop = loopOf(diagnosis);
  if (!loop) return [];
  const lines = loop.calls.map(({ n }) => n);
  return [step(`loop ${loop.tools.map(nameOf).join('/')} x${loop.rounds}`, lines, VITAL)];
}

function decisionText({ tool, note }: Entry): string {
  return note ? `${nameOf(tool)} ${nameOf(note)}` : nameOf(tool);
}

/** Duplicates, guard decisions and the recorder's losses. */
function lineSteps({ history, root, rootN, freeze }: Diagnosis): Step[] {
  const recentN = Math.max(history.calls.at(-FAR_CALLS)?.n ?? 0, history.sessionN);
  const isOver = root.rule === 'recovered' || root.rule === 'left-behind';
  const overN = isOver ? (root.trouble.origin.recoveredBy ?? root.trouble.origin.faults.at(-1)!.line).n : Infinity;
  const lines = history.entries.filter(({ n }) =>
    root.rule === 'none' ? n >= recentN : n >= rootN && (n <= overN || n >= recentN),
  );
  const agent = 'fault' in root && !isOver ? root.fault.line.agent : null;
  const duplicates = lines.filter((line) => line.duplicate === true && (agent === null || line.agent === agent));
  const decisions = counted(
    lines.filter(isDecision).map((line) => [decisionText(line), line.n]),
    MINOR,
  );
  for (const decision of decisions) {
    // A level that came and went stands where it last held.
    decision.n = decision.lines.at(-1)!;
    if (decision.n === freeze?.n) decision.rank = VITAL;
  }
  return [
    ...counted(
      duplicates.map(({ n }) => ['duplicate', n]),
      FAULT,
    ),
    ...decisions,
    ...lossSteps(lines),
  ];
}

function lossSteps(lines: Entry[]): Step[] {
  const losses = lines.filter((line) => isRecorderNote(line) && typeof argument(line, 'lost') === 'number');
  const lost = losses.reduce((sum, line) => sum + (argument(line, 'lost') as number), 0);
  const numbers = losses.map(({ n }) => n);
  return lost > 0 ? [step(`recorder lost ${lost} ${lost === 1 ? 'line' : 'lines'}`, numbers, FAULT)] : [];
}

/** How things stood when the trail ended. */
function endSteps({ history, root, rootN, openCall }: Diagnosis): Step[] {
  const steps: Step[] = [];
  if (openCall) {
    const others = history.open.length > 1 ? ` with ${history.open.length - 1} more` : '';
    const what = root.rule === 'in-flight' ? 'no result' : `${nameOf(openCall.tool)} in flight`;
    const text =
      root.rule === 'in-flight' && others ? `${what}, ${history.open.length - 1} more in flight` : what + others;
    steps.push(step(text, [openCall.n], VITAL, Math.max(openCall.n, rootN) + 0.5));
  }
  const stall = stallOf(history.trail);
  if (stall) steps.push(step(`watchdog ${nameOf(stall)}`, [], VITAL, Number.MAX_SAFE_INTEGER));
  return steps;
}
