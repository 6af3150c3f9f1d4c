import { analyze } from '../../src/postmortem/analyze.js';
import { trailOf } from '../support/trails.js';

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
  error: 'x is not a function',
  stack: 'TypeError: x is not a function\n    at parse (node:internal/x:1:1)\n    at play (/bot/play.js:7:3)',
  ...more,
});
export const times = (count, event) =>
  Array.from({ length: count }, (_, index) => (typeof event === 'function' ? event(index) : event));
/** Successful calls that differ from each other. */
export const work = (count, more = {}) => times(count, (index) => ok('look', { args: { index }, ...more }));

export const analysisOf = (events, overrides, options) => analyze(trailOf(events.flat(), overrides), options);
export const rootOf = (events, overrides) => analysisOf(events, overrides).root;
