import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import { type Diagnosis, type FaultRoot, isOver } from './diagnose.js';
import { type Fault, lastFault } from './episodes.js';
import { FAR_CALLS, type History, isCrash, isDecision, lostLines, stallOf, isHeartbeat } from './history.js';
import { earlierFailures, findLoop, type Loop } from './loops.js';
import { retriesOf } from './retries.js';
import { counted, FAULT, type Item, MINOR, type Step, step, VITAL } from './steps.js';
import { nameOf } from './words.js';

/** Tools that run on a timer, so their calls are no reaction to a fault. */

/** What came after the root, in order. With no root, what the trail ends with. */
export function stepsAfter(diagnosis: Diagnosis): Step[] {
  const { history, root } = diagnosis;
  const lines = linesInView(diagnosis);
  // Steps that begin on the same line keep this order.
  const steps = [
    ...('fault' in root ? [...earlierSteps(root, history), ...retrySteps(root, history)] : []),
    ...faultSteps(diagnosis),
    ...('fault' in root ? recoverySteps(root) : []),
    ...loopSteps(diagnosis),
    ...duplicateSteps(lines, diagnosis),
    ...decisionSteps(lines, diagnosis),
    ...lossSteps(lines),
    ...openCallSteps(diagnosis),
    ...stallSteps(diagnosis),
  ];
  return steps.sort((a, b) => a.n - b.n);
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

function faultText({ root }: Diagnosis, { line, code, call }: Fault): string {
  if (isCrash(line)) return line.code === null ? line.tool : `${line.tool} ${nameOf(code)}`;
  const isRootTool = 'fault' in root && line.tool === root.fault.line.tool && !call === !root.fault.call;
  return isRootTool ? nameOf(code) : `${nameOf(line.tool)} ${nameOf(code)}`;
}

function faultSteps(diagnosis: Diagnosis): Step[] {
  const texts = diagnosis.laterFaults.map((fault): Item => [faultText(diagnosis, fault), fault.line.n]);
  const steps = counted(texts, FAULT);
  // What came first and what came last say the most.
  for (const edge of [steps[0], steps.at(-1)]) if (edge) edge.rank = VITAL;
  return steps;
}

function recoverySteps({ rule, trouble: { origin } }: FaultRoot): Step[] {
  if (rule === 'recovered') return [step(`recovered at n ${origin.recoveredBy!.n}`, [origin.recoveredBy!.n], VITAL)];
  return rule === 'left-behind' ? [step('recovered by moving on', [], VITAL, lastFault(origin).line.n)] : [];
}

/** The loop that the bot ended in, unless the retries already tell of it. */
export function loopOf(diagnosis: Diagnosis): Loop | undefined {
  const { history, rootN, caller } = diagnosis;
  const isReaction = (call: Call): boolean =>
    call.agent === caller!.agent && (call.result ?? call).n >= rootN && !isHeartbeat(call);
  const loop = findLoop(history, caller ? history.calls.filter(isReaction) : history.calls);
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

/** The lines from the root on, without the quiet stretch between trouble that is over and the last calls. */
function linesInView({ history, root, rootN }: Diagnosis): Entry[] {
  const recentN = Math.max(history.calls.at(-FAR_CALLS)?.n ?? 0, history.sessionN);
  if (root.rule === 'none') return history.entries.filter(({ n }) => n >= recentN);
  const over = isOver(root) ? root.trouble.origin : undefined;
  const overN = over ? (over.recoveredBy ?? lastFault(over).line).n : Infinity;
  return history.entries.filter(({ n }) => n >= rootN && (n <= overN || n >= recentN));
}

function duplicateSteps(lines: Entry[], { history, caller }: Diagnosis): Step[] {
  const isCallers = (line: Entry): boolean => !caller || (history.callEndedBy(line) ?? line).agent === caller.agent;
  const duplicates = lines.filter((line) => line.duplicate === true && isCallers(line));
  return counted(
    duplicates.map(({ n }): Item => ['duplicate', n]),
    FAULT,
  );
}

function decisionSteps(lines: Entry[], { freeze }: Diagnosis): Step[] {
  const texts = lines.filter(isDecision).map((line): Item => [decisionText(line), line.n]);
  return counted(texts, MINOR).map((decision) => {
    // A level that came and went stands where it last held.
    const n = decision.lines.at(-1)!;
    return { ...decision, n, rank: n === freeze?.n ? VITAL : MINOR };
  });
}

function lossSteps(lines: Entry[]): Step[] {
  const losses = lines.filter((line) => lostLines(line) > 0);
  const lost = losses.reduce((sum, line) => sum + lostLines(line), 0);
  const numbers = losses.map(({ n }) => n);
  return lost > 0 ? [step(`recorder lost ${lost} ${lost === 1 ? 'line' : 'lines'}`, numbers, FAULT)] : [];
}

function openCallSteps({ history, root, openCall }: Diagnosis): Step[] {
  if (!openCall) return [];
  const state = root.rule === 'retry-in-flight' ? 'IN_FLIGHT' : 'open';
  const what = root.rule === 'in-flight' ? 'no result' : `${nameOf(openCall.tool)} ${state} at n ${openCall.n}`;
  const others = history.open.length > 1 ? ` (${history.open.length - 1} more open)` : '';
  return [step(what + others, [openCall.n], VITAL)];
}

function stallSteps({ history }: Diagnosis): Step[] {
  const stall = stallOf(history.trail);
  return stall ? [step(`watchdog ${nameOf(stall)}`, [], VITAL, Infinity)] : [];
}
