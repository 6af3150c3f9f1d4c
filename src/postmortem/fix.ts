import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import { type Diagnosis, type FaultRoot, isOver } from './diagnose.js';
import { lastFault } from './episodes.js';
import { faultFix, fill, type Fix } from './fault-fix.js';
import { elapsedMs, endOf, type History, isCrash, stallOf } from './history.js';
import { loopOf } from './then.js';
import { duration, nameOf, topFrame } from './words.js';

/** Users' own codes, each with its fix. */
export type Fixes = Record<string, string>;

export function findFix(diagnosis: Diagnosis, fixes: Fixes): Fix {
  const { history, root } = diagnosis;
  if (stallOf(history.trail) === 'blocked') return blockedFix(history);
  if (root.rule === 'in-flight') return ownFix(fixes, 'IN_FLIGHT', root.call) ?? openCallFix(history, root.call);
  if (root.rule === 'none') return endingFix(diagnosis) ?? freezeFix(diagnosis) ?? nothingToGoOn(history);
  const fix = ownFix(fixes, root.fault.code, root.fault.line) ?? faultFix(history, root);
  return isOver(root) ? recoveredFix(diagnosis, root, fix) : withCrash(fix, diagnosis);
}

function recoveredFix(diagnosis: Diagnosis, root: FaultRoot, fix: Fix): Fix {
  const { tool, recoveredBy } = root.trouble.origin;
  const over = `${nameOf(tool)} recovered ${recoveredBy ? `at n ${recoveredBy.n}` : 'by moving on'}`;
  // Trouble that is over did not stop the bot, so whatever did comes first.
  // A guard may freeze over failures that have only just ended, though.
  const isRecent = lastFault(root.trouble.origin).line.n >= diagnosis.history.horizonN;
  const ending = endingFix(diagnosis) ?? (isRecent ? undefined : freezeFix(diagnosis));
  if (ending) return { ...ending, text: `${ending.text} (${over})` };
  const lines = recoveredBy ? [...fix.lines, recoveredBy.n] : fix.lines;
  return { ...fix, lines, text: `${over}; if it comes back: ${fix.text}` };
}

function ownFix(fixes: Fixes, code: string | number, { n, tool }: Pick<Entry, 'n' | 'tool'>): Fix | undefined {
  if (!Object.hasOwn(fixes, code)) return undefined;
  return { text: fill(fixes[code]!, tool), lines: [n], basis: 'your own fix for the code' };
}

function withCrash(fix: Fix, { laterFaults }: Diagnosis): Fix {
  const crash = laterFaults.findLast(({ line }) => isCrash(line))?.line;
  if (!crash) return fix;
  const frame = topFrame(crash.stack);
  const text = `${fix.text}; catch the ${crash.tool}${frame ? ` at ${frame}` : ''}`;
  return { text, lines: [...fix.lines, crash.n], basis: `${fix.basis}, and the crash after it` };
}

function openCallFix(history: History, call: Call): Fix {
  const { trail, gapN } = history;
  const { n, at, tool, kind } = call;
  const name = nameOf(tool);
  if (history.mayHaveEnded(call)) {
    const text = `lines are gone at n ${gapN}, and the result of ${name} may be among them; see first whether it ended`;
    return { text, lines: [n], basis: 'the call with no result, and the gap after it' };
  }
  const openMs = elapsedMs(at, endOf(trail));
  const age = openMs ? ` after ${duration(openMs)}` : '';
  const died = trail.writer === 'dead' || trail.reason === 'crash';
  const advice = died
    ? `the process died during ${name}; look for a kill, an out-of-memory end or a power cut`
    : trail.writer === 'live'
      ? `${name} is still running; if it stays so, give it a timeout`
      : `${name} had not returned${age}; give it a timeout, and check what it waits on`;
  const caution = kind === 'write' ? '; see whether the write took effect before repeating it' : '';
  return { text: advice + caution, lines: [n], basis: 'the call with no result' };
}

function blockedFix({ trail, entries }: History): Fix {
  const frame = topFrame(trail.stack);
  const advice = 'end the loop there, or move the work off the main thread';
  if (frame)
    return { text: `the event loop was blocked at ${frame}; ${advice}`, lines: [], basis: "the watchdog's stack" };
  const lines = entries.slice(-1).map(({ n }) => n);
  const text = `the event loop was blocked and gave no stack; look for a synchronous call such as execSync${lines.map((n) => ` after n ${n}`).join('')}`;
  return { text, lines, basis: 'the watchdog saw a block with no stack' };
}

/** A fix from how the trail ends, for when no fault is outstanding. */
function endingFix(diagnosis: Diagnosis): Fix | undefined {
  const { history } = diagnosis;
  const last = history.entries.at(-1);
  if (stallOf(history.trail) === 'idle' && last) {
    const text = `the bot went silent after ${nameOf(last.tool)} at n ${last.n}; look for a wait that nothing ends`;
    return { text, lines: [last.n], basis: 'the last line before the silence' };
  }
  const loop = loopOf(diagnosis);
  if (loop) {
    const text = `the bot repeated ${loop.tools.map(nameOf).join('/')} ${loop.rounds} times with the same recorded arguments; if that is no poll, check what should end the loop`;
    return { text, lines: loop.calls.map(({ n }) => n), basis: 'the loop at the end of the trail' };
  }
  return undefined;
}

function freezeFix({ freeze }: Diagnosis): Fix | undefined {
  if (!freeze) return undefined;
  const text = `no fault was outstanding; look at why ${nameOf(freeze.tool)} decided ${nameOf(freeze.note ?? 'to freeze')} at n ${freeze.n}`;
  return { text, lines: [freeze.n], basis: 'the freeze, with no fault outstanding' };
}

function nothingToGoOn({ entries, trail }: History): Fix {
  const last = entries.at(-1);
  const basis = 'there is nothing to go on, so it says where to look';
  if (!trail.chain.ok) {
    return {
      text: `no fault in the intact lines; the chain breaks at n ${trail.chain.brokenAt}, so look there`,
      lines: [],
      basis,
    };
  }
  if (!last)
    return { text: 'nothing was recorded; check that the bot records its calls in this folder', lines: [], basis };
  const text = `no call failed; look at the bot's own log and reasoning after ${nameOf(last.tool)} at n ${last.n}`;
  return { text, lines: [last.n], basis };
}
