import type { Call } from '../chain/calls.js';
import type { Entry } from '../chain/entry.js';
import { adviceFor } from './advice.js';
import { type Diagnosis, type FaultRoot, laterFaults } from './diagnose.js';
import type { Fault } from './episodes.js';
import { argument, elapsedMs, type History, isCrash, stallOf } from './history.js';
import { retriesOf } from './retries.js';
import { loopOf } from './then.js';
import { duration, nameOf, quote, topFrame } from './words.js';

/** Users' own codes, each with its fix. */
export type Fixes = Record<string, string>;

export interface Fix {
  text: string;
  /** The lines it rests on. */
  lines: number[];
  /** Where it comes from, in a phrase. */
  basis: string;
}

export function findFix(diagnosis: Diagnosis, fixes: Fixes): Fix {
  const { history, root } = diagnosis;
  if (stallOf(history.trail) === 'blocked') return blockedFix(history);
  if (root.rule === 'in-flight') return ownFix(fixes, 'IN_FLIGHT', root.call) ?? openCallFix(history, root.call);
  if (root.rule === 'none') return endingFix(diagnosis) ?? nothingToGoOn(history);
  const fix = ownFix(fixes, root.fault.code, root.fault.line) ?? faultFix(history, root);
  if (root.rule !== 'recovered' && root.rule !== 'left-behind') return withCrash(fix, root);

  const { tool, recoveredBy } = root.trouble.origin;
  const over = `${nameOf(tool)} recovered ${recoveredBy ? `at n ${recoveredBy.n}` : 'by moving on'}`;
  // Trouble that is over did not stop the bot, so whatever did comes first.
  const ending = endingFix(diagnosis);
  if (ending) return { ...ending, text: `${ending.text} (${over})` };
  const lines = recoveredBy ? [...fix.lines, recoveredBy.n] : fix.lines;
  return { ...fix, lines, text: `${over}; if it comes back: ${fix.text}` };
}

function fill(advice: string, tool: string): string {
  return advice.replaceAll('{tool}', () => nameOf(tool));
}

function ownFix(fixes: Fixes, code: string | number, { n, tool }: Pick<Entry, 'n' | 'tool'>): Fix | undefined {
  if (!Object.hasOwn(fixes, code)) return undefined;
  return { text: fill(fixes[code]!, tool), lines: [n], basis: 'your own fix for the code' };
}

function faultFix(history: History, root: FaultRoot): Fix {
  const { line, spike, call } = root.fault;
  if (isCrash(line)) return { text: `handle ${crashText(line)}`, lines: [line.n], basis: 'the error and its stack' };
  if (spike) {
    const took = `${nameOf(line.tool)} took ${Math.round(line.ms!)} ms against its usual ${Math.round(spike.usualMs)} ms`;
    const text = `${took}; check what it waits on, and give it a timeout`;
    return { text, lines: [line.n], basis: "the call's latency against the earlier ones" };
  }
  if (!call && line.code === 'DIGEST_MISMATCH') return digestFix(line);
  return retryFix(history, root) ?? codeFix(root.fault);
}

function digestFix(line: Entry): Fix {
  const [expected, actual] = [argument(line, 'expected'), argument(line, 'actual')];
  const areText = typeof expected === 'string' && typeof actual === 'string';
  const digests = areText ? ` (expected ${nameOf(expected)}, got ${nameOf(actual)})` : '';
  const text = `read the state afresh before acting: digest ${nameOf(line.tool)} did not match${digests}`;
  return { text, lines: [line.n], basis: 'the failed digest' };
}

function retryFix(history: History, { fault: { line }, trouble }: FaultRoot): Fix | undefined {
  const wait = ({ retry_after_ms }: Entry): string =>
    `wait retry_after_ms (${retry_after_ms}) before retrying ${nameOf(line.tool)}`;
  const retries = retriesOf(history, trouble.origin);
  // A rate limit met while retrying an expired key is a symptom; the key is what needs fixing.
  const early = retries.find(({ ignored }) => ignored?.line.code === line.code);
  if (early?.ignored) {
    const text = `${wait(early.ignored.line)}; it retried after ${early.ignored.waitedMs} ms`;
    return { text, lines: [early.ignored.line.n, early.call.n], basis: 'a retry sooner than retry_after_ms' };
  }
  if (line.retry_after_ms === null) return undefined;
  const refused = retries.find(({ call, waitedMs }) => call.state === 'failed' && waitedMs !== undefined);
  if (!refused) return { text: wait(line), lines: [line.n], basis: "the failure's retry_after_ms" };
  const text = `${codeFix({ line, code: line.code ?? 'ERROR' }).text}; waiting retry_after_ms (${line.retry_after_ms}) was not enough`;
  return { text, lines: [line.n, refused.call.result!.n], basis: 'a retry that waited and still failed' };
}

function codeFix({ line, code }: Fault): Fix {
  const advice = adviceFor(code);
  if (advice) return { text: fill(advice, line.tool), lines: [line.n], basis: 'the built-in advice for the code' };
  const message = line.error ?? line.note;
  const said = message ? `said ${quote(message)}` : 'failed with no message';
  const text = `look at the arguments at n ${line.n}, where ${nameOf(line.tool)} ${said}`;
  return { text, lines: [line.n], basis: 'the code has no advice, so it says where to look' };
}

function crashText({ tool, error, stack }: Entry): string {
  const frame = topFrame(stack);
  return `the ${tool}${error ? ` ${quote(error)}` : ''}${frame ? ` at ${frame}` : ''}`;
}

function withCrash(fix: Fix, root: FaultRoot): Fix {
  const crash = laterFaults(root).findLast(({ line }) => isCrash(line))?.line;
  if (!crash) return fix;
  const frame = topFrame(crash.stack);
  const text = `${fix.text}; catch the ${crash.tool}${frame ? ` at ${frame}` : ''}`;
  return { text, lines: [...fix.lines, crash.n], basis: `${fix.basis}, and the crash after it` };
}

function openCallFix({ trail }: History, { n, at, tool, kind }: Call): Fix {
  const name = nameOf(tool);
  const openMs = elapsedMs(at, trail.at);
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
  const { history, freeze } = diagnosis;
  const last = history.entries.at(-1);
  if (stallOf(history.trail) === 'idle' && last) {
    const text = `the bot went silent after ${nameOf(last.tool)} at n ${last.n}; look for a wait that nothing ends`;
    return { text, lines: [last.n], basis: 'the last line before the silence' };
  }
  const loop = loopOf(diagnosis);
  if (loop) {
    const text = `the bot repeated ${loop.tools.map(nameOf).join('/')} ${loop.rounds} times with the same arguments; if that is no poll, check what should end the loop`;
    return { text, lines: loop.calls.map(({ n }) => n), basis: 'the loop at the end of the trail' };
  }
  if (!freeze) return undefined;
  const text = `no fault led to this freeze; look at why ${nameOf(freeze.tool)} decided ${nameOf(freeze.note ?? 'to freeze')} at n ${freeze.n}`;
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
