import type { Entry } from '../chain/entry.js';
import { printable } from '../printable.js';
import { adviceFor } from './advice.js';
import type { FaultRoot } from './diagnose.js';
import type { Fault } from './episodes.js';
import { argument, type History, isCrash } from './history.js';
import { retriesOf } from './retries.js';
import { nameOf, quote, topFrame } from './words.js';

export interface Fix {
  text: string;
  /** The lines it rests on. */
  lines: number[];
  /** Where it comes from, in a phrase. */
  basis: string;
}

/** Advice as one line, with the name of its tool. */
export function fill(advice: string, tool: string): string {
  return printable(advice).replaceAll('{tool}', () => nameOf(tool));
}

/** The fix for the root's own fault. */
export function faultFix(history: History, root: FaultRoot): Fix {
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
  if (!line.retry_after_ms) return undefined;
  const refused = retries.find(
    ({ call, waitedMs }) => call.state === 'failed' && call.result!.code === line.code && waitedMs !== undefined,
  );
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
