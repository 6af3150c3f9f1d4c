import { analyze } from '../../src/postmortem/analyze.js';
import { START_MS, trailOf } from '../support/trails.js';

export const ok = (tool, more = {}) => ({ tool, ok: true, ...more });
export const fail = (tool, code = 'BOOM', more = {}) => ({ tool, code, ...more });
export const start = (tool, more = {}) => ({ tool, phase: 'start', ...more });
export const guard = (tool, note) => ({ tool, kind: 'guard', note });
export const freeze = (tool = 'pacing', note = 'RED', more = {}) => ({ ...guard(tool, note), ok: false, ...more });
export const digest = (tool, expected, actual) => ({
  tool,
  kind: 'guard',
  args: { expected, actual },
  ...(expected === actual ? { ok: true } : { code: 'DIGEST_MISMATCH' }),
});
export const crash = (more = {}) => ({
  tool: 'uncaughtException',
  after: null,
  error: 'x is not a function',
  stack: 'TypeError: x is not a function\n    at parse (node:internal/x:1:1)\n    at play (/bot/play.js:7:3)',
  ...more,
});
export const inRun = (run, ...runSeq) => ({ run, runSeq: runSeq.length > 0 ? runSeq : [1] });
export const threw = (where, more) => ({
  tool: 'run',
  kind: 'guard',
  error: 'gave up',
  after: null,
  ...where,
  ...more,
});
export const times = (count, event) =>
  Array.from({ length: count }, (_, index) => (typeof event === 'function' ? event(index) : event));
export const rounds = (count, round) => times(count, round).flat();
/** Successful calls that differ from each other. */
export const work = (count, more = {}) => times(count, (index) => ok('look', { args: { index }, ...more }));

export const analysisOf = (events, overrides, options) => analyze(trailOf(events.flat(), overrides), options);
export const rootOf = (events, overrides) => analysisOf(events, overrides).root;

/** The time of a trail, `ms` after its first line. */
export const timeAt = (ms) => new Date(START_MS + ms).toISOString();
/** A trail's own fields, for a writer that was last known alive at `ms`. */
export const live = (ms = 0) => ({ writer: 'live', reason: 'live', aliveAt: timeAt(ms) });
export const ended = (ending, ms = 0) => ({ writer: 'closed', reason: 'closed', ending, aliveAt: timeAt(ms) });
export const killed = (ms) => ({ ...ended({ how: 'killed' }, ms), writer: 'dead', reason: 'crash' });
export const finished = (ms) => ended({ how: 'drained', code: 0 }, ms);
export const exited = (code, ms, after = null) =>
  ended({ how: 'exit', code, after, stack: '    at giveUp (/bot/main.js:3:1)' }, ms);
export const stopped = (ms) => ended({ how: 'exit', code: 0, after: null, signal: 'SIGTERM' }, ms);
export const DIED = ended({ how: 'uncaught', code: 1 });

/** `false move BOOM`: the verdict's `ok`, then the tool and the code of a root that has not recovered. */
export function gist({ verdict, root }) {
  return root && !root.recovered ? `${verdict.ok} ${root.tool} ${root.code}` : String(verdict.ok);
}
