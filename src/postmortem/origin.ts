// What the line at the start of a cause gives to a report: the root, and what to change.
import { argument, type Entry } from '../chain/entry.js';
import type { Events } from '../chain/events.js';
import { ownFrame } from '../chain/frames.js';
import { GAVE_UP, isServed } from '../chain/served.js';
import { countOf, type Result } from '../chain/streaks.js';
import { adviceOn } from './advice.js';
import { contextGrowth } from './context-growth.js';
import { type Cause, type Fact, type Fix, siteIn } from './fact.js';
import { fill, joinFixes } from './fix.js';
import { retriesIn } from './retries.js';
import { slowCallsOf } from './slow-calls.js';
import { nameOf, quote, topFrame } from './words/text.js';

export const codeOf = ({ ok, code }: Entry): string | number => (ok ? 'slow' : (code ?? 'ERROR'));

/** The keys of a fact that has this cause. */
export function rootedIn(events: Events, cause: Cause): Omit<Fact, 'what' | 'rule'> {
  const { origin, streak, links, end = NaN } = cause;
  const { n, tool, run, fault, ms, ok } = origin;
  const alike = streak.filter(({ line }) => codeOf(line) === codeOf(origin));
  // The first of a streak may have left the ring. A call with no place may have its error thrown on by the bot.
  const calledAt = origin.place ?? streak.find(({ line }) => line.place)?.line.place;
  const passedOn = links.flatMap(
    ({ link }, index) => (link === 'same-error' && events.line(links[index + 1]?.n ?? end)) || [],
  );
  const site = siteIn([calledAt, origin.stack, ...passedOn.map(({ stack }) => stack)].find(ownFrame));
  return {
    ...{ cause, links, run, calledAt },
    root: { n, tool, code: codeOf(origin), recovered: false, ...(fault && { fault }), ...(ok && { ms: ms! }), ...site },
    lines: [n, ...links.map((link) => link.n), ...streak.slice(-1).map(({ line }) => line.n)],
    repeats: Math.max(0, countOf(alike) - 1),
    fix: fixFor(events, origin, streak),
  };
}

function fixFor(events: Events, line: Entry, streak: Result[]): Fix {
  const { n, tool } = line;
  if (line.ok) {
    const [ms, usualMs] = [Math.round(line.ms!), Math.round(slowCallsOf(events).usualMs.get(n)!)];
    const basis = "the call's latency against the earlier ones";
    return { text: (say) => say.fix.slow(nameOf(tool), ms, usualMs), lines: [n], basis };
  }
  if (line.code === 'DIGEST_MISMATCH') {
    const [expected, actual] = [argument(line, 'expected'), argument(line, 'actual')].map((digest) =>
      typeof digest === 'string' ? nameOf(digest) : undefined,
    );
    return { text: (say) => say.fix.digest(nameOf(tool), expected, actual), lines: [n], basis: 'the failed digest' };
  }
  if (streak.length === 0) return placeFix(line);
  if (isServed(line)) {
    const advice = line.code === GAVE_UP ? 'unanswered' : 'unlogged';
    return { text: (say) => say.fix[advice](nameOf(tool)), lines: [n], basis: 'a request with no recorded error' };
  }
  // A connection that was cut and is now refused needs its server back, and no more retries.
  const latest = streak.findLast((each) => line.fault && each.line.fault === line.fault)?.line;
  const advice = adviceFix(events, latest && latest.code !== line.code ? latest : line);
  const growth = line.fault === 'context' ? contextGrowth(events.trail.entries, line) : undefined;
  return waitFix(events, streak, advice) ?? joinFixes(advice, growth);
}

/** Where a thrown error came from. A message that passes on that of `origin` is not quoted again. */
export function placeFix({ n, stack, error }: Entry, origin?: Entry): Fix {
  const message = error && !(origin?.error && error.includes(origin.error)) ? quote(error) : undefined;
  return {
    text: (say) => say.fix.error(n, message, topFrame(stack)),
    advice: null,
    lines: [n],
    basis: 'the error and its stack',
  };
}

/** A service often says what to do only in its second sentence. */
const MAX_SAID_CHARS = 300;

/** The built-in advice for a failure. Without any, it gives the failure's own words. */
function adviceFix(events: Events, line: Entry): Fix {
  const { n, tool } = line;
  const [name, isLogged, message] = [adviceOn(line), events.isLogged(line), line.error ?? line.note];
  if (name) {
    // Only the service knows which quota it is, and when that resets.
    const said = name === 'quota' && message ? `: ${quote(message, MAX_SAID_CHARS)}` : '';
    const text: Fix['text'] = (say) => fill(say.advice[name], isLogged ? say.fix.thatOperation : tool) + said;
    return { text, lines: [n], basis: 'the built-in advice for the code' };
  }
  if (isLogged) return placeFix(line);
  const text: Fix['text'] = (say) =>
    message ? say.fix.said(n, nameOf(tool), quote(message, MAX_SAID_CHARS)) : say.fix.arguments(n, nameOf(tool));
  const advice = message && quote(message) === quote(message, MAX_SAID_CHARS) ? null : text;
  return { text, advice, lines: [n], basis: 'the code has no advice, so it says where to look' };
}

/** The fix for a failure that said how long to wait. */
function waitFix(events: Events, streak: Result[], advice: Fix): Fix | undefined {
  const { code, fault, tool } = streak[0]!.line;
  // Only the root's own code counts: a rate limit met while retrying an expired key is not what needs fixing.
  const asking = streak.find(({ line }) => line.code === code && line.retry_after_ms)?.line;
  // Waiting does not bring back a quota, whatever a header says.
  if (!asking || fault === 'quota') return undefined;
  const wait = (line: Entry): Fix => ({
    text: (say) => say.fix.wait(line.retry_after_ms!, events.isLogged(line) ? say.fix.thatOperation : nameOf(tool)),
    lines: [line.n],
    basis: "the failure's retry_after_ms",
  });
  const retries = retriesIn(events, streak);
  const early = retries.find(({ ignored }) => ignored?.line.code === code);
  if (early?.ignored) {
    const { line, waitedMs } = early.ignored;
    const basis = 'a retry sooner than that';
    return joinFixes(wait(line), { text: (say) => say.fix.retriedAfter(waitedMs), lines: [early.call.n], basis });
  }
  const refused = retries.find(
    ({ call: { n, result }, waitedMs }) =>
      n > asking.n && result?.ok === false && result.code === code && waitedMs !== undefined,
  );
  if (!refused) return wait(asking);
  return joinFixes(advice, {
    text: (say) => say.fix.waitWasShort(asking.retry_after_ms!),
    lines: [refused.call.result!.n],
    basis: 'a retry that waited and still failed',
  });
}
